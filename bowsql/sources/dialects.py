"""The grammar of CSV rows, and finding which separator and header a file has.

Arrow's parser is fast but forgiving: it lets an unclosed quote swallow the rows after it, and
cannot name a line. So these patterns pass every row first, and Arrow sees only sound ones.
"""

import heapq
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from bowsql.errors import SourceError
from bowsql.sources.header import ROWS_SEARCHED, filled, is_header, numbered_names
from bowsql.sources.options import SourceOptions

LINE_END = r"(?:\r\n?|\n)"
LINE = re.compile(rf"[^\r\n]*+{LINE_END}".encode())
EXCEL_SEPARATOR_LINE = re.compile(rf'"?sep=([^\r\n])"?[,;\t]*{LINE_END}'.encode(), re.IGNORECASE)
SEPARATORS = (",", ";", "\t")
# A file of one column has no separator. Arrow needs one, so it gets ASCII's unit separator.
NO_SEPARATOR = "\x1f"


def _compile(pattern: str) -> re.Pattern[bytes]:
    return re.compile(pattern.encode())


class Dialect:
    """A separator and a quote. A quote counts only at the start of a cell, and may have spaces around it."""

    def __init__(self, separator: str, quote: str | None) -> None:
        self.separator, self.quote = separator, quote
        sep, mark = re.escape(separator), re.escape(quote or "")
        opening = mark or "(?!)"
        spaces = "" if separator == " " else " *+"
        unclosed = f"{mark}[^{mark}]*+(?:{mark}{mark}[^{mark}]*+)*+" if quote else opening
        bare = rf"(?!{opening})[^{sep}\r\n]*+"
        self._clean_cell = f"(?>{unclosed}{mark}|(?!{spaces}{opening}){bare})"
        self._not_blank = rf"(?![ \t{sep}{mark}]*+[\r\n])"
        self._cell = _compile(f"(?:{spaces}({unclosed}{mark}){spaces}|({bare}))(?:({sep})|{LINE_END})")
        self._open_cell = _compile(spaces + unclosed)

    def clean_rows(self, width: int) -> re.Pattern[bytes]:
        """Matches a run of rows that Arrow can take as they are: `width` cells, not all blank."""
        cells = f"{self._clean_cell}(?:{re.escape(self.separator)}{self._clean_cell}){{{width - 1}}}"
        return _compile(f"(?:{self._not_blank}{cells}{LINE_END})*+")

    def read_row(self, text: bytes, position: int) -> tuple[list[str] | None, int]:
        """A row's cells and its end, or None and the start of the cell whose quote is wrong or still open."""
        cells, quote = [], self.quote or ""
        while cell := self._cell.match(text, position):
            quoted, bare, separator = cell.groups()
            cells.append(quoted.decode()[1:-1].replace(quote * 2, quote) if quoted else bare.decode())
            position = cell.end()
            if not separator:
                return cells, position
        return None, position

    def is_open(self, text: bytes, position: int) -> bool:
        """Whether the cell here is quoted and runs on past the end of the text."""
        return self._open_cell.fullmatch(text, position) is not None

    def write_row(self, cells: list[str]) -> bytes:
        quote = self.quote or ""
        return (self.separator.join(quote + cell.replace(quote, quote * 2) + quote for cell in cells) + "\n").encode()


class Row(NamedTuple):
    start: int
    end: int
    cells: list[str]
    above: list[str]
    dialect: Dialect


class Layout(NamedTuple):
    """`start` is the offset of the first row of data."""

    dialect: Dialect
    names: list[str]
    start: int


def find_layout(head: bytes, name: str, tabs: bool, options: SourceOptions) -> Layout | None:
    """Lay out a file from its first lines, or return None if they are blank."""
    announced = EXCEL_SEPARATOR_LINE.match(head)
    start = announced.end() if announced else 0
    separator = options.separator or (announced and announced[1].decode())
    if tabs and not options.header:
        separator = separator or "\t"
    separators = [_character(separator, "--separator")] if separator else SEPARATORS
    quote = _character(options.quote, "--quote") if options.quote else None
    if quote in separators:
        raise SourceError(f"{quote!r} cannot be both separator and quote. Change --separator or --quote.")
    if not head[start:].strip():
        return None
    readings = [islice(_rows(head, start, Dialect(each, quote)), ROWS_SEARCHED) for each in separators]
    row = _header(readings, options) if options.header else _first_row(readings, name)
    if row is None:
        raise SourceError(f"{name}, line 1: no row can be read. Check its quotes, or give --quote none.")
    dialect = row.dialect if separator or len(row.cells) > 1 else Dialect(NO_SEPARATOR, quote)
    return (
        Layout(dialect, row.cells, row.end)
        if options.header
        else Layout(dialect, numbered_names(len(row.cells)), start)
    )


def _character(value: str, option: str) -> str:
    character = "\t" if value in ("tab", r"\t") else value
    if len(character) != 1 or not character.isascii() or character in "\r\n\0":
        raise SourceError(f"{option} takes one ASCII character, not {value!r}.")
    return character


def _rows(head: bytes, position: int, dialect: Dialect) -> Iterator[Row]:
    """The rows that are not blank. An unreadable line is passed over: it may be a title, or have another separator."""
    above: list[str] = []
    while line := LINE.match(head, position):
        cells, end = dialect.read_row(head, position)
        if cells and filled(cells):
            yield Row(position, end, cells, above, dialect)
        position, above = end if cells else line.end(), cells or []


def _header(readings: Sequence[Iterator[Row]], options: SourceOptions) -> Row | None:
    """The first row that holds the body column under any separator, else the best one to list in the error."""
    seen = []
    for row in heapq.merge(*readings, key=lambda row: (row.start, -len(row.cells))):
        if is_header(row.cells, row.above, options):
            return row
        seen.append(row)
    # Prose has commas too, so prefer a row that is as wide as most others under its separator.
    shapes = Counter((row.dialect, filled(row.cells)) for row in seen)
    return max(seen, key=lambda row: (filled(row.cells) > 1, shapes[row.dialect, filled(row.cells)]), default=None)


def _first_row(readings: Sequence[Iterator[Row]], name: str) -> Row | None:
    """With no header to go by, the separator is the one that cuts the first rows into equal numbers of cells."""
    tables = [rows for rows in map(list, readings) if rows]
    even = [rows for rows in tables if len(rows[0].cells) > 1 and len({len(row.cells) for row in rows}) == 1]
    if len(even) > 1:
        raise SourceError(f"{name} has no header, and more than one separator fits its rows. Give --separator.")
    return min((rows[0] for rows in even or tables), key=lambda row: (row.start, -len(row.cells)), default=None)

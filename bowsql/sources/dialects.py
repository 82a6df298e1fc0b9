"""Where the rows of a CSV file end, and which separator it has.

Arrow's parser is fast but forgiving: it lets an unclosed quote swallow the rows after it, and
cannot name a line. So these patterns pass every row first, and Arrow sees only sound ones.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from bowsql.errors import SourceError
from bowsql.sources.header import ROWS_SEARCHED, filled, find_header
from bowsql.sources.options import SourceOptions

LINE_END = r"(?:\r\n?|\n)"
LINE = re.compile(rf"[^\r\n]*+{LINE_END}".encode())
EXCEL_SEPARATOR_LINE = re.compile(rf'"?sep=([^\r\n])"?[,;\t]*{LINE_END}'.encode(), re.IGNORECASE)
SEPARATORS = (",", ";", "\t", "|")
# A file of one column has no separator. Arrow needs one, so it gets ASCII's unit separator.
NO_SEPARATOR = "\x1f"


class Dialect:
    """A separator and a quote. A quote counts only at the start of a cell, and may have spaces around it."""

    def __init__(self, separator: str, quote: str | None) -> None:
        self.separator, self.quote = separator, quote or ""
        sep, mark = re.escape(separator), re.escape(self.quote)
        opening = mark or "(?!)"
        spaces = "" if separator == " " else " *+"
        unclosed = f"{mark}[^{mark}]*+(?:{mark}{mark}[^{mark}]*+)*+" if quote else opening
        bare = rf"(?!{opening})[^{sep}\r\n]*+"
        self._clean_cell = f"(?>{unclosed}{mark}|(?!{spaces}{opening}){bare})"
        self._not_blank = rf"(?![ \t{sep}{mark}]*+[\r\n])"
        self._cell = re.compile(f"(?:{spaces}({unclosed}{mark}){spaces}|({bare}))(?:({sep})|{LINE_END})".encode())
        self.open_cell = re.compile((spaces + unclosed).encode())

    def clean_rows(self, must_be_empty: Iterable[bool]) -> re.Pattern[bytes]:
        """Matches a run of rows that Arrow can take as they are: a cell for each column, not all blank."""
        first, *others = ["" if empty else self._clean_cell for empty in must_be_empty]
        rest = "".join(f"(?:{re.escape(self.separator)}{cell}){{{len(list(run))}}}" for cell, run in groupby(others))
        return re.compile(f"(?:{self._not_blank}{first}{rest}{LINE_END})*+".encode())

    def read_row(self, text: bytes, position: int) -> tuple[list[str] | None, int]:
        """A row's cells and its end, or None and the start of the cell whose quote is wrong or still open."""
        cells = []
        while cell := self._cell.match(text, position):
            quoted, bare, separator = cell.groups()
            cells.append(quoted.decode()[1:-1].replace(self.quote * 2, self.quote) if quoted else bare.decode())
            position = cell.end()
            if not separator:
                return cells, position
        return None, position

    def write_row(self, cells: list[str]) -> bytes:
        quoted = (self.quote + cell.replace(self.quote, self.quote * 2) + self.quote for cell in cells)
        return (self.separator.join(quoted) + "\n").encode()


class Reading(NamedTuple):
    """A file's first rows in one dialect. `starts` has the offset of each, and of the row after the last."""

    dialect: Dialect
    rows: list[list[str]]
    starts: list[int]


def read_head(head: bytes, name: str, tabs: bool, options: SourceOptions) -> Reading | None:
    """The first rows under the separator that fits them best, or None if they are blank."""
    announced = EXCEL_SEPARATOR_LINE.match(head)
    start = announced.end() if announced else 0
    separator = options.separator or (announced and announced[1].decode()) or "\t" * (tabs and not options.header)
    separators = [_character(separator, "--separator")] if separator else [NO_SEPARATOR, *SEPARATORS]
    quote = _character(options.quote, "--quote") if options.quote else None
    if quote in separators:
        raise SourceError(f"{quote!r} cannot be both separator and quote. Change --separator or --quote.")
    if not head[start:].strip():
        return None
    readings = [_read(head, start, Dialect(each, quote), ROWS_SEARCHED + options.skip_rows) for each in separators]
    if not (readings := [reading for reading in readings if any(map(filled, reading.rows))]):
        raise SourceError(f"{name}, line 1: no row can be read. Check its quotes, or give --quote none.")
    if options.header:
        return max(readings, key=lambda reading: _fit(reading, options))
    # With no header to go by, the separator is the one that cuts the first rows into equal numbers of cells.
    widths = [list(map(len, filter(filled, reading.rows[options.skip_rows :]))) or [0] for reading in readings]
    even = [reading for reading, each in zip(readings, widths, strict=True) if min(each) == max(each) > 1]
    if len(even) > 1:
        raise SourceError(f"{name} has no header, and more than one separator fits its rows. Give --separator.")
    return even[0] if even else readings[widths.index(max(widths, key=lambda each: each[0]))]


def _character(value: str, option: str) -> str:
    character = "\t" if value in ("tab", r"\t") else value
    if len(character) != 1 or not character.isascii() or character in "\r\n\0":
        raise SourceError(f"{option} takes one ASCII character, not {value!r}.")
    return character


def _read(head: bytes, start: int, dialect: Dialect, count: int) -> Reading:
    """An unreadable line counts as blank: it may be a title, or have another separator."""
    reading = Reading(dialect, [], [start])
    while len(reading.rows) < count and (line := LINE.match(head, reading.starts[-1])):
        cells, end = dialect.read_row(head, line.start())
        reading.rows.append(cells or [])
        reading.starts.append(end if cells else line.end())
    return reading


def _fit(reading: Reading, options: SourceOptions) -> tuple[int, bool, int, int]:
    """Prose has commas too, and may say `text` between them. So a header below other rows has to prove itself."""
    row, known = find_header(reading.rows, options)
    names, below = reading.rows[row], list(filter(filled, reading.rows[row + 1 :]))
    is_table = 2 * sum(filled(names) <= len(cells) and not filled(cells[len(names) :]) for cells in below) > len(below)
    is_first = row == options.skip_rows or not any(map(filled, reading.rows[:row]))
    is_prose = filled(reading.rows[row - 1]) and any(cell.startswith(" ") for cell in names[1:])
    trust = known and (known if is_first or known > 1 or (is_table and not is_prose) else -1)
    return trust, len(names) > 1 and (is_table or trust > 0), -reading.starts[row], len(names)

"""Tables for people to read: in a terminal, in a text file or in a notebook."""

import math
import re
from collections.abc import Sequence
from html import escape
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple

from bowsql.output.values import cells_of, printable

if TYPE_CHECKING:
    import pyarrow as pa

BAR_WIDTH = 24
SPARKS = "▁▂▃▄▅▆▇█"
# rich takes about a millisecond a row, so longer tables are only padded.
MOST_RICH_ROWS = 500
# A longer cell pushes the rest of its own row along.
WIDEST_COLUMN = 60


class Layout(NamedTuple):
    unshown: tuple[str, ...] = ()
    bars: str | None = None
    upright: bool = False


class _Column(NamedTuple):
    name: str
    is_flush_right: bool
    cells: list[str]


def write_table(table: "pa.Table", stream: Any, layout: Layout) -> None:
    columns, header = _columns(table, layout), not layout.upright
    if columns and len(columns[0].cells) <= MOST_RICH_ROWS and stream.isatty():
        _write_rich_table(columns, stream, header)
    else:
        rows = zip(*(_padded(column, header) for column in columns), strict=True)
        stream.writelines(f"{line.rstrip()}\n" for line in map("  ".join, rows))


def html(table: "pa.Table", layout: Layout, notes: Sequence[str]) -> str:
    columns = _columns(table, layout)
    aligns = ["right" if column.is_flush_right else "left" for column in columns]

    def line(cells: Sequence[str], tag: str) -> str:
        tagged = (f'<{tag} style="text-align:{a}">{escape(c)}</{tag}>' for c, a in zip(cells, aligns, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    head = "" if layout.upright else line([column.name for column in columns], "th")
    body = "".join(line(cells, "td") for cells in zip(*(column.cells for column in columns), strict=True))
    return f"<table>{head}{body}</table>" + "".join(f"<p>{escape(note)}</p>" for note in notes)


def sparkline(values: Sequence[float | None]) -> str:
    """A character for each value, from 0 to the highest. Only 0 gets the lowest, and an unknown value is a dot."""
    highest = max(filter(None, values), default=1)
    return "".join("·" if v is None else SPARKS[math.ceil((len(SPARKS) - 1) * (v / highest))] for v in values)


def _columns(table: "pa.Table", layout: Layout) -> list[_Column]:
    # The text before a hit stands flush right, like a number, so that it runs on into the hit.
    columns = [
        _Column(
            _shown(name),
            str(column.type).startswith(("int", "uint", "float", "double", "decimal")) or following == "hit",
            list(map(_shown, cells_of(column))),
        )
        for name, column, following in zip_longest(table.column_names, table.columns, table.column_names[1:])
        if name not in layout.unshown
    ]
    if layout.upright and len(table) == 1:
        return [_Column("", False, [c.name for c in columns]), _Column("", False, [c.cells[0] for c in columns])]
    if layout.bars and len(table):
        lengths = [max(value or 0, 0) for value in table[layout.bars].to_pylist()]
        longest = max(lengths) or 1
        eighths = (math.ceil(8 * BAR_WIDTH * (length / longest)) for length in lengths)
        columns.append(_Column("", False, ["█" * (n // 8) + " ▏▎▍▌▋▊▉"[n % 8].strip() for n in eighths]))
    return columns


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 1e-4 <= abs(value) < 1e12 else f"{value:.2e}"
    text = "" if value is None else "true" if value is True else "false" if value is False else str(value)
    return text if text.isprintable() else printable(re.sub(r"[\t\r\n]+", " ", text))


def _padded(column: _Column, header: bool) -> list[str]:
    name, is_flush_right, cells = column
    widths = list(map(_width, cells))
    width, pad = min(max([_width(name), *widths]), WIDEST_COLUMN), str.rjust if is_flush_right else str.ljust
    head = [pad(name, width + len(name) - _width(name)), ("─" if name else " ") * width] * header
    return head + [pad(cell, width + len(cell) - own) for cell, own in zip(cells, widths, strict=True)]


def _width(cell: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two and a combining accent none."""
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)


def _write_rich_table(columns: list[_Column], stream: Any, header: bool) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_header=header, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name, is_flush_right, cells in columns:
        # Prose can wrap between words. An id has to stay whole to be copied.
        longest_word = max(map(len, " ".join([name, *cells]).split()), default=0)
        style = "cyan" if not name and header else ""
        table.add_column(
            Text(name),
            justify="right" if is_flush_right else "left",
            min_width=min(longest_word, 40),
            overflow="fold",
            style=style,
        )
    for row in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, row))
    Console(file=stream).print(table, crop=False)

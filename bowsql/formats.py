"""Rows as text. Whatever a cell holds stays text: it cannot drive a terminal, a spreadsheet or a browser."""

import csv
import json
import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

from bowsql.errors import UsageError

if TYPE_CHECKING:
    import pyarrow as pa

BAR_WIDTH = 24
# rich takes about a millisecond a row, so longer tables are only padded.
MOST_RICH_ROWS = 500
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")


class Layout(NamedTuple):
    unshown: tuple[str, ...] = ()
    bars: str | None = None
    upright: bool = False


class _Grid(NamedTuple):
    names: list[str]
    numeric: list[bool]
    cells: list[list[str]]


def write(table: "pa.Table", stream: Any, format: str, layout: Layout) -> None:
    if format == "table":
        _write_table(_grid(table, layout), stream, header=not layout.upright)
    elif format in ("csv", "tsv"):
        _write_delimited(table, stream, "," if format == "csv" else "\t")
    elif format == "jsonl":
        _write_json_lines(table, stream)
    else:
        raise UsageError(f"--format takes table, csv or jsonl, not {format!r}.")


def html(table: "pa.Table", layout: Layout, notes: Sequence[str]) -> str:
    grid = _grid(table, layout)
    aligns = ["right" if numeric else "left" for numeric in grid.numeric]

    def line(cells: list[str], tag: str) -> str:
        tagged = (f'<{tag} style="text-align:{a}">{escape(c)}</{tag}>' for c, a in zip(cells, aligns, strict=True))
        return f"<tr>{''.join(tagged)}</tr>"

    head = "" if layout.upright else line(grid.names, "th")
    body = "".join(line(cells, "td") for cells in grid.cells)
    return f"<table>{head}{body}</table>" + "".join(f"<p>{escape(note)}</p>" for note in notes)


def printable(text: str) -> str:
    """The text with its control characters spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def rows_of(table: "pa.Table") -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(8192):
        yield from zip(*map(_values, batch.columns), strict=True)


def needs_formula_guard(table: "pa.Table") -> bool:
    """Whether CSV output changes any cell."""
    import pyarrow.compute as pc

    texts = (column for column in table.columns if "string" in str(column.type) and not column.type.num_fields)
    return any(pc.any(pc.match_substring_regex(column, f"^({_FORMULA.pattern})")).as_py() for column in texts)


def _values(column: "pa.Array") -> list[Any]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        # Such as the date `infinity`, which Python has no value for.
        return list(column.cast("string").to_pylist())


def _write_delimited(table: "pa.Table", stream: Any, separator: str) -> None:
    to_terminal = stream.isatty()

    def cell(value: object) -> object:
        if isinstance(value, list | dict):
            value = json.dumps(value, ensure_ascii=False, default=str)
        if not isinstance(value, str):
            return str(value).lower() if isinstance(value, bool) else value
        text = printable(value) if to_terminal else value
        return f"'{text}" if _FORMULA.match(text) else text

    writer = csv.writer(_LineFeeds(stream), delimiter=separator)
    writer.writerow(map(cell, table.column_names))
    writer.writerows(map(cell, row) for row in rows_of(table))


class _LineFeeds(NamedTuple):
    """Ends rows with a line feed. Told to do that itself, `csv` would leave a lone carriage return unquoted."""

    stream: Any

    def write(self, row: str) -> None:
        self.stream.write(row[:-2] + "\n")


def _write_json_lines(table: "pa.Table", stream: Any) -> None:
    names: list[str] = []
    for name in table.column_names:
        names.append(f"{name}_{len(names)}" if name in names else name)
    encode = json.JSONEncoder(ensure_ascii=stream.isatty(), default=_json_value).encode
    for row in rows_of(table):
        stream.write(encode(dict(zip(names, map(_finite, row), strict=True))) + "\n")


def _finite(value: object) -> object:
    """JSON has no NaN or infinity."""
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _json_value(value: object) -> object:
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


def _grid(table: "pa.Table", layout: Layout) -> _Grid:
    table = table.select([number for number, name in enumerate(table.column_names) if name not in layout.unshown])
    rows = list(rows_of(table))
    names = list(map(_shown, table.column_names))
    if layout.upright and len(rows) == 1:
        return _Grid(
            ["", ""], [False, False], [[name, _shown(value)] for name, value in zip(names, rows[0], strict=True)]
        )
    numeric = [str(kind).startswith(("int", "uint", "float", "double", "decimal")) for kind in table.schema.types]
    cells = [list(map(_shown, row)) for row in rows]
    if layout.bars and rows:
        lengths = [value or 0 for value in table[layout.bars].to_pylist()]
        longest = max(lengths) or 1
        for row, length in zip(cells, lengths, strict=True):
            eighths = math.ceil(8 * BAR_WIDTH * (max(length, 0) / longest))
            row.append("█" * (eighths // 8) + " ▏▎▍▌▋▊▉"[eighths % 8].strip())
        return _Grid([*names, ""], [*numeric, False], cells)
    return _Grid(names, numeric, cells)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 1e-4 <= abs(value) < 1e12 else f"{value:.2e}"
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else printable(re.sub(r"[\t\r\n]+", " ", str(value)))


def _write_table(grid: _Grid, stream: Any, header: bool) -> None:
    if not grid.names:
        return
    if len(grid.cells) <= MOST_RICH_ROWS and stream.isatty():
        _write_rich_table(grid, stream, header)
        return
    widths = [min(max(map(_width, column)), 60) for column in zip(grid.names, *grid.cells, strict=True)]
    rule = ["─" * width if name else "" for name, width in zip(grid.names, widths, strict=True)]
    pads = [str.rjust if numeric else str.ljust for numeric in grid.numeric]
    for cells in [grid.names, rule] * header + grid.cells:
        padded = (pad(c, w + len(c) - _width(c)) for pad, c, w in zip(pads, cells, widths, strict=True))
        stream.write("  ".join(padded).rstrip() + "\n")


def _width(cell: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two and a combining accent none."""
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)


def _write_rich_table(grid: _Grid, stream: Any, header: bool) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_header=header, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    for name, numeric, *column in zip(grid.names, grid.numeric, *grid.cells, strict=True):
        # Prose can wrap between words. An id has to stay whole to be copied.
        longest_word = max(map(len, " ".join([name, *column]).split()), default=0)
        style = "cyan" if not name and header else ""
        table.add_column(
            Text(name),
            justify="right" if numeric else "left",
            min_width=min(longest_word, 40),
            overflow="fold",
            style=style,
        )
    for cells in grid.cells:
        table.add_row(*map(Text, cells))
    Console(file=stream).print(table, crop=False)

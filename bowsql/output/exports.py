"""CSV and JSON Lines, a column at a time. Arrow spells the plain cells, and Python only those that need care."""

import json
import math
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.output.values import BATCH_ROWS, cells_of, printable

# A batch of long documents may pass the 2 GB that a plain string array holds.
TEXT = pa.large_string()
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# What may start a formula, or needs quotes or escapes in CSV or in JSON.
_AWKWARD_IN_CSV = r'^[=+\-@＝＋－＠\pZ\x{85}]|[",\x00-\x1f]'
_AWKWARD_IN_JSON = r'["\\\x00-\x1f]'


def write_delimited(table: pa.Table, stream: Any, separator: str) -> list[str]:
    """Returns what to tell the user of cells that were changed."""
    notes: set[str] = set()
    to_terminal, needs_quotes = stream.isatty(), re.compile(f'[{separator}"\r\n]')
    # Readers skip a blank line.
    empty = '""' if table.num_columns == 1 else ""

    def spell(value: object) -> str:
        if isinstance(value, list | dict):
            value = json.dumps(value, ensure_ascii=False, default=str)
        text = "" if value is None else str(value)
        if isinstance(value, str):
            text = printable(text) if to_terminal else text
            if _FORMULA.match(text):
                text = f"'{text}"
                notes.add("Text that starts like a formula got a leading apostrophe. JSONL and Parquet are verbatim.")
        return '"' + text.replace('"', '""') + '"' if needs_quotes.search(text) else text or empty

    stream.write(separator.join(map(spell, table.column_names)) + "\n")
    awkward = _AWKWARD_IN_CSV + "|^$" * bool(empty) + "|[^ -~]" * to_terminal
    for batch in table.to_batches(BATCH_ROWS):
        cells = [_spelled(column, spell, awkward, quote="") for column in batch.columns]
        _write_lines(stream, _joined(*cells, separator=separator))
    return list(notes)


def write_json_lines(table: pa.Table, stream: Any) -> None:
    names: list[str] = []
    for name in table.column_names:
        while name in names:
            name = f"{name}_{len(names)}"
        names.append(name)
    encode = json.JSONEncoder(ensure_ascii=stream.isatty(), default=_json_value).encode
    keys = [f"{', ' if place else '{'}{encode(name)}: " for place, name in enumerate(names)]
    awkward = _AWKWARD_IN_JSON + "|[^ -~]" * stream.isatty()
    for batch in table.to_batches(BATCH_ROWS):
        cells = [_spelled(column, lambda value: encode(_finite(value)), awkward, quote='"') for column in batch.columns]
        _write_lines(stream, _joined(*(part for pair in zip(keys, cells, strict=True) for part in pair), "}"))


def _spelled(column: pa.Array, spell: Callable[[Any], str], awkward: str, quote: str) -> pa.Array:
    """What `spell` makes of each cell. It would only put `quote` around a text in which `awkward` finds nothing."""
    if pa.types.is_integer(column.type) or pa.types.is_boolean(column.type):
        return column.cast(TEXT).fill_null(spell(None))
    if column.type in (pa.string(), TEXT):
        plain, is_odd = _joined(quote, column.cast(TEXT), quote), pc.match_substring_regex(column, awkward)
    elif pa.types.is_float64(column.type):
        # Arrow drops the point of a whole number, and has its own rules for exponents.
        size = pc.abs(column)
        is_usual = pc.and_(pc.and_(pc.greater(size, 1e-4), pc.less(size, 1e9)), pc.not_equal(pc.floor(size), size))
        plain, is_odd = column.cast(TEXT), pc.invert(is_usual)
    else:
        return pa.array(map(spell, cells_of(column)), TEXT)
    is_odd = is_odd.fill_null(False)
    if is_odd.true_count:
        plain = pc.replace_with_mask(plain, is_odd, pa.array(map(spell, cells_of(column.filter(is_odd))), TEXT))
    return plain.fill_null(spell(None))


def _joined(*parts: pa.Array | str, separator: str = "") -> pa.Array:
    texts = (pa.scalar(part, TEXT) if isinstance(part, str) else part for part in (*parts, separator))
    return pc.binary_join_element_wise(*texts)


def _write_lines(stream: Any, lines: pa.Array) -> None:
    stream.write("\n".join([*lines.to_pylist(), ""]))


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

"""Cells as Python values, and text that is safe to show."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa

BATCH_ROWS = 8192
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with its control characters spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def rows_of(table: "pa.Table") -> Iterator[tuple[Any, ...]]:
    for batch in table.to_batches(BATCH_ROWS):
        yield from zip(*map(values_of, batch.columns), strict=True)


def cells_of(column: "pa.Array") -> list[Any]:
    """The values to show or export. Python has no type for an interval of months, so intervals are spelled out."""
    values = values_of(column)
    return [value and _spelled(*value) for value in values] if column.type == "month_day_nano_interval" else values


def _spelled(months: int, days: int, nanoseconds: int) -> str:
    parts = [f"{count} {unit}{'s' * (abs(count) != 1)}" for count, unit in ((months, "month"), (days, "day")) if count]
    if nanoseconds or not parts:
        minutes, rest = divmod(abs(nanoseconds), 60 * 10**9)
        seconds = f"{rest / 1e9:09.6f}".rstrip("0").rstrip(".")
        parts.append(f"{'-' * (nanoseconds < 0)}{minutes // 60:02}:{minutes % 60:02}:{seconds}")
    return " ".join(parts)


def values_of(column: "pa.Array") -> list[Any]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        # Such as the date `infinity`, which Python has no value for.
        return list(column.cast("string").to_pylist())

"""Cells as Python values, and text that is safe to show."""

import re
from collections.abc import Iterator
from datetime import timedelta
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


def _interval(value: Any) -> timedelta | str | None:
    """Months have no fixed length, so an interval with any is spelled out."""
    if value is None:
        return None
    rest = timedelta(days=value.days, microseconds=value.nanoseconds // 1000)
    if not value.months:
        return rest
    return f"{value.months} month{'s' * (abs(value.months) != 1)}" + f", {rest}" * bool(rest)


def values_of(column: "pa.Array") -> list[Any]:
    try:
        values = column.to_pylist()
        return list(map(_interval, values)) if column.type == "month_day_nano_interval" else list(values)
    except (OverflowError, ValueError):
        # Such as the date `infinity`, which Python has no value for.
        return list(column.cast("string").to_pylist())

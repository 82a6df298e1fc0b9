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


def values_of(column: "pa.Array") -> list[Any]:
    try:
        return list(column.to_pylist())
    except (OverflowError, ValueError):
        # Such as the date `infinity`, which Python has no value for.
        return list(column.cast("string").to_pylist())

"""Reads pandas and Polars frames and anything that offers an Arrow stream."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import pyarrow as pa

from bowsql.sources.arrays import from_values
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import BATCH_ROWS, Part, spooled_part, streamed_part
from bowsql.sources.scratch import Scratch

NAME = "the frame"


def open_pandas(frame: Any, options: SourceOptions, scratch: Scratch) -> Part:
    """Convert column by column: one that is not used, or that mixes types, must not stop the load."""
    if index_columns := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(index_columns)

    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        for start in range(0, len(frame), BATCH_ROWS):
            rows = slice(start, start + BATCH_ROWS)
            yield from pa.table({str(each): _from_series(frame.iloc[rows, each]) for each in positions}).to_batches()

    return spooled_part(NAME, list(map(str, frame.columns)), read, options, scratch)


def _from_series(series: Any) -> pa.Array:
    # Arrow would keep a period as its ordinal, and an interval as a record.
    if not series.dtype.name.startswith(("object", "period", "interval")):
        with suppress(pa.ArrowException, TypeError):
            return pa.array(series, from_pandas=True)
    return from_values(series)


def open_polars(frame: Any, options: SourceOptions, scratch: Scratch) -> Part:
    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        query = frame.lazy().select([names[position] for position in positions])
        streams = hasattr(query, "collect_batches")
        for chunk in query.collect_batches(chunk_size=BATCH_ROWS) if streams else [query.collect()]:
            yield from pa.RecordBatchReader.from_stream(chunk)

    names = frame.collect_schema().names()
    return spooled_part(NAME, names, read, options, scratch)


def open_arrow(source: Any, options: SourceOptions, scratch: Scratch, name: str = NAME) -> Part:
    if isinstance(source, pa.Table):
        return streamed_part(name, source.schema, lambda wanted: source.select(wanted).to_batches(), options, scratch)
    # An open stream may block the very connection that the documents are about to be loaded through.
    rows = pa.RecordBatchReader.from_stream(source)
    return spooled_part(
        name, rows.schema.names, lambda wanted: (each.select(wanted) for each in rows), options, scratch
    )

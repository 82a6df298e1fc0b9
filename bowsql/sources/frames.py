"""Reads pandas and Polars frames and anything that offers an Arrow stream."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from bowsql.sources.arrays import from_values
from bowsql.sources.columns import choose_columns
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import BATCH_ROWS, Part, fingerprint_of, spooled_part, streamed_part
from bowsql.sources.scratch import Scratch

NAME = "the frame"


def open_pandas(frame: Any, options: SourceOptions, scratch: Scratch) -> Part:
    """Convert column by column: one that is not used, or that mixes types, must not stop the load."""
    index_columns = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = (frame.reset_index(index_columns) if index_columns else frame).rename(columns=str)
    columns = choose_columns(list(frame.columns), options, NAME)

    def rows() -> Iterator[pa.RecordBatch]:
        for start in range(0, len(frame), BATCH_ROWS):
            chunk = frame.iloc[start : start + BATCH_ROWS]
            yield from pa.table({name: _from_series(chunk[name]) for name in columns.names}).to_batches()

    part = spooled_part(NAME, columns, rows(), scratch)
    for record in frame.itertuples(index=False, name=None) if options.fingerprinted and columns.id is None else ():
        part.fingerprint.add_record(record)
    return part


def _from_series(series: Any) -> pa.Array:
    # Arrow would keep a period as its ordinal, and an interval as a record.
    is_opaque = series.dtype.name.startswith(("object", "period", "interval"))
    return from_values(series) if is_opaque else pa.array(series, from_pandas=True)


def open_polars(frame: Any, options: SourceOptions, scratch: Scratch) -> Part:
    columns = choose_columns(frame.collect_schema().names(), options, NAME)
    if options.fingerprinted and columns.id is None:
        return open_arrow(frame.lazy().collect(), options, scratch)
    query = frame.lazy().select(columns.names)
    chunks = query.collect_batches(chunk_size=BATCH_ROWS) if hasattr(query, "collect_batches") else [query.collect()]
    rows = (batch for chunk in chunks for batch in pa.RecordBatchReader.from_stream(chunk))
    return spooled_part(NAME, columns, rows, scratch)


def open_arrow(source: Any, options: SourceOptions, scratch: Scratch, name: str = NAME) -> Part:
    reader = pa.RecordBatchReader.from_stream(source)
    columns = choose_columns(reader.schema.names, options, name)
    if options.fingerprinted and columns.id is None:
        spool = scratch.spool(reader)
        part = spooled_part(name, columns, spool, scratch)
        part.fingerprint = fingerprint_of(columns, options, spool)
        return part
    if isinstance(source, pa.Table):
        table = source.select(columns.names)
        return streamed_part(name, columns, table.schema, table.to_batches)
    rows = (batch.select(columns.names) for batch in reader)
    # An open stream may block the very connection that the documents are about to be loaded through.
    return spooled_part(name, columns, rows, scratch)

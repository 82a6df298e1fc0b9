"""Reads the needed columns of a Parquet file."""

from collections.abc import Iterator

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from bowsql.sources.columns import choose_columns
from bowsql.sources.files import File
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part, fingerprint_of, rows_per_batch, streamed_part

# Without a buffer, Arrow reads a row group's whole column at once.
BUFFER_BYTES = 1 << 20


def open_parquet(file: File, options: SourceOptions) -> Part:
    with file.open() as raw:
        schema = ParquetFile(raw).schema_arrow
    columns = choose_columns(schema.names, options, file.name)

    def rows(names: list[str] | None = columns.names) -> Iterator[pa.RecordBatch]:
        with file.open() as raw:
            parquet = ParquetFile(raw, buffer_size=BUFFER_BYTES, pre_buffer=False)
            size = sum(parquet.metadata.row_group(group).total_byte_size for group in range(parquet.num_row_groups))
            step = rows_per_batch(parquet.metadata.num_rows, size)
            yield from parquet.iter_batches(step, columns=names, use_threads=False)

    part = streamed_part(file.name, columns, pa.schema(map(schema.field, columns.names)), rows)
    part.fingerprint = fingerprint_of(columns, options, rows(None))
    return part

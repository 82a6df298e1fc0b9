"""Reads the needed columns of a Parquet file."""

from collections.abc import Iterator
from functools import partial

import pyarrow as pa
from pyarrow.parquet import ParquetFile

from bowsql.sources.files import File
from bowsql.sources.options import LONGEST_DOCUMENT, SourceOptions
from bowsql.sources.parts import Part, rows_per_batch, streamed_part
from bowsql.sources.scratch import Scratch

# Without a buffer, Arrow reads a row group's whole column at once. In nanoseconds, INT96 wraps round past 2262.
_parquet = partial(ParquetFile, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")


def open_parquet(file: File, options: SourceOptions, scratch: Scratch) -> Part:
    with file.open() as raw:
        schema = _parquet(raw).schema_arrow

    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        names = list(dict.fromkeys(schema.names[position] for position in positions))
        with file.open() as raw:
            parquet = _parquet(raw)
            groups = list(map(parquet.metadata.row_group, range(parquet.num_row_groups)))
            for chunk in (group.column(number) for group in groups for number in range(group.num_columns)):
                # Pages add a little to the size of their values.
                is_long = chunk.total_uncompressed_size > 1.01 * LONGEST_DOCUMENT * max(chunk.num_values, 1)
                if is_long and chunk.path_in_schema in names:
                    raise file.too_long()
            step = rows_per_batch(parquet.metadata.num_rows, sum(group.total_byte_size for group in groups))
            # Columns can be asked for only by name, and a repeated or dotted name may bring others along.
            by_name = len(set(schema.names)) == len(schema) and not any("." in name for name in names)
            for batch in parquet.iter_batches(step, columns=names if by_name else None, use_threads=False):
                yield batch.select(names if by_name else positions)

    return streamed_part(file.name, schema, read, options, scratch)

"""Rows between Spark and Arrow, through `mapInArrow`, which every Spark since 3.5 has.

They travel as Arrow's own bytes, so no value is changed on the way. The functions that the executors run are local,
so that they are sent whole, and a question needs no bowsql there.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import pyarrow as pa

from bowsql.engines.spark.column_types import arrow_type, spark_type

CHUNK_BYTES = 2**20


def to_arrow(frame: Any) -> pa.Table:
    if not (names := frame.columns):
        return pa.table({})
    if batches := list(_unpacked(_packed(frame).collect(), names)):
        return pa.Table.from_batches(batches)
    return pa.schema(arrow_type(frame.schema)).empty_table()


def to_batches(frame: Any) -> Iterator[pa.RecordBatch]:
    """The client holds one of the frame's partitions at a time."""
    return _unpacked(_packed(frame).toLocalIterator(), frame.columns)


def _packed(frame: Any) -> Any:
    def pack(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            parts = [pa.array([part.serialize().to_pybytes()]) for part in (batch.schema, batch)]
            yield pa.record_batch(parts, names=["schema", "rows"])

    numbered = frame.toDF(*(f"column_{place}" for place in range(len(frame.columns))))
    return numbered.mapInArrow(pack, "schema binary, rows binary")


def _unpacked(packed: Iterable[Any], names: list[str]) -> Iterator[pa.RecordBatch]:
    for cells in packed:
        schema, rows = (pa.py_buffer(bytes(cell)) for cell in cells)
        yield pa.ipc.read_record_batch(rows, pa.ipc.read_schema(schema)).rename_columns(names)


def from_arrow(spark: Any, table: pa.Table) -> Any:
    types = spark_type(pa.struct(table.schema))
    schema = pa.schema(arrow_type(types))

    def unpack(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            yield from (pa.ipc.read_record_batch(chunk.as_buffer(), schema) for chunk in batch["rows"])

    rows = max(1, len(table) * CHUNK_BYTES // max(table.nbytes, 1))
    chunks = [(batch.serialize().to_pybytes(),) for batch in table.cast(schema, safe=False).to_batches(rows)]
    packed = spark.createDataFrame(chunks, "rows binary")
    return packed.coalesce(max(len(chunks), 1)).mapInArrow(unpack, types)

"""Rows between Spark and Arrow, through `mapInArrow`, which every Spark since 3.5 has.

They travel as Arrow's own bytes, so no value is changed on the way. The functions that the executors run are local,
so that they are sent whole, and a question needs no bowsql there.
"""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from bowsql.engines.spark.column_types import arrow_type, spark_type

CHUNK_BYTES = 2**20


def to_arrow(frame: Any) -> pa.Table:
    def pack(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for batch in batches:
            parts = [pa.array([part.serialize().to_pybytes()]) for part in (batch.schema, batch)]
            yield pa.record_batch(parts, names=["schema", "rows"])

    if not (names := frame.columns):
        return pa.table({})
    frame = frame.toDF(*(f"column_{place}" for place in range(len(names))))
    batches = [
        pa.ipc.read_record_batch(pa.py_buffer(bytes(rows)), pa.ipc.read_schema(pa.py_buffer(bytes(schema))))
        for schema, rows in frame.mapInArrow(pack, "schema binary, rows binary").collect()
    ]
    table = pa.Table.from_batches(batches) if batches else pa.schema(arrow_type(frame.schema)).empty_table()
    return table.rename_columns(names)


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

"""Rows between PostgreSQL and Arrow."""

import json
from typing import Any

import numpy as np
import psycopg
import pyarrow as pa

_ARROW_TYPES = {
    "bool": pa.bool_(),
    "int2": pa.int16(),
    "int4": pa.int32(),
    "int8": pa.int64(),
    "float4": pa.float32(),
    "float8": pa.float64(),
    "text": pa.string(),
    "varchar": pa.string(),
}
_BY_OID = {psycopg.postgres.types[name].oid: kind for name, kind in _ARROW_TYPES.items()}
# A row of binary COPY: its number of fields, then each field's length and value.
_WEIGHT_ROW = np.dtype(
    [("", ">i2"), ("", ">i4"), ("doc", ">i4"), ("", ">i4"), ("term", ">i4"), ("", ">i4"), ("weight", ">f8")]
)
_COPY_HEADER, _COPY_TRAILER = 19, 2


def to_arrow(cursor: psycopg.Cursor[Any], limit: int | None = None) -> pa.Table:
    if not cursor.description:
        return pa.table({})
    rows = cursor.fetchall() if limit is None else cursor.fetchmany(limit)[:limit]
    arrays = [
        _array([row[place] for row in rows], _BY_OID.get(column.type_code))
        for place, column in enumerate(cursor.description)
    ]
    return pa.table(arrays, names=[column.name for column in cursor.description])


def copy_weights(connection: psycopg.Connection[Any], select: str) -> pa.Table:
    data = bytearray()
    with connection.cursor().copy(f"copy (\n{select}\n) to stdout (format binary)".encode()) as copy:
        for chunk in copy:
            data += chunk
    rows = np.frombuffer(memoryview(data)[_COPY_HEADER:-_COPY_TRAILER], _WEIGHT_ROW)
    return pa.table({name: rows[name].astype(rows[name].dtype.newbyteorder("=")) for name in ("doc", "term", "weight")})


def copy_in(connection: psycopg.Connection[Any], relation: str, batch: pa.RecordBatch) -> None:
    from pyarrow import csv

    text = pa.BufferOutputStream()
    columns = list(map(_writable, batch.columns))
    csv.write_csv(pa.table(columns, names=batch.schema.names), text, csv.WriteOptions(include_header=False))
    with connection.cursor().copy(f"copy {relation} from stdin (format csv, encoding 'utf8')".encode()) as copy:
        copy.write(memoryview(text.getvalue()).cast("B"))


def type_for(kind: pa.DataType, collation: str) -> str:
    types = pa.types
    if types.is_timestamp(kind):
        return "timestamptz" if kind.tz else "timestamp"
    if types.is_integer(kind):
        return "numeric(20, 0)" if kind == pa.uint64() else "integer" if kind == pa.int32() else "bigint"
    named = (
        (types.is_boolean, "boolean"),
        (types.is_floating, "double precision"),
        (types.is_decimal, "numeric"),
        (types.is_date, "date"),
        (types.is_time, "time"),
        (types.is_duration, "interval"),
        (types.is_binary, "bytea"),
        (types.is_nested, "jsonb"),
    )
    return next((name for fits, name in named if fits(kind)), f"text{collation}")


def _writable(column: pa.Array) -> pa.Array:
    """The column as text, if Arrow's CSV would not be what PostgreSQL reads."""
    spellings = {
        "jsonb": lambda value: json.dumps(value, default=str),
        "bytea": lambda value: f"\\x{value.hex()}",
        "interval": lambda value: f"{value.total_seconds():f} seconds",
    }
    if spell := spellings.get(type_for(column.type, "")):
        return pa.array([None if value is None else spell(value) for value in column.to_pylist()], pa.string())
    return column


def _array(values: list[Any], kind: pa.DataType | None) -> pa.Array:
    try:
        return pa.array(values, kind)
    except (pa.ArrowException, OverflowError):
        return pa.array([None if value is None else str(value) for value in values], pa.string())

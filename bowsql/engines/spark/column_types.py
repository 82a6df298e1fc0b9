"""Column types between Arrow and Spark. pyspark's own conversions are private, and differ between its versions."""

from typing import Any

import pyarrow as pa
from pyspark.sql import types

_IS = pa.types
# Which Arrow types Spark stores as which of its own, and the Arrow type that it reads and writes for that.
_PLAIN = (
    (_IS.is_null, types.NullType(), pa.null()),
    (_IS.is_boolean, types.BooleanType(), pa.bool_()),
    (_IS.is_int8, types.ByteType(), pa.int8()),
    (_IS.is_int16, types.ShortType(), pa.int16()),
    (_IS.is_int32, types.IntegerType(), pa.int32()),
    (_IS.is_uint64, types.DecimalType(20, 0), pa.decimal128(20, 0)),
    (_IS.is_integer, types.LongType(), pa.int64()),
    (_IS.is_float32, types.FloatType(), pa.float32()),
    (_IS.is_floating, types.DoubleType(), pa.float64()),
    (_IS.is_date, types.DateType(), pa.date32()),
    (lambda kind: _IS.is_timestamp(kind) and kind.tz, types.TimestampType(), pa.timestamp("us", "UTC")),
    (_IS.is_timestamp, types.TimestampNTZType(), pa.timestamp("us")),
    (_IS.is_duration, types.DayTimeIntervalType(), pa.duration("us")),
    (lambda kind: "binary" in str(kind), types.BinaryType(), pa.binary()),
)


def spark_type(kind: pa.DataType) -> Any:
    """What Spark lacks, such as a time of day, becomes text."""
    if _IS.is_struct(kind):
        return types.StructType([types.StructField(field.name, spark_type(field.type)) for field in kind])
    if _IS.is_map(kind):
        return types.MapType(spark_type(kind.key_type), spark_type(kind.item_type))
    if _IS.is_dictionary(kind):
        return spark_type(kind.value_type)
    if _IS.is_nested(kind):
        return types.ArrayType(spark_type(kind.value_type))
    if _IS.is_decimal(kind):
        return types.DecimalType(kind.precision, kind.scale)
    return next((stored for fits, stored, _ in _PLAIN if fits(kind)), types.StringType())


def arrow_type(kind: Any) -> pa.DataType:
    if isinstance(kind, types.StructType):
        return pa.struct([(field.name, arrow_type(field.dataType)) for field in kind])
    if isinstance(kind, types.MapType):
        return pa.map_(arrow_type(kind.keyType), arrow_type(kind.valueType))
    if isinstance(kind, types.ArrayType):
        return pa.list_(pa.field("element", arrow_type(kind.elementType)))
    if isinstance(kind, types.DecimalType):
        return pa.decimal128(kind.precision, kind.scale)
    return next((sent for _, stored, sent in _PLAIN if stored == kind), pa.string())

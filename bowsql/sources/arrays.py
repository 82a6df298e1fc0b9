"""Turning values of any kind into plain Arrow arrays."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

TEXT = pa.string()
# Values that are nested deeper are kept as JSON text.
DEEPEST = 30


def text_array(texts: Sequence[str | None]) -> pa.Array:
    """Half a surrogate pair, which JSON can hold and UTF-8 cannot, becomes a question mark."""
    return pa.array([text and text.encode(errors="replace") for text in texts], TEXT)


EMPTY, BLANK_LINE, NULL = text_array(["", "\n\n", None])


def plain_value(value: Any) -> Any:
    """The built-in Python value behind a NumPy one, and None for every spelling of "missing"."""
    if value is None or type(value) is str:
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if type(value).__name__ == "datetime64":
        value = value.astype("datetime64[us]")
    if hasattr(value, "tolist"):
        value = value.tolist()
    return None if isinstance(value, float) and value != value else value


def value_as_text(value: object) -> str | None:
    match value:
        case None | str():
            return value
        case bytes():
            return value.decode()
        case float() if value.is_integer():
            return str(int(value))
        case bool() | list() | dict():
            return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def from_values(raw: Iterable[object]) -> pa.Array:
    """An array of the type that the values share, or of text if they share none."""
    values = list(raw)
    if not (kinds := set(map(type, values)) - {type(None)}) <= {str, int, bool}:
        values = list(map(plain_value, values))
        kinds = set(map(type, values)) - {type(None)}
    # Arrow has no type for some values.
    with suppress(pa.ArrowException, OverflowError, UnicodeError):
        if kinds == {date, datetime}:
            return pa.array([datetime.fromordinal(each.toordinal()) if type(each) is date else each for each in values])
        if kinds == {int, float}:
            return pa.array([each and float(each) for each in values], pa.float64())  # type: ignore[arg-type]
        if len(kinds) < 2 and _depth((array := pa.array(values)).type) <= DEEPEST:
            return array
    return text_array(list(map(value_as_text, values)))


def _depth(kind: pa.DataType) -> int:
    return 1 + max((_depth(kind.field(number).type) for number in range(kind.num_fields)), default=0)


def is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind))


def plain_type(kind: pa.DataType) -> pa.DataType:
    """The type without an in-memory layout (dictionary, view, large) or a width that databases have no use for."""
    if pa.types.is_dictionary(kind):
        return plain_type(kind.value_type)
    if isinstance(kind, pa.BaseExtensionType) or kind in (pa.large_string(), pa.string_view()):
        return TEXT
    if kind in (pa.large_binary(), pa.binary_view()):
        return pa.binary()
    if pa.types.is_decimal(kind):
        return pa.decimal128(kind.precision, kind.scale) if kind.precision <= 38 else TEXT
    if is_list(kind) or pa.types.is_fixed_size_list(kind):
        return pa.list_(plain_type(kind.value_type))
    if pa.types.is_struct(kind):
        return pa.struct([field.with_type(plain_type(field.type)) for field in kind])
    return pa.float32() if kind == pa.float16() else kind


def plain(column: pa.Array) -> pa.Array:
    """The column in its plain type, with NaN as null and NUL as a space."""
    if pa.types.is_dictionary(column.type):
        return plain(column.dictionary).take(column.indices)
    if isinstance(column.type, pa.BaseExtensionType):
        column = text_array([value_as_text(value) for value in column.to_pylist()])
    if column.type != (kind := plain_type(column.type)):
        column = column.cast(kind)
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_nan(column), pa.nulls(len(column), kind), column)
    return pc.replace_substring(column, "\0", " ") if kind == TEXT and _holds_nul(column) else column


def _holds_nul(column: pa.Array) -> bool:
    """One scan of the raw bytes costs far less than a replacement that finds nothing."""
    return not np.frombuffer(text_bytes(column), np.uint8).all()


def text_bytes(column: pa.Array) -> memoryview:
    """The texts of a plain column, end to end."""
    if not len(column):
        return memoryview(b"")
    _, offsets, data = column.buffers()
    bounds = memoryview(offsets)[: 4 * (column.offset + len(column) + 1)].cast("i")
    return memoryview(data)[bounds[column.offset] : bounds[-1]]


def convert(column: pa.Array, kind: pa.DataType) -> pa.Array:
    """Cast a plain column. Anything at all can become text."""
    if column.type == kind:
        return column
    if kind != TEXT:
        return column.cast(kind, safe=False)
    if pa.types.is_floating(column.type) or pa.types.is_nested(column.type):
        return text_array([value_as_text(value) for value in column.to_pylist()])
    return plain(column.cast(TEXT))


def common_type(kinds: Iterable[pa.DataType]) -> pa.DataType:
    """The narrowest type that holds all of these, else text."""
    schemas = [pa.schema([("value", kind)]) for kind in {pa.null(), *kinds}]
    try:
        common = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException:
        return TEXT
    return _settled(plain_type(common)) or TEXT


def _settled(kind: pa.DataType) -> pa.DataType | None:
    """A type that databases can store: nulls count as text, at any depth. A record with no fields has none."""
    if pa.types.is_list(kind):
        return (item := _settled(kind.value_type)) and pa.list_(item)
    if pa.types.is_struct(kind):
        fields = [(field.name, _settled(field.type)) for field in kind]
        return pa.struct(fields) if fields and all(each for _, each in fields) else None
    return TEXT if pa.types.is_null(kind) else kind


def empty_as_null(column: pa.Array) -> pa.Array:
    return pc.if_else(pc.equal(column, EMPTY), NULL, column)

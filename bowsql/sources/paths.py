"""Dotted paths, such as `fields.summary`, into structs and records. A path through a list gives a list."""

from collections.abc import Iterator, Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.sources.arrays import is_list
from bowsql.sources.columns import fold

# A column's position, and the fields that lead from it to the value.
Place = tuple[int, tuple[str, ...]]
DEEPEST_LISTED = 6


def paths_of(schema: pa.Schema) -> Iterator[tuple[str, Place]]:
    def below(kind: pa.DataType, path: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
        if is_list(kind):
            yield from below(kind.value_type, path)
        for field in kind if pa.types.is_struct(kind) else ():
            yield (*path, field.name)
            yield from below(field.type, (*path, field.name))

    for position, column in enumerate(schema):
        yield from ((".".join([column.name, *path]), (position, path)) for path in below(column.type, ()))


def array_at(column: pa.Array, path: tuple[str, ...]) -> pa.Array:
    if not path:
        return column
    if is_list(column.type):
        return type(column).from_arrays(
            pa.concat_arrays([column.offsets]), array_at(column.values, path), mask=column.is_null()
        )
    if pa.types.is_struct(column.type) and path[0] in column.type.names:
        return array_at(pc.struct_field(column, [path[0]]), path[1:])
    return pa.nulls(len(column))


def record_paths(value: Any, through_lists: bool = True, depth: int = DEEPEST_LISTED) -> Iterator[str]:
    if isinstance(value, list) and value and through_lists and depth:
        yield from record_paths(value[0], depth=depth - 1)
    for key, inner in value.items() if isinstance(value, Mapping) and depth else ():
        yield str(key)
        yield from (f"{key}.{path}" for path in record_paths(inner, through_lists, depth - 1))


def ends_early(record: Any, path: str) -> bool:
    """Whether the record has a null or an empty list on the way, as `"assignee": null` is for `assignee.name`."""
    above = (each for each in record_paths(record) if fold(path).startswith(f"{fold(each)}."))
    return any(value_at(record, each) in (None, []) for each in above)


def value_at(value: Any, path: str) -> Any:
    """Keys match in any letter case, and may hold dots themselves."""
    if isinstance(value, list):
        return [found for item in value if (found := value_at(item, path)) is not None]
    if not isinstance(value, dict | Mapping):
        return None
    if path in value:
        return value[path]
    head, _, rest = path.partition(".")
    if head in value:
        return value_at(value[head], rest)
    for key, inner in value.items():
        if f"{fold(path)}.".startswith(prefix := f"{fold(str(key))}."):
            return value_at(inner, rest) if (rest := fold(path)[len(prefix) :]) else inner
    return None

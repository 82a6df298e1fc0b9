"""Reads Python values: rows of cells, strings, and dicts, whose keys may differ from one to the next."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, TypeVar

import pyarrow as pa

from bowsql.errors import SourceError
from bowsql.sources.arrays import from_values, plain_value
from bowsql.sources.columns import choose_columns, fold, wanted_names
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import BATCH_BYTES, BATCH_ROWS, Part, batch_of, spooled_part
from bowsql.sources.paths import ends_early, record_paths, value_at
from bowsql.sources.rich_text import without_rich_text
from bowsql.sources.scratch import Scratch

Record = Mapping[Any, Any]
Item = TypeVar("Item")
RECORDS_LISTED = 10
# What a nested value is taken to weigh, since measuring it would cost more than reading it.
NESTED_BYTES = 4096


def open_rows(
    name: str, names: Sequence[str], rows: Iterable[Sequence[object]], options: SourceOptions, scratch: Scratch
) -> Part:
    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        for chunk in chunks(rows, iter):
            yield batch_of([from_values([row[position] for row in chunk]) for position in positions])

    return spooled_part(name, names, read, options, scratch)


def open_records(name: str, items: Iterable[object], options: SourceOptions, scratch: Scratch) -> Part | None:
    """Any key may first appear in the last record, so set aside all that could be wanted and choose at the end."""
    wanted = {fold(column): column for column in reversed(wanted_names(options))}
    spellings: dict[str, str] = {}
    usual = options.usual
    known_paths = [path for path in (usual.title, *usual.body, *usual.keep) if path and "." in path]

    def candidates() -> Iterator[pa.RecordBatch]:
        for records in chunks(_records(name, items), lambda record: record.values()):
            keys = defaultdict(list)
            for key in dict.fromkeys(chain.from_iterable(records)):
                keys[fold(str(key))].append(key)
                spellings.setdefault(fold(str(key)), str(key))
            arrays = [from_values(_column(records, keys[folded], column)) for folded, column in wanted.items()]
            found = [column for column, array in zip(wanted.values(), arrays, strict=True) if _has_values(array)]
            listed = records[:RECORDS_LISTED]
            # A day on which no ticket has an assignee still has that column.
            found += [path for path in known_paths if any(ends_early(record, path) for record in listed)]
            for path in chain(*map(record_paths, listed), found):
                spellings.setdefault(fold(path), path)
            if options.fingerprinted and not keys[fold(options.id or options.usual.id or "id")]:
                scratch.fingerprint.add_record((options.constants, records))
            yield batch_of(arrays)

    try:
        spool = scratch.spool(candidates())
    except UnicodeDecodeError as error:
        raise SourceError(f"{name} holds bytes that are not UTF-8. Decode them to text first.") from error
    except RecursionError as error:
        raise SourceError(f"{name} holds a value that is nested too deeply. Flatten it.") from error
    except ValueError as error:
        if "int_max_str_digits" not in str(error):
            raise
        raise SourceError(f"{name} holds a number with too many digits. Give it as text.") from error
    if not spool.offsets:
        return None
    if positions := [column for column in options.names if column[0] == "#" and fold(column) not in spellings]:
        raise SourceError(f"The keys of {name} have no positions. Give a name in place of {positions[0]!r}.")
    choose_columns(list(spellings.values()), options, name)  # Its error lists every key.
    places = [place for place, folded in enumerate(wanted) if folded in spellings] or [0]
    names = [spellings.get(folded, "") for folded in wanted]

    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        return (batch.select([places[position] for position in positions]) for batch in spool)

    return spooled_part(name, [names[place] for place in places], read, replace(options, fingerprinted=False), scratch)


def chunks(items: Iterable[Item], values_of: Callable[[Item], Iterable[object]]) -> Iterator[list[Item]]:
    """The items, a batch's worth at a time."""
    chunk: list[Item] = []
    size = 0
    for item in items:
        chunk.append(item)
        for value in values_of(item):
            size += len(value) if type(value) is str else NESTED_BYTES if type(value) in (dict, list) else 0
        if len(chunk) == BATCH_ROWS or size >= BATCH_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _records(name: str, items: Iterable[object]) -> Iterator[Record]:
    for number, item in enumerate(items, start=1):
        if isinstance(item, (dict, Mapping)):
            yield item
        elif isinstance(item, str) or plain_value(item) is None:
            yield {"body": item}
        else:
            raise SourceError(
                f"Item {number} of {name} is of type {type(item).__name__}. Give each document as a string or a record."
            )


def _column(records: list[Record], keys: list[Any], wanted: str) -> list[object]:
    """Each record's value under any of the keys. The exact spelling wins where a record has several."""
    values = [value_at(record, wanted) for record in records] if "." in wanted else [None] * len(records)
    for key in sorted(keys, key=lambda key: key == wanted):
        values = [record.get(key, other) for record, other in zip(records, values, strict=True)]
    return values if {dict, list}.isdisjoint(map(type, values)) else list(map(without_rich_text, values))


def _has_values(column: pa.Array) -> bool:
    return bool(len(column) > column.null_count and column.type != pa.list_(pa.null()))

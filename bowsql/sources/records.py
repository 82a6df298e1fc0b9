"""Reads Python records: dicts, whose keys may differ from one to the next, and strings."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

import pyarrow as pa

from bowsql.errors import SourceError
from bowsql.sources.arrays import from_values, plain_value
from bowsql.sources.columns import choose_columns, fold, wanted_names
from bowsql.sources.fingerprint import Fingerprint
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import BATCH_BYTES, BATCH_ROWS, Part, shape
from bowsql.sources.scratch import Scratch

Record = Mapping[Any, Any]


def open_records(name: str, items: Iterable[object], options: SourceOptions, scratch: Scratch) -> Part | None:
    """Any key may first appear in the last record, so set aside all that could be wanted and choose at the end."""
    wanted = list(dict.fromkeys(wanted_names(options)))
    spellings: dict[str, str] = {}
    fingerprint = Fingerprint()

    def candidates() -> Iterator[pa.RecordBatch]:
        for records in chunks(name, items):
            keys = list(dict.fromkeys(chain.from_iterable(records)))
            for key in map(str, keys):
                spellings.setdefault(fold(key), key)
            for record in records if options.fingerprinted else ():
                fingerprint.add_record(record)
            arrays = [from_values(_column(records, keys, column)) for column in wanted]
            yield pa.RecordBatch.from_arrays(arrays, names=list(map(fold, wanted)))

    try:
        spool = scratch.spool(candidates())
    except UnicodeDecodeError as error:
        raise SourceError(f"{name} holds bytes that are not UTF-8. Decode them to text first.") from error
    if not spool.offsets:
        return None
    columns = choose_columns(list(spellings.values()), options, name)

    def batches() -> Iterator[pa.RecordBatch]:
        for batch in spool:
            arrays = [batch.column(batch.schema.names.index(fold(column))) for column in columns.names]
            yield from shape([pa.RecordBatch.from_arrays(arrays, names=columns.names)], name, columns)

    return Part(name, columns, {batch.schema for batch in batches()}, batches(), fingerprint=fingerprint)


def chunks(name: str, items: Iterable[object]) -> Iterator[list[Record]]:
    """The items as records, a batch's worth at a time."""
    chunk: list[Record] = []
    size = 0
    for number, item in enumerate(items, start=1):
        if isinstance(item, Mapping):
            record = item
        elif isinstance(item, str) or plain_value(item) is None:
            record = {"body": item}
        else:
            raise SourceError(
                f"Item {number} of {name} is of type {type(item).__name__}. Give each document as a string or a record."
            )
        chunk.append(record)
        size += sum([len(value) for value in record.values() if isinstance(value, str)])
        if len(chunk) == BATCH_ROWS or size >= BATCH_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _column(records: list[Record], keys: list[Any], wanted: str) -> list[object]:
    """Each record's value for a name. The exact spelling wins where a record has several."""
    values: list[object] = [None] * len(records)
    for key in sorted((key for key in keys if fold(str(key)) == fold(wanted)), key=lambda key: key == wanted):
        values = [record.get(key, other) for record, other in zip(records, values, strict=True)]
    return values

"""A part is one file, frame or query whose rows have been given the shape of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.errors import SourceError
from bowsql.sources.arrays import BLANK_LINE, EMPTY, TEXT, convert, empty_as_null, plain
from bowsql.sources.columns import Columns
from bowsql.sources.fingerprint import Fingerprint
from bowsql.sources.options import SourceOptions
from bowsql.sources.scratch import Scratch

BATCH_ROWS = 8192
BATCH_BYTES = 8 << 20


@dataclass
class Part:
    """`schemas` are those that its batches can have: they may differ, and the stream settles on one."""

    name: str
    columns: Columns
    schemas: set[pa.Schema]
    batches: Iterable[pa.RecordBatch]
    untyped_ids: bool = False
    spilled_rows: int = 0
    skipped_files: Sequence[str] = ()
    fingerprint: Fingerprint = field(default_factory=Fingerprint)


def streamed_part(name: str, columns: Columns, schema: pa.Schema, rows: Callable[[], Iterable[pa.RecordBatch]]) -> Part:
    """A part with a declared schema, whose rows are read only when they are needed."""

    def batches() -> Iterator[pa.RecordBatch]:
        yield from shape(rows(), name, columns)

    no_rows = pa.RecordBatch.from_arrays([pa.nulls(0, each.type) for each in schema], names=schema.names)
    schemas = {_as_documents(no_rows, name, columns).schema}
    if columns.id is not None and _may_be_integers(schema.field(columns.id).type):
        schemas = {batch.schema for batch in batches()} or schemas
    return Part(name, columns, schemas, batches())


def spooled_part(name: str, columns: Columns, rows: Iterable[pa.RecordBatch], scratch: Scratch) -> Part:
    """A part that is read now, because it can be read only once and only its values tell its types."""
    spool = scratch.spool(shape(rows, name, columns))
    return Part(name, columns, spool.schemas, spool)


def fingerprint_of(columns: Columns, options: SourceOptions, rows: Iterable[pa.RecordBatch]) -> Fingerprint:
    """`rows` has every column, and is read only if it has to be."""
    fingerprint = Fingerprint()
    for batch in rows if options.fingerprinted and columns.id is None else ():
        fingerprint.add_batch(batch)
    return fingerprint


def rows_per_batch(rows: int, size: int) -> int:
    return max(1, min(BATCH_ROWS, rows * BATCH_BYTES // max(size, 1)))


def shape(rows: Iterable[pa.RecordBatch], name: str, columns: Columns) -> Iterator[pa.RecordBatch]:
    """Cut a source's batches to size and make documents of them."""
    for batch in rows:
        step = rows_per_batch(batch.num_rows, batch.nbytes)
        for start in range(0, batch.num_rows, step):
            yield _as_documents(batch.slice(start, step), name, columns)


def _as_documents(batch: pa.RecordBatch, name: str, columns: Columns) -> pa.RecordBatch:
    def text(column: str) -> pa.Array:
        if pa.types.is_struct(values[column].type):
            raise SourceError(f"Column {column!r} of {name} holds objects, not text. Give each document a flat record.")
        return convert(values[column], TEXT)

    try:
        values = {column: plain(batch.column(column)) for column in columns.names}
        documents = {} if columns.id is None else {"id": _ids(values[columns.id])}
        documents["title"] = pa.nulls(len(batch), TEXT) if columns.title is None else text(columns.title)
        if columns.body:
            body = reduce(_join_paragraphs, map(text, columns.body))
            documents["body"] = pc.coalesce(body, EMPTY) if body.null_count else body
    except (pa.ArrowException, UnicodeError) as error:
        raise SourceError(f"{name} has a column that bowsql cannot read ({error}). Convert it to text.") from error
    documents.update(zip(columns.kept_as, map(values.get, columns.keep), strict=True))
    return pa.RecordBatch.from_arrays(list(documents.values()), names=list(documents))


def _join_paragraphs(first: pa.Array, second: pa.Array) -> pa.Array:
    first, second = empty_as_null(first), empty_as_null(second)
    return pc.coalesce(pc.binary_join_element_wise(first, second, BLANK_LINE), first, second)


def _may_be_integers(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_decimal(kind) or kind == pa.uint64())


def _ids(column: pa.Array) -> pa.Array:
    if pa.types.is_null(column.type):
        return column
    if pa.types.is_integer(column.type) or _may_be_integers(column.type):
        try:
            return column.cast(pa.int64())
        except pa.ArrowInvalid:
            pass  # A fraction, or a number past 64 bits.
    return empty_as_null(convert(column, TEXT))

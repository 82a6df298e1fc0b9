"""A part is one file, frame or query whose rows have been given the shape of documents."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.errors import SourceError
from bowsql.sources.arrays import BLANK_LINE, EMPTY, TEXT, convert, empty_as_null, from_values, is_list, plain
from bowsql.sources.columns import Columns, choose_columns, labels
from bowsql.sources.options import SourceOptions
from bowsql.sources.paths import Place, array_at, paths_of
from bowsql.sources.scratch import Scratch

BATCH_ROWS = 8192
BATCH_BYTES = 8 << 20

# All that a reader has to offer: its rows, with the columns at the given positions.
Reader = Callable[[list[int]], Iterable[pa.RecordBatch]]


@dataclass
class Part:
    """`schemas` are those that its batches can have: they may differ, and the stream settles on one."""

    name: str
    columns: Columns
    schemas: set[pa.Schema]
    batches: Iterable[pa.RecordBatch]
    untyped_ids: bool = False


def streamed_part(name: str, schema: pa.Schema, read: Reader, options: SourceOptions, scratch: Scratch) -> Part:
    """A part with a declared schema, whose rows are read only when they are needed."""
    choice = _Choice(name, schema.names, [schema], options, scratch)
    no_rows = [pa.nulls(0, schema.field(position).type) for position in choice.positions]
    schemas = {choice.documents(no_rows).schema}
    if choice.columns.id in schema.names and _may_be_integers(schema.field(choice.columns.id).type):
        schemas = {batch.schema for batch in choice.batches(read)} or schemas
    return Part(name, choice.columns, schemas, choice.batches(read))


def spooled_part(name: str, names: Sequence[str], read: Reader, options: SourceOptions, scratch: Scratch) -> Part:
    """A part that is read now, because it can be read only once and only its values tell its types."""
    schemas: Iterable[pa.Schema] = ()
    if any("." in wanted and wanted not in names for wanted in options.names):
        whole = scratch.spool(batch.rename_columns(names) for batch in read(list(range(len(names)))))
        schemas, read = whole.schemas, lambda positions: (batch.select(positions) for batch in whole)
    choice = _Choice(name, names, schemas, options, scratch)
    spool = scratch.spool(choice.batches(read))
    return Part(name, choice.columns, spool.schemas, spool)


def batch_of(arrays: Sequence[pa.Array]) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(arrays, names=list(map(str, range(len(arrays)))))


def rows_per_batch(rows: int, size: int) -> int:
    return max(1, min(BATCH_ROWS, rows * BATCH_BYTES // max(size, 1)))


class _Choice:
    """Where a source holds the chosen columns, and how they become documents."""

    def __init__(
        self, name: str, names: Sequence[str], schemas: Iterable[pa.Schema], options: SourceOptions, scratch: Scratch
    ) -> None:
        places: dict[str, Place] = {label: (position, ()) for position, label in enumerate(labels(names))}
        paths = {path: place for schema in schemas for path, place in paths_of(schema) if path not in places}
        self.name, self.constants, self.places = name, dict(options.constants), places | paths
        self.columns = choose_columns([*names, *paths], options, name)
        self.positions = sorted({self.places[column][0] for column in self.columns.names if column in self.places})
        self.fingerprint = scratch.fingerprint if options.fingerprinted and self.columns.id is None else None
        if self.fingerprint or not self.positions:
            self.positions = list(range(len(names)))

    def batches(self, read: Reader) -> Iterator[pa.RecordBatch]:
        if self.fingerprint and self.constants:
            self.fingerprint.add_record(self.constants)
        for batch in read(self.positions):
            if self.fingerprint:
                self.fingerprint.add_batch(batch)
            step = rows_per_batch(batch.num_rows, batch.nbytes)
            for start in range(0, batch.num_rows, step):
                yield self.documents(batch.slice(start, step).columns)

    def documents(self, arrays: list[pa.Array]) -> pa.RecordBatch:
        columns, at, rows = self.columns, dict(zip(self.positions, arrays, strict=True)), len(arrays[0])

        def column_of(label: str) -> pa.Array:
            if label not in self.places:
                return pa.repeat(from_values([self.constants[label]])[0], rows)
            position, path = self.places[label]
            return plain(array_at(at[position], path))

        def text(label: str) -> pa.Array:
            return self._text(label, values[label])

        try:
            values = {label: column_of(label) for label in columns.names}
            documents = {} if columns.id is None else {"id": _ids(values[columns.id])}
            documents["title"] = pa.nulls(rows, TEXT) if columns.title is None else text(columns.title)
            if columns.body:
                body = reduce(_join_paragraphs, map(text, columns.body))
                documents["body"] = pc.coalesce(body, EMPTY) if body.null_count else body
        except (pa.ArrowException, UnicodeError) as error:
            raise SourceError(
                f"{self.name} has a column that bowsql cannot read ({error}). Convert it to text."
            ) from error
        documents.update(zip(columns.kept_as, map(values.get, columns.keep), strict=True))
        return pa.RecordBatch.from_arrays(list(documents.values()), names=list(documents))

    def _text(self, label: str, column: pa.Array) -> pa.Array:
        """The items of a list are paragraphs."""
        if pa.types.is_struct(column.type):
            example = ".".join([label, *column.type.names[:1]])
            raise SourceError(f"Column {label!r} of {self.name} holds objects, not text. Name a path, as {example!r}.")
        if not is_list(column.type):
            return convert(column, TEXT)
        items = plain(self._text(label, column.values)).fill_null(EMPTY)
        return pc.binary_join(pa.ListArray.from_arrays(column.offsets, items), BLANK_LINE)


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

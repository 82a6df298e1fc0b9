"""Joins the parts of a command's sources into one stream with one schema."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from hashlib import sha256

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.errors import SourceError
from bowsql.sources.arrays import TEXT, common_type, convert
from bowsql.sources.columns import DOCUMENT_COLUMNS, Columns
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.scratch import Scratch

TOTAL = r"^\s*(grand |sub-?)?totals?:?\s*$"
# A sum or a count, such as `$1,200.50` or `7 tickets`.
AMOUNT = r"^\s*(\pS?-?\d[\d.,]*( ?[\pS%]| \pL+)?)?\s*$"


class Stream:
    """The implementation of `Documents`. A reader gives None for a source with no rows and no columns."""

    def __init__(self, options: SourceOptions, open_parts: Callable[[Scratch], Iterable[Part | None]]) -> None:
        scratch = Scratch()
        self._close = weakref.finalize(self, scratch.close)
        self._parts = parts = [part for part in open_parts(scratch) if part is not None]
        _check_ids(parts)
        _check_kept_columns(parts)
        asked_for = Columns(options.id, options.title, options.body or ("body",), options.keep, options.keep)
        self.columns = parts[0].columns if parts else asked_for
        names = ["id"] * (self.columns.id is not None) + ["title"] + ["body"] * bool(self.columns.body)
        names += self.columns.kept_as
        schemas = {schema for part in parts for schema in part.schemas}
        self.schema = pa.schema([(name, common_type(each.field(name).type for each in schemas)) for name in names])
        self.untyped_ids = any(part.untyped_ids for part in parts) and not any(map(_has_typed_text_ids, parts))
        self.notes: list[str] = []
        self.files, self.fingerprint = scratch.files, ""
        self._fingerprinted = options.fingerprinted and self.columns.id is None

    def batches(self) -> Iterator[pa.RecordBatch]:
        totals = 0
        try:
            for part in self._parts:
                for batch in part.batches:
                    kept = _without_totals(batch) if part.untyped_ids and part.columns.id is not None else batch
                    totals += len(batch) - len(kept)
                    arrays = list(map(convert, kept.columns, self.schema.types))
                    yield pa.RecordBatch.from_arrays(arrays, schema=self.schema)
        finally:
            self._close()
        if self._fingerprinted:
            self.fingerprint = sha256(b"".join(part.fingerprint.digest() for part in self._parts)).hexdigest()
        if spilled := sum(part.spilled_rows for part in self._parts):
            self.notes.append(f"Rows that spill text into unnamed columns, which was not read: {spilled:,}.")
        if totals:
            self.notes.append(f"Rows of totals, which are not documents: {totals:,}.")
        if skipped := [name for part in self._parts for name in part.skipped_files]:
            self.notes.append(f"Files skipped for their extension: {len(skipped):,}, such as {skipped[0]}.")


def _without_totals(batch: pa.RecordBatch) -> pa.RecordBatch:
    """A sheet's row of totals has that word in place of an id or beside an empty one, and otherwise only amounts."""

    def holds(column: pa.Array, pattern: str) -> pa.Array:
        return pc.match_substring_regex(convert(column, TEXT).fill_null(""), pattern, ignore_case=True)

    names = [name for name in DOCUMENT_COLUMNS if name in batch.schema.names]
    is_total = holds(batch["id"], f"{TOTAL}|^$")
    if not is_total.true_count:
        return batch
    is_total = pc.and_(is_total, reduce(pc.or_, (holds(batch[name], TOTAL) for name in names)))
    for name in names[1:]:
        is_total = pc.and_(is_total, holds(batch[name], f"{TOTAL}|{AMOUNT}"))
    return batch.filter(pc.invert(is_total))


def _check_ids(parts: Sequence[Part]) -> None:
    example = {part.columns.id is not None: part.name for part in parts}
    if len(example) > 1:
        raise SourceError(
            f"{example[True]} has ids and {example[False]} has none. Give ids to every source, or load them one by one."
        )


def _check_kept_columns(parts: Sequence[Part]) -> None:
    for part in parts:
        if uneven := _optional_columns(part) ^ _optional_columns(parts[0]):
            raise SourceError(
                f"Only one of {parts[0].name} and {part.name} has the column {min(uneven)!r}. Load them one by one."
            )


def _optional_columns(part: Part) -> set[str]:
    return {*part.columns.kept_as, *["body"] * bool(part.columns.body)}


def _has_typed_text_ids(part: Part) -> bool:
    typed = part.columns.id is not None and not part.untyped_ids
    return typed and any(pa.types.is_string(schema.field("id").type) for schema in part.schemas)

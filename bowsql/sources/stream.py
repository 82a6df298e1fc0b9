"""Joins the parts of a command's sources into one stream with one schema."""

import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.errors import SourceError
from bowsql.sources.arrays import TEXT, common_type, convert
from bowsql.sources.columns import DOCUMENT_COLUMNS, Columns, fold
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.scratch import Scratch
from bowsql.sources.typed import typed_columns

TOTAL = r"^\s*(grand |sub-?)?totals?:?\s*$"
# A sum or a count, such as `$1,200.50` or `7 tickets`.
AMOUNT = r"^\s*(\pS?-?\d[\d.,]*( ?[\pS%]| \pL+)?)?\s*$"


class Stream:
    """The implementation of `Documents`. A reader gives None for a source with no rows and no columns."""

    def __init__(self, options: SourceOptions, open_parts: Callable[[Scratch], Iterable[Part | None]]) -> None:
        self._scratch = scratch = Scratch()
        self._close = weakref.finalize(self, scratch.close)
        parts = [part for part in open_parts(scratch) if part is not None]
        _check_alike(parts)
        asked_for = Columns(options.id, options.title, options.body or ("body",), options.keep, options.keep)
        columns = parts[0].columns if parts else asked_for
        names = ["id"] * (columns.id is not None) + ["title"] + ["body"] * bool(columns.body) + list(columns.kept_as)
        schemas = {schema for part in parts for schema in part.schemas}
        types = {name: common_type(each.field(name).type for each in schemas) for name in names}
        self._batches: Iterable[pa.RecordBatch] = _documents(parts, scratch)
        typed = typed_columns(options)
        self._typed = {name: typed[fold(name)] for name in columns.kept_as if fold(name) in typed}
        if self._typed:
            self._batches = scratch.spool(self._batches)
        for name, column in self._typed.items():
            column.settle(batch[name] for batch in self._batches)
            types[name] = column.type
        self.columns = replace(columns, types=tuple((each.name, each.kind, each.spelling) for each in typed.values()))
        self.schema = pa.schema(types)
        self.untyped_ids = any(part.untyped_ids for part in parts) and not any(map(_has_typed_text_ids, parts))
        self.notes, self.files, self.fingerprint = scratch.notes, scratch.files, ""
        self.origins = scratch.origins
        self._fingerprinted = options.fingerprinted and columns.id is None

    def batches(self) -> Iterator[pa.RecordBatch]:
        try:
            for batch in self._batches:
                arrays = [
                    self._typed[name].convert(batch[name]) if name in self._typed else convert(batch[name], kind)
                    for name, kind in zip(self.schema.names, self.schema.types, strict=True)
                ]
                yield pa.RecordBatch.from_arrays(arrays, schema=self.schema)
        finally:
            self._close()
        self.fingerprint = self._scratch.fingerprint.digest() if self._fingerprinted else ""
        self.notes += [f"{what}: {count:,}." for what, count in self._scratch.counts.items() if count]
        if skipped := self._scratch.skipped_files:
            self.notes.append(f"Files skipped for their extension: {len(skipped):,}, such as {skipped[0]}.")


def _documents(parts: Sequence[Part], scratch: Scratch) -> Iterator[pa.RecordBatch]:
    for part in parts:
        for batch in part.batches:
            kept = _without_totals(batch) if part.untyped_ids and part.columns.id is not None else batch
            scratch.counts["Rows of totals, which are not documents"] += len(batch) - len(kept)
            yield kept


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


def _check_alike(parts: Sequence[Part]) -> None:
    example = {part.columns.id is not None: part.name for part in parts}
    if len(example) > 1:
        raise SourceError(
            f"{example[True]} has ids and {example[False]} has none. Give ids to every source, or load them one by one."
        )
    given = [{*part.columns.kept_as, *["body"] * bool(part.columns.body)} for part in parts]
    for part, names in zip(parts, given, strict=True):
        if uneven := names ^ given[0]:
            raise SourceError(
                f"Only one of {parts[0].name} and {part.name} has the column {min(uneven)!r}. Load them one by one."
            )


def _has_typed_text_ids(part: Part) -> bool:
    typed = part.columns.id is not None and not part.untyped_ids
    return typed and any(pa.types.is_string(schema.field("id").type) for schema in part.schemas)

"""Changing the `documents` table: making it equal to a source, adding to it, or removing from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pyarrow as pa

from bowsql.engines.base import Rows, kind_of
from bowsql.errors import NotFoundError, RefusedError, SourceError
from bowsql.pipeline import store
from bowsql.pipeline.loading import provenance
from bowsql.pipeline.loading.incoming import Incoming, conform, has_integer_ids, keeps_integer_ids, stage_for_corpus
from bowsql.pipeline.lookup import as_id, kept_columns
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.state import Loading
from bowsql.settings.checks import document_bound
from bowsql.sources.source import Source


@dataclass(frozen=True)
class Load:
    """What a command did to `documents`."""

    loading: Loading
    added: int = 0
    changed: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)
    # The ids of the documents that it named, if not all; and of those that it updated.
    ids: Relation | None = None
    updated: Relation | None = None
    wrote: bool = False
    # Whether the table was stored anew.
    is_whole: bool = False
    # Whether it named no document at all.
    is_idle: bool = False


@dataclass(frozen=True)
class Comparison:
    """Incoming rows in their stored types, the ids at which they differ from the corpus, and how many do."""

    conformed: Relation
    differing: Relation
    totals: Any

    @classmethod
    def of(cls, session: Session, conformed: Relation, is_whole: bool) -> "Comparison":
        """If the rows are the whole source, stored documents that they lack are absent."""
        new, old = map(session.engine.columns, (conformed, session.stored.documents))

        def is_number(name: str) -> bool:
            """1.0 is no change from 1."""
            return {kind_of(new[name]), kind_of(old[name])} <= {"integer", "number"}

        partition = next((name for name in new if name == session.settings.partition_by and name in old), None)
        differing = session.stage(
            "load/differing",
            conformed,
            session.stored.documents,
            compared=[(name, is_number(name)) for name in new if name in old and name != "id"],
            partition=partition,
            same_id_type=kind_of(new["id"]) == kind_of(old["id"]),
            is_whole=is_whole,
        )
        return cls(conformed, differing, session.first("load/differing_totals", differing))

    @property
    def size(self) -> int:
        return int(self.totals.added + self.totals.changed + self.totals.absent)

    def ids(self, session: Session, way: str) -> Relation:
        return session.inline("load/ids_where", self.differing, way=way)

    def load(self, session: Session, loading: Loading, notes: list[str]) -> Load:
        found = self.totals
        updated = self.ids(session, "is_changed") if found.changed else None
        return Load(loading, found.added, found.changed, found.absent, notes, None, updated, wrote=bool(self.size))


def set_documents(session: Session, source: Source, may_replace: bool, max_removed: str | None) -> Load:
    """Make the documents equal to the source, in their columns too."""
    is_new = not session.state.build
    stored = {} if is_new else kept_columns(session)
    incoming = stage_for_corpus(session, source, stored)
    if not incoming.size:
        raise SourceError("The source holds no documents. Check the file, or the options that say how to read it.")
    integer_ids = (has_integer_ids if is_new or may_replace else keeps_integer_ids)(session, incoming)
    conformed = conform(session, incoming, integer_ids, 1, {} if may_replace else stored)
    if is_new:
        store.start_records(session)
        session.produce("documents", conformed)
        load = Load(session.state.loading, incoming.size, notes=incoming.described, wrote=True, is_whole=True)
    else:
        compared = Comparison.of(session, conformed, is_whole=True)
        if not may_replace:
            _refuse_loss(compared.totals, [name for name in stored if name not in incoming.columns.kept_as])
        refuse_mass_removal(
            compared.totals.absent, incoming.size - compared.totals.added + compared.totals.absent, max_removed
        )
        load = compared.load(session, session.state.loading, incoming.described)
        new, old = (list(session.engine.columns(rows).items()) for rows in (conformed, session.stored.documents))
        if new != old or 2 * compared.size > incoming.size:
            session.produce("documents", conformed)
            dropped = [f"Dropped the column {name}, which was not kept." for name in stored if name not in dict(new)]
            load = replace(load, notes=load.notes + dropped, wrote=True, is_whole=True)
        else:
            merge(session, compared)
    loading = provenance.after_whole(session, source, incoming, integer_ids, load.wrote)
    session.drop(incoming.rows)
    return replace(load, loading=loading)


def add_documents(session: Session, source: Source, may_replace: bool) -> Load:
    """Add the source's documents; one whose id is known is updated."""
    stored = kept_columns(session)
    incoming = stage_for_corpus(session, source, stored, is_partial=True)
    notes = incoming.described
    if not incoming.size:
        return Load(session.state.loading, notes=notes, is_idle=True)
    integer_ids = keeps_integer_ids(session, incoming)
    first_id = 1 if incoming.has_ids else provenance.first_id_for(session, incoming, stored)
    conformed = conform(session, incoming, integer_ids, first_id, stored, with_title=bool(incoming.columns.title))
    reshaped = make_room(session, conformed)
    compared = Comparison.of(session, conformed, is_whole=False)
    _refuse_doubtful_updates(session, incoming, compared, may_replace)
    merge(session, compared)
    if not incoming.has_ids and not compared.totals.added:
        notes.append(f"An earlier load held just these rows, from id {first_id}, so this counts as a retry.")
    loading = session.state.loading
    if compared.size:
        loading = provenance.after_part(session, incoming, compared.differing, first_id)
    ids = session.copy(session.union("id", conformed))
    session.drop(incoming.rows)
    load = compared.load(session, loading, notes)
    return replace(load, ids=ids, wrote=load.wrote or reshaped, is_whole=reshaped)


def remove_documents(session: Session, ids: Sequence[object]) -> Load:
    typed = {as_id(session, value): value for value in ids}
    unknown = [typed.pop(None)] if None in typed else []
    id_type = pa.int64() if session.state.loading.integer_ids else pa.string()
    listed = session.load("listed", pa.table({"id": pa.array(list(typed), id_type)}))
    if unknown := unknown or [row.id for row in session.rows("load/unknown_ids", listed, session.stored.documents)]:
        raise NotFoundError(f"No document has the id {', '.join(map(repr, unknown))}; nothing was removed. Check it.")
    if not typed:
        return Load(session.state.loading, is_idle=True)
    session.delete("documents", listed, id="id")
    provenance.forget(session, listed)
    return Load(session.state.loading, removed=len(typed), ids=listed, wrote=True)


def make_room(session: Session, conformed: Relation) -> bool:
    """Give `documents` the columns that these rows bring, in types that hold both. Returns whether it had to."""
    engine = session.engine
    new, old = map(engine.columns, (conformed, session.stored.documents))
    is_retyped = False
    if unlike := [name for name in new if name in old and new[name] != old[name]]:
        wider = session.inline("load/retyped", session.stored.documents, conformed, columns=list(old), unlike=unlike)
        if is_retyped := engine.columns(wider) != old:
            session.produce("documents", session.copy(wider))
    if added := tuple(name for name in new if name not in old):
        engine.add_columns("documents", Rows(conformed, added))
    return is_retyped or bool(added)


def merge(session: Session, compared: Comparison) -> None:
    """Write the rows that differ. A document that moves to another partition brings nothing of its old row along."""
    found = compared.totals

    def rows(way: str) -> Relation:
        return session.matching(compared.conformed, compared.ids(session, way), id="id")

    if found.absent or found.moved_example:
        session.delete("documents", compared.ids(session, "is_absent or is_moved"), id="id")
    if found.changed:
        session.update("documents", rows("is_changed and not is_moved"))
    if found.added or found.moved_example:
        session.insert("documents", rows("is_new or is_moved"))


def refuse_mass_removal(removed: int, stored: int, max_removed: str | None) -> None:
    bound = stored if max_removed is None else document_bound(max_removed)
    if removed > (bound if isinstance(bound, int) else stored * bound[0] // bound[1]):
        raise RefusedError(
            f"This would remove {removed:,} of {stored:,} documents, more than --max-removed {max_removed}. "
            "Check the source, or raise the limit."
        )


def _refuse_loss(found: Any, lost_columns: list[str]) -> None:
    if found.changed or found.absent:
        loss = f"drop {found.absent:,} and change {found.changed:,} stored documents (such as id {found.example!r})"
    elif lost_columns:
        loss = f"drop the kept column {lost_columns[0]!r}"
    else:
        return
    raise RefusedError(f"This build would {loss}. Use --replace to allow it, or `add` to keep what is stored.")


def _refuse_doubtful_updates(session: Session, incoming: Incoming, compared: Comparison, may_replace: bool) -> None:
    found, files = compared.totals, incoming.files
    if not incoming.columns.body and (lacking := found.new_example or found.moved_example):
        raise SourceError(
            f"The source has no body, so it can only update documents where they are, and {lacking!r} is not there. "
            "Name the text column with --body."
        )
    if may_replace:
        return
    if found.moved_example:
        raise RefusedError(
            f"The id {found.moved_example!r} is taken by a document with another {session.settings.partition_by}. "
            "Give this one an id of its own, or use --replace to overwrite that document."
        )
    tables = compared.differing, session.stored.bowsql_files
    if files and found.changed and (other := session.first("load/other_origin", files, *tables)):
        raise RefusedError(
            f"The document {other.id!r} came from {other.path}, and this file of the same name would overwrite it. "
            "Rename the file, build from a folder that holds both, or use --replace."
        )

"""`sync`: making `documents` equal to a source, reading as little of it as can be."""

from dataclasses import replace
from typing import NamedTuple

from bowsql.errors import SourceError, UsageError
from bowsql.output.result import counted
from bowsql.pipeline.loading import provenance
from bowsql.pipeline.loading.documents import Comparison, Load, make_room, merge, refuse_mass_removal, set_documents
from bowsql.pipeline.loading.incoming import conform, has_integer_ids, keeps_integer_ids, stage_for_corpus
from bowsql.pipeline.lookup import kept_columns
from bowsql.pipeline.session import Relation, Session
from bowsql.sources.columns import NO_COLUMN
from bowsql.sources.source import Source

NUMBERED = "These ids are row numbers, which move to other rows when the source changes. Name its key with --id."


class _Glance(NamedTuple):
    """A look at a source's ids and --changed-at values alone."""

    ids: Relation
    size: int


def what_to_follow(session: Session, source: Source, changed_at: str | None) -> tuple[Source, str | None]:
    """With no source, the last one, read as it was then."""
    loading = session.state.loading
    if not source:
        if not loading.source:
            raise UsageError("There is no source to follow yet, or it was not a file or a table. Give `sync` one.")
        source, changed_at = Source.from_json(loading.source), changed_at or loading.changed_at
    return source, None if changed_at == NO_COLUMN else changed_at


def sync_documents(session: Session, source: Source, changed_at: str | None, max_removed: str | None) -> Load:
    if not changed_at:
        load = _sync_all(session, source, max_removed)
        return replace(load, notes=load.notes + [NUMBERED] * (load.loading.columns.id is None))
    # The values are read before the bodies, so a row that changes in between is read again next time.
    glance = _glance(session, source, changed_at)
    before = session.state.loading
    if session.state.build and (before.source, before.changed_at) == (source.to_json(), changed_at):
        return _sync_unseen(session, source, glance, max_removed)
    load = _sync_all(session, source, max_removed)
    session.produce("bowsql_seen", session.inline("load/seen", rows=glance.ids))
    return replace(load, loading=replace(load.loading, changed_at=changed_at), wrote=True)


def _sync_all(session: Session, source: Source, max_removed: str | None) -> Load:
    if not session.state.build:
        return set_documents(session, source, may_replace=False, max_removed=None)
    stored = kept_columns(session)
    incoming = stage_for_corpus(session, source, stored)
    integer_ids = keeps_integer_ids(session, incoming) if incoming.size else session.state.loading.integer_ids
    conformed = conform(session, incoming, integer_ids, 1, stored)
    reshaped = make_room(session, conformed)
    compared = Comparison.of(session, conformed, is_whole=True)
    found = compared.totals
    refuse_mass_removal(found.absent, incoming.size - found.added + found.absent, max_removed)
    merge(session, compared)
    loading = provenance.after_whole(session, source, incoming, integer_ids, bool(compared.size))
    session.drop(incoming.rows)
    load = compared.load(session, loading, incoming.described)
    return replace(load, wrote=load.wrote or reshaped, is_whole=reshaped)


def _sync_unseen(session: Session, source: Source, glance: _Glance, max_removed: str | None) -> Load:
    documents, loading = session.stored.documents, session.state.loading
    unseen = session.stage("load/unseen", documents, session.stored.bowsql_seen, rows=glance.ids)
    absent = session.copy(session.union("id", session.matching(documents, glance.ids, negated=True, id="id")))
    to_read, removed = session.count(unseen), session.count(absent)
    refuse_mass_removal(removed, session.count(documents), max_removed)
    load = Load(loading, notes=[f"Looked at {counted(glance.size, 'row')}, of which {to_read:,} had to be read."])
    if not (to_read or removed):
        return replace(load, is_idle=True)
    if to_read:
        stored = kept_columns(session)
        incoming = stage_for_corpus(session, source, stored, only=unseen)
        conformed = conform(session, incoming, loading.integer_ids, 1, stored)
        conformed = session.matching(conformed, unseen, id="id")
        reshaped = make_room(session, conformed)
        compared = Comparison.of(session, conformed, is_whole=False)
        merge(session, compared)
        if compared.size:
            loading = provenance.after_part(session, incoming, compared.differing, 1)
        load = replace(compared.load(session, loading, load.notes), is_whole=reshaped)
        seen = session.inline("load/seen", rows=unseen)
        session.delete("bowsql_seen", seen, id="id")
        session.insert("bowsql_seen", seen)
    if removed:
        session.delete("documents", absent, id="id")
        provenance.forget(session, absent)
    return replace(load, removed=removed, ids=session.copy(session.union("id", unseen, absent)), wrote=True)


def _glance(session: Session, source: Source, changed_at: str) -> _Glance:
    """The column is read in place of the body."""
    options = replace(source.options, body=(changed_at,), title=NO_COLUMN, keep=(NO_COLUMN,), type=())
    unpartitioned = session.under(settings=replace(session.settings, partition_by=None))
    try:
        incoming = stage_for_corpus(unpartitioned, replace(source, options=options), {})
    except SourceError as error:
        raise SourceError(str(error).replace("for --body", "for --changed-at")) from error
    if not incoming.has_ids:
        raise SourceError("--changed-at needs rows with ids, and no column is named id. Name theirs with --id.")
    integer_ids = (keeps_integer_ids if session.state.build else has_integer_ids)(session, incoming)
    ids = session.copy(conform(session, incoming, integer_ids, 1, {}))
    session.drop(incoming.rows)
    return _Glance(ids, incoming.size)

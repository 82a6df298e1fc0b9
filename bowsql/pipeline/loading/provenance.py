"""What later commands must know of earlier loads: the columns, the ids given out, and where documents came from."""

from dataclasses import replace

import pyarrow as pa

from bowsql.pipeline.loading.incoming import Incoming
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.state import Loading
from bowsql.sources.source import Source

REMEMBERED_BATCHES = 100


def after_whole(
    session: Session, source: Source, incoming: Incoming, conformed: Relation, integer_ids: bool, wrote: bool
) -> Loading:
    """After a load that made the corpus equal to a source, which `sync` will then follow."""
    before = session.state.loading
    loading = replace(before, source=source.to_json(), changed_at=None)
    if not wrote and loading == before:
        return before
    if before.changed_at:
        session.delete("bowsql_seen")
    if before.columns.folder:
        session.delete("bowsql_origins")
    if folder := incoming.columns.folder:
        session.insert("bowsql_origins", session.inline("load/origins", conformed, folder=folder))
    if incoming.files or session.state.build:
        session.produce("bowsql_files", _files(session, incoming))
    return _remember(session, loading, incoming, integer_ids, first_id=1)


def after_part(session: Session, incoming: Incoming, conformed: Relation, ids: Relation, first_id: int) -> Loading:
    """After a load that changed the documents with these ids."""
    forget(session, ids)
    if folder := incoming.columns.folder:
        written = session.matching(conformed, ids, id="id")
        session.insert("bowsql_origins", session.inline("load/origins", written, folder=folder))
    if incoming.files:
        unlisted = session.matching(_files(session, incoming), session.stored.bowsql_files, negated=True, path="path")
        session.insert("bowsql_files", unlisted)
    loading = session.state.loading
    return _remember(session, loading, incoming, loading.integer_ids, first_id)


def forget(session: Session, ids: Relation) -> None:
    loading, as_text = session.state.loading, session.inline("load/text_ids", ids=ids)
    for name, is_used in (("bowsql_origins", loading.columns.folder), ("bowsql_seen", loading.changed_at)):
        if is_used:
            session.delete(name, as_text, id="id")


def first_id_for(session: Session, incoming: Incoming, stored: dict[str, str]) -> int:
    """Rows without ids go on past the highest id ever given, unless they are an earlier load sent again."""
    loading = session.state.loading
    alike = [
        first
        for first, size, digest in loading.batches
        if size == incoming.size and digest in (None, incoming.fingerprint)
    ]
    if alike and incoming.row_numbers:
        earlier = session.first(
            "load/earlier_batch",
            incoming.rows,
            incoming.row_numbers,
            session.stored.documents,
            first_ids=alike,
            keep=[name for name in incoming.columns.kept_as if name in stored],
            size=incoming.size,
        )
        if earlier:
            return int(earlier.first_id)
    return max(loading.highest_id, _highest_id(session)) + 1


def _remember(session: Session, before: Loading, incoming: Incoming, integer_ids: bool, first_id: int) -> Loading:
    columns = incoming.columns.as_usual(before.columns.folder)
    if not columns.body:
        # A load that only updates other columns says nothing about the text.
        columns = before.columns
    elif first_id > 1:
        columns = replace(columns, id=before.columns.id)
    batch = () if incoming.has_ids else ((first_id, incoming.size, incoming.fingerprint),)
    return replace(
        before,
        columns=columns,
        integer_ids=integer_ids,
        highest_id=max(before.highest_id, _highest_id(session) if integer_ids else 0),
        batches=tuple(dict.fromkeys(before.batches + batch))[-REMEMBERED_BATCHES:],
    )


def _files(session: Session, incoming: Incoming) -> Relation:
    paths = sorted({path.encode(errors="replace").decode() for path in incoming.files})
    return session.load("files", pa.table({"path": pa.array(paths, pa.string())}))


def _highest_id(session: Session) -> int:
    return int(session.first("load/highest_id", session.stored.documents).highest or 0)

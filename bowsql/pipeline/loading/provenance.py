"""What later commands must know of earlier loads: the columns, the ids given out, and where documents came from."""

from dataclasses import replace

from bowsql.pipeline.loading.incoming import Incoming
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.state import Loading
from bowsql.sources.source import Source

REMEMBERED_BATCHES = 100


def after_whole(session: Session, source: Source, incoming: Incoming, integer_ids: bool, wrote: bool) -> Loading:
    """After a load that made the corpus equal to a source, which `sync` will then follow."""
    before = session.state.loading
    loading = replace(before, source=source.to_json(), changed_at=None)
    if not wrote and loading == before:
        return before
    if before.changed_at:
        session.delete("bowsql_seen")
    if incoming.files or session.count(session.stored.bowsql_files):
        session.produce("bowsql_files", incoming.files)
    return _remember(session, loading, incoming, integer_ids, first_id=1)


def after_part(session: Session, incoming: Incoming, ids: Relation, first_id: int) -> Loading:
    """After a load that changed the documents with these ids."""
    forget(session, ids, with_files=bool(incoming.columns.folder))
    if incoming.files:
        text_ids = session.inline("load/text_ids", ids=ids)
        session.insert(
            "bowsql_files", session.stage("load/new_files", incoming.files, text_ids, session.stored.bowsql_files)
        )
    loading = session.state.loading
    return _remember(session, loading, incoming, loading.integer_ids, first_id)


def forget(session: Session, ids: Relation, with_files: bool = True) -> None:
    """Forget what `sync` last saw of these documents, and the files that they were."""
    loading, as_text = session.state.loading, session.inline("load/text_ids", ids=ids)
    if loading.changed_at:
        session.delete("bowsql_seen", as_text, id="id")
    if with_files and loading.columns.folder:
        session.delete("bowsql_files", as_text, id="id")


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


def _highest_id(session: Session) -> int:
    return int(session.first("load/highest_id", session.stored.documents).highest or 0)

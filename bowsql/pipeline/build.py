"""`build`, `add`, `remove` and `sync`: change the documents or the settings, then redo only what that affects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bowsql.engines.base import kind_of
from bowsql.errors import NotFoundError, UsageError
from bowsql.output.result import Result
from bowsql.pipeline import store
from bowsql.pipeline.changes.change import Follow
from bowsql.pipeline.changes.refresh import refresh
from bowsql.pipeline.loading import documents, syncing
from bowsql.pipeline.loading.documents import Load
from bowsql.pipeline.lookup import find_column, kept_columns
from bowsql.pipeline.recipe.fields import with_field_columns
from bowsql.pipeline.registry import clashes_as_partition
from bowsql.pipeline.results import forget_results
from bowsql.pipeline.session import Session
from bowsql.pipeline.summary import summarise
from bowsql.settings.checks import count_or_share, or_none
from bowsql.sources.source import Source


def build(
    session: Session, follow: Follow, source: Source, options: Mapping[str, Any], may_replace: bool, max_removed: object
) -> Result:
    if not session.state.build and not source:
        raise NotFoundError("There are no stored documents to build from. Give a source: `bowsql build FILE`.")
    changed, limit = _under_options(session, options), or_none(count_or_share)("--max-removed", max_removed)
    if not session.state.build:
        store.claim_schema(changed)
    load = documents.set_documents(changed, source, may_replace, limit) if source else Load(session.state.loading)
    return _index(session, changed, load, follow, is_build=True)


def add(session: Session, follow: Follow, source: Source, may_replace: bool) -> Result:
    if not source:
        raise UsageError("`add` needs a source: files, --table or --query.")
    if not session.state.build:
        return build(session, follow, source, {}, may_replace=False, max_removed=None)
    return _index(session, _under_options(session, {}), documents.add_documents(session, source, may_replace), follow)


def remove(session: Session, follow: Follow, ids: Sequence[object]) -> Result:
    return _index(session, _under_options(session, {}), documents.remove_documents(session, ids), follow)


def sync(
    session: Session,
    follow: Follow,
    source: Source,
    options: Mapping[str, Any],
    changed_at: str | None,
    max_removed: object,
) -> Result:
    """`options` are settings, which a first run builds under and a later one may change."""
    source, changed_at = syncing.what_to_follow(session, source, changed_at)
    changed, limit = _under_options(session, options), or_none(count_or_share)("--max-removed", max_removed)
    if is_first := not session.state.build:
        store.claim_schema(changed)
    load = syncing.sync_documents(changed, source, changed_at, limit)
    return _index(session, changed, load, follow, is_build=is_first)


def _under_options(session: Session, options: Mapping[str, Any]) -> Session:
    return replace(session, state=session.state.with_options(options))


def _index(opened: Session, changed: Session, load: Load, follow: Follow, is_build: bool = False) -> Result:
    before = opened.state
    session = with_field_columns(_with_partition_column(changed.under(loading=load.loading)))
    if load.is_idle and not is_build and session.state == before:
        return summarise(session, load, None, [])
    done = refresh(session, before, None if is_build else load.ids, is_build)
    if not (done.did_work or load.wrote or session.state != before):
        return summarise(session, load, None, [])

    session = store.with_totals(done.session.under(build=before.build + 1))
    updated = [ids for ids in (load.updated, done.change.updated) if ids]
    change = replace(done.change, updated=session.union("id", *updated, distinct=True) if updated else None)
    notes = forget_results(session) if change.starts_afresh else []
    notes += follow(session, change)
    session.progress("Saving", None)
    counts = {"added": load.added, "updated": load.changed, "removed": load.removed}
    reweighed = change.starts_afresh or change.reweighed is not None
    store.publish_corpus(session, is_whole=done.is_whole or load.is_whole, reweighed=reweighed, **counts)
    return summarise(session, load, done, notes)


def _with_partition_column(session: Session) -> Session:
    """The session with --partition-by spelled as its column is."""
    if (wanted := session.settings.partition_by) is None:
        return session
    kept = kept_columns(session)
    column = find_column(kept, "--partition-by", wanted)
    if kind_of(kept[column]) == "number":
        raise UsageError(f"--partition-by needs text, integers or dates, and {column} is {kept[column]}. Convert it.")
    if clashes_as_partition(column):
        raise UsageError(f"--partition-by {column} would clash with a column of bowsql's tables. Rename it.")
    return session.under(settings=replace(session.settings, partition_by=column))

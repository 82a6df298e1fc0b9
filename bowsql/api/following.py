"""Hands a change, or a migration, to the features that have stored results. Each is imported only if it has."""

from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.results import StoredResult, stored_results
from bowsql.pipeline.session import Session


def follow(session: Session, change: Change) -> list[str]:
    from bowsql.mining.functions import following as functions

    notes = [note for feature, results in _features(session) for note in feature.follow(session, results, change)]
    return notes + functions.follow(session, change)


def upgrade(session: Session) -> None:
    from bowsql.mining.functions import following as functions

    for feature, results in _features(session):
        feature.upgrade(session, results)
    functions.upgrade(session)


def _features(session: Session) -> Iterator[tuple[ModuleType, dict[str, StoredResult]]]:
    results = stored_results(session)
    for name in sorted({result.feature for result in results.values() if result.feature}):
        own = {table: result for table, result in results.items() if result.feature == name}
        yield import_module(f"bowsql.mining.{name}.following"), own

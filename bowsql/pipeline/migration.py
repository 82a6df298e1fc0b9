"""Bringing a corpus that an earlier bowsql stored into today's format, in one transaction."""

import json
from collections.abc import Callable
from dataclasses import asdict, replace

from bowsql.errors import RefusedError
from bowsql.pipeline import store
from bowsql.pipeline.changes.pairs import clear_floors
from bowsql.pipeline.recipe.counting import count_terms
from bowsql.pipeline.recipe.weighing import bounds, in_corpus_numbers
from bowsql.pipeline.registry import TABLES
from bowsql.pipeline.results import record_results
from bowsql.pipeline.session import Session, timestamp
from bowsql.pipeline.state import Numbering, State
from bowsql.settings import FORMAT_1_SETTINGS
from bowsql.text import analysis_version

Upgrade = Callable[[Session], None]
"""Brings stored results into today's format, once the corpus's own tables are."""
# Their columns stay as they were. They only gain keys, on an engine that has indexes.
_KEYED_SINCE = ("documents", "documents_terms", "vocabulary", "similarity", "neighbors", "bowsql_documents")


def migrate(session: Session, upgrade: Upgrade) -> None:
    """From format 1, the only earlier one."""
    session.progress("Upgrading the stored format", None)
    engine, stored = session.engine, session.stored
    if "vocabulary_words" in engine.objects():
        raise RefusedError("Upgrading this corpus makes a table `vocabulary_words`, and you have one. Rename yours.")
    (row,) = session.read(stored.bowsql_corpus).to_pylist()
    session = replace(session, state=_old_state(row))
    store.start_records(session)
    clear_floors(session)

    sizes, weighed_at = session.copy(stored.bowsql_parts), timestamp(row["built_at"])
    parts = session.inline(
        "state/bowsql_parts", stored.vocabulary, part_sizes=sizes, now=weighed_at, **bounds(session.settings)
    )
    session.produce("bowsql_parts", parts)
    forms = session.stage("migrations/0002/forms", stored.bowsql_forms)
    repeated = session.stage("migrations/0002/repeated_forms", forms, stored.bowsql_forms, stored.documents_terms)
    if session.count(repeated):
        session.update("documents_terms", repeated, key=["id", "bowsql_term"])
    session.produce(
        "vocabulary_words", session.inline("state/vocabulary_words", forms, stored.vocabulary, stored.bowsql_parts)
    )
    engine.drop_table("bowsql_forms")
    session = _with_all_spellings(store.with_totals(session))
    if folder := session.state.loading.columns.folder:
        session.insert("bowsql_files", session.inline("migrations/0002/files", stored.documents, folder=folder))

    if results := _marked_results(session):
        record_results(session, {name: (kind, {}) for name, kind in results.items()})
    upgrade(session)
    for name in _KEYED_SINCE * engine.stores_lookups:
        engine.produce(name, session.sql("state/all_rows", rows=stored[name], order=None, n=None), TABLES[name].layout)
    store.publish_corpus(session, is_whole=True)


def _old_state(row: dict[str, object]) -> State:
    settings = json.loads(str(row["settings"])) | dict(FORMAT_1_SETTINGS)
    loading = json.loads(str(row["loading"]))
    loading["batches"] = [[*batch, None] for batch in loading["batches"]]
    recoded = {"settings": settings, "loading": loading, "numbering": asdict(Numbering())}
    return State.from_row(row | {name: json.dumps(value) for name, value in recoded.items()})


def _with_all_spellings(session: Session) -> Session:
    """Format 1 kept only the shortest spelling of a term in each document, so the texts are read for the others."""
    if session.state.analysis_version != analysis_version(session.settings.analysis):
        return session
    stored = session.stored
    numbered = session.stage("migrations/0002/numbered", stored.bowsql_documents, stored.documents)
    _, forms = in_corpus_numbers(session, count_terms(session, numbered, stored.documents))
    words = session.inline("state/vocabulary_words", stored.vocabulary, stored.bowsql_parts, forms=forms)
    session.insert("vocabulary_words", words)
    return store.with_totals(session)


def _marked_results(session: Session) -> dict[str, str]:
    """Format 1 knew its results by their comments alone, and emptied the mined ones at every change."""
    results = {}
    for name, comment in session.engine.objects().items():
        if (comment or "").startswith("bowsql match: "):
            results[name] = "matches"
        elif (comment or "").startswith("bowsql mining: ") and name in TABLES:
            results[name] = name
    return results

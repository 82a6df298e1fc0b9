"""What a change tells its user."""

import shlex

import pyarrow as pa

from bowsql.output.result import Result, counted
from bowsql.pipeline.changes.refresh import Refreshed
from bowsql.pipeline.loading.documents import Load
from bowsql.pipeline.session import Session
from bowsql.text import other_language

SAMPLE_SIZE = 200


def summarise(session: Session, load: Load, done: Refreshed | None, of_results: list[str]) -> Result:
    """`done` is None if nothing was written."""
    state, notes = session.state, list(load.notes)
    reweighed = bool(done and (done.change.starts_afresh or done.change.reweighed))
    if not done:
        notes.append("Nothing has changed." if load.notes else "No source was read, and nothing has changed.")
    elif state.build > 1 and (load.added or load.changed or load.removed):
        notes.append(f"Added {load.added:,}, updated {load.changed:,} and removed {load.removed:,}.")
        if done.change.arrived or done.change.departed:
            notes[-1] += " The weights were renewed." if reweighed else " The weights stand."
    pruned = f" ({state.terms - state.included_terms:,} pruned)" if state.included_terms < state.terms else ""
    notes.append(
        f"The corpus has {counted(state.documents, 'document')} ({state.empty_documents:,} with no terms), "
        f"{counted(state.terms, 'term')}{pruned} and {counted(state.pairs, 'pair')}. "
        f"Pairs kept: {state.settings.pairs_kept}."
    )
    if done and done.is_whole and load.notes and state.empty_documents:
        notes += _title_hint(session)
    if done and done.change.starts_afresh:
        notes += _language_hint(session)
    row = {
        "documents": state.documents,
        "added": load.added,
        "updated": load.changed,
        "removed": load.removed,
        "tokenised": done.tokenised if done else 0,
        "empty_documents": state.empty_documents,
        "terms": state.terms,
        "pairs": state.pairs,
        "pairs_kept": state.settings.pairs_kept,
        "method": pa.scalar(done and done.method, pa.string()),
        "reweighed": reweighed,
    }
    return Result(pa.Table.from_pylist([row]), notes=notes + of_results, upright=True)


def _language_hint(session: Session) -> list[str]:
    def language_of(every: int) -> str | None:
        tables = session.stored.documents, session.stored.bowsql_documents
        sample = session.rows("text/openings", *tables, every=every, n=SAMPLE_SIZE)
        return other_language([row.opening for row in sample], session.settings.analysis)

    # The first documents cost nothing to read, but may not be typical.
    if language_of(1) and (language := language_of(session.state.documents // SAMPLE_SIZE)):
        return [f"The text looks like {language.title()}. For better terms, build with --language {language}."]
    return []


def _title_hint(session: Session) -> list[str]:
    columns = session.state.loading.columns
    titled = session.first("state/titled_but_empty", session.stored.bowsql_documents).documents
    if not (titled and columns.title and columns.title not in columns.body):
        return []
    joined = " ".join(f"--body {shlex.quote(name.strip())}" for name in (columns.title, *columns.body))
    return [f"Titled but without terms: {counted(titled, 'document')}. To analyse titles too: {joined}"]

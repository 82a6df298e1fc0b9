"""What a build tells its user."""

import shlex
from dataclasses import dataclass, field

import pyarrow as pa

from bowsql.output.result import Result, counted
from bowsql.pipeline.documents import Change
from bowsql.pipeline.session import Session


@dataclass
class Work:
    documents: int = 0
    tokenised: int = 0
    # How the pairs were found, if they were scored at all.
    method: str | None = None
    emptied: list[str] = field(default_factory=list)


def summarise(session: Session, change: Change, work: Work) -> Result:
    state = session.state
    notes = list(change.notes)
    if not session.produced:
        notes.append("Nothing has changed." if change.notes else "No source was read, and nothing has changed.")
    elif state.build > 1 and (change.added or change.changed or change.removed):
        notes.append(f"Added {change.added:,}, updated {change.changed:,} and removed {change.removed:,}.")
    pruned = f" ({state.terms - state.included_terms:,} pruned)" if state.included_terms < state.terms else ""
    notes.append(
        f"The corpus has {counted(state.documents, 'document')} ({state.empty_documents:,} with no terms), "
        f"{counted(state.terms, 'term')}{pruned} and {counted(state.pairs, 'pair')}. "
        f"Pairs kept: {state.settings.pairs_kept}."
    )
    if change.notes and state.empty_documents and (titled := session.first("questions/titled_but_empty").documents):
        columns = state.loading.columns
        if columns.title and columns.title not in columns.body:
            joined = " ".join(f"--body {shlex.quote(name.strip())}" for name in (columns.title, *columns.body))
            notes.append(f"Titled but without terms: {counted(titled, 'document')}. To analyse titles too: {joined}")
    if work.emptied:
        notes.append(f"Emptied {', '.join(work.emptied)}, which described the old corpus. Run those commands again.")
    row = {
        "documents": state.documents,
        "added": change.added,
        "updated": change.changed,
        "removed": change.removed,
        "tokenised": work.tokenised,
        "empty_documents": state.empty_documents,
        "terms": state.terms,
        "pairs": state.pairs,
        "pairs_kept": state.settings.pairs_kept,
        "method": pa.scalar(work.method, pa.string()),
    }
    return Result(pa.Table.from_pylist([row]), notes=notes, upright=True)

"""What the model made of the text: a document's key terms, the vocabulary, and what becomes of each word."""

from collections.abc import Mapping
from typing import Any

from bowsql.output.result import Result
from bowsql.pipeline import indexing
from bowsql.pipeline.lookup import find_documents, find_partition
from bowsql.pipeline.session import Session
from bowsql.questions.new_texts import one_text
from bowsql.settings import parse_option
from bowsql.settings.checks import document_bound


def terms(session: Session, id: object, n: int | None) -> Result:
    (document,) = find_documents(session, [id])
    found = session.fetch("questions/terms", id=document.id, n=n)
    return Result(found, notes=[] if len(found) else ["This document has no terms."], unshown=["term"], bars="weight")


def vocabulary(session: Session, n: int | None, partition: object) -> Result:
    return Result(session.fetch("questions/vocabulary", n=n, part=find_partition(session, partition)), unshown=["term"])


def distribution(
    session: Session, n: int | None, partition: object, bounds: Mapping[str, object], banded: bool
) -> Result:
    """Terms by document frequency. `bounds` holds a `min_df` or `max_df` to try in place of the stored one."""
    parsed = {name: parse_option(name, value) for name, value in bounds.items()}
    tried = {name: text and document_bound(text) for name, text in parsed.items()}
    part = find_partition(session, partition)
    table = session.fetch(
        "questions/distribution", n=None, part=part, trying_bounds=bool(bounds), banded=banded, **tried
    )
    kept, removed = (sum(table[name].to_pylist()) for name in ("kept", "removed"))
    note = f"{'These' if bounds else 'The stored'} bounds keep {kept:,} terms and remove {removed:,}."
    return Result(table.slice(0, n), notes=[note], bars="terms")


def analyze(session: Session, text: str, partition: object) -> Result:
    part = find_partition(session, partition) if session.state.documents else None
    indexing.parse(session, one_text(session, text, part or 0))
    return Result(session.fetch("questions/analyze", part=part))


def analyze_under(session: Session, text: str, options: Mapping[str, Any]) -> Result:
    """The same under other settings, in an empty scratch database that was given the corpus's state."""
    session.state = indexing.with_options(session.state, options)
    indexing.load_synonyms(session)
    indexing.parse(session, one_text(session, text, 0))
    return Result(session.fetch("questions/analyze", part=None))

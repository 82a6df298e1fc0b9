"""What the model made of the text: a document's key terms, the vocabulary, and what becomes of each word."""

from collections.abc import Mapping
from dataclasses import replace

from bowsql.output.result import Result
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.recipe import weighing
from bowsql.pipeline.session import Session
from bowsql.questions.served import find_served
from bowsql.settings import parse_option


def terms(session: Session, id: object, n: int | None) -> Result:
    (document,) = find_served(session, [id])
    found = session.fetch(
        "questions/terms", session.stored.documents_terms, session.stored.vocabulary, id=document.id, n=n
    )
    return Result(found, notes=[] if len(found) else ["This document has no terms."], unshown=["term"], bars="weight")


def vocabulary(session: Session, n: int | None, partition: object) -> Result:
    return Result(
        session.fetch("questions/vocabulary", session.stored.vocabulary, n=n, part=find_partition(session, partition)),
        unshown=["term"],
    )


def distribution(
    session: Session, n: int | None, partition: object, bounds: Mapping[str, object], banded: bool
) -> Result:
    """Terms by document frequency. `bounds` holds a `min_df` or `max_df` to try in place of the stored one."""
    parsed = {name: parse_option(name, value) for name, value in bounds.items()}
    tried = weighing.bounds(replace(session.settings, **parsed))
    part = find_partition(session, partition)
    table = session.fetch(
        "questions/distribution",
        session.stored.vocabulary,
        session.stored.bowsql_parts,
        n=None,
        part=part,
        trying_bounds=bool(bounds),
        banded=banded,
        **tried,
    )
    kept, removed = (sum(table[name].to_pylist()) for name in ("kept", "removed"))
    note = f"{'These' if bounds else 'The stored'} bounds keep {kept:,} terms and remove {removed:,}."
    return Result(table.slice(0, n), notes=[note], bars="terms")

"""The closest pairs, one document's neighbours, and the terms behind a score."""

import pyarrow as pa

from bowsql.output.result import Result, counted
from bowsql.pipeline.changes.pairs import neighbors
from bowsql.pipeline.lookup import Document, find_partition
from bowsql.pipeline.scoring import cosines
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.openings import with_openings
from bowsql.questions.ranking import named, ranked
from bowsql.questions.served import as_rows, find_served, served, served_among, served_within
from bowsql.questions.subjects import Subjects, vectors_of

# A longer text is no name.
LONGEST_NAME_SHOWN = 300


def pairs(session: Session, n: int | None, partition: object) -> Result:
    part = find_partition(session, partition)
    found = session.fetch("questions/pairs", session.stored.similarity, served(session), n=n, part=part)
    return with_openings(session, Result(found), atitle="aid", btitle="bid")


def similar(session: Session, id: object, n: int | None, where: str | None, subjects: Subjects | None) -> Result:
    (document,) = find_served(session, [id])
    found = _stored_neighbors(session, document, n) if where is None and not subjects else None
    if found is None:
        own = as_rows(session, [document])
        scores = scores_beside(
            session, vectors_of(session, subjects, own), own, served_within(session, where), subjects
        )
        found = ranked(session, scores, "similarity", n, where)
    lacks = f"shares no weighted term with another{' that meets --where' * bool(where)}"
    why = f"{document} {lacks if document.length else 'has no terms'}."
    return with_openings(session, Result(found, notes=[] if len(found) or n == 0 else [why]))


def scores_beside(
    session: Session, vector: Relation, own: Relation, offered: Relation, subjects: Subjects | None
) -> Relation:
    """The `id` and `similarity` of the offered documents, apart from those that the vector stands for."""
    others = session.inline("questions/others", served=offered, own=own)
    return named(session, cosines(session, vector, vectors_of(session, subjects)), others)


def explain(session: Session, a: object, b: object, n: int | None, subjects: Subjects | None) -> Result:
    first, second = find_served(session, [a, b])
    if subjects:
        parts = subjects.explain(session, first, second)
    else:
        tables = session.stored.documents_terms, session.stored.vocabulary
        parts = session.fetch("questions/explain", *tables, aid=first.id, bid=second.id)
    notes = [f"{first} and {second} score {sum(parts['contribution'].to_pylist()):.4f}, {_sources(parts)}."]
    if first.part != second.part:
        notes = [f"{first} and {second} are in different partitions, which are never compared."]
    elif session.settings.chars:
        notes += _agreement(session, first, second, set(parts["term"].to_pylist()))
    return Result(parts.slice(0, n), notes=notes, unshown=["term"], bars="contribution")


def _stored_neighbors(session: Session, document: Document, n: int | None) -> pa.Table | None:
    """None unless they are the whole answer."""
    settings = session.settings
    if settings.top_k and (n is None or n > settings.top_k):
        return None
    stored = session.fetch("questions/stored_neighbors", neighbors(session), id=document.id, n=n)
    is_whole = len(stored) == n or not settings.min_similarity
    return stored if is_whole and len(served_among(session, stored["id"].to_pylist())) == len(stored) else None


def _sources(parts: pa.Table) -> str:
    if "kind" not in parts.column_names:
        return f"from {counted(len(parts), 'shared term')}"
    words = [row["contribution"] for row in parts.to_pylist() if row["kind"] == "word"]
    return f"{sum(words):.4f} of it from {counted(len(words), 'shared term')} and the rest from their subjects"


def _agreement(session: Session, first: Document, second: Document, shared: set[str]) -> list[str]:
    ids, analyzer = [first.id, second.id], session.state.analyzer()
    names = dict(session.rows("questions/openings", session.stored.documents, ids=ids, size=LONGEST_NAME_SHOWN + 1))
    if max(map(len, names.values())) > LONGEST_NAME_SHOWN:
        return []
    return ["The parts in brackets agree:", *(f"  {analyzer.agreement(names[id], shared)}" for id in ids)]

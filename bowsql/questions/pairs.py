"""The closest pairs, one document's neighbours, and the terms behind a score."""

from bowsql.output.result import Result, counted
from bowsql.pipeline.changes.pairs import neighbors
from bowsql.pipeline.lookup import Document, find_partition
from bowsql.pipeline.scoring import cosines
from bowsql.pipeline.session import Session
from bowsql.questions.served import find_served, served


def pairs(session: Session, n: int | None, partition: object) -> Result:
    return Result(
        session.fetch(
            "questions/pairs",
            session.stored.similarity,
            served(session),
            n=n,
            part=find_partition(session, partition),
        )
    )


def similar(session: Session, id: object, n: int | None) -> Result:
    (document,) = find_served(session, [id])
    settings = session.settings
    if not settings.top_k or (n is not None and n <= settings.top_k):
        stored = session.fetch("questions/stored_neighbors", neighbors(session), served(session), id=document.id, n=n)
        if all(stored["is_served"].to_pylist()) and (len(stored) == n or not settings.min_similarity):
            return Result(
                stored.drop_columns("is_served"), notes=[] if len(stored) or n == 0 else [_why_alone(document)]
            )
    vector = session.inline("questions/vector", session.stored.documents_terms, id=document.id)
    found = rank_corpus(session, vector, n, except_doc=document.doc)
    found.notes += [] if len(found) or n == 0 else [_why_alone(document)]
    return found


def rank_corpus(session: Session, vector: str, n: int | None, except_doc: int | None = None) -> Result:
    """The documents by their cosine with one vector."""
    return ranked(session, cosines(session, vector, session.stored.documents_terms), "similarity", n, except_doc)


def ranked(session: Session, scores: str, measure: str, n: int | None, except_doc: int | None = None) -> Result:
    documents = served(session)
    return Result(
        session.fetch("questions/ranked", documents, scores=scores, measure=measure, except_doc=except_doc, n=n)
    )


def explain(session: Session, a: object, b: object, n: int | None) -> Result:
    first, second = find_served(session, [a, b])
    terms = session.fetch(
        "questions/explain", session.stored.documents_terms, session.stored.vocabulary, aid=first.id, bid=second.id
    )
    total = sum(terms["contribution"].to_pylist())
    note = f"{first} and {second} score {total:.4f}, from {counted(len(terms), 'shared term')}."
    if first.part != second.part:
        note = f"{first} and {second} are in different partitions, which are never compared."
    return Result(terms.slice(0, n), notes=[note], unshown=["term"], bars="contribution")


def _why_alone(document: Document) -> str:
    return f"{document} {'shares no weighted term with another' if document.length else 'has no terms'}."

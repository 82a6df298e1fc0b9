"""The best documents for one text, by BM25."""

from collections import Counter

import pyarrow as pa

from bowsql.pipeline.session import Relation, Session
from bowsql.questions.postings import postings
from bowsql.questions.served import served
from bowsql.text import is_lone_character

MOST_QUICK_TERMS, MOST_QUICK_ROWS = 10, 200


def best_by_bm25(session: Session, asked: Relation, n: int | str | None, offered: Relation | None = None) -> Relation:
    """The `id` and `similarity` of at least the best `n` documents, of those that are offered or else served."""
    scores = every_score(session, asked, offered or session.stored.bowsql_documents)
    if not offered:
        scores = session.inline("questions/still_served", session.stored.documents, scores=scores)
    if n is None or not session.engine.stores_lookups:
        return scores
    return _leaders(session, asked, n, offered or served(session), otherwise=scores)


def first_page(session: Session, counts: Counter[str], part: int, n: int | None) -> pa.Table | None:
    """What a search box asks, in a statement that is quick to plan. None where only `best_by_bm25` can answer."""
    if not n or n > MOST_QUICK_ROWS or not 0 < len(counts) <= MOST_QUICK_TERMS or any(map(is_lone_character, counts)):
        return None
    stored = session.stored
    asked = session.inline("questions/few_terms", stored.vocabulary, counts=list(counts.items()), part=part)
    if session.engine.stores_lookups:
        scores = _leaders(session, asked, n, stored.bowsql_documents, otherwise=None)
    else:
        scores = every_score(session, asked, stored.bowsql_documents)
    select = session.sql("questions/first_page", stored.documents, stored.bowsql_parts, scores=scores, part=part, n=n)
    # DuckDB plans a statement twice to answer it in Arrow.
    rows = [(rank, *row) for rank, row in enumerate(session.engine.rows(select), 1)]
    if any(id is None for _, id, *_ in rows):
        return None
    id_type = pa.int64() if session.state.loading.integer_ids else pa.string()
    types = {"rank": pa.int32(), "id": id_type, "title": pa.string(), "score": pa.float64(), "body": pa.string()}
    return pa.Table.from_struct_array(pa.array(rows, pa.struct(types)))


def every_score(session: Session, asked: Relation, among: Relation) -> Relation:
    return session.inline("questions/bm25", _weights(session, asked), postings(session), among=among)


def _leaders(session: Session, asked: Relation, n: int | str, among: Relation, otherwise: Relation | None) -> Relation:
    """An engine that looks rows up by index need not read every use of the common terms."""
    script = f"engines/{session.engine.dialect.name}/bm25_best"
    return session.inline(script, _weights(session, asked), postings(session), among=among, otherwise=otherwise, n=n)


def _weights(session: Session, asked: Relation) -> Relation:
    return session.inline("questions/bm25_weights", session.stored.bowsql_parts, asked=asked)

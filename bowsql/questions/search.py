"""Ranking the corpus for one typed text, which never holds operators."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress

import pyarrow as pa

from bowsql.errors import UsageError
from bowsql.output.result import Result
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.scoring import cosines
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.best import best_by_bm25, every_score, first_page
from bowsql.questions.excerpts import excerpts
from bowsql.questions.new_texts import cleaned
from bowsql.questions.openings import showing_bodies
from bowsql.questions.postings import postings
from bowsql.questions.ranking import named, ranked
from bowsql.questions.reader import Reader, Word, asked_terms, meanings
from bowsql.questions.served import served, served_within
from bowsql.questions.subjects import Subjects
from bowsql.text import is_lone_character

FEWEST_READ_FOR_PHRASE = 100
# Later rows have none, so that a list of every document that scores stays quick.
MOST_EXCERPTS = 1000


def search(
    session: Session,
    text: str,
    n: int | None,
    by: str,
    subjects: Subjects | None,
    partition: object,
    where: str | None,
    phrases: str | Iterable[str],
    without: str | Iterable[str],
) -> Result:
    part = find_partition(session, partition, required=True) or 0
    reader = Reader(session)
    phrases, without = _texts(phrases), _texts(without)
    typed, *others = map(reader.words, reader.pieces([*_texts([text]), *phrases, *without]))
    wanted, unwanted = others[: len(phrases)], others[len(phrases) :]

    offered = None
    if where is not None or phrases or without:
        offered = _offered(session, reader, part, where, wanted, dict(zip(without, unwanted, strict=True)))
    counts = sum(map(reader.terms, [typed, *wanted]), Counter[str]())
    found = first_page(session, counts, part, n) if by == "bm25" and not offered else None
    if found is None:
        # No term is empty, so such a text finds nothing.
        asked = asked_terms(session, counts or Counter([""]), part)
        by_vector = None if by == "bm25" else scores_by_vector(session, asked, subjects, offered or served(session))

        def first(n: int | None) -> pa.Table:
            scores = by_vector or best_by_bm25(session, asked, n, offered)
            return ranked(session, scores, "similarity" if by == "cosine" else "score", n, where, with_body=True)

        found = _with_phrases(reader, first, n, list(map(meanings, wanted))) if any(wanted) else first(n)
    marked = {*counts, *(word.term for words in (typed, *wanted) for word in words if word.term)}
    bodies = [body or "" for body in found["body"][:MOST_EXCERPTS].to_pylist()]
    passages = pa.array(excerpts(reader, bodies, marked, session.settings), pa.string())
    passages = pa.concat_arrays([passages, pa.nulls(len(found) - len(bodies), pa.string())])
    result = Result(found.drop_columns("body").append_column("excerpt", passages))
    if not len(found) and n != 0:
        which = "that passes the filters " * bool(offered)
        result.notes.append(
            f"No document {which}shares a weighted term with this text. `bowsql analyze TEXT` shows why."
        )
    if found["title"].null_count:
        return showing_bodies(result, dict(zip(found["id"].to_pylist(), bodies, strict=False)), {"title": "id"})
    return result


def _texts(given: str | Iterable[str] | None) -> list[str]:
    if given is None:
        return []
    return cleaned(list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given])


def _offered(
    session: Session,
    reader: Reader,
    part: int,
    where: str | None,
    wanted: Sequence[list[Word]],
    unwanted: Mapping[str, list[Word]],
) -> Relation:
    """The documents that may pass the filters."""
    offered = served_within(session, where)
    for word, words in unwanted.items():
        if not (terms := reader.terms(words)):
            raise UsageError(f"--without {word!r} gives no term, as with a stop word. `bowsql analyze` shows why.")
        # With `not exists`, PostgreSQL may compare every document with every holder of a common word.
        offered = session.inline("questions/others", offered, own=_holding(session, terms, part)).called("served")
    for terms in filter(None, map(reader.terms, wanted)):
        # A run of terms or a phrase's synonym may be missing where its words stand together.
        if single := Counter(term for term in terms if " " not in term and session.state.longest_synonym < 2):
            offered = session.matching(offered, _holding(session, single, part), doc="doc")
    return offered


def _holding(session: Session, terms: Counter[str], part: int) -> Relation:
    return session.inline("questions/holding", asked_terms(session, terms, part), postings(session), terms=len(terms))


def scores_by_vector(session: Session, asked: Relation, subjects: Subjects | None, offered: Relation) -> Relation:
    """The `id` and `similarity` of the offered documents for one text, by subject or else by cosine."""
    stored = session.stored
    tables = asked, stored.bowsql_parts
    if not subjects:
        vector = session.inline("questions/typed_vector", *tables)
        return named(session, cosines(session, vector, stored.documents_terms), offered)
    # What a search is about does not depend on its filters.
    bm25 = every_score(session, asked, served(session))
    vector = session.stage("questions/typed_vector", *tables)
    return named(session, subjects.search_scores(session, vector, bm25), offered)


def _with_phrases(
    reader: Reader, first: Callable[[int | None], pa.Table], n: int | None, phrases: Sequence[list[str]]
) -> pa.Table:
    """The order of words is not stored, so the best documents are read until enough of them hold the phrases."""
    most = None if n is None else max(FEWEST_READ_FOR_PHRASE, 2 * n)
    holding: list[int] = []
    done = 0
    while True:
        best = first(most)
        texts = reader.pieces([body or "" for body in best["body"][done:].to_pylist()])
        holds = (_holds(meanings(reader.words(pieces)), phrases) for pieces in texts)
        holding += compress(range(done, len(best)), holds)
        if n is None or most is None or len(holding) >= n or len(best) < most:
            found = best.take(pa.array(holding[:n], pa.int64()))
            return found.set_column(0, "rank", pa.array(range(1, len(found) + 1), pa.int32()))
        done, most = most, most * 8


def _holds(words: list[str], phrases: Sequence[list[str]]) -> bool:
    text = f"\n{chr(10).join(words)}\n"
    sought = (p[0] if len(p) == 1 and is_lone_character(p[0]) else f"\n{chr(10).join(p)}\n" for p in phrases if p)
    return all(phrase in text for phrase in sought)

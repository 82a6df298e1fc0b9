"""Pairs of documents with the words behind their scores: the closest, each document's neighbours, and all of a few."""

from dataclasses import dataclass, field, replace

from bowsql.kernel import Keep
from bowsql.pipeline.scoring import Job, cosines, score_pairs
from bowsql.pipeline.session import Session

NEAR_COPY = 0.9
CLOSEST_PAIRS = 15
MOST_NEAR_COPIES = 5_000
NEIGHBORS = 8
SHARED_WORDS = 5
OWN_WORDS = 8


@dataclass(frozen=True)
class Pair:
    """Two documents, by number, with the words that count most and each one's percentage of the score."""

    a: int
    b: int
    similarity: float
    words: dict[str, int] = field(default_factory=dict)
    # For the pairs that are shown side by side, the main words that only one of them has.
    only_a: list[str] = field(default_factory=list)
    only_b: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ClosestPairs:
    """Near-copies are listed apart, since in most real corpora they would fill the list."""

    distinct: list[Pair]
    near_copies: list[Pair]
    total_near_copies: int


def closest_pairs(session: Session) -> ClosestPairs:
    session.inline("report/kept_pairs")

    def between(low: float, high: float, n: int | None) -> str:
        return session.inline("report/pairs_between", low=low, high=high, n=n)

    distinct = _compared(session, between(0, NEAR_COPY, CLOSEST_PAIRS))
    near_copies = _compared(session, between(NEAR_COPY, 2, MOST_NEAR_COPIES))
    return ClosestPairs(distinct, near_copies, session.count(between(NEAR_COPY, 2, None)))


def nearest_neighbors(session: Session, sampled: int) -> list[Pair]:
    """Each sampled document's neighbours in the whole partition, whichever pairs the build kept."""
    are_stored = session.settings.keeps_best(NEIGHBORS)
    if are_stored:
        pairs = session.tables["kept_pairs"]
    else:
        vectors, corpus = session.tables["vectors"], session.tables["documents_terms"]
        cost = session.first("questions/query_cost", query_weights=vectors)
        # One more is asked for, since a document finds itself.
        keep, most_pairs = Keep(NEIGHBORS + 1), sampled * session.state.documents
        pairs = score_pairs(session, Job(vectors, corpus, keep, sampled, cost.weights, cost.join_rows, most_pairs))
    return _explained(session, session.inline("report/nearest", pairs=pairs, each_pair_once=are_stored, n=NEIGHBORS))


def all_pairs(session: Session) -> list[Pair]:
    """Every pair of the sample that shares a term."""
    return _explained(session, cosines(session, session.tables["vectors"], None))


def _compared(session: Session, pairs: str) -> list[Pair]:
    explained = _explained(session, pairs)
    own: dict[tuple[int, int], list[str]] = {}
    for doc, other, word in session.engine.rows(
        session.sql("report/own_words", pairs=session.tables["explained"], n=OWN_WORDS)
    ):
        own.setdefault((doc, other), []).append(word)
    return [replace(p, only_a=own.get((p.a, p.b), []), only_b=own.get((p.b, p.a), [])) for p in explained]


def _explained(session: Session, pairs: str) -> list[Pair]:
    staged = session.stage("questions/all_rows", "explained", rows=pairs, order=None, n=None)
    found: dict[tuple[int, int], Pair] = {}
    select = session.sql("report/shared_words", pairs=staged, n=SHARED_WORDS)
    for a, b, similarity, word, contribution in session.engine.rows(select):
        if (a, b) not in found:
            found[a, b] = Pair(a, b, similarity)
        found[a, b].words[word] = round(100 * contribution / similarity)
    return list(found.values())

"""Pairs of documents with the words behind their scores: the closest, each document's neighbours, and all of a few."""

from dataclasses import dataclass, field, replace
from typing import Any

from bowsql.kernel import Keep
from bowsql.pipeline.scoring import Job, cosines, score_pairs
from bowsql.pipeline.session import Relation
from bowsql.report.partition import Partition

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


def closest_pairs(partition: Partition) -> ClosestPairs:
    session, kept = partition.session, _kept_pairs(partition)

    def between(low: float, high: float, n: int | None) -> Relation:
        return session.inline("report/pairs_between", kept, low=low, high=high, n=n)

    distinct = _compared(partition, session.copy(between(0, NEAR_COPY, CLOSEST_PAIRS)))
    near_copies = _compared(partition, session.copy(between(NEAR_COPY, 2, MOST_NEAR_COPIES)))
    return ClosestPairs(distinct, near_copies, session.count(between(NEAR_COPY, 2, None)))


def nearest_neighbors(partition: Partition, sample: Relation, vectors: Relation, size: int) -> list[Pair]:
    """Each sampled document's neighbours in the whole partition, whichever pairs the build kept."""
    session = partition.session
    are_stored = session.settings.keeps_best(NEIGHBORS)
    # Scored afresh, one more is asked for, since a document finds itself.
    pairs = (
        _kept_pairs(partition)
        if are_stored
        else score_pairs(session, Job.against_corpus(session, vectors, size, Keep(NEIGHBORS + 1)))
    )
    nearest = session.stage(
        "report/nearest", sample, partition.members, pairs=pairs, each_pair_once=are_stored, n=NEIGHBORS
    )
    return _explained(partition, nearest)


def all_pairs(partition: Partition, vectors: Relation) -> list[Pair]:
    """Every pair of the sample that shares a term."""
    return _explained(partition, partition.session.copy(cosines(partition.session, vectors, None)))


def _kept_pairs(partition: Partition) -> Relation:
    return partition.session.inline("report/kept_pairs", partition.members, partition.session.stored.similarity)


def _compared(partition: Partition, pairs: Relation) -> list[Pair]:
    own: dict[tuple[int, int], list[str]] = {}
    for doc, other, word in _words(partition, "report/own_words", pairs, OWN_WORDS):
        own.setdefault((doc, other), []).append(word)
    explained = _explained(partition, pairs)
    return [replace(p, only_a=own.get((p.a, p.b), []), only_b=own.get((p.b, p.a), [])) for p in explained]


def _explained(partition: Partition, pairs: Relation) -> list[Pair]:
    found: dict[tuple[int, int], Pair] = {}
    for a, b, similarity, word, contribution in _words(partition, "report/shared_words", pairs, SHARED_WORDS):
        if (a, b) not in found:
            found[a, b] = Pair(a, b, similarity)
        found[a, b].words[word] = round(100 * contribution / similarity)
    return list(found.values())


def _words(partition: Partition, script: str, pairs: Relation, n: int) -> list[tuple[Any, ...]]:
    session, stored = partition.session, partition.session.stored
    return session.engine.rows(
        session.sql(script, partition.members, stored.documents_terms, stored.vocabulary, pairs=pairs, n=n)
    )

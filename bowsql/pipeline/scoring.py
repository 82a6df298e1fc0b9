"""Scoring pairs with the self-join, and choosing which pairs it is asked about: scripts 70 to 81."""

import math
from dataclasses import dataclass

from bowsql.errors import RefusedError
from bowsql.kernel import Keep, TooManyPairsError
from bowsql.pipeline.nominating import nominate
from bowsql.pipeline.session import Session

MOST_PAIRS = 100_000_000
# Grouping and ranking a pair costs the plain self-join about as much as this many joined rows.
ROWS_PER_PAIR = 8


@dataclass(frozen=True)
class Job:
    """Vectors to compare, as relations with `bowsql_doc`, `bowsql_term` and `freq_norm`, and the size of the work."""

    left: str
    # None for the pairs within `left`.
    right: str | None
    keep: Keep
    # The documents that choose their best pairs.
    choosers: int
    weights: int
    join_rows: float
    # Bounds on the pairs that share a term.
    possible_pairs: float
    fewest_pairs: float = 0

    @classmethod
    def within_corpus(cls, session: Session, keep: Keep, documents: int) -> "Job":
        cost, left = session.first("build/planning/cost"), session.tables["documents_terms"]
        return cls(left, None, keep, documents, cost.weights, cost.join_rows, cost.possible_pairs, cost.fewest_pairs)

    @property
    def keeps_all(self) -> bool:
        return self.keep.all_from == 0


def choose_method(session: Session, job: Job, method: str) -> str:
    if method != "auto":
        return method
    cost = job.join_rows + ROWS_PER_PAIR * min(job.join_rows, job.possible_pairs)
    return "sql" if job.keeps_all or cost <= session.engine.plain_join_rows else "kernel"


def score_pairs(session: Session, job: Job, method: str = "auto") -> str:
    """A scratch table, `scores`, of the kept pairs: `adoc`, `bdoc` and `similarity`."""
    best_pairs = int(min(job.choosers * job.keep.best, job.possible_pairs, job.join_rows))
    if best_pairs > MOST_PAIRS:
        raise RefusedError(
            f"This needs room for {best_pairs:,} pairs; the limit is {MOST_PAIRS:,}. "
            "Use a smaller --top-k, or --min-similarity alone."
        )
    try:
        if job.keeps_all and job.fewest_pairs > MOST_PAIRS:
            raise TooManyPairsError(int(job.fewest_pairs))
        if choose_method(session, job, method) == "kernel":
            session.tables["scores"] = _score_candidates(session, job, best_pairs)
        else:
            session.tables["scores"] = _score_all(session, job)
    except TooManyPairsError as error:
        raise RefusedError(
            f"This would keep some {float(f'{error.estimate:.2g}'):,.0f} pairs or more; the limit is {MOST_PAIRS:,}. "
            "Use a small --top-k, a higher --min-similarity, or --max-df to prune common terms."
        ) from None
    return session.tables["scores"]


def self_join(session: Session, left: str, right: str | None, floor: float = 0.0, **which_pairs: object) -> str:
    """The SELECT that scores pairs: all of them, or the `candidates` in a `span`, or a `block` of `blocks`."""
    values = {"candidates": None, "span": None, "blocks": 1} | which_pairs
    return session.sql(
        "build/80_scores", left=left, right=right or left, within_one_set=right is None, floor=floor, **values
    )


def cosines(session: Session, left: str, right: str | None, floor: float = 0.0) -> str:
    """The self-join over all pairs, as a subquery."""
    return f"(\n{self_join(session, left, right, floor)}\n)"


def _score_all(session: Session, job: Job) -> str:
    """The plain self-join. Documents are dealt into blocks in turn, so each block is a sample of the whole."""
    blocks = max(1, min(math.ceil(job.join_rows / session.engine.block_join_rows), job.choosers))
    scores = None
    for block in range(blocks):
        session.progress("Scoring pairs", block / blocks)
        select = self_join(session, job.left, job.right, job.keep.floor, blocks=blocks, block=block)
        scores = _collect(session, scores, select)
        if job.keep.best:
            scores = _best_of(session, job, scores)
        if job.keep.all_from is not None and job.possible_pairs > MOST_PAIRS:
            estimate = session.count(scores) * blocks // (block + 1)
            if estimate > MOST_PAIRS:
                raise TooManyPairsError(estimate)
    assert scores
    return scores


def _score_candidates(session: Session, job: Job, best_pairs: int) -> str:
    engine = session.engine
    kernel_blocks = engine.kernel_blocks(job.weights, best_pairs)
    candidates = nominate(session, job.keep, job.left, job.right, kernel_blocks, MOST_PAIRS)
    if kernel_blocks > 1 and job.keep.best:
        candidates = _best_of(session, job, candidates)
    if job.right is None:
        candidates = session.stage("build/planning/shorter_first", candidates=candidates)
    blocks = max(1, math.ceil(job.weights / engine.block_weights))
    documents = session.count(session.tables["bowsql_documents"]) if blocks > 1 else 0
    scores = None
    for block in range(blocks):
        session.progress("Scoring pairs", block / blocks)
        span = (documents * block // blocks, documents * (block + 1) // blocks - 1) if blocks > 1 else None
        select = self_join(session, job.left, job.right, job.keep.floor, candidates=candidates, span=span)
        scores = _collect(session, scores, select)
    engine.drop(candidates)
    assert scores
    return scores


def _collect(session: Session, scores: str | None, select: str) -> str:
    return session.engine.append(scores, select) if scores else session.engine.stage("scores", select)


def _best_of(session: Session, job: Job, pairs: str) -> str:
    best = session.stage("build/81_best", pairs=pairs, keep=job.keep, within_one_set=job.right is None)
    session.engine.drop(pairs)
    return best

"""Scoring by subject or under conditions: the client names the pairs, and the self-join scores them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import require
from bowsql.kernel import Keep
from bowsql.mining.subjects.candidates import Pairs, Search
from bowsql.mining.subjects.vectors import MOST_SUBJECTS
from bowsql.mining.weights import check_fits, positions
from bowsql.pipeline.scoring import MOST_PAIRS, Job, scoring_steps
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import run_steps


def sized_job(session: Session, words: Relation, size: int, keep: Keep, by: str) -> Job:
    """The work of comparing so many texts, given by their words, with the corpus. Every pair shares every subject."""
    job, subjects = Job.against_corpus(session, words, size, keep), MOST_SUBJECTS * (by == "subject")
    return replace(
        job,
        weights=job.weights + subjects * session.state.documents,
        join_rows=job.join_rows + subjects * job.possible_pairs,
    )


def read_vectors(session: Session, vectors: Relation, docs: NDArray[np.integer]) -> Any:
    """A CSR array with a row for each of `docs`, which are all that `vectors` holds. The subjects come first."""
    check_fits(session, vectors)
    cells = session.engine.fetch_weights(session.sql("scoring/weights", left=vectors))
    cell_docs, terms, weights = (column.to_numpy() for column in cells.columns)
    rows = positions(docs, docs.max(initial=0) + 1)[cell_docs]
    columns = np.where(terms < 0, (-terms - 1) % MOST_SUBJECTS, terms + MOST_SUBJECTS)
    matrix = require("scipy.sparse", "mining").csr_array(
        (weights, (rows, columns)), shape=(len(docs), columns.max(initial=0) + 1)
    )
    # Terms that only new texts have come last. They match nothing.
    matrix.resize(len(docs), MOST_SUBJECTS + session.state.numbering.next_term)
    return matrix


def search_among(session: Session, matrix: Any, keep: Keep, conditions: Mapping[str, NDArray[np.integer]]) -> Search:
    def report(share: float) -> None:
        session.progress("Finding candidate pairs", share)

    return Search(matrix, MOST_SUBJECTS, keep, conditions, session.engine.resources.threads, MOST_PAIRS, report)


def distinct(pairs: Pairs) -> Pairs:
    """Each pair of rows once, with the smaller first."""
    keys = np.unique(pairs[:, :2].min(axis=1).astype(np.int64) << 32 | pairs[:, :2].max(axis=1))
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF]).astype(np.int32)


def score_candidates(session: Session, job: Job, docs: NDArray[np.integer]) -> Relation:
    """The self-join's `scores` for these pairs of a left and a right document."""
    assert job.right
    candidates = session.load("candidates", pa.table({"adoc": docs[:, 0].copy(), "bdoc": docs[:, 1].copy()}))
    given = [candidates, job.left.called("left"), job.right.called("right")]
    return run_steps(session, scoring_steps(job, by_kernel=True)[-1:], given, "scores")["scores"]

"""Documents as short dense vectors, in which shared subjects stand out from the choice of words."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import require
from bowsql.mining.grouping.graph import neighbor_graph
from bowsql.mining.weights import Weights, for_products
from bowsql.pipeline.session import Session

DIMENSIONS = 50
SMOOTHING_ROUNDS = 2
POWER_ITERATIONS = 4
MOST_DOCUMENTS_SOLVED_EXACTLY = 500
NEGLIGIBLE_LENGTH = 1e-6

Points = NDArray[np.float32]


def embed(session: Session, weights: Weights, seed: int) -> Points:
    """A unit-length row for each row of `weights`: its leading singular directions, averaged with its neighbours'."""
    threads = session.engine.resources.threads
    graph = for_products(neighbor_graph(session, weights).astype(np.float32), threads)
    session.progress("Reducing dimensions", None)
    points = unit_rows(_leading_directions(weights.matrix, seed, threads))
    for _ in range(SMOOTHING_ROUNDS):
        # A document weighs 1, its cosine with itself.
        points = unit_rows(points + graph @ points)
    # Nothing places a document that has no neighbour and no part in the leading directions.
    unplaced = ~points.any(axis=1)
    points[unplaced] = unit_rows(np.random.default_rng(seed).standard_normal(points[unplaced].shape, np.float32))
    return points


def unit_rows(points: Points) -> Points:
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.where(lengths > NEGLIGIBLE_LENGTH, lengths, np.inf))


def _leading_directions(matrix: Any, seed: int, threads: int) -> Points:
    if matrix.shape[0] <= MOST_DOCUMENTS_SOLVED_EXACTLY:
        exact = matrix.astype(np.float64)
        squares, directions = np.linalg.eigh((exact @ exact.T).toarray())
        return np.asarray((directions * np.sqrt(squares.clip(min=0)))[:, ::-1][:, :DIMENSIONS], np.float32)
    # Half of a vocabulary is terms of one document, which relate it to no other.
    is_shared = np.bincount(matrix.indices) > 1
    shared = for_products(matrix[:, is_shared] if is_shared.sum() > DIMENSIONS else matrix, threads)
    svd = require("sklearn.utils.extmath", "mining").randomized_svd
    *_, directions = svd(shared, min(DIMENSIONS, *shared.shape), n_iter=POWER_ITERATIONS, random_state=seed)
    return np.asarray(shared @ directions.T)

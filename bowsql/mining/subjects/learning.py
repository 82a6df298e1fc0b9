"""Learning subjects from one partition's weights: the directions in which neighbourhoods of documents differ most."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import require
from bowsql.mining.subjects.vectors import MOST_SUBJECTS, NEGLIGIBLE_LENGTH
from bowsql.mining.weights import for_products

# With fewer documents, the words say all that can be known.
FEWEST_DOCUMENTS = 20
MOST_TERMS = 20_000
# In learning, a document's neighbours together count this many times as much as the document itself.
NEIGHBORHOOD_WEIGHT = 3
# The last direction counts this much beside the first, so that broad subjects lead and fine ones still tell.
LAST_WEIGHT = 0.4
SPARE_DIRECTIONS = 15
POWER_ITERATIONS = 4
ROTATION_ROUNDS = 20

Points = NDArray[np.floating]


class Subjects(NamedTuple):
    """Both arrays have a column for each subject."""

    # The columns of the weights that have loadings, and a row for each.
    columns: NDArray[np.intp]
    loadings: Points
    # A row for each document: of length 1, or 0 if nothing places the document.
    coordinates: Points


def learn(matrix: Any, graph: Any, threads: int = 1) -> Subjects:
    """`matrix` has unit-length rows and the most widespread terms first; `graph` has the cosines of neighbours."""
    # A term of one document relates it to no other.
    columns = np.flatnonzero(np.bincount(matrix.indices) > 1)[:MOST_TERMS]
    if matrix.shape[0] < FEWEST_DOCUMENTS or not len(columns):
        return Subjects(columns[:0], np.empty((0, 0), np.float32), np.empty((matrix.shape[0], 0), np.float32))
    shared = for_products(matrix[:, columns], threads)
    directions = _leading_directions(shared, graph, threads)
    loadings = directions * np.linspace(1, LAST_WEIGHT, directions.shape[1], dtype=np.float32)
    loadings = _rotated_to_few_terms(_without(loadings, unit_rows(shared @ loadings).mean(axis=0)))
    return Subjects(columns, loadings, smoothed(unit_rows(shared @ loadings), graph, threads))


def smoothed(points: Points, graph: Any, threads: int, rounds: int = 1) -> Points:
    """Move each point halfway to its neighbours, each of which pulls as hard as the graph says."""
    pulls = for_products(graph.astype(np.float32), threads)
    for _ in range(rounds):
        points = unit_rows(points + unit_rows(pulls @ points))
    return points


def unit_rows(points: Points) -> Points:
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    return np.asarray(points / np.where(lengths > NEGLIGIBLE_LENGTH, lengths, np.inf))


def _leading_directions(matrix: Any, graph: Any, threads: int) -> Points:
    """The right singular vectors of the documents blended with their neighbours, a matrix too full to be made."""
    sparse = require("scipy.sparse", "mining")
    shares = graph.astype(np.float32)
    shares.data *= NEIGHBORHOOD_WEIGHT / np.repeat(shares.sum(axis=1), np.diff(shares.indptr))
    blend = for_products(shares + sparse.eye_array(graph.shape[0], dtype=np.float32), threads)
    # One more than the subjects, as what all documents have in common is taken out afterwards.
    wanted = MOST_SUBJECTS + 1
    basis = np.random.default_rng(0).standard_normal((matrix.shape[1], wanted + SPARE_DIRECTIONS), np.float32)
    for _ in range(POWER_ITERATIONS):
        basis = np.linalg.qr(matrix.T @ (blend.T @ (blend @ (matrix @ basis))))[0]
    projected = (blend @ (matrix @ basis)).astype(np.float64)
    squares, turns = np.linalg.eigh(projected.T @ projected)
    real = turns[:, squares > NEGLIGIBLE_LENGTH**2 * squares[-1]]
    return np.asarray(basis @ real[:, ::-1][:, :wanted].astype(np.float32))


def _without(loadings: Points, common: Points) -> Points:
    """The loadings in the directions at right angles to `common`, so that unrelated documents score about 0."""
    return np.asarray(loadings @ np.linalg.qr(common[:, np.newaxis], mode="complete")[0][:, 1:])


def _rotated_to_few_terms(loadings: Points) -> Points:
    """Kaiser's varimax. It changes no score, but leaves each subject a few heavy terms, by which a reader knows it."""
    turned = loadings
    for _ in range(ROTATION_ROUNDS if loadings.shape[1] > 1 else 0):
        squares = turned * turned
        left, _, right = np.linalg.svd(loadings.T @ (turned * (squares - squares.mean(axis=0))))
        turned = loadings @ (left @ right)
    return np.where((turned * turned * turned).sum(axis=0) < 0, -turned, turned)

"""Documents as points for k-means and for the report's map: their coordinates on the subjects, smoothed further."""

from typing import Any

import numpy as np

from bowsql.mining.subjects.learning import FEWEST_DOCUMENTS, Points, learn, smoothed, unit_rows
from bowsql.mining.subjects.vectors import MOST_SUBJECTS

# A cluster is far larger than a list of neighbours, so its points gain from more smoothing.
SMOOTHING_ROUNDS = 4


def embed(matrix: Any, graph: Any, threads: int, seed: int) -> Points:
    """A unit-length row for each row of the weights. Too few documents to have subjects keep their words."""
    if matrix.shape[0] < FEWEST_DOCUMENTS:
        return np.asarray(matrix.toarray())
    # A document that is the neighbour of many would draw their clusters together, so it pulls each of them less.
    pulls = graph.copy()
    pulls.data /= np.sqrt(graph.sum(axis=1))[graph.indices]
    coordinates = smoothed(learn(matrix, graph, threads).coordinates, pulls, threads, SMOOTHING_ROUNDS)
    points = np.pad(coordinates, ((0, 0), (0, MOST_SUBJECTS - coordinates.shape[1])))
    # A document with no part in any subject goes in a direction drawn for its words, which its copies share.
    unplaced = ~points.any(axis=1)
    words = matrix[unplaced][:, np.unique(matrix[unplaced].indices)]
    directions = np.random.default_rng(seed).standard_normal((words.shape[1], MOST_SUBJECTS), np.float32)
    points[unplaced] = unit_rows(words @ directions)
    return points

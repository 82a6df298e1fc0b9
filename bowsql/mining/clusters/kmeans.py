"""k-means by cosine: scikit-learn finds good centres in a sample, and every point then settles on them by angle."""

import warnings
from typing import Any

import numpy as np

from bowsql.errors import RefusedError, require
from bowsql.mining.groups import Labels
from bowsql.mining.subjects.learning import FEWEST_DOCUMENTS, Points, unit_rows

MOST_CLUSTERS = 5_000
MOST_FOR_WARD = 60
MOST_STARTS = 10
# With many centres one start is much like another, so all starts together place about this many.
CENTRES_TRIED = 500
SMALLEST_SAMPLE = 8_000
SAMPLE_PER_CLUSTER = 20
MOST_ROUNDS = 100
# The rounds end when no more than this share of the points moves.
SETTLED = 0.001
# By how much of the mean cosine a fresh start must beat the earlier clusters to replace them.
WORTH_A_CHANGE = 0.01
BLOCK_CELLS = 2**22
# Cosines of words are small beside those of smoothed points, so they are scaled up to have a say.
WORDS_WEIGHT = 8


def check_count(k: int | None) -> None:
    if k and k > MOST_CLUSTERS:
        raise RefusedError(f"k-means makes up to {MOST_CLUSTERS:,} clusters. For more, use --algorithm hierarchical.")


def cluster_documents(points: Points, matrix: Any, k: int, seed: int, earlier: Labels | None) -> Labels:
    """k-means has many answers that are about as good. One that continues the `earlier` clusters is preferred."""
    labels = kmeans(points, k, seed)
    if points.shape[0] < FEWEST_DOCUMENTS:
        return labels
    if earlier is not None and len(np.unique(known := earlier[earlier > 0])) == k:
        centres = _centres(points[earlier > 0], np.unique(known, return_inverse=True)[1])
        continued = _settled(points, _nearest(points, centres))
        if len(np.unique(continued)) == k and _fit(points, continued) >= _fit(points, labels) - WORTH_A_CHANGE:
            labels = continued
    return _with_own_words(labels, points, matrix)


def kmeans(points: Points, k: int, seed: int) -> Labels:
    """There are fewer than `k` clusters only if there are fewer different points."""
    return _settled(points, rough_kmeans(points, k, seed, starts=min(MOST_STARTS, max(1, CENTRES_TRIED // k))))


def rough_kmeans(points: Points, k: int, seed: int, starts: int = 1) -> Labels:
    if len(points) <= MOST_FOR_WARD:
        return _by_ward(points, k)
    size = max(SMALLEST_SAMPLE, SAMPLE_PER_CLUSTER * k)
    rows = np.random.default_rng(seed).permutation(len(points))[:size]
    model = require("sklearn.cluster", "mining").KMeans(k, n_init=starts, random_state=seed)
    with warnings.catch_warnings():
        # It warns of fewer different points than clusters, which the command reports in its own words.
        warnings.simplefilter("ignore", require("sklearn.exceptions", "mining").ConvergenceWarning)
        return np.asarray(model.fit(points[rows]).predict(points))


def _settled(points: Points, labels: Labels) -> Labels:
    for _ in range(MOST_ROUNDS):
        moved = _nearest(points, _centres(points, labels))
        if len(np.unique(moved)) < len(np.unique(labels)):
            break
        labels, changed = moved, np.count_nonzero(moved != labels)
        if changed <= SETTLED * len(points):
            break
    return labels


def _fit(points: Points, labels: Labels) -> float:
    """The mean cosine of a point with its centre."""
    return float(np.linalg.norm(_members(labels) @ points, axis=1).sum() / len(points))


def _with_own_words(labels: Labels, points: Points, matrix: Any) -> Labels:
    """Smoothing blurs the borders of clusters, so each document's own words help to choose its cluster at the last."""
    centres, sums = _centres(points, labels), _members(labels) @ matrix
    sums.data *= WORDS_WEIGHT / np.repeat(np.sqrt(sums.power(2).sum(axis=1)), np.diff(sums.indptr))
    by_term = sums.T.tocsr()
    moved = np.concatenate(
        [(points[rows] @ centres.T + matrix[rows] @ by_term).argmax(axis=1) for rows in _blocks(points, centres)]
    )
    return moved if len(np.unique(moved)) == len(np.unique(labels)) else labels


def _by_ward(points: Points, k: int) -> Labels:
    """Ward's merges lower the same sum of squares. For few points they cost far less than several starts."""
    labels = np.arange(len(points))
    if len(points) > 1:
        merges = require("scipy.cluster.hierarchy", "mining").ward(points)
        for made, (left, right, distance, _) in enumerate(merges):
            if made < len(points) - k or not distance:
                labels[(labels == left) | (labels == right)] = len(points) + made
    return np.unique(labels, return_inverse=True)[1]


def _members(labels: Labels) -> Any:
    """A row for each cluster, with a 1 for each of its points."""
    sparse = require("scipy.sparse", "mining")
    return sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))


def _centres(points: Points, labels: Labels) -> Points:
    return unit_rows(_members(labels) @ points)


def _nearest(points: Points, centres: Points) -> Labels:
    return np.concatenate([(points[rows] @ centres.T).argmax(axis=1) for rows in _blocks(points, centres)])


def _blocks(points: Points, centres: Points) -> list[slice]:
    size = max(1, BLOCK_CELLS // len(centres))
    return [slice(first, first + size) for first in range(0, len(points), size)]

"""k-means by cosine: scikit-learn finds good centres in a sample, and every point then settles on them by angle."""

import warnings

import numpy as np

from bowsql.errors import RefusedError, require
from bowsql.mining.grouping.common import Labels
from bowsql.mining.grouping.embedding import Points, unit_rows

MOST_CLUSTERS = 5_000
MOST_STARTS = 10
# With many centres one start is much like another, so all starts together place about this many.
CENTRES_TRIED = 500
SMALLEST_SAMPLE = 8_000
SAMPLE_PER_CLUSTER = 20
MOST_ROUNDS = 100
# The rounds end when no more than this share of the points moves.
SETTLED = 0.001
BLOCK_CELLS = 2**22


def check_count(k: int | None) -> None:
    if k and k > MOST_CLUSTERS:
        raise RefusedError(f"k-means makes up to {MOST_CLUSTERS:,} clusters. For more, use --algorithm hierarchical.")


def kmeans(points: Points, k: int, seed: int) -> Labels:
    """There are fewer than `k` clusters only if there are fewer different points."""
    labels = rough_kmeans(points, k, seed, starts=min(MOST_STARTS, max(1, CENTRES_TRIED // k)))
    for _ in range(MOST_ROUNDS):
        moved = _nearest(points, _centres(points, labels))
        if len(np.unique(moved)) < len(np.unique(labels)):
            break
        labels, changed = moved, np.count_nonzero(moved != labels)
        if changed <= SETTLED * len(points):
            break
    return labels


def rough_kmeans(points: Points, k: int, seed: int, starts: int = 1) -> Labels:
    size = max(SMALLEST_SAMPLE, SAMPLE_PER_CLUSTER * k)
    rows = np.random.default_rng(seed).permutation(len(points))[:size]
    model = require("sklearn.cluster", "mining").KMeans(k, n_init=starts, random_state=seed)
    with warnings.catch_warnings():
        # It warns of fewer different points than clusters, which the command reports in its own words.
        warnings.simplefilter("ignore", require("sklearn.exceptions", "mining").ConvergenceWarning)
        return np.asarray(model.fit(points[rows]).predict(points))


def _centres(points: Points, labels: Labels) -> Points:
    sparse = require("scipy.sparse", "mining")
    return unit_rows(sparse.coo_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels))))) @ points)


def _nearest(points: Points, centres: Points) -> Labels:
    blocks = np.array_split(points, len(points) * len(centres) // BLOCK_CELLS + 1)
    return np.concatenate([(block @ centres.T).argmax(axis=1) for block in blocks])

"""Where things go: each document's place on the map, and the order and tree of the heat map."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import require
from bowsql.report.pairs import Pair

Array = NDArray[Any]
# t-SNE needs neighbourhoods, which a handful of documents does not have.
FEWEST_FOR_TSNE = 12


def distances_between(docs: Sequence[int], pairs: Sequence[Pair]) -> Array:
    """One minus the cosine, for every two of a few documents."""
    place = {doc: index for index, doc in enumerate(docs)}
    distances = 1 - np.eye(len(docs))
    for pair in pairs:
        distances[place[pair.a], place[pair.b]] = distances[place[pair.b], place[pair.a]] = 1 - pair.similarity
    return distances


def places_from_distances(distances: Array, seed: int) -> Array:
    """Places for a few documents, from their exact distances."""
    start = _principal_plane(distances, seed)
    if len(distances) < FEWEST_FOR_TSNE:
        return _framed(start)
    options = {"metric": "precomputed", "method": "exact", "learning_rate": 10.0, "early_exaggeration": 4.0}
    return _tsne(distances, start, min(15, len(distances) / 5), seed, **options)


def places_from_vectors(vectors: Array, seed: int) -> Array:
    """Places for many documents, from their rows in the space that `cluster` works in."""
    start = _principal_plane(vectors, seed)
    if len(vectors) < FEWEST_FOR_TSNE:
        return _framed(start)
    # Coarser and shorter than the defaults, which take far longer to keep neighbours hardly better together.
    return _tsne(vectors, start, min(20, len(vectors) / 5), seed, max_iter=400, angle=0.9)


def tree_of(distances: Array) -> tuple[list[int], list[dict[str, list[float]]]]:
    """The documents in the order of their average-linkage tree, and the corners of each of its branches."""
    hierarchy = require("scipy.cluster.hierarchy", "mining")
    merges = hierarchy.linkage(distances[np.triu_indices(len(distances), 1)], "average", optimal_ordering=True)
    tree = hierarchy.dendrogram(merges, no_plot=True)
    # SciPy puts leaf i at 10 i + 5.
    places, heights = ((np.array(tree["icoord"]) - 5) / 10).round(3).tolist(), np.round(tree["dcoord"], 4).tolist()
    return tree["leaves"], [{"places": p, "heights": h} for p, h in zip(places, heights, strict=True)]


def _tsne(rows: Array, start: Array, perplexity: float, seed: int, **options: object) -> Array:
    tsne = require("sklearn.manifold", "mining").TSNE
    init = (start / start[:, 0].std() * 1e-4).astype(np.float32)
    return _framed(tsne(perplexity=perplexity, init=init, random_state=seed, **options).fit_transform(rows))


def _principal_plane(rows: Array, seed: int) -> Array:
    """The rows along their two main axes, shaken a little so that identical documents do not hide each other."""
    left, spread, _ = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    plane = np.zeros((len(rows), 2))
    plane[:, : len(spread[:2])] = left[:, :2] * spread[:2]
    shake = 0.05 * (plane.std() if plane.std() > 1e-6 else 1)
    return plane + np.random.default_rng(seed).normal(0, shake, plane.shape)


def _framed(places: Array) -> Array:
    """Turned to lie along the page's width, and scaled to run from -1 to 1."""
    centred = places.astype(np.float64) - places.mean(axis=0)
    turned = centred @ np.linalg.svd(centred.T @ centred)[0]
    low, high = turned.min(axis=0), turned.max(axis=0)
    extent = np.maximum(high - low, 0.3 * (high - low).max())
    framed: Array = np.divide(2 * turned - low - high, extent, out=np.zeros_like(turned), where=extent > 1e-9)
    return framed.round(4)

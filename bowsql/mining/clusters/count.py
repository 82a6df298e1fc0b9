"""Choosing the number of clusters, by how well each number's clusters keep neighbours together."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from bowsql.mining.groups import Labels

COUNTS_TRIED = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40)
# Modularity levels off long before it falls, and of about equally good answers the shortest is the most useful.
SLACK = 0.01


def choose_count(graph: Any, labels_for: Callable[[int], Labels]) -> int:
    """The fewest clusters whose modularity on the neighbour graph is close to the best."""
    most = math.ceil(math.sqrt(graph.shape[0]))
    scores = {k: modularity(graph, labels_for(k)) for k in COUNTS_TRIED if k <= most}
    return min(k for k, score in scores.items() if score >= max(scores.values()) - SLACK)


def modularity(graph: Any, labels: Labels) -> float:
    """The share of the graph's weight that lies inside clusters, less the share that chance would put there."""
    if not (total := graph.data.sum()):
        return 0.0
    sources = np.repeat(labels, np.diff(graph.indptr))
    inside = graph.data[sources == labels[graph.indices]].sum()
    return float(inside / total - ((np.bincount(sources, graph.data) / total) ** 2).sum())

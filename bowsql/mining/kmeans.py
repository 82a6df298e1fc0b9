"""k-means by cosine, on unit-length points."""

import math
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from bowsql.errors import require
from bowsql.mining.cluster_common import Labels
from bowsql.mining.embedding import Points
from bowsql.mining.graph import modularity

STARTS = 10


def kmeans(points: Points, k: int, seed: int, starts: int = STARTS) -> Labels:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = require("sklearn.cluster", "mining").KMeans(k, n_init=starts, random_state=seed)
        return np.asarray(model.fit_predict(points))


def choose_k(graph: Any, most: int, cut: Callable[[int], Labels]) -> int:
    most = min(most, math.ceil(math.sqrt(graph.shape[0])))
    return max(
        np.unique(np.geomspace(1, most, 14).round().astype(int)).tolist(), key=lambda k: modularity(graph, cut(k))
    )

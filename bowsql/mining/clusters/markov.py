"""Markov clustering (van Dongen): flow spreads along the neighbour graph, and inflation starves its weak paths."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from bowsql.errors import require
from bowsql.mining.groups import Labels

MOST_ROUNDS = 300
# A round costs documents * width² products, where `width` is the most flows that a document keeps.
PRODUCTS_PER_ROUND = 100_000_000
SMALLEST_WIDTH = 40
BLOCK_PRODUCTS = 5_000_000
# A flow this much weaker than its document's strongest is dropped.
NEGLIGIBLE = 1e-6
SETTLED = 1e-9


def markov(graph: Any, inflation: float, progress: Callable[[float], None], threads: int = 1) -> Labels:
    """Documents whose flow ends in the same place share a label."""
    sparse = require("scipy.sparse", "mining")
    size = graph.shape[0]
    width = max(SMALLEST_WIDTH, math.isqrt(PRODUCTS_PER_ROUND // size))
    block = max(1, BLOCK_PRODUCTS // min(width, size) ** 2)
    # Each document is as close to itself as to its best neighbour, or flow would swing between the two for ever.
    closest = graph.max(axis=1).toarray().ravel()
    flow = _inflated(graph + sparse.diags_array(np.where(closest > 0, closest, 1)), 1, width)

    def spread(first: int) -> Any:
        return _inflated(flow[first : first + block] @ flow, inflation, width)

    for _ in range(MOST_ROUNDS):
        with ThreadPoolExecutor(threads) as pool:
            flow = sparse.vstack(list(pool.map(spread, range(0, size, block))), format="csr")
        # In the end each document's flows are all equal, and only then is their sum of squares the largest of them.
        starts = flow.indptr[:-1]
        unsettled = np.maximum.reduceat(flow.data, starts) - np.add.reduceat(flow.data**2, starts) > SETTLED
        progress(1 - unsettled.mean())
        if not unsettled.any():
            break
    return np.asarray(require("scipy.sparse.csgraph", "mining").connected_components(flow, directed=False)[1])


def _inflated(flow: Any, power: float, width: int) -> Any:
    """Each row's strongest flows, raised to the power and scaled to sum to 1. This changes `flow`."""
    for row in np.flatnonzero(np.diff(flow.indptr) > width):
        values = flow.data[flow.indptr[row] : flow.indptr[row + 1]]
        values[values.argpartition(-width)[:-width]] = 0
    flow.eliminate_zeros()
    _scale_rows(flow, np.maximum)
    flow.data **= power
    flow.data[flow.data < NEGLIGIBLE] = 0
    flow.eliminate_zeros()
    _scale_rows(flow, np.add)
    return flow


def _scale_rows(flow: Any, measure: np.ufunc) -> None:
    flow.data /= np.repeat(measure.reduceat(flow.data, flow.indptr[:-1]), np.diff(flow.indptr))

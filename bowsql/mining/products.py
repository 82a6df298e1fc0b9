"""Multiplying the weights by a dense matrix, which is most of what the solvers do. SciPy does it on one thread."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import require
from bowsql.kernel.compiled import compiled
from bowsql.kernel.lanes import PRODUCT_LANES, aligned_zeros, sum_weighted_rows


class Threaded(require("scipy.sparse", "mining").csr_array):  # type: ignore[misc]
    """Still a SciPy array, for scikit-learn, but never to be changed. No product depends on the number of threads."""

    threads = 1

    def on(self, threads: int) -> "Threaded":
        self.threads = threads
        return self

    @cached_property
    def T(self) -> Any:  # noqa: N802
        return Threaded(self.transpose().tocsr()).on(self.threads)

    def __matmul__(self, other: Any) -> Any:
        fits = isinstance(other, np.ndarray) and other.shape[:-1] == self.shape[1:]
        if not (fits and other.dtype == self.dtype == np.float32):
            return super().__matmul__(other)
        columns = other.shape[1]
        width = -(-columns // PRODUCT_LANES) * PRODUCT_LANES
        padded, product = (aligned_zeros((rows, width), np.float32) for rows in reversed(self.shape))
        padded[:, :columns] = other
        cuts = np.searchsorted(self.indptr[:-1], np.linspace(0, self.nnz + 1, self.threads + 1)).tolist()
        with ThreadPoolExecutor(self.threads) as pool:
            list(pool.map(partial(_multiply, self.indptr, self.indices, self.data, padded, product), cuts, cuts[1:]))
        return np.ascontiguousarray(product[:, :columns])


@compiled
def _multiply(
    starts: NDArray[np.integer],
    terms: NDArray[np.integer],
    weights: NDArray[np.float32],
    dense: NDArray[np.float32],
    product: NDArray[np.float32],
    first: int,
    stop: int,
) -> None:
    width = dense.shape[1]
    for row in range(first, stop):
        span = np.int64(starts[row]), np.int64(starts[row + 1])
        for column in range(0, width, PRODUCT_LANES):
            sum_weighted_rows(product, row * width + column, dense, column, width, terms, weights, span)

"""The stored weights as a SciPy matrix, for the solvers that run on the client."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import RefusedError, require
from bowsql.pipeline.session import Session

MOST_WEIGHTS = 200_000_000
BYTES_PER_WEIGHT = 48
# Fewer do not repay loading compiled code and starting threads.
FEWEST_THREADED_WEIGHTS = 500_000


@dataclass(frozen=True)
class Weights:
    """One partition, or the whole corpus. Row `i` is document number `docs[i]`; column `j` is term `terms[j]`."""

    # A float32 CSR array with unit-length rows. Documents with no weight, and terms with none, are left out.
    matrix: Any
    docs: NDArray[np.int32]
    terms: NDArray[np.int32]


def check_fits(session: Session) -> None:
    """Refuse a corpus whose weights would not fit on the client."""
    limit = session.engine.resources.memory_limit
    most = min(MOST_WEIGHTS, limit // BYTES_PER_WEIGHT) if limit else MOST_WEIGHTS
    if (weights := session.count(session.tables["documents_terms"])) > most:
        raise RefusedError(
            f"This command runs on the client and takes up to {most:,} weights; the corpus has {weights:,}. "
            f"Build a sample in another --schema{', or raise --memory-limit' * (most < MOST_WEIGHTS)}."
        )


def read_weights(session: Session) -> dict[int, Weights]:
    """The weights of each partition that has any, by its number. A corpus without partitions has only 0."""
    sparse = require("scipy.sparse", "mining")
    check_fits(session)
    cells = session.engine.fetch_weights(
        session.sql("build/70_weights", vectors=session.tables["documents_terms"], block=None)
    )
    if not len(cells):
        return {}
    docs, terms, weights = (cells[name].to_numpy() for name in ("doc", "term", "weight"))
    whole = sparse.csr_array((weights.astype(np.float32), (docs, terms)))
    roster = session.fetch("mining/document_parts")
    numbers, parts = roster["doc"].to_numpy(), roster["part"].to_numpy()
    found = {}
    for members in np.split(np.arange(len(numbers)), np.flatnonzero(np.diff(parts)) + 1):
        if len(members):
            rows = whole[numbers[members]]
            used = np.flatnonzero(np.bincount(rows.indices)).astype(np.int32)
            found[int(parts[members[0]])] = Weights(rows[:, used], numbers[members], used)
    return found


def for_products(matrix: Any, threads: int) -> Any:
    """The same CSR array, made quick to multiply by dense matrices again and again."""
    if matrix.nnz < FEWEST_THREADED_WEIGHTS:
        return matrix
    from bowsql.mining.products import Threaded

    return Threaded(matrix).on(threads)


@contextmanager
def solver_threads(session: Session, solver: str) -> Iterator[None]:
    """Hold a solver to --threads. Only loaded libraries can be limited, so its module is imported first."""
    require(solver, "mining")
    with require("threadpoolctl", "mining").threadpool_limits(session.engine.resources.thread_limit):
        yield

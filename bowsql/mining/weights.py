"""The stored weights as a SciPy matrix, for the solvers that run on the client."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import RefusedError, require
from bowsql.pipeline.session import Relation, Session

MOST_WEIGHTS = 200_000_000
BYTES_PER_WEIGHT = 48
# Fewer do not repay loading compiled code and starting threads.
FEWEST_THREADED_WEIGHTS = 500_000


@dataclass(frozen=True)
class Weights:
    """One partition, or the whole corpus. Row `i` is document number `docs[i]`; column `j` is term `terms[j]`."""

    # Rows are in id order and the most widespread terms first, so nothing depends on the corpus's history.
    # A float32 CSR array with unit-length rows. Documents with no weight, and terms with none, are left out.
    matrix: Any
    docs: NDArray[np.int32]
    terms: NDArray[np.int32]
    # Each row's place in the id order of all partitions together.
    places: NDArray[np.intp]


def check_fits(session: Session, weights: Relation | None = None) -> None:
    """Refuse a corpus whose weights would not fit on the client."""
    limit = session.engine.resources.memory_limit
    most = min(MOST_WEIGHTS, limit // BYTES_PER_WEIGHT) if limit else MOST_WEIGHTS
    if (size := session.count(weights or session.stored.documents_terms)) > most:
        raise RefusedError(
            f"This command runs on the client and takes up to {most:,} weights; the corpus has {size:,}. "
            f"Build a sample in another --schema{', or raise --memory-limit' * (most < MOST_WEIGHTS)}."
        )


def read_weights(session: Session, documents: Relation | None = None) -> dict[int, Weights]:
    """The weights of all documents, or of those with these `doc`, for each partition that has any, by its number."""
    sparse, stored, numbering = require("scipy.sparse", "mining"), session.stored, session.state.numbering
    vectors, indexed = stored.documents_terms, stored.bowsql_documents
    if documents:
        vectors = session.matching(vectors, documents, bowsql_doc="doc")
        indexed = session.matching(indexed, documents, doc="doc")
    check_fits(session, vectors)
    cells = session.engine.fetch_weights(session.sql("scoring/weights", left=vectors))
    if not len(cells):
        return {}
    docs, doc_parts = (column.to_numpy() for column in session.fetch("mining/weights/rows", indexed).columns)
    terms, term_parts = (each.to_numpy() for each in session.fetch("mining/weights/columns", stored.vocabulary).columns)
    cell_docs, cell_terms, weights = (column.to_numpy() for column in cells.columns)
    is_used = np.bincount(cell_terms, minlength=numbering.next_term)[terms] > 0
    terms, term_parts = terms[is_used], term_parts[is_used]

    # Partitions follow one another by their smallest id, which makes the matrix one block for each.
    parts = doc_parts[np.sort(np.unique(doc_parts, return_index=True)[1])]
    block_of = positions(parts, parts.max() + 1)
    places = np.argsort(block_of[doc_parts], kind="stable")
    docs, terms = docs[places], terms[np.argsort(block_of[term_parts], kind="stable")]
    rows, columns = positions(docs, numbering.next_doc)[cell_docs], positions(terms, numbering.next_term)[cell_terms]
    whole = sparse.csr_array((weights.astype(np.float32), (rows, columns)), shape=(len(docs), len(terms)))
    heights, widths = (np.bincount(block_of[each]).tolist() for each in (doc_parts, term_parts))
    blocks = diagonal_blocks(whole, heights, widths), _cut(docs, heights), _cut(terms, widths), _cut(places, heights)
    return dict(zip(parts.tolist(), map(Weights, *blocks), strict=True))


def positions(numbers: NDArray[np.integer], size: int) -> NDArray[np.int32]:
    """For each number below `size`, where it stands among `numbers`, or -1."""
    found = np.full(size, -1, np.int32)
    found[numbers] = np.arange(len(numbers))
    return found


def diagonal_blocks(matrix: Any, heights: Sequence[int], widths: Sequence[int]) -> Iterator[Any]:
    """The blocks of a CSR array that has nothing outside them."""
    top = left = 0
    for height, width in zip(heights, widths, strict=True):
        starts = matrix.indptr[top : top + height + 1]
        cells = slice(starts[0], starts[-1])
        yield type(matrix)((matrix.data[cells], matrix.indices[cells] - left, starts - starts[0]), (height, width))
        top, left = top + height, left + width


def for_products(matrix: Any, threads: int) -> Any:
    """The same CSR array, made quick to multiply by dense matrices again and again."""
    if matrix.nnz < FEWEST_THREADED_WEIGHTS:
        return matrix
    from bowsql.mining.products import Threaded

    return Threaded(matrix).on(threads)


@contextmanager
def solver_threads(session: Session, solver: str, is_sparse: bool = False) -> Iterator[None]:
    """Hold a solver to --threads. Only loaded libraries can be limited, so its module is imported first.

    Between the sparse products of one that `is_sparse`, idle BLAS threads would spin on the cores that those need.
    """
    require(solver, "mining")
    limit = session.engine.resources.thread_limit
    limits = {"blas": 1, "openmp": limit} if is_sparse else limit
    with require("threadpoolctl", "mining").threadpool_limits(limits):
        yield


def _cut(values: NDArray[Any], sizes: Sequence[int]) -> list[NDArray[Any]]:
    return np.split(values, np.cumsum(sizes)[:-1])

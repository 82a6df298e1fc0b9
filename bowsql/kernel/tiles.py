"""A tile: a few thousand documents laid out so that comparing one document with all of them stays in cache.

Terms are numbered from the commonest. The first few are stored as dense rows of 16-bit integers, which a processor
multiplies 32 at a time; the others as postings.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled
from bowsql.kernel.lanes import DENSE_LANES, aligned_zeros
from bowsql.kernel.vectors import Doubles, Integers, Positions, Vectors

Singles = NDArray[np.float32]
Shorts = NDArray[np.uint16]

# Two quantised weights, multiplied and shifted right by 16 bits, count in this unit. A sum of them cannot overflow.
QUANTUM = 2.0**-15
# A score, rounded to nine decimals as in SQL, is held as a whole number of billionths.
BILLION = 1e9
OUT_OF_REACH = 8.0


class Tile(NamedTuple):
    docs: Integers
    # Rows, with their terms in ascending order.
    starts: Positions
    terms: Positions
    weights: Doubles
    quantised: Shorts
    # Where each row's search begins, where its dense terms end, and the most that the skipped ones can add to a score.
    firsts: Positions
    middles: Positions
    skipped: Singles
    # Columns. The dense rows are cut into slices: `dense[slice, term, lane]`.
    dense: Shorts
    posting_starts: Positions
    posting_rows: Shorts
    posting_weights: Singles
    # Each row's best pairs so far as a heap, and the score that a pair must reach to interest the row.
    heaps: NDArray[np.int64]
    bars: Singles


def make_tile(
    vectors: Vectors, rows: NDArray[np.intp], terms: int, dense_terms: int, skip: float, best: int, bar: float
) -> Tile:
    """Lay out the given rows. A row's search may skip its commonest terms while their length stays under `skip`."""
    arrays = _lay_out(vectors.starts, vectors.terms, vectors.weights, rows, terms, dense_terms, skip)
    width = -(-len(rows) // DENSE_LANES) * DENSE_LANES
    return Tile(vectors.docs[rows], *arrays, np.zeros((len(rows), best), np.int64), np.full(width, bar, np.float32))


@compiled
def _lay_out(
    all_starts: Positions,
    all_terms: Positions,
    all_weights: Doubles,
    rows: NDArray[np.intp],
    term_count: int,
    dense_terms: int,
    skip: float,
) -> tuple[Positions, Positions, Doubles, Shorts, Positions, Positions, Singles, Shorts, Positions, Shorts, Singles]:
    size = len(rows)
    starts = np.zeros(size + 1, np.uint32)
    posting_starts = np.zeros(term_count + 2, np.uint32)
    for i in range(size):
        starts[i + 1] = starts[i] + all_starts[rows[i] + 1] - all_starts[rows[i]]
        for p in range(all_starts[rows[i]], all_starts[rows[i] + 1]):
            posting_starts[all_terms[p] + 2] += 1
    for term in range(2, term_count + 2):
        posting_starts[term] += posting_starts[term - 1]

    posting_rows = np.empty(starts[size], np.uint16)
    exact = np.empty(starts[size], np.float64)
    for i in range(size):
        for p in range(all_starts[rows[i]], all_starts[rows[i] + 1]):
            place = posting_starts[all_terms[p] + 1]
            posting_starts[all_terms[p] + 1] += 1
            posting_rows[place], exact[place] = i, all_weights[p]

    # Reading the postings back sorts every row by term.
    terms = np.empty(starts[size], np.uint32)
    weights = np.empty(starts[size], np.float64)
    posting_weights = np.empty(starts[size], np.float32)
    quantised = np.empty(starts[size] if dense_terms else 0, np.uint16)
    slices = -(-size // DENSE_LANES)
    dense = aligned_zeros(slices * dense_terms * DENSE_LANES, np.uint16).reshape(slices, dense_terms, DENSE_LANES)
    ends, middles = starts.copy(), starts.copy()
    for term in range(term_count):
        for p in range(posting_starts[term], posting_starts[term + 1]):
            row = posting_rows[p]
            terms[ends[row]], weights[ends[row]], posting_weights[p] = term, exact[p], exact[p]
            if term < dense_terms:
                # Rounded up, so that products are upper bounds; and at least 256, so that no product vanishes.
                quantised[ends[row]] = max(int(exact[p] * 46341.0) + 1, 256)
                dense[row // DENSE_LANES, term, row % DENSE_LANES] = quantised[ends[row]]
                middles[row] += 1
            ends[row] += 1

    firsts = starts.copy()
    skipped = np.zeros(size, np.float32)
    for i in range(size):
        squares = 0.0
        while firsts[i] < starts[i + 1] and squares + weights[firsts[i]] ** 2 < skip * skip:
            squares += weights[firsts[i]] ** 2
            firsts[i] += 1
        skipped[i], middles[i] = np.sqrt(squares), max(middles[i], firsts[i])
    return (
        starts,
        terms,
        weights,
        quantised,
        firsts,
        middles,
        skipped,
        dense,
        posting_starts,
        posting_rows,
        posting_weights,
    )

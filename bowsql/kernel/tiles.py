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
# A term in this share of the documents costs less as a dense row than as postings.
DENSE_SHARE = 1 / 24
MOST_DENSE_TERMS = 1024
# With a threshold, what a row's rarer terms must add by themselves. Less skips more, but lets more pairs through.
UNSKIPPED = 0.15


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


class Layout(NamedTuple):
    """What the tiles of one search have in common."""

    terms: int
    dense_terms: int
    # A row's search skips its commonest terms while their length stays under this.
    skip: float
    size: int
    fewest: int

    @classmethod
    def choose(cls, vectors: Vectors, frequencies: Positions, floor: float, threads: int) -> "Layout":
        rows, terms, skip = len(vectors.docs), len(frequencies), max(floor - UNSKIPPED, 0.0)
        common = frequencies[frequencies >= DENSE_SHARE * rows][:MOST_DENSE_TERMS]
        # One dense term makes a row scan every sum. Short documents, and rows that skip most terms, cannot repay that.
        is_dense = skip < 0.5 and (common.astype(float) ** 2).sum() >= 0.05 * rows**2
        # Scanned sums should fit the first-level cache; otherwise few tiles mean few lookups of each term.
        size = 4096 if is_dense else 32768 if skip else 12288
        # Every tile has a slot for every term, and those must not outgrow the weights themselves.
        size = min(max(size, rows * terms // (2 * len(vectors.terms))), 2**16)
        return cls(terms, len(common) * is_dense, skip, size, 2 * threads + 1)


def make_tile(
    vectors: Vectors, rows: NDArray[np.intp], layout: Layout, best: int, bar: float, in_place: bool = True
) -> Tile:
    """Lay out the given rows. In place, their terms take the room of the rows from the first to the last."""
    starts = np.append(np.uint32(0), np.cumsum(vectors.starts[rows + 1] - vectors.starts[rows], dtype=np.uint32))
    room = slice(vectors.starts[rows[0]], vectors.starts[rows[0]] + starts[-1])
    terms, weights = (vectors.terms[room], vectors.weights[room])
    if not in_place:
        terms, weights = terms.copy(), weights.copy()
    arrays = _lay_out(vectors, rows, layout.terms, int(layout.dense_terms), layout.skip, starts, terms, weights)
    heaps = np.zeros((len(rows), best), np.int64)
    bars = np.full(-(-len(rows) // DENSE_LANES) * DENSE_LANES, bar, np.float32)
    return Tile(vectors.docs[rows], starts, terms, weights, *arrays, heaps, bars)


@compiled
def _lay_out(
    vectors: Vectors,
    rows: NDArray[np.intp],
    term_count: int,
    dense_terms: int,
    skip: float,
    starts: Positions,
    terms: Positions,
    weights: Doubles,
) -> tuple[Shorts, Positions, Positions, Singles, Shorts, Positions, Shorts, Singles]:
    all_starts, all_terms, all_weights, size = vectors.starts, vectors.terms, vectors.weights, len(rows)
    posting_starts = np.zeros(term_count + 2, np.uint32)
    for i in range(size):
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
    return quantised, firsts, middles, skipped, dense, posting_starts, posting_rows, posting_weights

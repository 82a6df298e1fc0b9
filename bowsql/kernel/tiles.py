"""A tile: a few thousand documents laid out so that comparing one document with all of them stays in cache.

Terms are numbered from the commonest. The first few are stored as dense rows of 16-bit integers, which a processor
multiplies 32 at a time; the others as postings.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.lanes import DENSE_LANES, aligned_zeros
from bowsql.kernel.vectors import Doubles, Integers, Positions, Rows, Singles, Vectors

Shorts = NDArray[np.int16]

# A weight is quantised by multiplying it by this and rounding up.
SCALE = 32700.0
# Two quantised weights, multiplied and shifted right by 16 bits, count in this unit. A sum of them cannot overflow.
QUANTUM = 2**16 / SCALE**2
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
    # What a row's signed terms may lose by rounding, or 0 if it has none.
    margins: Singles
    posting_starts: Positions
    posting_rows: NDArray[np.uint16]
    posting_weights: Singles
    # Each row's best pairs so far as a heap, and the score that a pair must reach to enter it.
    heaps: NDArray[np.int64]
    cutoffs: Singles


class Layout(NamedTuple):
    """What the tiles of one search have in common."""

    terms: int
    # The first terms are signed. They are among the dense ones.
    signed_terms: int
    dense_terms: int
    # A row's search skips its commonest terms while their length stays under this.
    skip: float
    size: int
    fewest: int

    @classmethod
    def choose(
        cls, vectors: Vectors, frequencies: Positions, signed_terms: int, floor: float, threads: int
    ) -> "Layout":
        rows, terms, skip = len(vectors.docs), len(frequencies), 0.0 if signed_terms else max(floor - UNSKIPPED, 0.0)
        positive = frequencies[signed_terms:]
        common = positive[positive >= DENSE_SHARE * rows][:MOST_DENSE_TERMS]
        # One dense term makes a row scan every sum. Short documents, and rows that skip most terms, cannot repay that.
        is_dense = signed_terms or (skip < 0.5 and (common.astype(float) ** 2).sum() >= 0.05 * rows**2)
        # Scanned sums should fit the first-level cache; otherwise few tiles mean few lookups of each term.
        size = 4096 if is_dense else 32768 if skip else 24576
        # Every tile has a slot for every term, and those must not outgrow the weights themselves.
        size = min(max(size, rows * terms // (2 * len(vectors.terms))), 2**16)
        return cls(terms, signed_terms, signed_terms + len(common) if is_dense else 0, skip, size, 2 * threads + 1)


def make_tile(vectors: Vectors, rows: Rows, layout: Layout, best: int, cutoffs: Singles, in_place: bool = True) -> Tile:
    """Lay out the given rows. In place, their terms take the room of the rows from the first to the last."""
    starts = np.append(np.uint32(0), np.cumsum(vectors.starts[rows + 1] - vectors.starts[rows], dtype=np.uint32))
    weights, slices = int(starts[-1]), -(-len(rows) // DENSE_LANES)
    room = slice(vectors.starts[rows[0]], vectors.starts[rows[0]] + weights)
    tile = Tile(
        docs=vectors.docs[rows],
        starts=starts,
        terms=vectors.terms[room] if in_place else np.empty(weights, np.uint32),
        weights=vectors.weights[room] if in_place else np.empty(weights),
        quantised=np.empty(weights if layout.dense_terms else 0, np.int16),
        firsts=starts.copy(),
        middles=starts.copy(),
        skipped=np.empty(len(rows), np.float32),
        dense=aligned_zeros((slices, layout.dense_terms, DENSE_LANES), np.int16),
        margins=aligned_zeros((slices * DENSE_LANES,), np.float32),
        posting_starts=np.zeros(layout.terms + 2, np.uint32),
        posting_rows=np.empty(weights, np.uint16),
        posting_weights=np.empty(weights, np.float32),
        # Not `zeros`: a page that is read before it is written is mapped twice, and the second time stops all cores.
        heaps=np.full((len(rows), best), 0, np.int64),
        cutoffs=aligned_zeros((slices * DENSE_LANES,), np.float32),
    )
    tile.cutoffs[: len(rows)] = cutoffs[rows]
    _lay_out(vectors, rows, layout, tile, np.empty(weights), starts.copy())
    return tile


@compiled
def _lay_out(vectors: Vectors, rows: Rows, layout: Layout, tile: Tile, exact: Doubles, ends: Positions) -> None:
    _post(vectors, rows, tile, exact)
    _read_back(tile, layout.signed_terms, exact, ends)
    for i in range(len(rows)):
        first, squares = tile.starts[i], 0.0
        while first < tile.starts[i + 1] and squares + tile.weights[first] ** 2 < layout.skip**2:
            squares += tile.weights[first] ** 2
            first += np.uint32(1)
        tile.firsts[i], tile.middles[i], tile.skipped[i] = first, max(tile.middles[i], first), np.sqrt(squares)


@inlined
def _post(vectors: Vectors, rows: Rows, tile: Tile, exact: Doubles) -> None:
    """Sort the rows' weights by term, into the postings and `exact`."""
    places = tile.posting_starts
    for row in rows:
        for p in range(vectors.starts[row], vectors.starts[row + 1]):
            places[vectors.terms[p] + 2] += 1
    for term in range(2, len(places)):
        places[term] += places[term - 1]
    for i in range(len(rows)):
        for p in range(vectors.starts[rows[i]], vectors.starts[rows[i] + 1]):
            place = places[vectors.terms[p] + 1]
            places[vectors.terms[p] + 1] += 1
            tile.posting_rows[place], exact[place] = i, vectors.weights[p]


@inlined
def _read_back(tile: Tile, signed_terms: int, exact: Doubles, ends: Positions) -> None:
    """Fill the rows from the postings, which sorts each by term."""
    # Rounding moves each factor by up to 1 / SCALE, and the shift takes up to a quantum from each product.
    margin = 2 * np.sqrt(signed_terms) / SCALE + (signed_terms + 1) * QUANTUM
    for term in range(len(tile.posting_starts) - 2):
        for p in range(tile.posting_starts[term], tile.posting_starts[term + 1]):
            row = tile.posting_rows[p]
            tile.terms[ends[row]], tile.weights[ends[row]], tile.posting_weights[p] = term, exact[p], exact[p]
            if term < tile.dense.shape[1]:
                quantised = np.ceil(exact[p] * SCALE)
                if term < signed_terms:
                    tile.margins[row] = margin
                # At least 256 keeps a product of positive terms from vanishing.
                tile.quantised[ends[row]] = quantised if term < signed_terms else max(quantised, 256)
                tile.dense[row // DENSE_LANES, term, row % DENSE_LANES] = tile.quantised[ends[row]]
                tile.middles[row] += 1
            ends[row] += 1

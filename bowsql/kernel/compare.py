"""The inner loop: the documents of one tile against those of another.

Cheap arithmetic gives an upper bound on every score, and recheck.py settles the few pairs that these bounds let by.
Indices are unsigned in the hot loops, which saves the compiler a check for negative ones.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import float32, int16, int64, uint32, uint64

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.heaps import Pairs
from bowsql.kernel.lanes import DENSE_LANES, MASK_LANES, aligned_zeros, sum_dense_rows
from bowsql.kernel.recheck import Bounds, recheck
from bowsql.kernel.tiles import OUT_OF_REACH, QUANTUM, Layout, Shorts, Tile
from bowsql.kernel.vectors import Doubles, Integers, Positions, Singles

# Left rows whose dense terms are summed together, while a slice of the dense rows is in cache.
BATCH = 128
# Each row starts its sparse sums 2 higher than the last, above anything left there, so they are seldom cleared.
ROWS_PER_CLEARING = 32
# Added to each product, this outweighs float32's rounding at that height, so no sum falls short or vanishes.
NUDGE = 2.0**-17


class Workspace(NamedTuple):
    """What one thread needs while it compares."""

    dense_sums: Shorts
    all_rows: Positions
    all_sums: Singles
    sparse_sums: Singles
    # The left row's weights by term, or all zero.
    spread: Doubles
    no_cutoffs: Singles
    # The rows whose sparse sums reached a cutoff, with those sums and cutoffs.
    some_rows: Positions
    some_sums: Singles
    some_cutoffs: Singles
    found: Pairs
    next_row: Integers

    @classmethod
    def fitting(cls, layout: Layout) -> "Workspace":
        width = layout.size + DENSE_LANES + MASK_LANES
        return cls(
            dense_sums=aligned_zeros((BATCH * width if layout.dense_terms else 0,), int16),
            all_rows=np.arange(width, dtype=uint32),
            all_sums=aligned_zeros((width,), float32),
            sparse_sums=aligned_zeros((width,), float32),
            spread=np.zeros(layout.terms),
            no_cutoffs=np.full(width, OUT_OF_REACH, float32),
            some_rows=np.empty(width, uint32),
            some_sums=np.zeros(width, float32),
            some_cutoffs=np.zeros(width, float32),
            found=np.empty((16 * width, 3), np.int32),
            next_row=np.zeros(1, np.int32),
        )


def compare(left: Tile, right: Tile, floor: int, all_from: int, work: Workspace) -> Iterator[Pairs]:
    """Update both tiles' heaps, and give the pairs that reach `all_from`. In one tile, a row meets those before it."""
    same = left is right
    # Where each term's postings end. In one tile they are taken in as their rows go by.
    ends = right.posting_starts.copy() if same else right.posting_starts[1:]
    work.next_row[0] = 0
    while work.next_row[0] < len(left.docs):
        yield work.found[: _compare(left, right, same, ends, floor, all_from, work)].copy()


@compiled
def _compare(left: Tile, right: Tile, same: bool, ends: Positions, floor: int, all_from: int, work: Workspace) -> int:
    """Go on from `work.next_row` until `work.found` may overflow, and return the number of pairs listed there."""
    size, width = len(right.docs), len(right.cutoffs)
    a = first_row = int(work.next_row[0])
    listed = sparse_rows = 0
    while a < len(left.docs) and listed + size <= len(work.found):
        place = (a - first_row) % BATCH
        if place == 0 and len(work.dense_sums):
            _sum_dense(left, a, right.dense, min(a + BATCH, size) if same else size, work.dense_sums)
        first, middle, stop = left.firsts[a], left.middles[a], left.starts[a + 1]
        # What was skipped, what each dense product loses to its shift, and float32's error.
        slack = float32(left.skipped[a] + (middle - first) * QUANTUM + (stop - first + 8) * 2.0**-23)
        if middle > first:
            count = a if same else size
            _sum_all(left, a, right, ends, work.dense_sums[place * width : place * width + count], work.all_sums)
            bounds = Bounds(count, work.all_rows, work.all_sums, right.cutoffs, slack)
        else:
            count = _sum_sparse(left, a, right, ends, slack, float32(2 * (sparse_rows % ROWS_PER_CLEARING)), work)
            bounds = Bounds(count, work.some_rows, work.some_sums, work.some_cutoffs, slack)
            # Enough nudges would lift a sum above the next base.
            sparse_rows = sparse_rows + 1 if (stop - first) * NUDGE < 0.5 else 0
        listed += recheck(left, a, right, bounds, floor, all_from, work.spread, work.no_cutoffs, work.found[listed:])
        if same:
            for p in range(left.starts[a], stop):
                ends[left.terms[p]] += 1
        a += 1
    work.next_row[0] = a
    return listed


@inlined
def _sum_dense(left: Tile, first_row: int, dense: Shorts, columns: int, sums: Shorts) -> None:
    slices, terms, _ = dense.shape
    for part in range((columns + DENSE_LANES - 1) // DENSE_LANES):
        for a in range(first_row, min(first_row + BATCH, len(left.docs))):
            span = int64(left.firsts[a]), int64(left.middles[a])
            if span[1] > span[0]:
                at = ((a - first_row) * slices + part) * DENSE_LANES
                sum_dense_rows(sums, at, dense, part * terms, left.terms, left.quantised, span)


@inlined
def _sum_all(left: Tile, a: int, right: Tile, ends: Positions, dense_sums: Shorts, sums: Singles) -> None:
    """A sum for every right row: that of the dense terms, plus the postings of the others."""
    # With the margin, a sum is positive whenever the score is.
    margin = left.margins[a]
    for j in range(uint64(len(dense_sums))):
        sums[j] = float32(dense_sums[j]) * float32(QUANTUM) + min(margin, right.margins[j])
    for p in range(uint64(left.middles[a]), uint64(left.starts[a + 1])):
        term, weight = left.terms[p], float32(left.weights[p])
        for q in range(uint64(right.posting_starts[term]), uint64(ends[term])):
            sums[right.posting_rows[q]] += weight * right.posting_weights[q]


@inlined
def _sum_sparse(
    left: Tile, a: int, right: Tile, ends: Positions, slack: float32, base: float32, work: Workspace
) -> int:
    """For a row with no dense terms: list the right rows whose sums reach a cutoff, touching only the postings."""
    sums, count, own_cutoff = work.sparse_sums, uint64(0), left.cutoffs[a]
    if base == 0:
        for j in range(uint64(len(right.cutoffs))):
            sums[j] = 0.0
    for p in range(uint64(left.middles[a]), uint64(left.starts[a + 1])):
        term, weight = left.terms[p], float32(left.weights[p])
        for q in range(uint64(right.posting_starts[term]), uint64(ends[term])):
            b = right.posting_rows[q]
            before, needed = max(sums[b], base), min(own_cutoff, right.cutoffs[b]) + (base - slack)
            sums[b] = before + (weight * right.posting_weights[q] + float32(NUDGE))
            if sums[b] >= needed and (before < needed or before == base):
                work.some_rows[count] = b
                count += uint64(1)
    for j in range(count):
        work.some_sums[j], work.some_cutoffs[j] = sums[work.some_rows[j]] - base, right.cutoffs[work.some_rows[j]]
    return int(int64(count))

"""The inner loop: the documents of one tile against those of another.

Cheap arithmetic gives an upper bound on every score. Only a pair whose bound reaches the bar of one of its documents
is scored in float64, rounded as SQL rounds it, and offered to their heaps. So ties cost no memory and none is missed.
Indices are unsigned in the hot loops, which spares the compiler a check for negative ones.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import float32, int64, uint16, uint32, uint64

from bowsql.kernel.compiled import compiled
from bowsql.kernel.heaps import Pairs, offer
from bowsql.kernel.lanes import DENSE_LANES, MASK_LANES, aligned_zeros, lowest_bit, reaching, sum_dense_rows
from bowsql.kernel.rule import BILLION
from bowsql.kernel.tiles import OUT_OF_REACH, QUANTUM, Layout, Shorts, Tile
from bowsql.kernel.vectors import Doubles, Integers, Positions, Singles

# Left rows whose dense terms are summed together, while a slice of the dense rows is in cache.
BATCH = 128
# Each row starts its sparse sums 2 higher than the last, above anything left there, so they are seldom cleared.
ROWS_PER_CLEARING = 8
# Added to each product, this outweighs float32's rounding at that height, so no sum falls short or vanishes.
NUDGE = 2.0**-19


class Workspace(NamedTuple):
    """What one thread needs while it compares."""

    dense_sums: Shorts
    all_sums: Singles
    sparse_sums: Singles
    # The left row's weights by term, or all zero.
    spread: Doubles
    no_bars: Singles
    # The rows whose sparse sums reached a bar, with those sums and bars.
    some_rows: Positions
    some_sums: Singles
    some_bars: Singles
    found: Pairs
    next_row: Integers

    @classmethod
    def fitting(cls, layout: Layout) -> "Workspace":
        width = layout.size + DENSE_LANES + MASK_LANES
        all_sums, sparse_sums, no_bars, some_sums, some_bars = (aligned_zeros((width,), float32) for _ in range(5))
        no_bars[:] = OUT_OF_REACH
        dense_sums = aligned_zeros((BATCH * width if layout.dense_terms else 0,), uint16)
        some_rows, found = np.empty(width, uint32), np.empty((16 * width, 3), np.int32)
        spread, next_row = np.zeros(layout.terms), np.zeros(1, np.int32)
        return cls(dense_sums, all_sums, sparse_sums, spread, no_bars, some_rows, some_sums, some_bars, found, next_row)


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
    size, width, best = len(right.docs), len(right.bars), left.heaps.shape[1]
    spread, found = work.spread, work.found
    a = first_row = int(work.next_row[0])
    listed = sparse_rows = 0
    while a < len(left.docs) and listed + size <= len(found):
        place = (a - first_row) % BATCH
        if place == 0 and len(work.dense_sums):
            _sum_dense(left, a, right.dense, min(a + BATCH, size) if same else size, work.dense_sums)
        start, first, middle, stop = left.starts[a], left.firsts[a], left.middles[a], left.starts[a + 1]
        # What was skipped, what each dense product loses to its shift, and float32's error.
        slack = float32(left.skipped[a] + (middle - first) * QUANTUM + (stop - first + 8) * 2.0**-23)

        scans = middle > first
        if scans:
            count, sums, bars = a if same else size, work.all_sums, right.bars
            _sum_all(left, a, right, ends, work.dense_sums[place * width : place * width + count], sums)
        else:
            base = float32(2 * (sparse_rows % ROWS_PER_CLEARING))
            count = _sum_sparse(left, a, right, ends, slack, base, work)
            sums, bars = work.some_sums, work.some_bars
            # Enough nudges would lift a sum above the next base.
            sparse_rows = sparse_rows + 1 if (stop - first) * NUDGE < 0.5 else 0
        # The last look at the sums reaches past their end.
        for j in range(uint64(MASK_LANES)):
            sums[uint64(count) + j] = 0.0

        is_spread = False
        # While a heap is not full, any pair would enter it. Taking the most promising first spares most rechecks.
        is_cold = best > 0 and left.heaps[a, 0] == 0 and count >= 4 * best
        promising = _least_of_maxima(sums, count, best) + slack if is_cold else float32(0)
        for sweep in range(0 if promising > left.bars[a] else 1, 2):
            their_bars, bar = (bars, left.bars[a]) if sweep else (work.no_bars, promising)
            for at in range(0, count, MASK_LANES):
                mask = reaching(sums, slack, their_bars, bar, at)
                while mask:
                    hit = uint64(at) + lowest_bit(mask)
                    mask &= mask - uint64(1)
                    b = uint32(hit) if scans else work.some_rows[hit]
                    bound, sums[hit] = sums[hit] + slack, 0.0
                    if bound < min(left.bars[a], right.bars[b]):
                        continue
                    if not is_spread:
                        is_spread = True
                        for p in range(start, stop):
                            spread[left.terms[p]] = left.weights[p]
                    score = _score(spread, right.terms, right.weights, right.starts[b], right.starts[b + 1])
                    if score >= all_from:
                        found[listed, 0], found[listed, 1], found[listed, 2] = left.docs[a], right.docs[b], score
                        listed += 1
                    elif score >= floor:
                        offer(left.heaps, left.bars, a, score, right.docs[b])
                        offer(right.heaps, right.bars, int(b), score, left.docs[a])
                    bar = max(bar, left.bars[a])
        if is_spread:
            for p in range(start, stop):
                spread[left.terms[p]] = 0.0
        if same:
            for p in range(start, stop):
                ends[left.terms[p]] += 1
        a += 1
    work.next_row[0] = a
    return listed


def _sum_dense(left: Tile, first_row: int, dense: Shorts, columns: int, sums: Shorts) -> None:
    slices, terms, _ = dense.shape
    for part in range((columns + DENSE_LANES - 1) // DENSE_LANES):
        for a in range(first_row, min(first_row + BATCH, len(left.docs))):
            span = int64(left.firsts[a]), int64(left.middles[a])
            if span[1] > span[0]:
                at = ((a - first_row) * slices + part) * DENSE_LANES
                sum_dense_rows(sums, at, dense, part * terms, left.terms, left.quantised, span)


def _sum_all(left: Tile, a: int, right: Tile, ends: Positions, dense_sums: Shorts, sums: Singles) -> None:
    """A sum for every right row: that of the dense terms, plus the postings of the others."""
    for j in range(uint64(len(dense_sums))):
        sums[j] = float32(dense_sums[j]) * float32(QUANTUM)
    for p in range(uint64(left.middles[a]), uint64(left.starts[a + 1])):
        term, weight = left.terms[p], float32(left.weights[p])
        for q in range(uint64(right.posting_starts[term]), uint64(ends[term])):
            sums[right.posting_rows[q]] += weight * right.posting_weights[q]


def _sum_sparse(
    left: Tile, a: int, right: Tile, ends: Positions, slack: float32, base: float32, work: Workspace
) -> int:
    """For a row with no dense terms: list the right rows whose sums reach a bar, touching only the postings."""
    sums, count, own_bar = work.sparse_sums, uint64(0), left.bars[a]
    if base == 0:
        for j in range(uint64(len(right.bars))):
            sums[j] = 0.0
    for p in range(uint64(left.middles[a]), uint64(left.starts[a + 1])):
        term, weight = left.terms[p], float32(left.weights[p])
        for q in range(uint64(right.posting_starts[term]), uint64(ends[term])):
            b = right.posting_rows[q]
            before, needed = max(sums[b], base), min(own_bar, right.bars[b]) + (base - slack)
            sums[b] = before + (weight * right.posting_weights[q] + float32(NUDGE))
            if sums[b] >= needed and (before < needed or before == base):
                work.some_rows[count] = b
                count += uint64(1)
    for j in range(count):
        work.some_sums[j], work.some_bars[j] = sums[work.some_rows[j]] - base, right.bars[work.some_rows[j]]
    return int(int64(count))


def _least_of_maxima(sums: Singles, count: int, groups: int) -> float32:
    """A value that at least `groups` sums reach, and not many more. Positive floats order as their bits do."""
    length, least = uint64(count // groups), np.int32(2**31 - 1)
    for group in range(uint64(groups)):
        most = np.int32(0)
        for j in range(length):
            most = max(most, float32(sums[group * length + j]).view(np.int32))
        least = min(least, most)
    return np.int32(least).view(float32)


def _score(spread: Doubles, terms: Positions, weights: Doubles, start: uint32, stop: uint32) -> int:
    total = 0.0
    for p in range(uint64(start), uint64(stop)):
        total += spread[terms[p]] * weights[p]
    return int(total * BILLION + 0.5)

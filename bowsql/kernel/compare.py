"""The inner loop: the documents of one tile against those of another.

Cheap arithmetic gives an upper bound on every score. Only a pair whose bound reaches the bar of one of its documents
is scored in float64, rounded as SQL rounds it, and offered to their heaps. So ties cost no memory and none is missed.
Indices are unsigned in the hot loops, which spares the compiler a check for negative ones.
"""

import numpy as np
from numpy import float32, int64, uint16, uint32, uint64
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.lanes import DENSE_LANES, MASK_LANES, aligned_zeros, lowest_bit, reaching, sum_dense_rows
from bowsql.kernel.tiles import BILLION, OUT_OF_REACH, QUANTUM, Shorts, Singles, Tile
from bowsql.kernel.vectors import Doubles, Positions

LOW_HALF = 2**32 - 1
# Left rows whose dense terms are summed together, while a slice of the dense rows is in cache.
BATCH = 128
# Under this share of a tile, following the postings again is cheaper than scanning every sum.
FEW_POSTINGS = 0.125


@compiled
def compare(
    left: Tile, right: Tile, same: bool, floor: int, all_from: int, first_row: int, found: NDArray[np.int32]
) -> tuple[int, int]:
    """Update both tiles' heaps, and list in `found` the pairs that reach `all_from`, as (left, right, score).

    Within one tile each row looks after its own heap only. Stops early when `found` may overflow, and returns the
    next row to compare and the number of pairs listed.
    """
    size, width = len(right.docs), len(right.bars)
    best = left.heaps.shape[1]
    sums = aligned_zeros(width, float32)
    batch = BATCH if right.dense.shape[1] else 0
    dense_sums = aligned_zeros(batch * width, uint16).reshape(batch, width)
    spread = np.zeros(len(right.posting_starts))
    # The rows to consider: their bounds, their numbers and their bars.
    bounds = aligned_zeros(width + MASK_LANES, float32)
    every_row, some_rows = np.arange(width).astype(uint32), np.zeros(width + 1, uint32)
    no_bars, some_bars = np.full(width + MASK_LANES, float32(OUT_OF_REACH)), np.ones(width + MASK_LANES, float32)
    all_bars = no_bars if same else right.bars

    listed = 0
    for a in range(first_row, len(left.docs)):
        if listed + size > len(found):
            return a, listed
        place = (a - first_row) % BATCH
        if place == 0 and batch:
            _sum_dense(left, a, right.dense, dense_sums)
        start, first, middle, stop = left.starts[a], left.firsts[a], left.middles[a], left.starts[a + 1]
        # What was skipped, what each dense product loses to its shift, and float32's error.
        slack = float32(left.skipped[a] + (middle - first) * QUANTUM + (stop - first + 8) * 2.0**-23)

        postings = _add_postings(left.terms, left.weights, middle, stop, right, sums)
        scans = middle > first or postings > FEW_POSTINGS * size
        if middle > first:
            for j in range(uint64(width)):
                sums[j] += float32(dense_sums[uint64(place), j]) * float32(QUANTUM)
        if scans:
            count = width
            for j in range(uint64(width)):
                bounds[j], sums[j] = sums[j] + slack if sums[j] > 0 else float32(0), 0.0
        else:
            count = _revisit(left, a, right, all_bars, slack, sums, bounds, some_rows, some_bars)

        is_spread = False
        # While a heap is not full, any pair would enter it. Taking the most promising first spares most rechecks.
        is_cold = best > 0 and left.heaps[a, 0] == 0 and count >= 4 * best
        promising = _least_of_maxima(bounds, count, best) if is_cold else float32(0)
        for sweep in range(0 if promising > left.bars[a] else 1, 2):
            for at in range(0, count, MASK_LANES):
                if sweep == 0:
                    mask = reaching(bounds, no_bars, at, promising)
                elif scans:
                    mask = reaching(bounds, all_bars, at, left.bars[a])
                else:
                    mask = reaching(bounds, some_bars, at, left.bars[a])
                while mask:
                    hit = uint64(at) + lowest_bit(mask)
                    mask &= mask - uint64(1)
                    b = every_row[hit] if scans else some_rows[hit]
                    bound, bounds[hit] = bounds[hit], 0.0
                    if bound < min(left.bars[a], all_bars[b]) or (same and b == a):
                        continue
                    if not is_spread:
                        is_spread = True
                        for p in range(start, stop):
                            spread[left.terms[p]] = left.weights[p]
                    score = _score(spread, right.terms, right.weights, right.starts[b], right.starts[b + 1])
                    if score >= all_from:
                        found[listed, 0], found[listed, 1], found[listed, 2] = left.docs[a], right.docs[b], score
                        listed += not same or b < a
                    elif score >= floor:
                        _offer(left.heaps, left.bars, a, score, right.docs[b])
                        if not same:
                            _offer(right.heaps, right.bars, b, score, left.docs[a])
        if is_spread:
            for p in range(start, stop):
                spread[left.terms[p]] = 0.0
    return len(left.docs), listed


@inlined
def _sum_dense(left: Tile, first_row: int, dense: Shorts, sums: Shorts) -> None:
    slices, terms, _ = dense.shape
    for part in range(slices):
        for a in range(first_row, min(first_row + BATCH, len(left.docs))):
            span = int64(left.firsts[a]), int64(left.middles[a])
            if span[1] > span[0]:
                at = ((a - first_row) * slices + part) * DENSE_LANES
                sum_dense_rows(sums, at, dense, part * terms, left.terms, left.quantised, span)


@inlined
def _add_postings(terms: Positions, weights: Doubles, first: uint32, stop: uint32, right: Tile, sums: Singles) -> int:
    postings = uint64(0)
    for p in range(first, stop):
        begin, end = uint64(right.posting_starts[terms[p]]), uint64(right.posting_starts[terms[p] + uint32(1)])
        weight = float32(weights[p])
        postings += end - begin
        for q in range(begin, end):
            sums[right.posting_rows[q]] += weight * right.posting_weights[q]
    return int(postings)


@inlined
def _revisit(
    left: Tile,
    a: int,
    right: Tile,
    all_bars: Singles,
    slack: float32,
    sums: Singles,
    bounds: Singles,
    rows: Positions,
    bars: Singles,
) -> int:
    """List the rows whose bound reaches a bar, and clear the sums, by following the postings again."""
    count, own_bar = uint64(0), left.bars[a]
    for p in range(left.middles[a], left.starts[a + 1]):
        term = left.terms[p]
        for q in range(uint64(right.posting_starts[term]), uint64(right.posting_starts[term + uint32(1)])):
            b = right.posting_rows[q]
            total, bar, sums[b] = sums[b], all_bars[b], 0.0
            rows[count], bounds[count], bars[count] = b, total + slack, bar
            count += uint64((total > 0) & (total + slack >= min(own_bar, bar)))
    for j in range(uint64(MASK_LANES)):
        bounds[count + j] = 0.0
    return int(int64(count))


@inlined
def _least_of_maxima(bounds: Singles, count: int, groups: int) -> float32:
    """A value that at least `groups` bounds reach, and not many more. Positive floats order as their bits do."""
    bits, length = bounds.view(np.int32), uint64(count // groups)
    least = np.int32(2**31 - 1)
    for group in range(uint64(groups)):
        most = np.int32(0)
        for j in range(length):
            most = max(most, bits[group * length + j])
        least = min(least, most)
    return np.int32(least).view(float32)


@inlined
def _score(spread: Doubles, terms: Positions, weights: Doubles, start: uint32, stop: uint32) -> int:
    total = 0.0
    for p in range(uint64(start), uint64(stop)):
        total += spread[terms[p]] * weights[p]
    return int(total * BILLION + 0.5)


@inlined
def _offer(heaps: NDArray[int64], bars: Singles, row: int, score: int, doc: int) -> None:
    """Keep the pair if it beats the row's worst. One integer orders pairs by score, then by smaller document."""
    size = uint64(heaps.shape[1])
    key = (score << 32) | (LOW_HALF - doc)
    if size > 0 and key > heaps[uint64(row), 0]:
        at, one = uint64(row), uint64(1)
        place, child = uint64(0), one
        while child < size:
            if child + one < size:
                child += uint64(heaps[at, child + one] < heaps[at, child])
            if heaps[at, child] >= key:
                break
            heaps[at, place] = heaps[at, child]
            place, child = child, child + child + one
        heaps[at, place] = key
        bars[at] = max(bars[at], float32((heaps[at, 0] >> 32) * (1 / BILLION)))

"""The inner loop: the documents of one tile against those of another.

Cheap arithmetic gives an upper bound on every score. Only a pair whose bound reaches the bar of one of its documents
is scored in float64, rounded as SQL rounds it, and offered to their heaps. So ties cost no memory and none is missed.
Indices are unsigned throughout, which spares the compiler a check for negative ones and lets it vectorise.
"""

import numpy as np
from numpy import float32, int64, uint16, uint32, uint64
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.tiles import BILLION, QUANTUM, Shorts, Singles, Tile, quantise
from bowsql.kernel.vectors import Doubles, Positions

LOW_HALF = 2**32 - 1
# Under this share of a tile, visiting the postings again is cheaper than scanning every sum.
FEW_POSTINGS = 0.125


@compiled
def compare(
    left: Tile, right: Tile, same: bool, floor: int, all_from: int, first_row: int, found: NDArray[np.int32]
) -> tuple[int, int]:
    """Update both tiles' heaps, and list in `found` the pairs that reach `all_from`, as (left, right, score).

    Stops early when `found` may overflow. Returns the next row to compare and the number of pairs listed.
    """
    size = len(right.docs)
    sums = np.zeros(size, float32)
    dense_sums = np.zeros(size, uint16)
    flags = np.zeros(size // 8 + 1, uint64)
    hits = np.empty(size + 1, uint32)
    bounds = np.empty(size + 1, float32)
    spread = np.zeros(len(right.posting_starts))
    # Within one tile a row meets only the rows before it, so each term's postings grow as the rows pass.
    ends = right.posting_starts.copy() if same else right.posting_starts[1:]
    if same:
        for p in range(left.starts[first_row]):
            ends[left.terms[p]] += 1

    listed = 0
    for a in range(first_row, len(left.docs)):
        if listed + size > len(found):
            return a, listed
        others = a if same else size
        start, first, stop = left.starts[a], left.firsts[a], left.starts[a + 1]
        middle = first
        while middle < stop and left.terms[middle] < len(right.dense):
            middle += uint32(1)
        # What was skipped, what each dense product loses to its shift, and float32's error.
        slack = float32(left.skipped[a] + (middle - first) * QUANTUM + (stop - first + 8) * 2.0**-23)

        _add_dense(left.terms, left.weights, first, middle, right.dense, others, dense_sums)
        postings = _add_postings(left.terms, left.weights, middle, stop, right, ends, sums)
        if middle == first and postings < FEW_POSTINGS * others:
            count = _revisit(left.terms, middle, stop, right, ends, sums, slack, left.bars[a], hits, bounds)
        else:
            count = _scan(sums, dense_sums, others, right.bars, slack, left.bars[a], flags, hits, bounds)

        if count:
            for p in range(start, stop):
                spread[left.terms[p]] = left.weights[p]
            for hit in range(count):
                b = hits[hit]
                if bounds[hit] < min(left.bars[a], right.bars[b]):
                    continue
                score = int64(_product(spread, right.terms, right.weights, right.starts[b], right.starts[b + 1]) * BILLION + 0.5)
                if score >= all_from:
                    found[listed, 0], found[listed, 1], found[listed, 2] = left.docs[a], right.docs[b], score
                    listed += 1
                elif score >= floor:
                    _offer(left.heaps, left.bars, a, score, right.docs[b])
                    _offer(right.heaps, right.bars, b, score, left.docs[a])
            for p in range(start, stop):
                spread[left.terms[p]] = 0.0
        if same:
            for p in range(start, stop):
                ends[left.terms[p]] += 1
    return len(left.docs), listed


@inlined
def _times(a: np.uint16, b: np.uint16) -> np.uint16:
    return uint16(uint32(uint32(a) * uint32(b)) >> uint32(16))


@inlined
def _add_dense(
    terms: Positions, weights: Doubles, first: uint32, stop: uint32, dense: Shorts, size: int, sums: Shorts
) -> None:
    """Four terms a pass, to load and store the sums less often."""
    last = int64(stop) - 1
    for p in range(int64(first), last + 1, 4):
        t0, t1, t2, t3 = terms[p], terms[min(p + 1, last)], terms[min(p + 2, last)], terms[min(p + 3, last)]
        w0 = quantise(weights[p])
        w1 = quantise(weights[p + 1]) if p + 1 <= last else uint16(0)
        w2 = quantise(weights[p + 2]) if p + 2 <= last else uint16(0)
        w3 = quantise(weights[p + 3]) if p + 3 <= last else uint16(0)
        for j in range(uint64(size)):
            sums[j] += (
                _times(w0, dense[t0, j]) + _times(w1, dense[t1, j]) + _times(w2, dense[t2, j]) + _times(w3, dense[t3, j])
            )


@inlined
def _add_postings(
    terms: Positions, weights: Doubles, first: uint32, stop: uint32, right: Tile, ends: Positions, sums: Singles
) -> int:
    postings = 0
    for p in range(first, stop):
        weight, begin, end = float32(weights[p]), uint64(right.posting_starts[terms[p]]), uint64(ends[terms[p]])
        postings += int64(end - begin)
        for q in range(begin, end):
            sums[right.posting_rows[q]] += weight * right.posting_weights[q]
    return postings


@inlined
def _revisit(
    terms: Positions,
    first: uint32,
    stop: uint32,
    right: Tile,
    ends: Positions,
    sums: Singles,
    slack: float32,
    bar: float32,
    hits: Positions,
    bounds: Singles,
) -> uint64:
    """List the rows whose bound reaches a bar, and clear the sums, by following the postings again."""
    count = uint64(0)
    for p in range(first, stop):
        for q in range(uint64(right.posting_starts[terms[p]]), uint64(ends[terms[p]])):
            b = right.posting_rows[q]
            total, sums[b] = sums[b], 0.0
            hits[count], bounds[count] = b, total + slack
            count += uint64((total > 0) & (total + slack >= min(bar, right.bars[b])))
    return count


@inlined
def _scan(
    sums: Singles,
    dense_sums: Shorts,
    size: int,
    bars: Singles,
    slack: float32,
    bar: float32,
    flags: NDArray[uint64],
    hits: Positions,
    bounds: Singles,
) -> uint64:
    """The same, by testing every sum without a branch and then reading the results eight at a time."""
    flag_bytes = flags.view(np.uint8)
    flags[size // 8] = 0
    for j in range(uint64(size)):
        total = sums[j] + float32(dense_sums[j]) * float32(QUANTUM)
        flag_bytes[j] = (total > 0) & ((total + slack >= bar) | (total + slack >= bars[j]))
    count = uint64(0)
    for word in range(uint64(size // 8 + 1)):
        if flags[word]:
            for j in range(word * uint64(8), min(word * uint64(8) + uint64(8), uint64(size))):
                hits[count], bounds[count] = j, sums[j] + float32(dense_sums[j]) * float32(QUANTUM) + slack
                count += uint64(flag_bytes[j])
    for j in range(uint64(size)):
        sums[j] = 0.0
    for j in range(uint64(size)):
        dense_sums[j] = 0
    return count


@inlined
def _product(spread: Doubles, terms: Positions, weights: Doubles, start: uint32, stop: uint32) -> float:
    total = 0.0
    for p in range(uint64(start), uint64(stop)):
        total += spread[terms[p]] * weights[p]
    return total


@inlined
def _offer(heaps: NDArray[int64], bars: Singles, row: int, score: int, doc: int) -> None:
    """Keep the pair if it beats the row's worst. One integer orders pairs by score, then by smaller document."""
    size = heaps.shape[1]
    key = (score << 32) | (LOW_HALF - doc)
    if size == 0 or key <= heaps[row, 0]:
        return
    place, child = 0, 1
    while child < size:
        if child + 1 < size:
            child += heaps[row, child + 1] < heaps[row, child]
        if heaps[row, child] >= key:
            break
        heaps[row, place] = heaps[row, child]
        place, child = child, 2 * child + 1
    heaps[row, place] = key
    bars[row] = max(bars[row], float32((heaps[row, 0] >> 32) / BILLION))

"""The inner loop: the documents of one tile against those of another.

Cheap arithmetic gives an upper bound on every score, and recheck.py settles the few pairs that these bounds let by.
Indices are unsigned in the hot loops, which saves the compiler a check for negative ones.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy import float32, int16, int64, uint16, uint32, uint64

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.heaps import Pairs
from bowsql.kernel.lanes import (
    COMMON_LANES,
    MASK_LANES,
    SIGNED_LANES,
    aligned_zeros,
    prefetch,
    sum_byte_rows,
    sum_signed_rows,
)
from bowsql.kernel.recheck import Bounds, recheck
from bowsql.kernel.tiles import COMMON_UNIT, OUT_OF_REACH, SIGNED_UNIT, Layout, Shorts, Tile, UnsignedShorts
from bowsql.kernel.vectors import Doubles, Positions, Singles

# Left rows whose signed and common terms are summed together, while a slice of the right tile is in cache.
BATCH = 128
# Each row starts its sparse sums 2 higher than the last, above anything left there, so they are seldom cleared.
ROWS_PER_CLEARING = 32
# Added to each product, this outweighs float32's rounding at that height, so no sum falls short or vanishes.
NUDGE = 2.0**-17


class Workspace(NamedTuple):
    """What one thread needs while it compares."""

    # For each left row of a batch, a sum for every right lane.
    signed_sums: Shorts
    common_sums: UnsignedShorts
    all_lanes: Positions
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

    @classmethod
    def fitting(cls, layout: Layout) -> "Workspace":
        width = layout.size // layout.bundle + COMMON_LANES + MASK_LANES
        return cls(
            signed_sums=aligned_zeros((BATCH * width if layout.first_common else 0,), int16),
            common_sums=aligned_zeros((BATCH * width if layout.first_rare else 0,), uint16),
            all_lanes=np.arange(width, dtype=uint32),
            all_sums=aligned_zeros((width,), float32),
            sparse_sums=aligned_zeros((width,), float32),
            spread=np.zeros(layout.terms),
            no_cutoffs=np.full(width, OUT_OF_REACH, float32),
            some_rows=np.empty(width, uint32),
            some_sums=np.zeros(width, float32),
            some_cutoffs=np.zeros(width, float32),
            found=np.empty((8 * width * layout.bundle, 3), np.int32),
        )


def compare(left: Tile, right: Tile, floor: int, all_from: int, work: Workspace) -> Iterator[Pairs]:
    """Update both tiles' heaps, and give the pairs that reach `all_from`. In one tile, a row meets those before it."""
    same, row = left is right, 0
    # Where each term's postings end. In one tile they are taken in as their rows go by.
    ends = right.posting_starts.copy() if same else right.posting_starts[1:]
    while row < len(left.docs):
        row, listed = _compare(left, row, right, right.lane_cutoffs(), same, ends, floor, all_from, work)
        yield work.found[:listed].copy()


@compiled
def _compare(
    left: Tile,
    first_row: int,
    right: Tile,
    cutoffs: Singles,
    same: bool,
    ends: Positions,
    floor: int,
    all_from: int,
    work: Workspace,
) -> tuple[int, int]:
    """Go on until `work.found` may overflow. Returns the next row, and the number of pairs listed there."""
    size, width = len(right.docs), len(cutoffs)
    a, listed, sparse_rows = first_row, 0, 0
    while a < len(left.docs) and listed + size <= len(work.found):
        place = (a - first_row) % BATCH
        if place == 0 and len(work.common_sums):
            _sum_batch(left, a, right, _lanes(right, min(a + BATCH, size) if same else size), work)
        common, rare, stop = left.common_starts[a], left.rare_starts[a], left.starts[a + 1]
        # What was skipped, what each common term's product loses to its shift, and float32's error.
        slack = float32(left.skipped[a] + (rare - common) * COMMON_UNIT + (stop - common + 8) * 2.0**-23)
        met = a if same else size
        if _scans(left, a, right):
            count = _lanes(right, met)
            _sum_all(left, a, right, ends, uint64(place * width), uint64(count), work)
            bounds = Bounds(count, work.all_lanes, work.all_sums, cutoffs, slack, met)
        else:
            count = _sum_sparse(left, a, right, ends, slack, float32(2 * (sparse_rows % ROWS_PER_CLEARING)), work)
            bounds = Bounds(count, work.some_rows, work.some_sums, work.some_cutoffs, slack, met)
            # Enough nudges would lift a sum above the next base.
            sparse_rows = sparse_rows + 1 if (stop - common) * NUDGE < 0.5 else 0
        listed += recheck(left, a, right, bounds, floor, all_from, work.spread, work.no_cutoffs, work.found[listed:])
        if same:
            for p in range(left.starts[a], stop):
                ends[left.terms[p]] += 1
        a += 1
    return a, listed


@inlined
def _lanes(tile: Tile, rows: int) -> int:
    return (rows + tile.bundle - 1) // tile.bundle


@inlined
def _scans(left: Tile, a: int, right: Tile) -> bool:
    """Whether the row gets a sum for every right lane: it has signed or common terms, or meets bundles."""
    return bool((left.margins[a] > 0) | (left.rare_starts[a] > left.common_starts[a]) | (right.bundle > 1))


@inlined
def _sum_batch(left: Tile, first_row: int, right: Tile, columns: int, work: Workspace) -> None:
    stop_row, width = min(first_row + BATCH, len(left.docs)), _lanes(right, len(right.cutoffs))
    signed_terms, common_terms = right.signed.shape[1], right.common.shape[1]
    for column in range(0, columns if signed_terms else 0, SIGNED_LANES):
        base = column // SIGNED_LANES * signed_terms
        for a in range(first_row, stop_row):
            at, span = (a - first_row) * width + column, (int64(left.starts[a]), int64(left.common_starts[a]))
            sum_signed_rows(work.signed_sums, at, right.signed, base, left.terms, left.scaled, span)
    for column in range(0, columns, COMMON_LANES):
        base = column // COMMON_LANES * common_terms - signed_terms
        for a in range(first_row, stop_row):
            if _scans(left, a, right):
                at, span = (a - first_row) * width + column, (int64(left.common_starts[a]), int64(left.rare_starts[a]))
                sum_byte_rows(work.common_sums, at, right.common, base, left.terms, left.scaled, span)


@inlined
def _sum_all(left: Tile, a: int, right: Tile, ends: Positions, at: uint64, count: uint64, work: Workspace) -> None:
    """A sum for every right lane: those of the signed and common terms, plus the postings of the rare ones."""
    sums, margin = work.all_sums, left.margins[a]
    # The postings arrive from memory while the sums are converted.
    for p in range(uint64(left.rare_starts[a]), uint64(left.starts[a + 1])):
        first = uint64(right.posting_starts[left.terms[p]])
        prefetch(right.posting_lanes, first)
        prefetch(right.posting_weights, first)
        prefetch(right.posting_weights, first + uint64(16))
    for j in range(count):
        sums[j] = float32(work.common_sums[at + j]) * float32(COMMON_UNIT)
    if margin > 0:
        # The margin goes in here, not into the slack, so that a sum is positive whenever the score is.
        for j in range(count):
            sums[j] += float32(work.signed_sums[at + j]) * float32(SIGNED_UNIT) + min(margin, right.margins[j])
    for p in range(uint64(left.rare_starts[a]), uint64(left.starts[a + 1])):
        term, weight = left.terms[p], float32(left.weights[p])
        for q in range(uint64(right.posting_starts[term]), uint64(ends[term])):
            sums[right.posting_lanes[q]] += weight * right.posting_weights[q]


@inlined
def _sum_sparse(
    left: Tile, a: int, right: Tile, ends: Positions, slack: float32, base: float32, work: Workspace
) -> int:
    """For a row with only rare terms: list the right rows whose sums reach a cutoff, touching only the postings."""
    sums, count, own_cutoff = work.sparse_sums, uint64(0), left.cutoffs[a]
    if base == 0:
        for j in range(uint64(len(right.cutoffs))):
            sums[j] = 0.0
    for p in range(uint64(left.rare_starts[a]), uint64(left.starts[a + 1])):
        term, weight = left.terms[p], float32(left.weights[p])
        for q in range(uint64(right.posting_starts[term]), uint64(ends[term])):
            b = right.posting_lanes[q]
            before, needed = max(sums[b], base), min(own_cutoff, right.cutoffs[b]) + (base - slack)
            sums[b] = before + (weight * right.posting_weights[q] + float32(NUDGE))
            if sums[b] >= needed and (before < needed or before == base):
                work.some_rows[count] = b
                count += uint64(1)
    for j in range(count):
        work.some_sums[j], work.some_cutoffs[j] = sums[work.some_rows[j]] - base, right.cutoffs[work.some_rows[j]]
    return int(int64(count))

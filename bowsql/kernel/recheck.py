"""From one row's bounds to exact scores, for compiled functions to call.

Only a pair whose bound reaches the cutoff of one of its documents is scored in float64, rounded as SQL rounds it, and
offered to their heaps. So ties cost no memory and none is missed.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32, uint32, uint64

from bowsql.kernel.compiled import inlined
from bowsql.kernel.heaps import Pairs, offer
from bowsql.kernel.lanes import MASK_LANES, lowest_bit, reaching
from bowsql.kernel.rule import BILLION
from bowsql.kernel.tiles import Tile
from bowsql.kernel.vectors import Doubles, Positions, Singles


class Bounds(NamedTuple):
    """The first `size` of `lanes` score at most their `sums` plus `slack`, or nothing where the sum is 0."""

    size: int
    lanes: Positions
    sums: Singles
    cutoffs: Singles
    slack: float32
    # Only so many right rows count, which may end within a bundle.
    met: int


@inlined
def recheck(
    left: Tile,
    a: int,
    right: Tile,
    bounds: Bounds,
    floor: int,
    all_from: int,
    spread: Doubles,
    no_cutoffs: Singles,
    found: Pairs,
) -> int:
    """Offer row `a`'s pairs to the heaps, but list in `found`, and count, those that reach `all_from`."""
    size, lanes, sums, cutoffs, slack, met = bounds
    for j in range(uint64(MASK_LANES)):
        sums[uint64(size) + j] = 0.0
    best, listed, is_spread = left.heaps.shape[1], 0, False
    # While a heap is not full, any pair would enter it. Taking the most promising first avoids most rechecks.
    # Bundles come with a floor that does so already.
    is_filling = best > 0 and right.bundle == 1 and left.heaps[a, 0] == 0 and size >= 4 * best
    promising = _least_of_maxima(sums, size, best) + slack if is_filling else float32(0)
    for sweep in range(0 if promising > left.cutoffs[a] else 1, 2):
        their_cutoffs, cutoff = (cutoffs, left.cutoffs[a]) if sweep else (no_cutoffs, promising)
        for at in range(0, size, MASK_LANES):
            mask = reaching(sums, slack, their_cutoffs, cutoff, at)
            while mask:
                hit = uint64(at) + lowest_bit(mask)
                mask &= mask - uint64(1)
                first, bound, sums[hit] = lanes[hit] * right.bundle, sums[hit] + slack, 0.0
                for b in range(uint64(first), uint64(min(first + right.bundle, met))):
                    if bound < min(left.cutoffs[a], right.cutoffs[b]):
                        continue
                    if not is_spread:
                        is_spread = True
                        for p in range(left.starts[a], left.starts[a + 1]):
                            spread[left.terms[p]] = left.weights[p]
                    score = _score(spread, right.terms, right.weights, right.starts[b], right.starts[b + 1])
                    if score >= all_from:
                        found[listed, 0], found[listed, 1], found[listed, 2] = left.docs[a], right.docs[b], score
                        listed += 1
                    elif score >= floor:
                        offer(left.heaps, left.cutoffs, a, score, right.docs[b])
                        offer(right.heaps, right.cutoffs, b, score, left.docs[a])
                cutoff = max(cutoff, left.cutoffs[a])
    if is_spread:
        for p in range(left.starts[a], left.starts[a + 1]):
            spread[left.terms[p]] = 0.0
    return listed


@inlined
def _least_of_maxima(sums: Singles, count: int, groups: int) -> float32:
    """A value that at least `groups` sums reach, and not many more. Positive floats order as their bits do."""
    length, least = uint64(count // groups), np.int32(2**31 - 1)
    for group in range(uint64(groups)):
        most = np.int32(0)
        for j in range(length):
            most = max(most, float32(sums[group * length + j]).view(np.int32))
        least = min(least, most)
    return np.int32(least).view(float32)


@inlined
def _score(spread: Doubles, terms: Positions, weights: Doubles, start: uint32, stop: uint32) -> int:
    total = 0.0
    for p in range(uint64(start), uint64(stop)):
        total += spread[terms[p]] * weights[p]
    return int(total * BILLION + 0.5)

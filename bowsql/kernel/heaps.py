"""Each document's best pairs so far, as a heap with the worst on top.

One integer holds a pair, and orders it by score and then by the smaller document. An empty place holds 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy import float32, int64, uint64
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled, inlined
from bowsql.kernel.rule import BILLION
from bowsql.kernel.vectors import Doubles, Integers

Pairs = NDArray[np.int32]
"""One row per pair: the left document, the right document, and their score in billionths."""

LOW_HALF = 2**32 - 1
LEFT, RIGHT, EITHER = range(3)


class Heaps(NamedTuple):
    docs: Integers
    keys: NDArray[int64]
    # Which side of its pairs each document is on. Within one set that is `EITHER`, and the larger goes left.
    side: int

    def drop_below(self, floors: Doubles) -> None:
        """Forget each document's pairs that score less than its floor."""
        rows, slots = np.nonzero(self.keys)
        too_low = (self.keys[rows, slots] >> 32) / BILLION < floors[rows]
        self.keys[rows[too_low], slots[too_low]] = 0


@inlined
def offer(heaps: NDArray[int64], cutoffs: NDArray[float32], row: int, score: int, doc: int) -> None:
    """Keep the pair if it beats the row's worst. For compiled functions to call."""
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
        cutoffs[at] = max(cutoffs[at], float32((heaps[at, 0] >> 32) * (1 / BILLION)))


def best_of_others(docs: Integers, keys: NDArray[int64]) -> NDArray[int64]:
    """Heaps with one place fewer, and without each document's pair with itself."""
    others = np.where(~keys & LOW_HALF == docs[:, None], 0, keys)
    return np.sort(others, axis=1)[:, 1:]


def distinct_pairs(all_heaps: Sequence[Heaps]) -> Pairs:
    """The pairs in the heaps, each once, in the order of their left documents."""
    docs = max(int(heaps.docs.max()) for heaps in all_heaps) + 1
    ends = np.zeros(docs + 1, int64)
    for heaps in all_heaps:
        _deal(heaps, ends[1:], np.empty((0, 3), np.int32))
    pairs = np.empty((np.cumsum(ends, out=ends)[-1], 3), np.int32)
    for heaps in all_heaps:
        _deal(heaps, ends, pairs)
    return pairs[: _drop_repeats(pairs, np.full(docs, -1, np.int32))]


@compiled
def _deal(heaps: Heaps, places: NDArray[int64], pairs: Pairs) -> None:
    """Write each pair at its left document's next place or, with no room for pairs, only count them."""
    for row in range(len(heaps.docs)):
        for slot in range(heaps.keys.shape[1]):
            key = heaps.keys[row, slot]
            if key > 0:
                own, other = int64(heaps.docs[row]), ~key & LOW_HALF
                is_left = heaps.side == LEFT or (heaps.side == EITHER and own > other)
                a, b = (own, other) if is_left else (other, own)
                if len(pairs):
                    pairs[places[a], 0], pairs[places[a], 1], pairs[places[a], 2] = a, b, key >> 32
                places[a] += 1


@compiled
def _drop_repeats(pairs: Pairs, last_partner: Integers) -> int:
    count = 0
    for i in range(len(pairs)):
        a, b, score = pairs[i, 0], pairs[i, 1], pairs[i, 2]
        pairs[count, 0], pairs[count, 1], pairs[count, 2] = a, b, score
        count += last_partner[b] != a
        last_partner[b] = a
    return count

"""Naming the pairs that a rule keeps: tiles are laid out, then compared on a pool of threads."""

import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compare import LOW_HALF, compare
from bowsql.kernel.rule import Keep, TooManyPairsError
from bowsql.kernel.schedule import run_exclusively
from bowsql.kernel.tiles import BILLION, OUT_OF_REACH, Layout, Tile, make_tile
from bowsql.kernel.vectors import Integers, Vectors, Weights, find_spare_copies, gather_shared_terms

Pairs = NDArray[np.int32]
"""One row per pair: the left document, the right document, and their score in billionths."""

NO_PAIRS: Pairs = np.empty((0, 3), np.int32)
NEVER = int(OUT_OF_REACH * BILLION)
SAMPLE_SIZE = 256
PAIRS_SORTED_AT_ONCE = 2_000_000


class _Side(NamedTuple):
    tiles: list[Tile]
    spare_docs: Integers
    # For each spare copy, the place among the tiles' rows of the copy whose neighbours it shares.
    spare_models: NDArray[np.intp]


def nominate(
    sets: Sequence[Callable[[], Weights]],
    keep: Keep,
    *,
    threads: int,
    most_pairs: int,
    progress: Callable[[float], None] = lambda _: None,
    tile_size: int | None = None,
) -> Pairs:
    """Each kept pair once: between two sets, or within one with the larger document first.

    A set is given as a function that fetches it, so that its memory is free again before the tiles take theirs.
    """
    vectors, frequencies = gather_shared_terms([fetch() for fetch in sets])
    if not len(frequencies):
        return NO_PAIRS
    layout = Layout.choose(vectors[-1], frequencies, keep.floor, threads)
    pool = ThreadPoolExecutor(threads)
    try:
        search = _Search(vectors, keep, layout._replace(size=tile_size or layout.size), pool)
        if keep.all_from is not None:
            search.check_size(vectors[0], most_pairs)
        del vectors
        return np.concatenate([*search.run(most_pairs, progress), *search.best_pairs()])
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def warm_up() -> None:
    """Load the compiled code, or compile it, by running it on two documents."""
    two = Weights(np.array([0, 1], np.int32), np.array([0, 0], np.int32), np.ones(2))
    # Arrow's arrays are read-only, which numba compiles for separately.
    for array in two:
        array.flags.writeable = False
    nominate([lambda: two], Keep(best=1), threads=1, most_pairs=1)


class _Search:
    def __init__(self, sets: list[Vectors], keep: Keep, layout: Layout, pool: ThreadPoolExecutor) -> None:
        self._keep, self._layout, self._pool, self._within = keep, layout, pool, len(sets) == 1
        self._floor = _billionths(keep.floor)
        self._all_from = NEVER if keep.all_from is None else _billionths(keep.all_from)
        self._left = self._right = self._lay_out(sets[0], best=min(keep.best, len(sets[-1].docs)))
        if not self._within:
            self._right = self._lay_out(sets[1], best=min(keep.best, len(sets[0].docs)) if keep.both_sides else 0)

    def check_size(self, left: Vectors, most_pairs: int) -> None:
        """Estimate from a sample how many pairs reach the threshold, before they fill the memory."""
        rows = len(left.docs)
        if rows * sum(len(tile.docs) for tile in self._right.tiles) <= most_pairs:
            return
        chosen = np.sort(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_SIZE), replace=False))
        sample = make_tile(left, chosen, self._layout, 0, self._all_from / BILLION, in_place=False)

        def count(tile: Tile) -> int:
            unheaped = tile._replace(heaps=tile.heaps[:, :0].copy(), bars=np.full_like(tile.bars, OUT_OF_REACH))
            return sum(map(len, self._compare(sample, unheaped)))

        partners = sum(self._pool.map(count, self._right.tiles)) / len(chosen)
        if (estimate := round(rows * ((partners - 1) / 2 if self._within else partners))) > most_pairs:
            raise TooManyPairsError(estimate)

    def run(self, most_pairs: int, progress: Callable[[float], None]) -> list[Pairs]:
        """Compare all tiles. Returns the pairs that are kept whatever their rank."""
        left, right = self._left.tiles, self._right.tiles
        # Diagonal by diagonal, so that all bars rise at the same pace.
        if self._within:
            tasks = [(left[i], left[i - gap]) for gap in range(len(left)) for i in range(gap, len(left))]
        else:
            tasks = [(tile, right[(i + gap) % len(right)]) for gap in range(len(right)) for i, tile in enumerate(left)]
        outcomes = run_exclusively(
            self._pool,
            tasks,
            needs=lambda tiles: {id(tile) for tile in tiles if tile.heaps.size},
            work=lambda tiles: list(self._compare(*tiles)),
        )
        found, count = [], 0
        for done, pairs in enumerate(outcomes, 1):
            found += pairs
            count += sum(map(len, pairs))
            if count > 2 * most_pairs:
                raise TooManyPairsError(count * len(tasks) // done)
            progress(done / len(tasks))
        return found

    def _lay_out(self, vectors: Vectors, best: int) -> _Side:
        rows = models = np.arange(len(vectors.docs))
        if self._keep.all_from is None:
            models = find_spare_copies(vectors, self._keep.best, self._layout.terms)
        searched, spare = rows[models == rows], rows[models != rows]
        bar = (self._floor if best else self._all_from) / BILLION
        # A few texts against a large corpus need enough tiles of their own to keep the threads busy.
        count = max(math.ceil(len(searched) / self._layout.size), min(self._layout.fewest, len(searched) // 256))
        tiles = self._pool.map(
            lambda chunk: make_tile(vectors, chunk, self._layout, best, bar), np.array_split(searched, count)
        )
        return _Side(list(tiles), vectors.docs[spare], np.searchsorted(searched, models[spare]))

    def _compare(self, left: Tile, right: Tile) -> Iterator[Pairs]:
        row, buffer = 0, np.empty((16 * len(right.docs), 3), np.int32)
        while row < len(left.docs):
            row, count = compare(left, right, left is right, self._floor, self._all_from, row, buffer)
            yield buffer[:count].copy()

    def best_pairs(self) -> list[Pairs]:
        """The pairs in the heaps, each once. The tiles are let go first, and no step holds all pairs twice."""
        sides = [self._left] if self._within else [self._left, self._right]
        heaps = [_heaps_of(side) for side in sides]
        del sides, self._left, self._right
        chosen = [_pairs_in(*each) for each in heaps[0]]
        if self._within:
            for pairs in chosen:
                pairs[:, 0], pairs[:, 1] = np.maximum(pairs[:, 0], pairs[:, 1]), np.minimum(pairs[:, 0], pairs[:, 1])
        else:
            chosen += [_pairs_in(*each)[:, [1, 0, 2]] for each in heaps[1]]
        del heaps
        shares = sum(map(len, chosen)) // PAIRS_SORTED_AT_ONCE + 1
        if shares == 1:
            return [_distinct(np.concatenate(chosen))]
        return [_distinct(np.concatenate([p[p[:, 0] % shares == share] for p in chosen])) for share in range(shares)]


def _heaps_of(side: _Side) -> list[tuple[Integers, NDArray[np.int64]]]:
    """Documents with their heaps. A spare copy has its model's."""
    heaps = [(tile.docs, tile.heaps) for tile in side.tiles]
    if len(side.spare_docs):
        heaps.append((side.spare_docs, np.concatenate([tile.heaps for tile in side.tiles])[side.spare_models]))
    return heaps


def _pairs_in(docs: Integers, heaps: NDArray[np.int64]) -> Pairs:
    filled = heaps > 0
    keys = heaps[filled]
    return np.stack([np.repeat(docs, filled.sum(axis=1)), ~keys & LOW_HALF, keys >> 32], axis=1, dtype=np.int32)


def _distinct(pairs: Pairs) -> Pairs:
    keys = pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]
    order = np.argsort(keys)
    distinct: Pairs = pairs.take(order[np.diff(keys[order], prepend=-1) != 0], axis=0)
    return distinct


def _billionths(score: float) -> int:
    """The least positive rounded score that is at or above `score`."""
    nearest = round(score * BILLION)
    return max(nearest + (nearest / BILLION < score), 1)

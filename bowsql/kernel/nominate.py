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
        return search.run(most_pairs, progress)
    finally:
        pool.shutdown(cancel_futures=True)


def warm_up() -> None:
    """Load the compiled code, or compile it, by running it on two documents."""
    two = Weights(np.array([0, 1], np.int32), np.array([0, 0], np.int32), np.ones(2))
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

    def run(self, most_pairs: int, progress: Callable[[float], None]) -> Pairs:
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
        return np.concatenate([*found, self._best_pairs()])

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

    def _best_pairs(self) -> Pairs:
        a, b, scores = _read_heaps(self._left)
        if self._within:
            a, b = np.maximum(a, b), np.minimum(a, b)
        elif self._keep.both_sides:
            more_b, more_a, more_scores = _read_heaps(self._right)
            a, b, scores = np.r_[a, more_a], np.r_[b, more_b], np.r_[scores, more_scores]
        keys = a.astype(np.int64) << 32 | b
        order = np.argsort(keys)
        distinct = order[np.diff(keys[order], prepend=-1) != 0]
        return np.stack([a[distinct], b[distinct], scores[distinct]], axis=1)


def _read_heaps(side: _Side) -> tuple[Integers, Integers, Integers]:
    """For every pair in a heap: the heap's document, the other one, and their score."""
    heaps = np.concatenate([tile.heaps for tile in side.tiles])
    heaps = np.concatenate([heaps, heaps[side.spare_models]])
    docs = np.concatenate([*(tile.docs for tile in side.tiles), side.spare_docs])
    filled = heaps > 0
    keys = heaps[filled]
    return np.repeat(docs, filled.sum(axis=1)), (~keys & LOW_HALF).astype(np.int32), (keys >> 32).astype(np.int32)


def _billionths(score: float) -> int:
    """The least positive rounded score that is at or above `score`."""
    nearest = round(score * BILLION)
    return max(nearest + (nearest / BILLION < score), 1)

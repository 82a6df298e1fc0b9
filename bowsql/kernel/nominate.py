"""Naming the pairs that a rule keeps: tiles are laid out, then compared on a pool of threads."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compare import LOW_HALF, compare
from bowsql.kernel.rule import Keep, TooManyPairsError
from bowsql.kernel.tiles import BILLION, OUT_OF_REACH, Tile, make_tile
from bowsql.kernel.vectors import Integers, Vectors, Weights, count_values, find_spare_copies, gather

Pairs = NDArray[np.int32]
"""One row per pair: the left document, the right document, and their score in billionths."""

NEVER = int(OUT_OF_REACH * BILLION)
# A term in this share of the documents costs less as a dense row than as postings.
DENSE_SHARE = 1 / 32
MOST_DENSE_TERMS = 1024
# With a threshold, what a row's rarer terms must add by themselves. Less skips more, but lets more pairs through.
UNSKIPPED = 0.15
SAMPLE_SIZE = 256


class _Side(NamedTuple):
    tiles: list[Tile]
    spare_docs: Integers
    # For each spare copy, the place among the tiles' rows of the copy whose neighbours it shares.
    spare_models: NDArray[np.intp]


def nominate(
    left: Weights,
    right: Weights | None,
    keep: Keep,
    *,
    threads: int,
    most_pairs: int,
    progress: Callable[[float], None] = lambda _: None,
    tile_size: int | None = None,
) -> Pairs:
    """Each kept pair once. With no `right`, pairs are within `left` and the larger document comes first."""
    sets = [left] if right is None else [left, right]
    if not all(len(weights.doc) for weights in sets):
        return np.empty((0, 3), np.int32)
    pool = ThreadPoolExecutor(threads)
    try:
        search = _Search(sets, keep, pool, threads, tile_size)
        if keep.all_from is not None:
            search.check_size(most_pairs)
        return search.run(most_pairs, progress)
    finally:
        pool.shutdown(cancel_futures=True)


def warm_up() -> None:
    """Load the compiled code, or compile it, by running it on two documents."""
    two = Weights(np.array([0, 1], np.int32), np.array([0, 0], np.int32), np.ones(2))
    nominate(two, None, Keep(best=1), threads=1, most_pairs=1)


class _Search:
    def __init__(
        self, sets: list[Weights], keep: Keep, pool: ThreadPoolExecutor, threads: int, tile_size: int | None
    ) -> None:
        self._keep, self._pool, self._within = keep, pool, len(sets) == 1
        self._floor = _billionths(keep.floor)
        self._all_from = NEVER if keep.all_from is None else _billionths(keep.all_from)

        renumbered, frequencies = _number_shared_terms(sets)
        gathered = list(pool.map(lambda weights: gather(weights, renumbered), sets))
        sizes = [len(vectors.docs) for vectors, _ in gathered]
        self._terms = len(frequencies)
        self._skip = max(keep.floor - UNSKIPPED, 0.0)
        self._dense_terms = _count_dense_terms(frequencies, sizes[-1]) if self._skip < 0.5 else 0
        self._tile_size = tile_size or _choose_tile_size(gathered[-1][0], self._terms, self._dense_terms, threads)
        self._sample = gathered[0][0]
        self._left = self._right = self._lay_out(*gathered[0], best=min(keep.best, sizes[-1]))
        if not self._within:
            self._right = self._lay_out(*gathered[1], best=min(keep.best, sizes[0]) if keep.both_sides else 0)

    def check_size(self, most_pairs: int) -> None:
        """Estimate from a sample how many pairs reach the threshold, before they fill the memory."""
        vectors, rows = self._sample, len(self._sample.docs)
        possible = rows * sum(len(tile.docs) for tile in self._right.tiles)
        if possible <= most_pairs:
            return
        chosen = np.sort(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_SIZE), replace=False))
        sample = self._make_tile(vectors, chosen, 0, self._all_from)

        def count(tile: Tile) -> int:
            unheaped = tile._replace(heaps=tile.heaps[:, :0].copy(), bars=np.full_like(tile.bars, OUT_OF_REACH))
            return sum(map(len, self._compare(sample, unheaped)))

        partners = sum(self._pool.map(count, self._right.tiles)) / len(chosen)
        if (estimate := round(rows * ((partners - 1) / 2 if self._within else partners))) > most_pairs:
            raise TooManyPairsError(estimate)

    def run(self, most_pairs: int, progress: Callable[[float], None]) -> Pairs:
        self._sample = self._sample._replace(terms=self._sample.terms[:0].copy(), weights=np.empty(0))
        left, right = self._left.tiles, self._right.tiles
        # Diagonal by diagonal, so that neighbouring tasks seldom want the same tile.
        if self._within:
            tasks = [(left[i], left[i - gap]) for gap in range(len(left)) for i in range(gap, len(left))]
        else:
            tasks = [(tile, right[(i + gap) % len(right)]) for gap in range(len(right)) for i, tile in enumerate(left)]
        locks = {id(tile): threading.Lock() for tile in left + right if tile.heaps.size}

        def work(task: tuple[Tile, Tile]) -> list[Pairs]:
            with ExitStack() as held:
                for key in sorted(locks.keys() & set(map(id, task))):
                    held.enter_context(locks[key])
                return list(self._compare(*task))

        found, count = [np.empty((0, 3), np.int32)], 0
        for done, pairs in enumerate(self._pool.map(work, tasks), 1):
            found += pairs
            count += sum(map(len, pairs))
            if count > 2 * most_pairs:
                raise TooManyPairsError(count * len(tasks) // done)
            progress(done / len(tasks))
        return np.concatenate([*found, self._best_pairs()])

    def _lay_out(self, vectors: Vectors, hashes: NDArray[np.uint64], best: int) -> _Side:
        rows = models = np.arange(len(vectors.docs))
        if self._keep.all_from is None:
            models = find_spare_copies(vectors, hashes, self._keep.best, self._terms)
        searched, spare = rows[models == rows], rows[models != rows]
        bar = self._floor if best else self._all_from
        chunks = np.array_split(searched, math.ceil(len(searched) / self._tile_size)) if len(searched) else []
        tiles = self._pool.map(lambda chunk: self._make_tile(vectors, chunk, best, bar), chunks)
        return _Side(list(tiles), vectors.docs[spare], np.searchsorted(searched, models[spare]))

    def _make_tile(self, vectors: Vectors, rows: NDArray[np.intp], best: int, bar: int) -> Tile:
        return make_tile(vectors, rows, self._terms, self._dense_terms, self._skip, best, bar / BILLION)

    def _compare(self, left: Tile, right: Tile) -> Iterator[Pairs]:
        row, buffer = 0, np.empty((16 * len(right.docs), 3), np.int32)
        while row < len(left.docs):
            row, count = compare(left, right, left is right, self._floor, self._all_from, row, buffer)
            yield buffer[:count].copy()

    def _best_pairs(self) -> Pairs:
        pairs = _read_heaps(self._left)
        if self._within:
            pairs[:, 0], pairs[:, 1] = np.maximum(pairs[:, 0], pairs[:, 1]), np.minimum(pairs[:, 0], pairs[:, 1])
        elif self._keep.both_sides:
            pairs = np.concatenate([pairs, _read_heaps(self._right)[:, [1, 0, 2]]])
        keys = pairs[:, 0].astype(np.int64) << 32 | pairs[:, 1]
        order = np.argsort(keys)
        return np.take(pairs, order[np.diff(keys[order], prepend=-1) != 0], axis=0)


def _read_heaps(side: _Side) -> Pairs:
    if not side.tiles:
        return np.empty((0, 3), np.int32)
    heaps = np.concatenate([tile.heaps for tile in side.tiles])
    heaps = np.concatenate([heaps, heaps[side.spare_models]])
    docs = np.concatenate([*(tile.docs for tile in side.tiles), side.spare_docs])
    filled = heaps > 0
    keys = heaps[filled]
    columns: Iterable[NDArray[np.integer]] = (np.repeat(docs, filled.sum(axis=1)), ~keys & LOW_HALF, keys >> 32)
    return np.stack([column.astype(np.int32) for column in columns], axis=1)


def _number_shared_terms(sets: list[Weights]) -> tuple[Integers, NDArray[np.uint32]]:
    """New numbers for the terms that can join a pair, commonest first, and how many documents hold each."""
    size = max(int(weights.term.max()) for weights in sets) + 1
    counts = [count_values(weights.term, size) for weights in sets]
    shared = np.flatnonzero(counts[0] > 1 if len(sets) == 1 else (counts[0] > 0) & (counts[1] > 0))
    shared = shared[np.argsort(~counts[-1][shared], kind="stable")]
    renumbered = np.full(size, -1, np.int32)
    renumbered[shared] = np.arange(len(shared))
    return renumbered, counts[-1][shared]


def _count_dense_terms(frequencies: NDArray[np.uint32], documents: int) -> int:
    """None in short documents: one dense term makes a row scan every sum, which only several repay."""
    common = frequencies[frequencies >= DENSE_SHARE * documents][:MOST_DENSE_TERMS]
    return len(common) if (common.astype(float) ** 2).sum() >= 0.05 * documents**2 else 0


def _choose_tile_size(vectors: Vectors, terms: int, dense_terms: int, threads: int) -> int:
    """Long documents want their sums in the first-level cache; short ones want few tiles to look their terms up in."""
    rows, weights = len(vectors.docs), max(len(vectors.terms), 1)
    size = 4096 if dense_terms else 32768
    size = min(size, max(rows // (2 * threads), 512))
    # Every tile has a slot for every term, and those must not outgrow the weights themselves.
    return min(max(size, rows * terms // (2 * weights)), 2**16)


def _billionths(score: float) -> int:
    """The least positive rounded score that is at or above `score`."""
    nearest = round(score * BILLION)
    return max(nearest + (nearest / BILLION < score), 1)

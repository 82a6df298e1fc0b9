"""Naming the pairs that a rule keeps: tiles are laid out, then compared on a pool of threads."""

import math
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from bowsql.kernel.compare import Workspace, compare
from bowsql.kernel.cutoffs import first_cutoffs
from bowsql.kernel.heaps import EITHER, LEFT, RIGHT, Heaps, Pairs, distinct_pairs
from bowsql.kernel.rule import BILLION, Keep, TooManyPairsError
from bowsql.kernel.schedule import run_exclusively
from bowsql.kernel.tiles import OUT_OF_REACH, Layout, Tile, make_tile
from bowsql.kernel.vectors import (
    Doubles,
    Integers,
    Rows,
    Singles,
    Vectors,
    Weights,
    find_extra_copies,
    gather_shared_terms,
)

NO_PAIRS: Pairs = np.empty((0, 3), np.int32)
NEVER = int(OUT_OF_REACH * BILLION)
SAMPLE_SIZE = 256


class _Side(NamedTuple):
    tiles: list[Tile]
    extra_docs: Integers
    # Extra copies are not compared. This is the place, among the tiles' rows, of the original that stands for each.
    originals: Rows

    def heaps(self, side: int) -> list[Heaps]:
        """An extra copy gets those of its original."""
        heaps = [Heaps(tile.docs, tile.heaps, side) for tile in self.tiles]
        if len(self.extra_docs):
            heaps.append(Heaps(self.extra_docs, np.concatenate([each.keys for each in heaps])[self.originals], side))
        return heaps


def load() -> None:
    """Load or compile the machine code, which a first `nominate` would otherwise wait for."""
    twins = Weights(np.arange(3, dtype=np.int32), np.zeros(3, np.int32), np.ones(3))
    nominate([lambda: twins], Keep(1), threads=1, most_pairs=3)


def nominate(
    sets: Sequence[Callable[[], Weights]],
    keep: Keep,
    *,
    threads: int,
    most_pairs: int,
    progress: Callable[[float], None] = lambda _: None,
    right_floors: Doubles | None = None,
    dense_terms: int = 0,
    tile_size: int | None = None,
) -> Pairs:
    """Each kept pair once: between two sets, or within one with the larger document first.

    A set is given as a function that fetches it, so that its memory is free again before the tiles take theirs.
    With `right_floors`, by document number, a right document chooses only pairs that score its floor or more.
    The terms numbered below `dense_terms` may have negative weights, and are expected in most documents.
    """
    vectors, frequencies, signed_terms = gather_shared_terms([fetch() for fetch in sets], dense_terms)
    if not len(frequencies):
        return NO_PAIRS
    layout = Layout.choose(vectors[-1], frequencies, signed_terms, keep.floor, threads)
    pool = ThreadPoolExecutor(threads)
    try:
        search = _Search(vectors, keep, right_floors, layout._replace(size=tile_size or layout.size), pool)
        if keep.all_from is not None:
            search.check_size(vectors[0], most_pairs)
        del vectors
        found, heaps = search.run(most_pairs, progress), search.heaps()
        del search
        best = distinct_pairs(heaps)
        return np.concatenate([*found, best]) if found else best
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


class _Search:
    def __init__(
        self, sets: list[Vectors], keep: Keep, right_floors: Doubles | None, layout: Layout, pool: ThreadPoolExecutor
    ) -> None:
        self._keep, self._layout, self._pool, self._within = keep, layout, pool, len(sets) == 1
        self._right_floors, self._per_thread = right_floors, threading.local()
        self._floor = _billionths(keep.floor)
        self._all_from = NEVER if keep.all_from is None else _billionths(keep.all_from)
        bests = [min(keep.best, len(sets[-1].docs)), min(keep.best, len(sets[0].docs)) if keep.both_sides else 0]
        # Before any set is laid out, which rearranges it.
        cutoffs = list(map(self._first_cutoffs, sets, reversed(sets), bests))
        if right_floors is not None:
            cutoffs[1][:] = np.maximum(cutoffs[1], np.minimum(right_floors[sets[1].docs], self._all_from / BILLION))
        sides = list(map(self._lay_out, sets, bests, cutoffs))
        self._left, self._right = sides[0], sides[-1]

    def check_size(self, left: Vectors, most_pairs: int) -> None:
        """Estimate from a sample how many pairs reach the threshold, before they fill the memory."""
        rows = len(left.docs)
        if rows * sum(len(tile.docs) for tile in self._right.tiles) <= most_pairs:
            return
        chosen = np.sort(np.random.default_rng(0).choice(rows, min(rows, SAMPLE_SIZE), replace=False))
        sample = make_tile(left, chosen, self._layout, 0, self._first_cutoffs(left, left, 0), in_place=False)

        def count(tile: Tile) -> int:
            unheaped = tile._replace(heaps=tile.heaps[:, :0].copy(), cutoffs=np.full_like(tile.cutoffs, OUT_OF_REACH))
            return sum(map(len, self._compare(sample, unheaped)))

        partners = sum(self._pool.map(count, self._right.tiles)) / len(chosen)
        if (estimate := round(rows * ((partners - 1) / 2 if self._within else partners))) > most_pairs:
            raise TooManyPairsError(estimate)

    def run(self, most_pairs: int, progress: Callable[[float], None]) -> list[Pairs]:
        """Compare all tiles. Returns the pairs that are kept whatever their rank."""
        left, right = self._left.tiles, self._right.tiles
        # Diagonal by diagonal, so that all cutoffs rise at the same pace.
        if self._within:
            tasks = [(left[i], left[i - gap]) for gap in range(len(left)) for i in range(gap, len(left))]
        else:
            tasks = [(tile, right[(i + gap) % len(right)]) for gap in range(len(right)) for i, tile in enumerate(left)]
        outcomes = run_exclusively(
            self._pool,
            tasks,
            needs=lambda tiles: {id(tile) for tile in tiles if tile.heaps.size},
            work=lambda tiles: self._compare(*tiles),
        )
        found, count = [], 0
        for done, pairs in enumerate(outcomes, 1):
            found += pairs
            count += sum(map(len, pairs))
            if count > 2 * most_pairs:
                raise TooManyPairsError(count * len(tasks) // done)
            progress(done / len(tasks))
        return found

    def heaps(self) -> list[Heaps]:
        if self._within:
            return self._left.heaps(EITHER)
        right = self._right.heaps(RIGHT)
        if self._right_floors is not None:
            for heaps in right:
                heaps.drop_below(self._right_floors[heaps.docs])
        return self._left.heaps(LEFT) + right

    def _first_cutoffs(self, own: Vectors, others: Vectors, best: int) -> Singles:
        floor = (self._floor if best else self._all_from) / BILLION
        # One term says nothing of a heap if another may lower the score, or if the highest scores bypass the heap.
        is_telling = self._keep.all_from is None and not self._layout.first_common
        return first_cutoffs(own, others, self._layout.terms, best if is_telling else 0, floor)

    def _lay_out(self, vectors: Vectors, best: int, cutoffs: Singles) -> _Side:
        rows = originals = np.arange(len(vectors.docs))
        if self._keep.all_from is None:
            originals = find_extra_copies(vectors, self._keep.best, self._layout.terms)
        searched, extra = rows[originals == rows], rows[originals != rows]
        np.minimum.at(cutoffs, originals[extra], cutoffs[extra])
        # A few texts against a large corpus need enough tiles of their own to keep the threads busy.
        count = max(math.ceil(len(searched) / self._layout.size), min(self._layout.fewest, len(searched) // 256))
        tiles = self._pool.map(
            lambda chunk: make_tile(vectors, chunk, self._layout, best, cutoffs), np.array_split(searched, count)
        )
        return _Side(list(tiles), vectors.docs[extra], np.searchsorted(searched, originals[extra]))

    def _compare(self, left: Tile, right: Tile) -> list[Pairs]:
        if not hasattr(self._per_thread, "work"):
            self._per_thread.work = Workspace.fitting(self._layout)
        return list(filter(len, compare(left, right, self._floor, self._all_from, self._per_thread.work)))


def _billionths(score: float) -> int:
    """The least positive rounded score that is at or above `score`."""
    nearest = round(score * BILLION)
    return max(nearest + (nearest / BILLION < score), 1)

"""One search: tiles are laid out, then compared on a pool of threads."""

import math
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from bowsql.kernel.compare import Workspace, compare
from bowsql.kernel.cutoffs import first_cutoffs
from bowsql.kernel.heaps import EITHER, LEFT, RIGHT, Heaps, Pairs, best_of_others
from bowsql.kernel.rule import BILLION, Keep, TooManyPairsError
from bowsql.kernel.schedule import run_exclusively
from bowsql.kernel.tiles import OUT_OF_REACH, Layout, Tile, make_tile, rows_of
from bowsql.kernel.vectors import Doubles, Integers, Rows, Singles, Vectors, find_extra_copies

NEVER = int(OUT_OF_REACH * BILLION)
SAMPLE_SIZE = 256
# About how much of the time goes to the first pass, when a second follows.
HOPEFUL_SHARE = 0.7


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


class Search:
    """It passes over pairs below `hoped_floor`. If that is above the rule's floor, a second pass makes up for it."""

    def __init__(
        self,
        sets: list[Vectors],
        keep: Keep,
        hoped_floor: float,
        right_floors: Doubles | None,
        layout: Layout,
        pool: ThreadPoolExecutor,
    ) -> None:
        self._keep, self._layout, self._pool, self._within = keep, layout, pool, len(sets) == 1
        self._right_floors, self._per_thread = right_floors, threading.local()
        self._floor = _billionths(hoped_floor)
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
            return sum(map(len, self._compare(sample, tile.without_heaps())))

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
            tasks = _all_pairs(left, right)
        hopes = self._floor > _billionths(self._keep.floor)
        found, count, share = [], 0, HOPEFUL_SHARE if hopes else 1.0
        for done, pairs in enumerate(self._compare_all(tasks), 1):
            found += pairs
            count += sum(map(len, pairs))
            if count > 2 * most_pairs:
                raise TooManyPairsError(count * len(tasks) // done)
            progress(share * done / len(tasks))
        if hopes:
            self._search_again(lambda done: progress(share + (1 - share) * done))
        return found

    def heaps(self) -> list[Heaps]:
        if self._within:
            return self._left.heaps(EITHER)
        right = self._right.heaps(RIGHT)
        if self._right_floors is not None:
            for heaps in right:
                heaps.drop_below(self._right_floors[heaps.docs])
        return self._left.heaps(LEFT) + right

    def _search_again(self, progress: Callable[[float], None]) -> None:
        """Fill afresh, under the rule's own floor, the heaps that the hoped floor left with an empty place."""
        tiles = self._left.tiles
        unfilled = [tile.heaps[:, 0] == 0 for tile in tiles]
        seekers = rows_of(tiles, unfilled)
        if not len(seekers.docs):
            return
        self._floor, self._layout = _billionths(self._keep.floor), self._layout.bundled(1)
        self._per_thread, best = threading.local(), tiles[0].heaps.shape[1]
        # One more than `best`, as a document now meets itself.
        cutoffs = np.full(len(seekers.docs), self._floor / BILLION, np.float32)
        seeking = self._tiles(seekers, np.arange(len(seekers.docs)), best + 1, cutoffs)
        tasks = _all_pairs([tile.without_heaps().to_meet(self._layout) for tile in tiles], seeking)
        for done, _ in enumerate(self._compare_all(tasks), 1):
            progress(done / len(tasks))
        keys = best_of_others(seekers.docs, np.concatenate([tile.heaps for tile in seeking]))
        for tile, rows in zip(tiles, unfilled, strict=True):
            tile.heaps[rows], keys = np.split(keys, [rows.sum()])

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
        tiles = self._tiles(vectors, searched, best, cutoffs)
        return _Side(tiles, vectors.docs[extra], np.searchsorted(searched, originals[extra]))

    def _tiles(self, vectors: Vectors, rows: Rows, best: int, cutoffs: Singles) -> list[Tile]:
        # A few texts against a large corpus need enough tiles of their own to keep the threads busy.
        count = max(math.ceil(len(rows) / self._layout.size), min(self._layout.fewest, len(rows) // 256))
        chunks = np.array_split(rows, count)
        return list(self._pool.map(lambda chunk: make_tile(vectors, chunk, self._layout, best, cutoffs), chunks))

    def _compare_all(self, tasks: list[tuple[Tile, Tile]]) -> Iterator[list[Pairs]]:
        return run_exclusively(
            self._pool,
            tasks,
            needs=lambda tiles: {id(tile) for tile in tiles if tile.heaps.size},
            work=lambda tiles: self._compare(*tiles),
        )

    def _compare(self, left: Tile, right: Tile) -> list[Pairs]:
        if not hasattr(self._per_thread, "work"):
            self._per_thread.work = Workspace.fitting(self._layout)
        return list(filter(len, compare(left, right, self._floor, self._all_from, self._per_thread.work)))


def _all_pairs(left: list[Tile], right: list[Tile]) -> list[tuple[Tile, Tile]]:
    return [(tile, right[(i + gap) % len(right)]) for gap in range(len(right)) for i, tile in enumerate(left)]


def _billionths(score: float) -> int:
    """The least positive rounded score that is at or above `score`."""
    nearest = round(score * BILLION)
    return max(nearest + (nearest / BILLION < score), 1)

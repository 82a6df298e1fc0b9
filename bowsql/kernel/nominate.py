"""Naming the pairs that a rule keeps."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bowsql.kernel.bundles import choose_bundles
from bowsql.kernel.heaps import Pairs, distinct_pairs
from bowsql.kernel.rule import Keep
from bowsql.kernel.search import Search
from bowsql.kernel.tiles import Layout
from bowsql.kernel.vectors import Doubles, Weights, gather_shared_terms

NO_PAIRS: Pairs = np.empty((0, 3), np.int32)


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
    bundle, hoped_floor = choose_bundles(vectors, keep, layout)
    if bundle > 1:
        layout = layout.bundled(bundle)
    pool = ThreadPoolExecutor(threads)
    try:
        search = Search(vectors, keep, hoped_floor, right_floors, layout._replace(size=tile_size or layout.size), pool)
        if keep.all_from is not None:
            search.check_size(vectors[0], most_pairs)
        del vectors
        found, heaps = search.run(most_pairs, progress), search.heaps()
        del search
        best = distinct_pairs(heaps)
        return np.concatenate([*found, best]) if found else best
    finally:
        pool.shutdown(wait=False, cancel_futures=True)

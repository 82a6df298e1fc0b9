"""Deciding from a sample whether documents should share lanes, which divides the work by the size of a bundle.

A bundle's bound is far above an ordinary score, so it pays only under a high floor. A threshold may be one. So may a
floor that most documents' best pairs are hoped to reach; the few that fall short are then searched again.
"""

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled
from bowsql.kernel.heaps import offer
from bowsql.kernel.rule import BILLION, Keep
from bowsql.kernel.tiles import Layout
from bowsql.kernel.vectors import Positions, Singles, Vectors

BUNDLES = (2, 4, 8)
# With fewer pairs than this to compare, the sample costs more than it can save.
FEWEST_PAIRS = 10**9
SAMPLE_SIZE = 128
# The sample's scores are kept for about so many rows, in runs as long as the largest bundle.
KEPT_ROWS = 16384
# The share of bundles that may reach the floor. Every document in those is rechecked.
MOST_REACHING = 1e-3
# Beside the time of a search without bundles: what those rechecks take, and searching every document again.
RECHECKS, SECOND_SEARCH = 0.15, 2.0


def choose_bundles(sets: list[Vectors], keep: Keep, layout: Layout) -> tuple[int, float]:
    """The rows in a lane, and the floor to search under."""
    may_hope = len(sets) == 1 and keep.all_from is None
    scans_positive_terms = layout.first_rare and not layout.first_common
    if not (scans_positive_terms and (may_hope or keep.floor)) or len(sets[0].docs) * len(sets[-1].docs) < FEWEST_PAIRS:
        return 1, keep.floor
    scores, last_best = _score_sample(sets[0], sets[-1], layout.terms, keep.best if may_hope else 0)
    costs = {(1, keep.floor): 1.0}
    for bundle in BUNDLES:
        # A bundle's bound is at most the sum of its scores.
        bounds = scores.reshape(-1, bundle, scores.shape[1]).sum(axis=1)
        floor = float(np.quantile(bounds, 1 - MOST_REACHING, method="higher"))
        if floor <= keep.floor:
            costs[bundle, keep.floor] = 1 / bundle + RECHECKS
        elif may_hope:
            costs[bundle, floor] = 1 / bundle + RECHECKS + SECOND_SEARCH * float(np.mean(last_best < floor))
    return min(costs, key=costs.__getitem__)


def _score_sample(left: Vectors, right: Vectors, terms: int, best: int) -> tuple[Singles, Singles]:
    """For some left rows: their scores with some right rows, and the lowest among their `best` with all."""
    rows = np.random.default_rng(0).choice(len(left.docs), min(len(left.docs), SAMPLE_SIZE), replace=False)
    spans = [slice(left.starts[row], left.starts[row + 1]) for row in rows]
    held = np.unique(np.concatenate([left.terms[span] for span in spans]))
    # The terms that the sample lacks share a line of zeros.
    lines, weights = np.zeros(terms, np.uint32), np.zeros((len(held) + 1, len(rows)), np.float32)
    lines[held] = np.arange(1, len(weights))
    for column, span in enumerate(spans):
        weights[lines[left.terms[span]], column] = left.weights[span]

    run, step = max(BUNDLES), max(len(right.docs) // KEPT_ROWS, 1)
    scores = np.zeros((-(-len(right.docs) // (run * step)) * run, len(rows)), np.float32)
    # One more than `best`, as a document meets itself.
    heaps, last_best = np.zeros((len(rows), best and best + 1), np.int64), np.zeros(len(rows), np.float32)
    _score(right, lines, weights, run, step, scores, heaps, last_best)
    return scores, last_best


@compiled
def _score(
    right: Vectors,
    lines: Positions,
    weights: Singles,
    run: int,
    step: int,
    scores: Singles,
    heaps: NDArray[np.int64],
    last_best: Singles,
) -> None:
    """Keep the scores of one run of rows in every `step`. The others matter only to the heaps."""
    sums, kept = np.zeros(weights.shape[1], np.float32), 0
    for row in range(len(right.docs)):
        is_kept = row // run % step == 0
        if is_kept or heaps.size:
            sums[:] = 0.0
            for p in range(right.starts[row], right.starts[row + 1]):
                line, weight = lines[right.terms[p]], np.float32(right.weights[p])
                for column in range(np.uint64(len(sums))):
                    sums[column] += weight * weights[line, column]
            for column in range(len(sums)):
                if sums[column] > last_best[column]:
                    offer(heaps, last_best, column, int(sums[column] * BILLION), row)
                if is_kept:
                    scores[kept, column] = sums[column]
            kept += is_kept

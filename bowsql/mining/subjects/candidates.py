"""Naming each document's best pairs under conditions, and missing none.

The kernel knows no conditions, so it is given sets of documents between which every pair is allowed. To find those, the
documents are halved by their value again and again: all of the upper half may choose from all of the lower.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel import Keep, TooManyPairsError
from bowsql.kernel.rule import BILLION

# So few pairs are quicker to score at once than to halve further, or to lay out for the kernel.
MOST_PAIRS_SCORED_DIRECTLY = 2**20

Rows = NDArray[np.intp]
Pairs = NDArray[np.int32]
"""One row per pair: the row that chooses, the row that it chooses, and their score in billionths."""
NO_PAIRS: Pairs = np.empty((0, 3), np.int32)

# What a condition asks of a document's value and its neighbour's.
_TESTS = {"different": np.not_equal, "before": np.greater}


@dataclass(frozen=True)
class Search:
    # A float64 CSR array whose first `dense_terms` columns are signed. Ties go to the earlier row.
    vectors: Any
    dense_terms: int
    keep: Keep
    # For `different` and `before`, if they apply: each row's place in the order of the column's values.
    conditions: Mapping[str, NDArray[np.integer]]
    threads: int
    most_pairs: int
    progress: Callable[[float], None] = lambda _: None

    def best_pairs(self, choosers: Rows, offered: Rows, groups: NDArray[np.integer]) -> Pairs:
        """What `keep` keeps for each chooser, among the offered rows of its group."""
        found, count, offers = [NO_PAIRS], 0, _by_group(offered, groups)
        for group, left in _by_group(choosers, groups).items():
            for pairs in self._allowed(left, offers.get(group, left[:0])):
                found.append(pairs)
                count += len(pairs)
                if self.keep.all_from is not None and count > self.most_pairs:
                    raise TooManyPairsError(count)
        return self._kept(np.concatenate(found))

    def _allowed(self, left: Rows, right: Rows) -> Iterator[Pairs]:
        if len(left) * len(right) > MOST_PAIRS_SCORED_DIRECTLY:
            yield from self._by_halves(left, right) if self.conditions else self._by_kernel(left, right)
        elif len(left) and len(right):
            yield self._directly(left, right)

    def _by_halves(self, left: Rows, right: Rows) -> Iterator[Pairs]:
        (name, values), *others = self.conditions.items()
        present = np.sort(values[np.r_[left, right]])
        if present[0] == present[-1]:
            return
        middle = max(present[len(present) // 2], present[0] + 1)
        (low_left, high_left), (low_right, high_right) = (
            (rows[values[rows] < middle], rows[values[rows] >= middle]) for rows in (left, right)
        )
        across = replace(self, conditions=dict(others))
        yield from across._allowed(high_left, low_right)
        if name == "different":
            yield from across._allowed(low_left, high_right)
        yield from self._allowed(low_left, low_right)
        yield from self._allowed(high_left, high_right)

    def _by_kernel(self, left: Rows, right: Rows) -> Iterator[Pairs]:
        """The kernel takes one set, which halves its work, or two that have no row in common."""
        both = np.intersect1d(left, right, assume_unique=True)
        if not len(both):
            yield self._nominate(left, right)
            return
        pairs = self._nominate(both)
        yield np.concatenate([pairs, pairs[:, [1, 0, 2]]])
        yield from self._allowed(both, np.setdiff1d(right, both, assume_unique=True))
        yield from self._allowed(np.setdiff1d(left, both, assume_unique=True), right)

    def _nominate(self, *sets: Rows) -> Pairs:
        from bowsql.kernel.nominate import nominate
        from bowsql.kernel.vectors import Weights

        def weights(rows: Rows) -> Callable[[], Weights]:
            def fetch() -> Weights:
                own = self.vectors if len(rows) == self.vectors.shape[0] else self.vectors[rows]
                return Weights(np.repeat(rows.astype(np.int32), np.diff(own.indptr)), own.indices, own.data)

            return fetch

        return nominate(
            list(map(weights, sets)),
            replace(self.keep, both_sides=len(sets) == 1),
            threads=self.threads,
            most_pairs=self.most_pairs,
            progress=self.progress,
            dense_terms=self.dense_terms,
        )

    def _directly(self, left: Rows, right: Rows) -> Pairs:
        a, b, dense = self.vectors[left], self.vectors[right], self.dense_terms
        cosines = a[:, :dense].toarray() @ b[:, :dense].toarray().T + (a[:, dense:] @ b[:, dense:].T).toarray()
        scores = np.floor(cosines * BILLION + 0.5).astype(np.int32)
        scores[left[:, np.newaxis] == right] = 0
        for name, values in self.conditions.items():
            scores[~_TESTS[name](values[left, np.newaxis], values[right])] = 0
        lowest = np.ones((len(left), 1), np.int32)
        if self.keep.all_from is None and self.keep.best < len(right):
            lowest = np.partition(scores, -self.keep.best, axis=1)[:, [-self.keep.best]].clip(min=1)
        rows, columns = np.nonzero((scores >= lowest) & (scores / BILLION >= self.keep.floor))
        return self._kept(np.column_stack([left[rows], right[columns], scores[rows, columns]]).astype(np.int32))

    def _kept(self, pairs: Pairs) -> Pairs:
        pairs = pairs[np.lexsort((pairs[:, 1], -pairs[:, 2], pairs[:, 0]))]
        always = pairs[:, 2] / BILLION >= (np.inf if self.keep.all_from is None else self.keep.all_from)
        rest = pairs[~always]
        places = np.arange(len(rest)) - np.searchsorted(rest[:, 0], rest[:, 0])
        return np.concatenate([pairs[always], rest[places < self.keep.best]])


def _by_group(rows: Rows, groups: NDArray[np.integer]) -> dict[int, Rows]:
    ordered = rows[np.argsort(groups[rows], kind="stable")]
    names, starts = np.unique(groups[ordered], return_index=True)
    return dict(zip(names.tolist(), np.split(ordered, starts[1:]), strict=False))

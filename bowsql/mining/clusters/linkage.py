"""How similar each cluster is to the others while they merge, with no N-by-N array.

A cluster is known by its first document's row number. Its similarities are worked out from the inverted index when
they are needed, and as many such rows are kept as memory allows. Merged clusters' rows follow from their parts'
(Lance and Williams), so most documents are compared with the corpus only once.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled

Row = NDArray[np.float32]
# No cluster is a candidate for itself, nor one that has been merged away.
ABSENT = -np.inf


class Linkage:
    """Ward's distance d is given as 1 - d²/2, which for two documents is their cosine."""

    def __init__(self, matrix: Any, linkage: str, memory: int) -> None:
        size = matrix.shape[0]
        self.sizes = np.ones(size, np.float32)
        self._linkage = linkage
        self._by_document = matrix
        by_term = matrix.tocsc()
        self._index = by_term.indptr.astype(np.int64), by_term.indices.astype(np.uint32), by_term.data
        self._members = {document: [document] for document in range(size)}
        self._cluster_of = np.arange(size)
        self._absent = np.zeros(size, np.float32)
        # The squared length of each cluster's mean vector, for Ward.
        self._squares = np.ones(size)

        capacity = min(size, max(3, memory // (4 * size)))
        self._rows = np.empty((capacity, size), np.float32)
        self._places: dict[int, int] = {}
        self._holders = np.zeros(capacity, np.intp)
        self._free = list(range(capacity - 1, -1, -1))
        self._places_used = 0
        # The row of least worth goes first: small clusters are cheap to work out again, and old rows lose ground.
        self._worth = np.zeros(capacity)
        self._last_evicted_worth = 0.0

    def row(self, cluster: int, sparing: int | None = None) -> Row:
        """The cluster's similarity to each other one. It is valid until the next call that is not `sparing` it."""
        if cluster not in self._places:
            place = self._places[cluster] = self._vacant_place(sparing)
            self._holders[place] = cluster
            np.add(self._worked_out(cluster), self._absent, out=self._rows[place], casting="same_kind")
            self._rows[place, cluster] = ABSENT
        place = self._places[cluster]
        self._worth[place] = self._last_evicted_worth + self.sizes[cluster]
        return np.asarray(self._rows[place])

    def merge(self, kept: int, gone: int) -> None:
        kept_row, gone_row = self.row(kept, sparing=gone), self.row(gone, sparing=kept)
        m, n, between = float(self.sizes[kept]), float(self.sizes[gone]), float(kept_row[gone])
        if self._linkage == "ward":
            others = self.sizes
            kept_row[:] = ((m + others) * kept_row + (n + others) * gone_row - others * between) / (m + n + others)
            self._squares[kept] = (m * self._squares[kept] + n * self._squares[gone] - (1 - between)) / (m + n)
        elif self._linkage == "average":
            kept_row[:] = (m * kept_row + n * gone_row) / (m + n)
        else:
            (np.maximum if self._linkage == "single" else np.minimum)(kept_row, gone_row, out=kept_row)
        kept_row[kept] = kept_row[gone] = self._absent[gone] = ABSENT

        used = self._places_used
        self._rows[:used, kept] = kept_row[self._holders[:used]]
        self._rows[:used, gone] = ABSENT
        self._free.append(self._places.pop(gone))
        self.sizes[kept] += n
        self._worth[self._places[kept]] += n
        self._cluster_of[self._members[gone]] = kept
        self._members[kept] += self._members.pop(gone)

    def _vacant_place(self, sparing: int | None) -> int:
        if self._free:
            self._places_used = max(self._places_used, self._free[-1] + 1)
            return self._free.pop()
        worth = self._worth.copy()
        if sparing in self._places:
            worth[self._places[sparing]] = np.inf
        place = int(worth.argmin())
        self._last_evicted_worth = worth[place]
        del self._places[int(self._holders[place])]
        return place

    def _worked_out(self, cluster: int) -> NDArray[np.floating]:
        members, size = self._members[cluster], len(self.sizes)
        if self._linkage in ("single", "complete"):
            extreme = np.maximum if self._linkage == "single" else np.minimum
            by_document = self._summed_cosines(members[:1])
            for member in members[1:]:
                extreme(by_document, self._summed_cosines([member]), out=by_document)
            by_cluster = by_document.copy()
            extreme.at(by_cluster, self._cluster_of, by_document)
            return by_cluster
        own = len(members)
        means: NDArray[np.floating] = np.bincount(self._cluster_of, self._summed_cosines(members), size) / (
            own * self.sizes
        )
        if self._linkage == "average":
            return means
        gaps = self._squares + (self._squares[cluster] - 2 * means)
        return np.asarray(1 - gaps * own * self.sizes / (own + self.sizes))

    def _summed_cosines(self, documents: list[int]) -> NDArray[np.float64]:
        """For every document, the sum of its cosines with these."""
        matrix = self._by_document
        spans = [slice(matrix.indptr[document], matrix.indptr[document + 1]) for document in documents]
        terms = np.concatenate([matrix.indices[span] for span in spans], dtype=np.int64)
        weights = np.concatenate([matrix.data[span] for span in spans], dtype=np.float64)
        if len(documents) > 1:
            terms, places = np.unique(terms, return_inverse=True)
            weights = np.bincount(places, weights).astype(np.float64, copy=False)
        sums = np.zeros(len(self.sizes))
        _add_postings(terms, weights, *self._index, sums)
        return sums


@compiled
def _add_postings(
    terms: NDArray[np.int64],
    weights: NDArray[np.float64],
    starts: NDArray[np.int64],
    documents: NDArray[np.uint32],
    values: NDArray[np.float32],
    sums: NDArray[np.float64],
) -> None:
    for number in range(len(terms)):
        first, end, weight = starts[terms[number]], starts[terms[number] + 1], weights[number]
        holders, held = documents[first:end], values[first:end]
        for posting in range(len(holders)):
            sums[holders[posting]] += weight * held[posting]

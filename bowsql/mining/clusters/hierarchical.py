"""Agglomerative clustering by cosine, with the nearest-neighbour chain algorithm."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError
from bowsql.mining.groups import Labels

if TYPE_CHECKING:
    from bowsql.mining.clusters.linkage import Linkage

# Time grows with the square of this.
MOST_DOCUMENTS = 120_000
ROW_MEMORY = 128 * 2**20
# The weights have single precision.
DECIMALS = 6


@dataclass(frozen=True)
class Hierarchy:
    """Merges, the most similar first. Each side is known by its first document's row, and `left` is the lower."""

    left: NDArray[np.intp]
    right: NDArray[np.intp]
    similarity: NDArray[np.float64]

    def cut_into(self, k: int) -> Labels:
        return self._after(len(self.left) + 1 - k)

    def cut_at(self, min_similarity: float) -> Labels:
        """At 0, as everywhere, only what shares a term is joined."""
        return self._after(int(((self.similarity >= min_similarity) & (self.similarity > 0)).sum()))

    def to_table(self, docs: NDArray[np.int32], first_step: int) -> pa.Table:
        """One row a merge, with the documents' numbers. A side that is a single document has no step of its own."""
        sizes, made_at = [1] * len(docs), dict[int, int]()
        earlier_steps, merged_sizes = [], []
        for step, (left, right) in enumerate(zip(self.left.tolist(), self.right.tolist(), strict=True), first_step):
            earlier_steps.append((made_at.get(left), made_at.get(right)))
            made_at[left] = step
            sizes[left] += sizes[right]
            merged_sizes.append(sizes[left])
        return pa.table(
            {
                "step": np.arange(len(self.left), dtype=np.int32) + first_step,
                "left_doc": docs[self.left],
                "right_doc": docs[self.right],
                "left_step": pa.array([left for left, _ in earlier_steps], pa.int32()),
                "right_step": pa.array([right for _, right in earlier_steps], pa.int32()),
                "similarity": self.similarity,
                "size": pa.array(merged_sizes, pa.int32()),
            }
        )

    def _after(self, merges: int) -> Labels:
        labels = np.arange(len(self.left) + 1)
        labels[self.right[:merges]] = self.left[:merges]
        while (labels[labels] != labels).any():
            labels = labels[labels]
        return labels


def check_size(documents: int) -> None:
    if documents > MOST_DOCUMENTS:
        raise RefusedError(
            f"Hierarchical clustering takes up to {MOST_DOCUMENTS:,} documents at a time, not {documents:,}. "
            "Use --algorithm kmeans or markov."
        )


def agglomerate(matrix: Any, linkage: str, memory: int, progress: Callable[[float], None]) -> Hierarchy:
    """Merge the unit-length rows of a CSR array, keeping up to `memory` bytes of similarities at hand."""
    # This loads llvmlite, which the other algorithms often do without.
    from bowsql.mining.clusters.linkage import Linkage

    size = matrix.shape[0]
    sides, similarity, formed_at = np.empty((size - 1, 2), np.intp), np.empty(size - 1), np.ones(size)
    for step, (left, right, score) in enumerate(_merges(Linkage(matrix, linkage, memory), size)):
        progress(step / size)
        sides[step] = left, right
        # Rounding must not lift a merge above those that made its sides.
        similarity[step] = formed_at[left] = min(score, formed_at[left], formed_at[right])
    order = np.argsort(-similarity, kind="stable")
    return Hierarchy(sides[order, 0], sides[order, 1], similarity[order].round(DECIMALS))


def _merges(clusters: "Linkage", size: int) -> Iterator[tuple[int, int, float]]:
    """Walk from each cluster to its nearest until two are each other's. No later merge can come between those."""
    # The clusters walked through, in order, each with its similarity to the one before.
    chain: dict[int, float] = {}
    for _ in range(size - 1):
        chain = chain or {0: -np.inf}
        while True:
            last, link = next(reversed(chain.items()))
            row = clusters.row(last)
            nearest = int(row.argmax())
            if row[nearest] <= link or nearest in chain:
                break
            chain[nearest] = float(row[nearest])
        left, right = sorted((chain.popitem()[0], chain.popitem()[0]))
        clusters.merge(left, right)
        yield left, right, link

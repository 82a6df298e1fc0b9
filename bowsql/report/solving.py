"""The solvers see only one partition and, in a very large one, only a sample. That bounds their time and memory."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from bowsql.mining.clusters.points import embed
from bowsql.mining.subjects.graph import neighbor_graphs
from bowsql.mining.weights import Weights, read_weights, solver_threads
from bowsql.pipeline.session import Relation, Session
from bowsql.report import layout
from bowsql.report.pairs import Pair

MOST_SOLVED = 30_000


@dataclass(frozen=True)
class Solving:
    session: Session
    documents: Relation
    is_whole_partition: bool
    seed: int

    @cached_property
    def parts(self) -> dict[int, Weights]:
        return read_weights(self.session, self.documents)

    @cached_property
    def graphs(self) -> dict[int, Any]:
        return neighbor_graphs(self.session, self.parts, None if self.is_whole_partition else self.documents)

    def places(self, mapped: Sequence[int], all_pairs: Sequence[Pair] | None) -> dict[int, list[float]]:
        """Where these documents go on the map. They come in id order."""
        if not mapped:
            return {}
        with solver_threads(self.session, "sklearn.manifold"):
            if all_pairs is not None:
                places = layout.places_from_distances(layout.distances_between(mapped, all_pairs), self.seed)
            else:
                ((part, weights),) = self.parts.items()
                vectors = embed(weights.matrix, self.graphs[part], self.session.engine.resources.threads, self.seed)
                self.session.progress("Drawing the map", None)
                places = layout.places_from_vectors(vectors[np.isin(weights.docs, mapped)], self.seed)
        return dict(zip(mapped, places.tolist(), strict=True))

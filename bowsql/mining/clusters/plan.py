"""The options of `cluster`, checked before any work begins."""

from dataclasses import dataclass
from typing import Self

from bowsql.errors import UsageError
from bowsql.settings import parse_option
from bowsql.settings.checks import number_between, one_of, optional_count, parse_seed

ALGORITHMS = ("kmeans", "hierarchical", "markov")
LINKAGES = ("ward", "average", "complete", "single")
USUAL_INFLATION = 2.0
INFLATION_RANGE = (1.1, 10.0)


@dataclass(frozen=True)
class Plan:
    """How to cluster. With no `k`, and for a hierarchy no `min_similarity` either, the number is chosen."""

    algorithm: str = "kmeans"
    k: int | None = None
    linkage: str = "ward"
    min_similarity: float | None = None
    inflation: float = USUAL_INFLATION
    seed: int = 0

    @classmethod
    def parse(
        cls, algorithm: object, k: object, linkage: object, min_similarity: object, inflation: object, seed: object
    ) -> Self:
        name = one_of(ALGORITHMS)("--algorithm", algorithm)
        threshold = parse_option("min_similarity", min_similarity)
        for option, value, owner in (
            ("--linkage", linkage, "hierarchical"),
            ("--min-similarity", threshold, "hierarchical"),
            ("--inflation", inflation, "markov"),
        ):
            if value is not None and name != owner:
                raise UsageError(f"{option} does not apply to {name}. Add --algorithm {owner}, or leave it out.")
        count = optional_count("-k", k)
        if count and name == "markov":
            raise UsageError("Markov clustering takes no -k. A higher --inflation gives more clusters.")
        if count and threshold is not None:
            raise UsageError("-k and --min-similarity both say where to cut the hierarchy. Give one of them.")
        # Ward's clusters are the most even, but only the other linkages merge at a cosine.
        usual_linkage = "ward" if threshold is None else "average"
        return cls(
            algorithm=name,
            k=count,
            linkage=usual_linkage if linkage is None else one_of(LINKAGES)("--linkage", linkage),
            min_similarity=threshold,
            inflation=USUAL_INFLATION
            if inflation is None
            else number_between("--inflation", inflation, *INFLATION_RANGE),
            seed=parse_seed(seed),
        )

    @property
    def needs_neighbors(self) -> bool:
        return self.algorithm != "hierarchical" or (self.k is None and self.min_similarity is None)

"""Which pairs a scoring run keeps."""

from dataclasses import dataclass

# A score, rounded to nine decimals as in SQL, is held as a whole number of billionths.
BILLION = 1e9


@dataclass(frozen=True)
class Keep:
    """Every pair scoring `all_from` or more and, of the rest, each document's `best` that score `floor` or more.

    Between two sets, only the left documents choose their best unless `both_sides` is set. No pair scoring 0 is kept.
    """

    best: int = 0
    floor: float = 0.0
    all_from: float | None = None
    both_sides: bool = False

    @classmethod
    def of(cls, top_k: int | None, min_similarity: float | None) -> "Keep":
        """The pairs that a build with these settings stores."""
        floor = min_similarity or 0.0
        return cls(top_k, floor, both_sides=True) if top_k else cls(floor=floor, all_from=floor)


class TooManyPairsError(Exception):
    """About `estimate` pairs would be kept, which is more than the caller allows."""

    def __init__(self, estimate: int) -> None:
        super().__init__(estimate)
        self.estimate = estimate

"""Which pairs a list of related documents holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from bowsql.kernel import Keep
from bowsql.settings import Settings
from bowsql.settings.checks import one_of


@dataclass(frozen=True)
class ListRule:
    by: str
    top_k: int | None
    min_similarity: float | None
    where: str | None
    # The column of each of `same`, `different` and `before` that applies.
    columns: Mapping[str, str]

    @classmethod
    def parse(cls, by: object, pairs: Mapping[str, Any], where: str | None, columns: Mapping[str, str | None]) -> Self:
        """`pairs` holds `top_k`, `min_similarity` and `all_pairs`, which mean what they do in a build."""
        kept = Settings().changed_by({name: value for name, value in pairs.items() if value is not None})
        given = {condition: column for condition, column in columns.items() if column is not None}
        return cls(one_of(("subject", "words"))("--by", by), kept.top_k, kept.min_similarity, where, given)

    @property
    def keep(self) -> Keep:
        return Keep.of(self.top_k, self.min_similarity)

    @property
    def has_conditions(self) -> bool:
        return bool(self.where or self.columns)

"""What a change did to a corpus, for the results that follow it."""

from collections.abc import Callable
from dataclasses import dataclass

from bowsql.pipeline.session import Relation, Session


@dataclass(frozen=True)
class Change:
    """Each relation is None where it would be empty."""

    # Whether every text was read afresh. All private numbers are then new, and nothing that was learned applies.
    starts_afresh: bool = False
    # `doc`, `id` and `part` of the documents with new text: added, edited, or moved to another partition.
    arrived: Relation | None = None
    # The same of those whose old text went: removed, edited or moved.
    departed: Relation | None = None
    # The `id` of those whose row of `documents` was updated, be it only in the title or a kept column.
    updated: Relation | None = None
    # The `part` of the partitions whose weights were renewed, so that every `freq_norm` there has changed.
    reweighed: Relation | None = None


Follow = Callable[[Session, Change], list[str]]
"""Brings stored results in line with a change, inside its transaction. Returns what to tell the user."""

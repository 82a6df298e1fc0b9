"""The texts that a command has to read, dealt into blocks for bounded memory and into scans for several threads."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from bowsql.pipeline.session import Session

T = TypeVar("T")
MOST_SCANS = 16


@dataclass(frozen=True)
class Texts:
    """The bodies in `documents` of the rows of the session's `roster`; with `reuse`, without the `unchanged` ones."""

    session: Session
    documents: str
    reuse: bool = False
    # Rows of build/planning/stretches. With none, the texts are read as one.
    stretches: Sequence[Any] = ()

    @classmethod
    def measured(cls, session: Session, documents: str, reuse: bool = False) -> "Texts":
        return cls(session, documents, reuse, session.rows("build/planning/stretches", reuse=reuse))

    def blocks(self) -> list[Sequence[Any]]:
        size = sum(stretch.size for stretch in self.stretches)
        return _deal(self.stretches, math.ceil(size / self.session.engine.block_text_bytes)) or [()]

    def define(self, stretches: Sequence[Any]) -> None:
        """Let `texts` stand for these stretches."""
        scans = _deal(stretches, min(self.session.engine.resources.threads, MOST_SCANS))
        ranges = [(scan[0].first_doc, scan[-1].last_doc) for scan in scans]
        self.session.inline("build/05_texts", documents=self.documents, reuse=self.reuse, ranges=ranges)


def _deal(items: Sequence[T], hands: int) -> list[Sequence[T]]:
    """Consecutive runs of nearly equal length, none empty."""
    hands = min(hands, len(items))
    return [items[len(items) * hand // hands : len(items) * (hand + 1) // hands] for hand in range(hands)]

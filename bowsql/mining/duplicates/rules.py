"""What makes two documents near-copies, and which of them is preferred. It is stored beside the groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bowsql.engines.base import kind_of
from bowsql.errors import UsageError
from bowsql.pipeline.lookup import find_document_column
from bowsql.pipeline.session import Session
from bowsql.settings import parse_option


@dataclass(frozen=True)
class Rules:
    threshold: float
    as_written: bool = True
    same: Sequence[str] = ()
    also_similar: Sequence[str] = ()
    prefer: str | None = None
    prefers_length: bool = False
    lowest: bool = False
    method: str = "auto"

    @classmethod
    def parse(
        cls,
        session: Session,
        min_similarity: object,
        as_written: bool,
        same: Sequence[object],
        also_similar: Sequence[object],
        prefer: str | None,
        lowest: bool,
        method: str,
    ) -> "Rules":
        threshold, method = _threshold(min_similarity), parse_option("method", method)
        if lowest and prefer is None:
            raise UsageError("--lowest needs a column to compare. Name it with --prefer COL.")
        types = session.engine.columns(session.stored.documents)
        equal = [find_document_column(session, types, "--same", name) for name in same]
        similar = [find_document_column(session, types, "--also-similar", name) for name in also_similar]
        # A kept column named `length` goes before the number of terms.
        by_length = str(prefer).lower() == "length" and "length" not in map(str.lower, types)
        column = None if prefer is None or by_length else _ordered_column(session, types, prefer)
        return cls(threshold, bool(as_written), equal, similar, column, by_length, bool(lowest), method)

    @property
    def columns(self) -> list[str]:
        return [*self.same, *self.also_similar, *filter(None, [self.prefer])]


def _threshold(value: object) -> float:
    try:
        if threshold := parse_option("min_similarity", value):
            return float(threshold)
    except UsageError:
        pass
    raise UsageError(f"--min-similarity takes a number above 0 and up to 1, such as 0.9, not {value!r}.")


def _ordered_column(session: Session, types: Mapping[str, str], prefer: str) -> str:
    column, stored = find_document_column(session, types, "--prefer", prefer), session.stored
    if kind_of(types[column]) == "text" and (
        odd := session.first("mining/duplicates/preference", stored.documents, stored.bowsql_documents, prefer=column)
    ):
        raise UsageError(
            f"--prefer {column} cannot be put in order, because of {odd.value[:40]!r}. "
            "Write plain numbers, or dates with the year first, and leave missing values empty."
        )
    return column

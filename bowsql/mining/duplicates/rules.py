"""What makes two documents near-copies, and which of them is preferred. It is stored beside the groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bowsql.engines.base import kind_of
from bowsql.errors import UsageError
from bowsql.pipeline.lookup import find_document_column
from bowsql.pipeline.session import Session
from bowsql.settings import parse_option

USUAL_THRESHOLD = 0.9
# Where the spelling decides. A short name with a slip in each word still scores more.
SPELLING_THRESHOLD = 0.3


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
    by_spelling: bool = False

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
        settings = session.settings
        # Weighted fields are there to tell equal names apart, which only the cosine does.
        by_spelling = bool(min_similarity == "auto" and as_written and settings.chars and not settings.weight)
        if min_similarity == "auto":
            min_similarity = SPELLING_THRESHOLD if by_spelling else USUAL_THRESHOLD
        threshold, method = _threshold(min_similarity), parse_option("method", method)
        if lowest and prefer is None:
            raise UsageError("--lowest needs a column to compare. Name it with --prefer COL.")
        types = session.engine.columns(session.stored.documents)
        equal = [find_document_column(session, types, "--same", name) for name in same]
        similar = [find_document_column(session, types, "--also-similar", name) for name in also_similar]
        # A kept column named `length` goes before the number of terms.
        by_length = str(prefer).lower() == "length" and "length" not in map(str.lower, types)
        column = None if prefer is None or by_length else _ordered_column(session, types, prefer)
        return cls(threshold, bool(as_written), equal, similar, column, by_length, bool(lowest), method, by_spelling)

    @property
    def column_threshold(self) -> float:
        return USUAL_THRESHOLD if self.by_spelling else self.threshold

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

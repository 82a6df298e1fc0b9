"""The documents that a question is about: one partition's, as far as `--where` lets them through."""

from dataclasses import dataclass
from typing import Self

from bowsql.engines.base import kind_of
from bowsql.errors import NotFoundError
from bowsql.pipeline.lookup import find_document_column, find_partition, kept_columns
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.served import served

LEARNED = {"cluster": "clusters", "topic": "document_topics"}


@dataclass(frozen=True)
class Scope:
    """Each `by_` method gives `valued`: every document's `doc`, with a `value`."""

    session: Session
    part: int
    # `scope`, with `doc`, `id`, `title` and `part`.
    documents: Relation
    where: str | None = None

    @classmethod
    def of(cls, session: Session, partition: object, where: str | None = None) -> Self:
        return cls.within(session, find_partition(session, partition, required=True) or 0, where)

    @classmethod
    def within(cls, session: Session, part: int, where: str | None = None) -> Self:
        documents = session.inline("questions/analysis/scope", served=served(session, where), part=part)
        return cls(session, part, documents, where)

    def by_column(self, name: str) -> Relation:
        return self.by_value(*self._find(name, "--by"))

    def by_time(self, name: str, option: str = "--by") -> Relation:
        """A date, a number, or the text that should be one of them."""
        rows, column = self._find(name, option)
        stored = self.session.engine.columns(rows)[column].lower()
        if stored.startswith(("date", "timestamp")):
            return self.by_value(rows, column, "day")
        return self.by_value(rows, column, "number" if kind_of(stored) in ("integer", "number") else "day in text")

    def by_learned(self, kind: str) -> Relation:
        """The stored cluster, or the strongest stored topic."""
        return self.by_value(self._learned(kind), kind)

    def by_value(self, rows: str, column: str, reading: str | None = None) -> Relation:
        return self.session.inline(
            "questions/analysis/valued", self.documents, rows=rows, column=column, reading=reading
        )

    def _find(self, name: str, option: str) -> tuple[Relation, str]:
        """The rows that hold a column, and its own name. A kept column goes before a learned one."""
        columns, kind = [*kept_columns(self.session), "id", "title"], str(name).lower()
        if kind in LEARNED and kind not in map(str.lower, columns):
            return self._learned(kind), kind
        return self.session.stored.documents, find_document_column(self.session, columns, option, name)

    def _learned(self, kind: str) -> Relation:
        if LEARNED[kind] not in stored_results(self.session):
            command = "cluster" if kind == "cluster" else "topics"
            raise NotFoundError(f"The corpus has no {kind}s yet. Run `bowsql {command}` first.")
        rows = self.session.stored[LEARNED[kind]]
        return rows if kind == "cluster" else self.session.inline("questions/analysis/strongest_topics", rows)

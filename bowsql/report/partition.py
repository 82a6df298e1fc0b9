"""The part of the corpus that a page is about."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import pyarrow as pa

from bowsql.errors import RefusedError
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.analysis.scope import Scope


@dataclass(frozen=True)
class Partition:
    session: Session
    part: int
    members: Relation
    terms: Relation
    # The row of `report/totals`.
    totals: Any

    @classmethod
    def of(cls, session: Session, value: object) -> Self:
        part, stored = find_partition(session, value, required=True) or 0, session.stored
        members = session.stage("report/members", stored.bowsql_documents, stored.documents, part=part)
        totals = session.first("report/totals", members, stored.bowsql_documents, stored.vocabulary, part=part)
        if not totals.documents:
            remedy = (
                "Run `bowsql build` to index what SQL changed"
                if totals.changed
                else "Add some with `bowsql add SOURCE`"
            )
            raise RefusedError(f"The corpus has no documents to report on. {remedy}.")
        relations = members, stored.vocabulary, stored.documents_terms
        terms = session.inline("report/terms", *relations, part=part, is_stale=totals.changed > 0)
        return cls(session, part, members, terms, totals)

    def among(self, name: str, docs: Sequence[int]) -> Relation:
        """The rows of `members` for these documents, in a scratch table."""
        keys = self.session.load(name, pa.table({"doc": pa.array(docs, pa.int32())}))
        return self.session.copy(self.session.matching(self.members, keys, doc="doc")).called(name)

    def scope(self, rows: Relation | None = None) -> Scope:
        return Scope(self.session, self.part, (rows or self.members).called("scope"))

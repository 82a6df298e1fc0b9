"""The page's clusters and topics: the stored ones, or else new ones that are not saved."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa

from bowsql.mining.grouping.cluster import describe_clusters, find_clusters
from bowsql.mining.grouping.topics import describe_topics, find_topics
from bowsql.pipeline import store
from bowsql.pipeline.lookup import find_documents
from bowsql.pipeline.session import Session
from bowsql.report.colorings import Coloring

MOST_LISTED = 30
WORDS_IN_LABEL = 3


@dataclass(frozen=True)
class Group:
    number: int
    size: int
    words: str
    typical: int | None


@dataclass(frozen=True)
class Grouping:
    # `cluster` or `topic`, which is also its column in `members`.
    kind: str
    members: str
    # A group's number, size and words, in that order; the largest first.
    described: pa.Table
    is_stored: bool

    def __len__(self) -> int:
        return len(self.described)

    def largest(self, session: Session) -> list[Group]:
        listed = self.described.slice(0, MOST_LISTED)
        typical: Sequence[int | None] = [None] * len(listed)
        if len(listed) and "typical_id" in listed.column_names:
            typical = [document.doc for document in find_documents(session, listed["typical_id"].to_pylist())]
        rows = zip(listed.column(1).to_pylist(), listed["words"].to_pylist(), typical, strict=True)
        return [Group(place + 1, *row) for place, row in enumerate(rows)]

    def coloring(self, session: Session, sample: Sequence[int]) -> Coloring:
        found = dict(session.engine.rows(session.sql("report/memberships", kind=self.kind, memberships=self.members)))
        in_sample = set(found.values())
        # Stored numbers run through all partitions, so the page counts its own groups from 1.
        numbered = enumerate(zip(*(self.described[name].to_pylist() for name in (self.kind, "words")), strict=True), 1)
        labels = {
            stored: f"{number} · {', '.join(words.split(', ')[:WORDS_IN_LABEL])}"
            for number, (stored, words) in numbered
            if number <= MOST_LISTED or stored in in_sample
        }
        places = {stored: place for place, stored in enumerate(labels)}
        sizes = dict(zip(self.described[self.kind].to_pylist(), self.described.column(1).to_pylist(), strict=True))
        values = [places.get(found.get(doc)) for doc in sample]
        return Coloring(self.kind.title(), values, list(labels.values()), [sizes[stored] for stored in labels])


def stored_clusters(session: Session) -> Grouping | None:
    if not store.has_results(session, "clusters"):
        return None
    members = session.stage("report/of_partition", "shown_clusters", rows=session.tables["clusters"])
    return Grouping("cluster", members, describe_clusters(session, members), is_stored=True)


def stored_topics(session: Session) -> Grouping | None:
    if not all(store.has_results(session, name) for name in ("topics", "document_topics")):
        return None
    members = session.stage("report/of_partition", "shown_topics", rows=session.tables["document_topics"])
    terms = session.stage("report/used_topics", document_topics=members)
    return Grouping("topic", members, describe_topics(session, terms, members), is_stored=True)


def new_clusters(session: Session, seed: int) -> Grouping:
    members = find_clusters(session, seed)
    return Grouping("cluster", members, describe_clusters(session, members), is_stored=False)


def new_topics(session: Session, seed: int) -> Grouping:
    terms, members = find_topics(session, None, seed)
    return Grouping("topic", members, describe_topics(session, terms, members), is_stored=False)

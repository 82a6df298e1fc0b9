"""The page's clusters and topics: the stored ones, or else new ones that are not saved."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import pyarrow as pa

from bowsql.mining.clusters.command import describe_clusters, find_clusters
from bowsql.mining.topics.command import describe_topics, find_topics
from bowsql.pipeline.lookup import find_documents
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.analysis.scope import Scope
from bowsql.questions.analysis.trends import group_label
from bowsql.report.colorings import MOST_LISTED, Coloring
from bowsql.report.partition import Partition
from bowsql.report.solving import Solving


@dataclass(frozen=True)
class Group:
    # As the page shows it.
    number: int
    size: int
    words: list[str]
    # Only for the largest clusters.
    typical: int | None

    @property
    def label(self) -> str:
        return group_label(self.number, self.words)


@dataclass(frozen=True)
class Grouping:
    # `cluster` or `topic`, which is also its column in `members`, beside `id`.
    kind: str
    members: Relation
    # By the number in `members`, the largest first.
    groups: dict[int, Group]
    is_stored: bool

    @classmethod
    def of(cls, session: Session, members: Relation, described: pa.Table, is_stored: bool) -> Self:
        """`described` opens with a group's number, size and words."""
        kind, (numbers, sizes, words) = described.column_names[0], (each.to_pylist() for each in described.columns[:3])
        ids = described["typical_id"][:MOST_LISTED].to_pylist() if kind == "cluster" else []
        typical = dict(enumerate(document.doc for document in find_documents(session, ids))) if ids else {}
        # Stored numbers run through all partitions, so the page of one counts its own groups from 1.
        shown = range(1, len(numbers) + 1) if session.settings.partition_by else numbers
        groups = {n: Group(shown[i], sizes[i], words[i].split(", "), typical.get(i)) for i, n in enumerate(numbers)}
        return cls(kind, members, groups, is_stored)

    def __len__(self) -> int:
        return len(self.groups)

    @property
    def largest(self) -> dict[int, Group]:
        return dict(list(self.groups.items())[:MOST_LISTED])

    @property
    def typical(self) -> list[int]:
        return [group.typical for group in self.largest.values() if group.typical is not None]

    def reworded(self, change: Callable[[list[str]], list[str]]) -> Self:
        return replace(self, groups={n: replace(group, words=change(group.words)) for n, group in self.groups.items()})

    def valued(self, scope: Scope) -> Relation:
        return scope.by_value(self.members, self.kind)

    def coloring(self, sampled: Scope, sample: Sequence[int]) -> Coloring:
        found = {row["doc"]: row["value"] for row in sampled.session.read(self.valued(sampled)).to_pylist()}
        wanted = {*self.largest, *found.values()}
        shown = {number: group for number, group in self.groups.items() if number in wanted}
        places = {number: place for place, number in enumerate(shown)}
        labels, sizes = [group.label for group in shown.values()], [group.size for group in shown.values()]
        return Coloring(self.kind.title(), [places.get(found[doc]) for doc in sample], labels, sizes)


def stored_clusters(partition: Partition) -> Grouping | None:
    session = partition.session
    if "clusters" not in stored_results(session):
        return None
    clusters = session.copy(session.matching(session.stored.clusters, partition.members, id="id"))
    return _clusters(session, clusters, is_stored=True)


def stored_topics(partition: Partition) -> Grouping | None:
    session, stored = partition.session, partition.session.stored
    if not {"topics", "document_topics"} <= stored_results(session).keys():
        return None
    document_topics = session.copy(session.matching(stored.document_topics, partition.members, id="id"))
    topics = session.stage("report/used_topics", stored.topics, document_topics, partition.terms)
    return _topics(session, topics, document_topics, is_stored=True)


def new_clusters(solving: Solving) -> Grouping:
    clusters = find_clusters(solving.session, solving.parts, solving.graphs, solving.seed)
    return _clusters(solving.session, clusters, is_stored=False)


def new_topics(solving: Solving) -> Grouping:
    return _topics(solving.session, *find_topics(solving.session, solving.parts, None, solving.seed), is_stored=False)


def _clusters(session: Session, clusters: Relation, is_stored: bool) -> Grouping:
    return Grouping.of(session, clusters, describe_clusters(session, clusters), is_stored)


def _topics(session: Session, topics: Relation, document_topics: Relation, is_stored: bool) -> Grouping:
    strongest = session.inline("questions/analysis/strongest_topics", document_topics=document_topics)
    return Grouping.of(session, strongest, describe_topics(session, topics, document_topics), is_stored)

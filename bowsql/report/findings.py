"""Everything that the page shows, read from one partition. Documents go by their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bowsql.pipeline.lookup import find_column, kept_columns
from bowsql.report import analysis, documents, groups, pairs, solving
from bowsql.report.colorings import Coloring, read_column, with_order
from bowsql.report.documents import Document
from bowsql.report.partition import Partition
from bowsql.report.request import Request
from bowsql.report.short_bodies import Withholding

MOST_IN_HEAT_MAP = 100
FEWEST_TO_GROUP = 3


@dataclass(frozen=True)
class Findings:
    # The row of `report/totals`.
    totals: Any
    # How many documents the solvers saw.
    solved: int
    sample: list[int]
    places: dict[int, list[float]]
    # All that the page names, the sample first.
    documents: dict[int, Document]
    neighbors: list[pairs.Pair]
    closest: pairs.ClosestPairs
    # Only in a corpus small enough for a heat map.
    all_pairs: list[pairs.Pair] | None
    groupings: list[groups.Grouping]
    colorings: list[Coloring]
    phrases: list[dict[str, object]]
    over_time: analysis.OverTime | None


def gather(partition: Partition, request: Request) -> Findings:
    session, stored, totals, seed = partition.session, partition.session.stored, partition.totals, request.seed
    kept = kept_columns(session)
    columns = dict.fromkeys(find_column(kept, "--color", name) for name in request.columns)
    time = request.time and find_column(kept, "--time", request.time)

    closest = pairs.closest_pairs(partition)
    clusters, topics = groups.stored_clusters(partition), groups.stored_topics(partition)
    members = session.read(partition.members, "id")["doc"].to_numpy()
    solved = documents.choose_sample(members, solving.MOST_SOLVED, _featured(clusters, closest), seed)
    is_whole = len(solved) == totals.documents + totals.changed
    solver = solving.Solving(session, partition.among("solved", solved.tolist()), is_whole, seed)
    scope = partition.scope(solver.documents)
    # Early, since a column that holds no dates is refused.
    timeline = analysis.timeline_of(scope, time) if time else None
    if totals.documents - totals.weightless >= FEWEST_TO_GROUP:
        clusters, topics = clusters or groups.new_clusters(solver), topics or groups.new_topics(solver)

    session.progress("Finding neighbours", None)
    sample = documents.choose_sample(solved, request.sample, _featured(clusters, closest), seed).tolist()
    sampled = partition.among("sample", sample)
    vectors = session.stage("report/vectors", sampled, stored.documents_terms, stored.vocabulary)
    neighbors = pairs.nearest_neighbors(partition, sampled, vectors, len(sample))
    all_pairs = pairs.all_pairs(partition, vectors) if len(members) <= MOST_IN_HEAT_MAP else None
    typical, compared = clusters.typical if clusters else [], _documents_of(closest.distinct + closest.near_copies)
    named = list(dict.fromkeys(sample + typical + compared + _documents_of(neighbors)))
    details = documents.read_documents(partition, request, vectors, named, excerpted={*sample, *compared})
    places = solver.places([doc for doc in sample if details[doc].key_words], all_pairs)

    every_pair = neighbors + closest.distinct + closest.near_copies + (all_pairs or [])
    withholding = Withholding(session.state, details, every_pair)
    clusters, topics = (each and each.reworded(withholding.words) for each in (clusters, topics))
    groupings = [grouping for grouping in (clusters, topics) if grouping]
    colorings = [(each.coloring(partition.scope(sampled), sample), each.typical) for each in groupings]
    colorings += [(read_column(partition, name, sampled, sample, withholding.words), []) for name in columns]
    return Findings(
        totals=totals,
        solved=len(solved),
        sample=sample,
        places=places,
        documents={doc: withholding.document(doc, document) for doc, document in details.items()},
        neighbors=withholding.pairs(neighbors),
        closest=replace(
            closest, distinct=withholding.pairs(closest.distinct), near_copies=withholding.pairs(closest.near_copies)
        ),
        all_pairs=all_pairs and withholding.pairs(all_pairs),
        groupings=groupings,
        colorings=[with_order(session, coloring, vectors, sample, first) for coloring, first in colorings],
        phrases=analysis.main_phrases(partition, solver.documents),
        over_time=analysis.over_time(scope, timeline, clusters) if timeline else None,
    )


def _featured(clusters: groups.Grouping | None, closest: pairs.ClosestPairs) -> list[int]:
    """The documents that the page's tables name first, which readers will click."""
    first_pairs = closest.distinct + closest.near_copies[: pairs.CLOSEST_PAIRS]
    return (clusters.typical if clusters else []) + _documents_of(first_pairs)


def _documents_of(some: Sequence[pairs.Pair]) -> list[int]:
    return [doc for pair in some for doc in (pair.a, pair.b)]

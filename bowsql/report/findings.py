"""Everything that the page shows, read from one partition. Documents go by their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bowsql.errors import RefusedError
from bowsql.mining.grouping.embedding import embed
from bowsql.mining.weights import read_weights, solver_threads
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.session import Session
from bowsql.report import documents, groups, layout, pairs, subset
from bowsql.report.colorings import Coloring, read_column, with_order
from bowsql.report.documents import Document
from bowsql.report.request import Request
from bowsql.report.short_bodies import Withholding

MOST_IN_HEAT_MAP = 100
FEWEST_TO_GROUP = 3


@dataclass(frozen=True)
class Findings:
    part: int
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


def gather(session: Session, request: Request) -> Findings:
    part = find_partition(session, request.partition, required=True) or 0
    columns = documents.find_columns(session, request.columns)
    members = np.sort(
        session.engine.fetch(session.all_of(session.stage("report/members", part=part)))["doc"].to_numpy()
    )
    if not len(members):
        raise RefusedError("The corpus has no documents to report on. Add some with `bowsql add SOURCE`.")
    totals = session.first("report/totals", part=part)
    session.inline("report/terms", part=part, is_stale=totals.changed > 0)
    seed = request.seed

    closest = pairs.closest_pairs(session)
    clusters, topics = groups.stored_clusters(session), groups.stored_topics(session)
    solved = documents.choose_sample(members, subset.MOST_SOLVED, _featured(session, clusters, closest), seed)
    solver = subset.as_corpus(session, solved, is_sample=len(solved) < len(members) + totals.changed)
    if totals.documents - totals.weightless >= FEWEST_TO_GROUP:
        clusters = clusters or groups.new_clusters(solver, seed)
        topics = topics or groups.new_topics(solver, seed)
    groupings = [grouping for grouping in (clusters, topics) if grouping]

    session.progress("Finding neighbours", None)
    sample = documents.choose_sample(np.array(solved), request.sample, _featured(session, clusters, closest), seed)
    documents.load_documents(session, "sample", sample)
    session.stage("report/vectors")
    neighbors = pairs.nearest_neighbors(session, len(sample))
    all_pairs = pairs.all_pairs(session) if len(members) <= MOST_IN_HEAT_MAP else None
    typical, compared = _typical(session, clusters), _documents_of(closest.distinct + closest.near_copies)
    named = list(dict.fromkeys(sample + typical + compared + _documents_of(neighbors)))
    details = documents.read_documents(session, request, named, excerpted={*sample, *compared})
    colorings = [
        with_order(session, grouping.coloring(session, sample), sample, typical if grouping is clusters else ())
        for grouping in groupings
    ]
    colorings += [with_order(session, read_column(session, name, sample), sample) for name in columns]

    mapped = [doc for doc in sample if details[doc].key_words]
    found = Findings(
        part=part,
        totals=totals,
        solved=len(solved),
        sample=sample,
        places=_places(solver, solved, mapped, all_pairs, seed),
        documents=details,
        neighbors=neighbors,
        closest=closest,
        all_pairs=all_pairs,
        groupings=groupings,
        colorings=colorings,
    )
    return _without_whole_bodies(session, found)


def _without_whole_bodies(session: Session, found: Findings) -> Findings:
    closest = found.closest
    every_pair = found.neighbors + closest.distinct + closest.near_copies + (found.all_pairs or [])
    withholding = Withholding(session.state.analyzer(), found.documents, every_pair)

    def shown(some: list[pairs.Pair]) -> list[pairs.Pair]:
        return list(map(withholding.pair, some))

    return replace(
        found,
        documents={doc: withholding.document(doc, document) for doc, document in found.documents.items()},
        neighbors=shown(found.neighbors),
        closest=replace(closest, distinct=shown(closest.distinct), near_copies=shown(closest.near_copies)),
        all_pairs=found.all_pairs and shown(found.all_pairs),
    )


def _featured(session: Session, clusters: groups.Grouping | None, closest: pairs.ClosestPairs) -> list[int]:
    """The documents that the page's tables name first, which readers will click."""
    return _typical(session, clusters) + _documents_of(closest.distinct + closest.near_copies[: pairs.CLOSEST_PAIRS])


def _typical(session: Session, clusters: groups.Grouping | None) -> list[int]:
    return [group.typical for group in clusters.largest(session) if group.typical is not None] if clusters else []


def _documents_of(some: Sequence[pairs.Pair]) -> list[int]:
    return [doc for pair in some for doc in (pair.a, pair.b)]


def _places(
    solver: Session, solved: Sequence[int], mapped: Sequence[int], all_pairs: Sequence[pairs.Pair] | None, seed: int
) -> dict[int, list[float]]:
    if not mapped:
        return {}
    with solver_threads(solver, "sklearn.manifold"):
        if all_pairs is not None:
            places = layout.places_from_distances(layout.distances_between(mapped, all_pairs), seed)
        else:
            (weights,) = read_weights(solver).values()
            vectors = embed(solver, weights, seed)[np.isin(np.array(solved)[weights.docs], mapped)]
            solver.progress("Drawing the map", None)
            places = layout.places_from_vectors(vectors, seed)
    return dict(zip(mapped, places.tolist(), strict=True))

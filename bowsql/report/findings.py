"""Everything that the page shows, read from one partition. Documents go by their numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from bowsql.mining.grouping.embedding import embed
from bowsql.mining.weights import read_weights, solver_threads
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.session import Session
from bowsql.report import documents, groups, layout, pairs, subset
from bowsql.report.colorings import Coloring, by_column
from bowsql.report.request import Request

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
    key_words: dict[int, list[str]]
    excerpts: dict[int, str]
    neighbors: list[pairs.Pair]
    closest: pairs.ClosestPairs
    # Only in a corpus small enough for a heat map.
    all_pairs: list[pairs.Pair] | None
    groupings: list[groups.Grouping]
    colorings: list[Coloring]


def gather(session: Session, request: Request) -> Findings:
    part = find_partition(session, request.partition, required=True) or 0
    columns = documents.find_columns(session, request.columns)
    totals = session.first("report/totals", part=part)
    seed = request.seed

    closest = pairs.closest_pairs(session, part)
    clusters, topics = groups.stored_clusters(session, part), groups.stored_topics(session, part)
    members = session.fetch("report/members", part=part)["doc"].to_numpy()
    solved = documents.choose_sample(members, subset.MOST_SOLVED, _featured(session, clusters, closest), seed)
    solver = subset.as_corpus(session, solved, is_sample=len(solved) < len(members))
    if totals.documents - totals.weightless >= FEWEST_TO_GROUP:
        clusters = clusters or groups.new_clusters(solver, seed)
        topics = topics or groups.new_topics(solver, seed)
    groupings = [grouping for grouping in (clusters, topics) if grouping]

    session.progress("Finding neighbours", None)
    sample = documents.choose_sample(np.array(solved), request.sample, _featured(session, clusters, closest), seed)
    documents.load_documents(session, "sample", sample)
    session.stage("report/vectors")
    key_words = documents.read_key_words(session)
    details = documents.read_details(session, columns, request.excerpt)
    neighbors = pairs.nearest_neighbors(session, part, len(sample))
    colorings = [grouping.coloring(session, sample) for grouping in groupings]
    colorings += [by_column(name, [values.get(doc) for doc in sample]) for name, values in details.values.items()]

    mapped = [doc for doc in sample if doc in key_words]
    all_pairs = pairs.all_pairs(session) if len(members) <= MOST_IN_HEAT_MAP else None
    return Findings(
        part=part,
        totals=totals,
        solved=len(solved),
        sample=sample,
        places=_places(solver, solved, mapped, all_pairs, seed),
        key_words=key_words,
        excerpts=details.excerpts,
        neighbors=neighbors,
        closest=closest,
        all_pairs=all_pairs,
        groupings=groupings,
        colorings=colorings,
    )


def _featured(session: Session, clusters: groups.Grouping | None, closest: pairs.ClosestPairs) -> list[int]:
    """The documents that the page's tables name, which readers will click."""
    typical = [group.typical for group in clusters.largest(session) if group.typical is not None] if clusters else []
    return typical + [doc for pair in closest.distinct + closest.near_copies for doc in (pair.a, pair.b)]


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

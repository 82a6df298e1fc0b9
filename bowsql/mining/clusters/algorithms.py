"""Clustering one partition, by the algorithm that a plan names."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bowsql.mining.clusters import hierarchical, kmeans
from bowsql.mining.clusters.count import choose_count
from bowsql.mining.clusters.markov import markov
from bowsql.mining.clusters.plan import Plan
from bowsql.mining.clusters.points import embed
from bowsql.mining.groups import Labels
from bowsql.pipeline.session import Session


class Partition(NamedTuple):
    matrix: Any
    # None where the plan has no use for it.
    graph: Any
    # The clusters of the last run, if k-means may start from them. A document that had none has 0.
    earlier: Labels | None


class Found(NamedTuple):
    labels: Labels
    hierarchy: hierarchical.Hierarchy | None = None


def find(session: Session, partition: Partition, plan: Plan) -> Found:
    by_name = {"kmeans": _by_kmeans, "hierarchical": _by_merging, "markov": _by_flow}
    return by_name[plan.algorithm](session, partition, plan)


def _by_kmeans(session: Session, partition: Partition, plan: Plan) -> Found:
    session.progress("Clustering", None)
    matrix, graph, earlier = partition
    points = embed(matrix, graph, session.engine.resources.threads, plan.seed)
    k = plan.k or choose_count(graph, lambda k: kmeans.rough_kmeans(points, k, plan.seed))
    return Found(kmeans.cluster_documents(points, matrix, min(k, len(points)), plan.seed, earlier))


def _by_merging(session: Session, partition: Partition, plan: Plan) -> Found:
    limit = session.engine.resources.memory_limit
    memory = min(hierarchical.ROW_MEMORY, limit // 8) if limit else hierarchical.ROW_MEMORY
    hierarchy = hierarchical.agglomerate(partition.matrix, plan.linkage, memory, _reporter(session))
    if plan.min_similarity is not None:
        return Found(hierarchy.cut_at(plan.min_similarity), hierarchy)
    k = plan.k or choose_count(partition.graph, hierarchy.cut_into)
    return Found(hierarchy.cut_into(min(k, partition.matrix.shape[0])), hierarchy)


def _by_flow(session: Session, partition: Partition, plan: Plan) -> Found:
    return Found(markov(partition.graph, plan.inflation, _reporter(session), session.engine.resources.threads))


def _reporter(session: Session) -> Callable[[float], None]:
    return lambda share: session.progress("Clustering", share)

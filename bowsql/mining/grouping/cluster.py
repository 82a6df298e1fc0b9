"""Clusters of documents: one algorithm run on each partition, and each cluster told by its words."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from bowsql.mining.grouping import hierarchical, kmeans
from bowsql.mining.grouping.common import WORDS_SHOWN, Labels, numbers_by_size, with_words
from bowsql.mining.grouping.count import choose_count
from bowsql.mining.grouping.embedding import embed
from bowsql.mining.grouping.graph import neighbor_graph
from bowsql.mining.grouping.markov import markov
from bowsql.mining.grouping.plan import Plan, check_enough_documents
from bowsql.mining.partitions import partition_column
from bowsql.mining.weights import Weights, read_weights, solver_threads
from bowsql.output.result import Result, counted
from bowsql.pipeline import store
from bowsql.pipeline.session import Session
from bowsql.settings.checks import whole_number

COMMENTS = {
    "clusters": "One row is a document, with its cluster. The largest is 1; a document with no terms has none.",
    "cluster_merges": "One row is a merge of two clusters, if the last clustering was hierarchical.",
}
# Past this share in one cluster, a hierarchy has only peeled off outliers.
LOPSIDED = 0.9


class Found(NamedTuple):
    labels: Labels
    hierarchy: hierarchical.Hierarchy | None = None


def cluster(session: Session, plan: Plan, words: object, n: int | None) -> Result:
    shown = whole_number("--words", words)
    is_hierarchical = plan.algorithm == "hierarchical"
    store.check_result_names(session, list(COMMENTS) if is_hierarchical else ["clusters"])
    parts = read_weights(session)
    check_enough_documents(session, parts, plan.k)
    if is_hierarchical:
        hierarchical.check_size(max(len(weights.docs) for weights in parts.values()))
    else:
        kmeans.check_count(plan.k)

    tables = {"clusters": _stage_clusters(session, parts, plan)}
    described = describe_clusters(session, tables["clusters"], shown)
    if is_hierarchical:
        tables["cluster_merges"] = session.inline("mining/clusters/merges", partition_column=partition_column(session))
    elif store.has_results(session, "cluster_merges"):
        # An earlier run's merges would not lead to these clusters.
        tables["cluster_merges"] = session.stage(
            "questions/all_rows", rows=session.tables["cluster_merges"], order=None, n=0
        )
    store.save_results(session, {name: (rows, COMMENTS[name]) for name, rows in tables.items()})
    return Result(described.slice(0, n), notes=_notes(session, plan, described["size"].to_pylist(), len(parts)))


def find_clusters(session: Session, seed: int) -> str:
    """A scratch table like `clusters`, by k-means with a chosen k. Nothing is saved."""
    return _stage_clusters(session, read_weights(session), Plan(seed=seed))


def describe_clusters(session: Session, relation: str, words: int = WORDS_SHOWN) -> pa.Table:
    """`cluster`, `size`, `words`, `typical_id` and `typical_title`, then the partition if the corpus has any."""
    session.progress("Describing clusters", None)
    session.stage("mining/clusters/documents", clusters=relation)
    session.stage("mining/clusters/sums")
    typical = session.fetch("mining/clusters/typical", partition_column=partition_column(session))
    described = with_words(typical, session.fetch("mining/clusters/words", words=words))
    session.drop("cluster_documents", "cluster_sums")
    return described


def _stage_clusters(session: Session, parts: Mapping[int, Weights], plan: Plan) -> str:
    """A scratch table like `clusters`. The merges of a hierarchy are left in `merged_documents`."""
    solver, run = _ALGORITHMS[plan.algorithm]
    # Each document is labelled with its cluster's first document, which keeps partitions apart and settles ties.
    firsts = np.full(session.state.documents, -1)
    merges, steps = [], 0
    with solver_threads(session, solver):
        for weights in parts.values():
            labels, hierarchy = run(session, weights, plan)
            _, first_rows, places = np.unique(labels, return_index=True, return_inverse=True)
            firsts[weights.docs] = weights.docs[first_rows[places]]
            if hierarchy:
                merges.append(hierarchy.to_table(weights.docs, steps + 1))
                steps += len(merges[-1])
    if merges:
        session.load("merged_documents", pa.concat_tables(merges))
    docs = np.flatnonzero(firsts >= 0).astype(np.int32)
    numbers = numbers_by_size(np.bincount(firsts[docs]))[firsts[docs]]
    session.load("cluster_labels", pa.table({"doc": docs, "cluster": numbers}))
    return session.stage("mining/clusters/members")


def _by_kmeans(session: Session, weights: Weights, plan: Plan) -> Found:
    points = embed(session, weights, plan.seed)
    session.progress("Clustering", None)
    k = plan.k or choose_count(neighbor_graph(session, weights), lambda k: kmeans.rough_kmeans(points, k, plan.seed))
    return Found(kmeans.kmeans(points, min(k, len(points)), plan.seed))


def _by_merging(session: Session, weights: Weights, plan: Plan) -> Found:
    limit = session.engine.resources.memory_limit
    memory = min(hierarchical.ROW_MEMORY, limit // 8) if limit else hierarchical.ROW_MEMORY
    hierarchy = hierarchical.agglomerate(weights.matrix, plan.linkage, memory, _reporter(session))
    if plan.min_similarity is not None:
        return Found(hierarchy.cut_at(plan.min_similarity), hierarchy)
    k = plan.k or choose_count(neighbor_graph(session, weights), hierarchy.cut_into)
    return Found(hierarchy.cut_into(min(k, len(weights.docs))), hierarchy)


def _by_flow(session: Session, weights: Weights, plan: Plan) -> Found:
    graph = neighbor_graph(session, weights)
    return Found(markov(graph, plan.inflation, _reporter(session), session.engine.resources.threads))


def _reporter(session: Session) -> Callable[[float], None]:
    return lambda share: session.progress("Clustering", share)


def _notes(session: Session, plan: Plan, sizes: list[int], partitions: int) -> list[str]:
    is_partitioned = bool(session.settings.partition_by)
    tables = "tables clusters and cluster_merges" if plan.algorithm == "hierarchical" else "table clusters"
    notes = [f"Put {counted(sum(sizes), 'document')} in {counted(len(sizes), 'cluster')}: see the {tables}."]
    if plan.algorithm == "markov":
        notes.append(f"The inflation was {plan.inflation:g}; a lower --inflation gives fewer, larger clusters.")
    elif plan.k is None and plan.min_similarity is None:
        chosen = "each partition's k" if is_partitioned else f"k = {len(sizes)}"
        notes.append(f"Chose {chosen}, the fewest clusters that keep neighbours well together. Set another with -k.")
    elif plan.k and len(sizes) < plan.k * partitions:
        holder = "A partition" if is_partitioned else "The corpus"
        notes.append(f"{holder} has too few different documents for {plan.k:,} clusters.")
    if plan.linkage != "ward" and plan.min_similarity is None and plan.k != 1 and sizes[0] > LOPSIDED * sum(sizes):
        notes.append("One cluster holds nearly everything. --linkage ward gives more even ones.")
    if without := session.state.documents - sum(sizes):
        notes.append(f"No cluster for {counted(without, 'document')} with no weighted term.")
    return notes


# Each algorithm with the module that it computes in.
_ALGORITHMS = {
    "kmeans": ("sklearn.cluster", _by_kmeans),
    "hierarchical": ("scipy.sparse", _by_merging),
    "markov": ("scipy.sparse", _by_flow),
}

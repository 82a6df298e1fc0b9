"""Clusters of documents: one algorithm run on each partition, and each cluster told by its words."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pyarrow as pa

from bowsql.mining.clusters import hierarchical, kmeans
from bowsql.mining.clusters.algorithms import Partition, find
from bowsql.mining.clusters.following import summed
from bowsql.mining.clusters.plan import Plan
from bowsql.mining.groups import WORDS_SHOWN, Labels, check_enough_documents, joined_words, number_groups
from bowsql.mining.subjects.graph import neighbor_graphs
from bowsql.mining.weights import Weights, read_weights, solver_threads
from bowsql.output.result import Result, counted
from bowsql.pipeline.registry import partition_column
from bowsql.pipeline.results import NewResult, check_result_names, save_results, stored_results
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.openings import with_openings
from bowsql.settings.checks import whole_number

COMMENTS = {
    "clusters": "One row is a document, with its cluster. A document with no terms has none.",
    "cluster_merges": "One row is a merge of two clusters, if the last clustering was hierarchical.",
}
# Past this share in one cluster, a hierarchy has only peeled off outliers.
LOPSIDED = 0.9
# A run starts from the last one's clusters only if these options are the same.
_CONTINUED_IF = ("algorithm", "seed")


def cluster(session: Session, plan: Plan, words: object, afresh: bool, n: int | None) -> Result:
    shown = whole_number("--words", words)
    is_hierarchical = plan.algorithm == "hierarchical"
    check_result_names(session, list(COMMENTS) if is_hierarchical else ["clusters"])
    parts = read_weights(session)
    check_enough_documents(session, parts, plan.k)
    if is_hierarchical:
        hierarchical.check_size(max(len(weights.docs) for weights in parts.values()))
    else:
        kmeans.check_count(plan.k)

    stored, options = stored_results(session), asdict(plan) | {"build": session.state.build}
    last = None if afresh else stored.get("clusters")
    earlier = _stored_numbers(session, bool(last))
    continues = last is not None and all(last.options.get(key, options[key]) == options[key] for key in _CONTINUED_IF)
    if last and last.options == options and plan.algorithm == "kmeans":
        # Nothing has changed, and to continue from its own answer could still move a few documents.
        numbers, merges = earlier, list[pa.Table]()
    else:
        graphs = neighbor_graphs(session, parts) if plan.needs_neighbors else {}
        numbers, merges = _solve(session, parts, graphs, plan, earlier, continues)

    clusters = _as_table(session, numbers)
    sized, sums = summed(session, clusters)
    described = _described(session, sized, sums, shown)
    results = {
        "clusters": NewResult(clusters, COMMENTS["clusters"], options=options),
        "bowsql_centres": NewResult(session.inline("mining/clusters/centres", sums), ""),
    }
    if merges:
        merged = session.load("merged_documents", pa.concat_tables(merges))
        rows = session.inline("mining/clusters/merges", merged, session.stored.bowsql_documents)
        results["cluster_merges"] = NewResult(rows, COMMENTS["cluster_merges"])
    elif "cluster_merges" in stored:
        # An earlier run's merges would not lead to these clusters.
        session.delete("cluster_merges")
    save_results(session, results)
    notes = _notes(session, plan, described["size"].to_pylist(), len(parts))
    return with_openings(session, Result(described.slice(0, n), notes=notes), typical_title="typical_id")


def find_clusters(session: Session, parts: Mapping[int, Weights], graphs: Mapping[int, Any], seed: int) -> Relation:
    """A scratch table like `clusters`, by k-means with a chosen k. Nothing is saved."""
    numbers, _ = _solve(session, parts, graphs, Plan(seed=seed), _stored_numbers(session, False), continues=False)
    return _as_table(session, numbers)


def describe_clusters(session: Session, clusters: Relation, words: int = WORDS_SHOWN) -> pa.Table:
    """`cluster`, `size`, `words`, `typical_id`, `typical_title` and any partition, the largest first."""
    return _described(session, *summed(session, clusters), words)


def _described(session: Session, sized: Relation, sums: Relation, words: int) -> pa.Table:
    session.progress("Describing clusters", None)
    stored, partition = session.stored, partition_column(session.settings)
    tables = sized, sums, stored.documents_terms, stored.bowsql_documents
    typical = session.fetch("mining/clusters/typical", *tables, partition_column=partition)
    telling = session.fetch("mining/clusters/words", sized, sums, stored.vocabulary, words=words)
    return typical.add_column(2, "words", joined_words(typical["cluster"], telling))


def _stored_numbers(session: Session, are_wanted: bool) -> Labels:
    """Each document's cluster, or 0, by the document's number."""
    numbers = np.zeros(session.state.numbering.next_doc, np.int32)
    if are_wanted:
        rows = session.fetch("mining/clusters/sized", session.stored.clusters, session.stored.bowsql_documents)
        numbers[rows["doc"].to_numpy()] = rows["cluster"].to_numpy()
    return numbers


def _solve(
    session: Session,
    parts: Mapping[int, Weights],
    graphs: Mapping[int, Any],
    plan: Plan,
    earlier: Labels,
    continues: bool,
) -> tuple[Labels, list[pa.Table]]:
    """Each document's cluster, or 0, by the document's number; and the merges of each hierarchy."""
    # A cluster goes by its first document's place, which keeps partitions apart and settles ties.
    firsts = np.full(len(earlier), -1)
    merges, steps = [], 0
    is_large = any(len(weights.docs) > kmeans.MOST_FOR_WARD for weights in parts.values())
    solver = "sklearn.cluster" if plan.algorithm == "kmeans" and is_large else "scipy.sparse"
    with solver_threads(session, solver, is_sparse=True):
        for part, weights in parts.items():
            partition = Partition(weights.matrix, graphs.get(part), earlier[weights.docs] if continues else None)
            labels, hierarchy = find(session, partition, plan)
            _, first_rows, clusters = np.unique(labels, return_index=True, return_inverse=True)
            firsts[weights.docs] = weights.places[first_rows[clusters]]
            if hierarchy:
                merges.append(hierarchy.to_table(weights.docs, steps + 1))
                steps += len(merges[-1])
    return _numbered(firsts, earlier), merges


def _numbered(firsts: Labels, earlier: Labels) -> Labels:
    """A new cluster resembles an earlier one by the documents that they share."""
    docs = np.flatnonzero(firsts >= 0)
    _, clusters, sizes = np.unique(firsts[docs], return_inverse=True, return_counts=True)
    pairs, shared = np.unique(np.c_[clusters, earlier[docs]][earlier[docs] > 0], axis=0, return_counts=True)
    numbers = np.zeros_like(earlier)
    numbers[docs] = number_groups(sizes, np.c_[pairs, shared].tolist(), np.unique(earlier).tolist())[clusters]
    return numbers


def _as_table(session: Session, numbers: Labels) -> Relation:
    docs = np.flatnonzero(numbers).astype(np.int32)
    labels = session.load("labels", pa.table({"doc": docs, "cluster": numbers[docs]}))
    return session.stage("mining/clusters/clusters", labels, session.stored.bowsql_documents)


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

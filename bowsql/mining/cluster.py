"""Clusters of documents."""

import numpy as np
import pyarrow as pa

from bowsql.mining.cluster_common import WORDS_SHOWN, numbers_by_size, with_words
from bowsql.mining.embedding import embed
from bowsql.mining.graph import neighbor_graph
from bowsql.mining.kmeans import choose_k, kmeans
from bowsql.mining.weights import read_weights
from bowsql.pipeline.session import Session


def find_clusters(session: Session, seed: int) -> str:
    """A scratch table like `clusters`, by k-means with a chosen k. Nothing is saved."""
    docs, labels, used = [np.empty(0, np.int32)], [np.empty(0, np.int64)], 0
    for weights in read_weights(session).values():
        points = embed(session, weights, seed)
        k = choose_k(neighbor_graph(session, weights), 30, lambda k, points=points: kmeans(points, k, seed, 1))
        docs.append(weights.docs)
        labels.append(kmeans(points, k, seed) + used)
        used += k
    found = np.concatenate(labels)
    numbers = numbers_by_size(np.bincount(found))[found]
    session.load("cluster_labels", pa.table({"doc": np.concatenate(docs), "cluster": numbers}))
    return session.stage("mining/cluster_members")


def describe_clusters(session: Session, relation: str, words: int = WORDS_SHOWN) -> pa.Table:
    """`cluster`, `size`, `words`, `typical_id` and `typical_title`, then the partition if the corpus has any."""
    session.progress("Describing clusters", None)
    session.stage("mining/cluster_documents", clusters=relation)
    session.stage("mining/cluster_sums")
    described = with_words(session.fetch("mining/cluster_typical"), session.fetch("mining/cluster_words", words=words))
    session.drop("cluster_documents", "cluster_sums")
    return described

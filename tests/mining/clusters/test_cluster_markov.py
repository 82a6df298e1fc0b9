"""Markov clustering, against the textbook algorithm on a dense array."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bowsql.mining.clusters import markov

sparse = pytest.importorskip("scipy.sparse")


def dense_markov(graph, inflation):
    """Whether each two nodes are in one cluster. Nothing is pruned."""
    flow = graph + np.diag([row.max() or 1 for row in graph])
    flow /= flow.sum(axis=0)
    for _ in range(200):
        flow = (flow @ flow) ** inflation
        flow /= flow.sum(axis=0)
    reaches = (flow > 1e-6).astype(float)
    return reaches.T @ reaches > 0


def sparse_markov(graph, inflation):
    labels = markov.markov(sparse.csr_array(graph), inflation, lambda _: None)
    return np.equal.outer(labels, labels)


@given(size=st.integers(1, 50), inflation=st.sampled_from([1.4, 2, 3, 10]), seed=st.integers(0, 1000))
def test_matches_dense_reference(size, inflation, seed):
    generator = np.random.default_rng(seed)
    graph = np.triu(generator.random((size, size)) * (generator.random((size, size)) < 0.1), 1)
    graph += graph.T
    assert (sparse_markov(graph, inflation) == dense_markov(graph, inflation)).all()


def test_pruning_in_blocks_keeps_clear_clusters(monkeypatch):
    generator = np.random.default_rng(0)
    planted = np.equal.outer(np.arange(120) // 12, np.arange(120) // 12)
    graph = np.triu(generator.uniform(0.5, 1, (120, 120)) * np.where(planted, 1, 0.01), 1)
    graph += graph.T
    for name, value in (("PRODUCTS_PER_ROUND", 0), ("SMALLEST_WIDTH", 15), ("BLOCK_PRODUCTS", 2000)):
        monkeypatch.setattr(markov, name, value)
    assert (sparse_markov(graph, 2) == planted).all()
    assert markov._inflated(sparse.csr_array(graph), 1, 15).nnz == 120 * 15


def test_command_clusters_the_neighbours_table(companies):
    companies.cluster(algorithm="markov", inflation=3)
    ids, labels = zip(*companies.sql("select id, cluster from clusters"), strict=True)
    graph = np.zeros((30, 30))
    for row in companies.sql("select id, neighbor_id, similarity from neighbors"):
        graph[ids.index(row.id), ids.index(row.neighbor_id)] = row.similarity
    assert (np.equal.outer(labels, labels) == dense_markov(np.maximum(graph, graph.T), 3)).all()

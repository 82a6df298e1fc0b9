"""Hierarchical clustering, against SciPy's."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bowsql.mining.clusters.hierarchical import agglomerate
from bowsql.mining.clusters.plan import LINKAGES
from bowsql.mining.subjects.learning import unit_rows

sparse = pytest.importorskip("scipy.sparse")
scipy_hierarchy = pytest.importorskip("scipy.cluster.hierarchy")


def scipy_linkage(vectors, linkage):
    """SciPy's merges, and their heights as similarities."""
    merges = scipy_hierarchy.linkage(vectors, linkage, "euclidean" if linkage == "ward" else "cosine")
    return merges, 1 - (merges[:, 2] ** 2 / 2 if linkage == "ward" else merges[:, 2])


def merged(vectors, linkage, memory):
    return agglomerate(sparse.csr_array(vectors.astype(np.float32)), linkage, memory, lambda _: None)


def together(labels):
    return np.equal.outer(labels, labels)


@pytest.mark.parametrize("linkage", LINKAGES)
@given(size=st.integers(2, 40), rows_kept=st.sampled_from([0, 6, 40]), seed=st.integers(0, 1000))
def test_merges_match_scipy_however_little_memory(linkage, size, rows_kept, seed):
    generator = np.random.default_rng(seed)
    vectors = generator.random((size, 12)) * (generator.random((size, 12)) < 0.6)
    # One term that all share, so that no two pairs tie at 0.
    vectors = unit_rows(np.c_[vectors, generator.random(size) + 0.1])
    expected, similarities = scipy_linkage(vectors, linkage)
    found = merged(vectors, linkage, 4 * size * rows_kept)
    assert found.similarity == pytest.approx(similarities, abs=1e-5)
    for k in range(1, size, 3):
        assert (together(found.cut_into(k)) == together(scipy_hierarchy.fcluster(expected, k, "maxclust"))).all()


@pytest.mark.parametrize("linkage", ["average", "complete", "single"])
@given(st.lists(st.lists(st.booleans(), min_size=4, max_size=4).filter(any), min_size=2, max_size=15))
def test_among_ties_every_merge_is_still_a_closest_pair(linkage, holds):
    vectors = unit_rows(np.array(holds, float))
    cosines, link = vectors @ vectors.T, {"average": np.mean, "complete": np.min, "single": np.max}[linkage]
    found = merged(vectors, linkage, 0)
    members = {row: [row] for row in range(len(vectors))}
    for left, right, similarity in zip(found.left, found.right, found.similarity, strict=True):
        scores = {(a, b): link(cosines[np.ix_(members[a], members[b])]) for a in members for b in members if a < b}
        assert [scores[left, right], max(scores.values())] == pytest.approx([similarity] * 2, abs=1e-5)
        members[left] += members.pop(right)


def test_memory_is_far_below_a_square_array():
    size = 2000
    matrix = sparse.random_array((size, 500), density=0.02, format="csr", dtype=np.float32, rng=0)
    vectors = sparse.csr_array(unit_rows(matrix.toarray()))
    merged(np.eye(2), "average", 0)
    tracemalloc.start()
    agglomerate(vectors, "average", 2**18, lambda _: None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size**2 * 4 / 8


def test_table_of_merges_is_scipys_tree(companies):
    companies.cluster(algorithm="hierarchical", linkage="average", k=4)
    cells = list(companies.sql("select id, term, freq_norm from documents_terms"))
    ids, rows = np.unique([cell.id for cell in cells], return_inverse=True)
    columns = np.unique([cell.term for cell in cells], return_inverse=True)[1]
    vectors = sparse.coo_array(([cell.freq_norm for cell in cells], (rows, columns))).toarray()
    expected, similarities = scipy_linkage(vectors, "average")

    def node(id, step):
        return list(ids).index(id) if step is None else len(ids) + step - 1

    merges = list(companies.sql("select * from cluster_merges order by step"))
    found = [[*sorted([node(m.left_id, m.left_step), node(m.right_id, m.right_step)]), m.size] for m in merges]
    assert found == expected[:, [0, 1, 3]].tolist()
    assert [m.similarity for m in merges] == pytest.approx(similarities, abs=2e-6)


@pytest.mark.parametrize(("threshold", "sizes"), [(1, [2, 1, 1, 1]), (0.5, [3, 1, 1]), (0, [4, 1])])
def test_cut_by_similarity_includes_the_threshold(corpus, threshold, sizes):
    corpus.build(["red fox", "red fox", "red hen", "hen coop door latch", "engine"], weighting="binary")
    assert [row.size for row in corpus.cluster(algorithm="hierarchical", min_similarity=threshold)] == sizes


def test_merges_stay_inside_partitions_and_go_with_their_clusters(corpus):
    corpus.build([{"id": id, "body": f"fox w{id}", "tenant": "ab"[id % 2]} for id in range(6)], partition_by="tenant")
    corpus.cluster(algorithm="hierarchical")
    merges = list(corpus.sql("select * from cluster_merges order by step"))
    assert [(m.step, m.left_step, m.size) for m in merges] == [(1, None, 2), (2, 1, 3), (3, None, 2), (4, 3, 3)]
    assert all("ab"[m.left_id % 2] == "ab"[m.right_id % 2] == m.tenant for m in merges)
    corpus.cluster()
    assert not len(corpus.sql("select * from cluster_merges"))


def test_says_when_a_linkage_only_peels_off_outliers(corpus):
    corpus.build([*(f"fox w{number}" for number in range(20)), "engine"])
    assert "--linkage ward" in corpus.cluster(2, algorithm="hierarchical", linkage="single").notes[-1]

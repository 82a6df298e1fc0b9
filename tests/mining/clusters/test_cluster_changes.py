"""Clusters outlive changes to the corpus, and keep their numbers."""

import subprocess
import sys

import numpy as np
import pytest
from test_cluster import ALGORITHMS, planted

from bowsql import NotFoundError, UsageError
from bowsql.mining.clusters.kmeans import cluster_documents
from bowsql.mining.groups import number_groups
from bowsql.mining.subjects.learning import unit_rows

sparse = pytest.importorskip("scipy.sparse")


def numbers(corpus):
    return dict(map(tuple, corpus.sql("select id, cluster from clusters")))


def test_changed_documents_get_their_clusters_on_every_engine(anywhere):
    documents = planted((20, 15, 12))
    anywhere.build(documents)
    anywhere.cluster(3)
    before = numbers(anywhere)
    changed = [{"id": 1, "body": "s2w1 s2w2"}, {"id": 0, "body": "s1w1 s1w2"}, {"id": 99, "body": "unheard"}]
    anywhere.sync([*documents[2:], *changed])
    del before[2]
    assert numbers(anywhere) == before | {1: 3, 0: 2, 99: None}
    assert anywhere.sql("select documents from bowsql_results where name = 'clusters'")[0][0] == 47


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_text_goes_to_the_centre_with_the_highest_cosine(corpus, algorithm):
    documents = planted((20, 15, 12))
    corpus.build(documents)
    corpus.cluster(algorithm=algorithm)
    matrix, labels = corpus.matrix(), numbers(corpus)
    vectors, held = matrix.to_scipy().toarray().T, np.array([labels[id] for id in sorted(labels)])
    centres = np.array([vectors[held == number].sum(axis=0) for number in range(1, held.max() + 1)])
    cosines = vectors @ centres.T / np.linalg.norm(centres, axis=1)
    found = corpus.cluster(source=documents)
    assert [row.cluster for row in found] == list(cosines.argmax(axis=1) + 1)
    assert [row.similarity for row in found] == pytest.approx(cosines.max(axis=1))
    assert "from 47 documents" in found.notes[-1]
    assert numbers(corpus) == labels


def test_a_text_stays_in_its_partition(corpus):
    corpus.build([{"body": "red hen", "tenant": "a"}, {"body": "red hen", "tenant": "b"}], partition_by="tenant")
    corpus.cluster()
    assert [row.cluster for row in corpus.cluster(text=["hen", "fox"], partition="b")] == [2, None]
    corpus.add([{"id": 3, "body": "red", "tenant": "b"}, {"id": 4, "body": "red", "tenant": "c"}])
    assert numbers(corpus) == {1: 1, 2: 2, 3: 2, 4: None}


@pytest.mark.parametrize("algorithm", ["kmeans", "hierarchical"])
def test_a_rerun_keeps_the_numbers_when_the_sizes_change(corpus, algorithm):
    corpus.build(planted((20, 15, 12)))
    corpus.cluster(3, algorithm=algorithm)
    before = numbers(corpus)
    corpus.add([each | {"id": each["id"] + 100} for each in planted((0, 0, 30, 25), seed=1)])
    assert [(row.cluster, row.size) for row in corpus.cluster(4, algorithm=algorithm)] == [
        (3, 42),
        (4, 25),
        (1, 20),
        (2, 15),
    ]
    assert before.items() < numbers(corpus).items()
    assert [row.cluster for row in corpus.cluster(4, algorithm=algorithm, afresh=True)] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("height", "earlier", "expected"), [(1, "by x", "by x"), (1, "by y", "by y"), (0.5, "by y", "by x")]
)
def test_kmeans_continues_from_the_last_run_unless_that_is_clearly_worse(height, earlier, expected):
    corners = np.repeat([[x, y, 1] for x in (-1, 1) for y in (-height, height)], 20, axis=0)
    points, splits = unit_rows(corners.astype(np.float32)), {"by x": corners[:, 0] > 0, "by y": corners[:, 1] > 0}
    labels = cluster_documents(points, sparse.csr_array(np.ones((80, 1))), 2, 0, splits[earlier] + 1)
    assert len(set(zip(labels, splits[expected], strict=True))) == len(set(labels)) == 2


def test_a_number_passes_to_one_group_and_never_to_a_stranger():
    resemblances = [(0, 2, 5), (1, 2, 9), (1, 4, 1)]
    assert list(number_groups(np.array([5, 10, 7]), resemblances, old=[1, 2, 4])) == [5, 2, 3]


def test_texts_need_stored_clusters_and_no_plan(corpus):
    corpus.build(["red hen", "red fox"])
    with pytest.raises(NotFoundError, match="Run `bowsql cluster` first"):
        corpus.cluster(text="hen")
    for options, message in (
        ({"text": "hen", "k": 2}, "stored clusters"),
        ({"text": "hen", "source": ["fox"]}, "only one of them"),
        ({"partition": "a"}, "goes with a source"),
    ):
        with pytest.raises(UsageError, match=message):
            corpus.cluster(**options)


def test_an_add_loads_no_solver(cli):
    cli("demo", "--db", "corpus.duckdb")
    assert [cli(command).code for command in ("cluster", "topics")] == [0, 0]
    script = """if True:
        import sys, bowsql
        with bowsql.connect() as corpus:
            corpus.add([{"id": "NEW", "body": "vaccines and medicines"}])
            joined = corpus.sql("select distinct id from clusters join document_topics using (id) where cluster > 0")
        print(len(joined), {"scipy", "sklearn"} & sys.modules.keys())
    """
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "31 set()\n"

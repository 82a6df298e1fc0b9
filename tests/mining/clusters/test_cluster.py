"""The `cluster` command, and k-means."""

import random
import warnings
from collections import Counter, defaultdict

import numpy as np
import pytest

import bowsql
from bowsql import RefusedError, UsageError
from bowsql.mining.clusters import hierarchical, kmeans
from bowsql.mining.clusters.command import describe_clusters, find_clusters
from bowsql.mining.clusters.count import modularity
from bowsql.mining.clusters.points import embed
from bowsql.mining.subjects.graph import neighbor_graphs
from bowsql.mining.subjects.learning import unit_rows
from bowsql.mining.weights import read_weights

sparse = pytest.importorskip("scipy.sparse")

ALGORITHMS = ["kmeans", "hierarchical", "markov"]


def planted(sizes, seed=0, **columns):
    """Documents that draw most words from their subject's own list, and some from a list that all share."""
    generator = random.Random(seed)
    subjects = [subject for subject, size in enumerate(sizes) for _ in range(size)]
    generator.shuffle(subjects)

    def body(subject):
        own = [f"s{subject}w{generator.randrange(15)}" for _ in range(12)]
        return " ".join(own + [f"any{generator.randrange(60)}" for _ in range(6)])

    return [{"id": id, "body": body(s), "subject": s, **columns} for id, s in enumerate(subjects, 1)]


@pytest.fixture(scope="module")
def two_and_an_empty_one():
    with bowsql.connect(":memory:") as corpus:
        corpus.build(["apple pie", "apple tart", ""])
        yield corpus


def groups(corpus, where="true"):
    members = defaultdict(set)
    for row in corpus.sql(f"select id, cluster from clusters where {where}"):
        members[row.cluster].add(row.id)
    return {frozenset(ids) for ids in members.values()}


@pytest.mark.parametrize(
    "options", [{"k": 5}, {"algorithm": "hierarchical", "k": 5}, {"algorithm": "markov", "inflation": 3}]
)
def test_companies_on_every_engine(companies, options):
    found = companies.cluster(afresh=True, **options)
    cluster_of = {row.id: row.cluster for row in companies.sql("select id, cluster from clusters")}
    assert found.columns == ["cluster", "size", "words", "typical_id", "typical_title"]
    assert [(row.cluster, row.size) for row in found] == sorted(Counter(cluster_of.values()).items())
    assert [row.size for row in found] == sorted((row.size for row in found), reverse=True)
    assert all(cluster_of[row.typical_id] == row.cluster for row in found)
    assert cluster_of["MRK"] == cluster_of["AMGN"] != cluster_of["V"] == cluster_of["AXP"]
    assert "medicines" in found[cluster_of["MRK"] - 1].words


@pytest.mark.parametrize("sizes", [(20, 15, 12), (250, 150, 100, 60)], ids=["exact directions", "randomised"])
@pytest.mark.parametrize("algorithm", ["kmeans", "hierarchical"])
def test_finds_planted_subjects_and_their_number(corpus, algorithm, sizes):
    documents = planted(sizes)
    corpus.build(documents)
    found = corpus.cluster(algorithm=algorithm)
    assert dict(map(tuple, corpus.sql("select * from clusters"))) == {d["id"]: d["subject"] + 1 for d in documents}
    assert f"Chose k = {len(sizes)}" in found.notes[1]
    assert all(word.startswith(f"s{row.cluster - 1}w") for row in found for word in row.words.split(", "))


def test_typical_document_is_closest_to_its_cluster_on_average(corpus):
    corpus.build(planted((14, 11, 9)), all_pairs=True)
    found = corpus.cluster(3, words=2)
    closest = corpus.sql("""
        select a.cluster, n.id from neighbors n
        join clusters a on a.id = n.id join clusters b on b.id = n.neighbor_id and b.cluster = a.cluster
        group by 1, 2 qualify row_number() over (partition by a.cluster order by sum(n.similarity) desc) = 1
        order by 1
    """)
    assert [row.typical_id for row in found] == [row.id for row in closest]
    assert {len(row.words.split(", ")) for row in found} == {2}


def test_telling_words_leave_out_what_all_clusters_say(corpus):
    corpus.build(["report report apples", "report report apples", "report report engines", "report report engines"])
    assert [row.words for row in corpus.cluster(2)] == ["apples", "engines"]


def test_result_does_not_depend_on_the_pairs_kept(corpus):
    corpus.build(planted((60,)))
    results = []
    for rule in ({"top_k": 10}, {"min_similarity": 0.9}, {"top_k": 2}, {"top_k": 25}, {"all_pairs": True}):
        corpus.build(**rule)
        corpus.cluster(algorithm="markov", inflation=3)
        results.append(groups(corpus))
    assert len(results[0]) > 1
    assert results == results[:1] * 5


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_each_partition_clusters_as_a_corpus_of_its_own(corpus, algorithm):
    documents = [d | {"tenant": "ab"[d["id"] % 2]} for d in planted((40, 30))]
    documents += [{"id": 98, "body": "alone", "tenant": "c"}, {"id": 99, "body": "", "tenant": "d"}]
    options = {"algorithm": algorithm} | ({"inflation": 4} if algorithm == "markov" else {"k": 5})
    corpus.build(documents, partition_by="tenant")
    together = corpus.cluster(**options)
    expected = set()
    for tenant in "ab":
        with bowsql.connect(":memory:") as alone:
            alone.build([d for d in documents if d["tenant"] == tenant])
            described = [row[1:] for row in alone.cluster(**options)]
            expected |= groups(alone)
        assert [row[1:-1] for row in together if row.tenant == tenant] == described
    assert groups(corpus, "cluster is not null") == expected | {frozenset([98])}
    assert [row.cluster for row in together] == list(range(1, len(expected) + 2))


def test_seed_makes_a_run_repeatable(corpus):
    corpus.build(planted((80,)))
    first, again, other = (list(corpus.cluster(12, seed=seed)) for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    "bodies",
    [["one"], ["red", "green", "blue"], ["same words"] * 30, [f"word{number}" for number in range(520)]],
    ids=["one", "unrelated", "identical", "many unrelated"],
)
def test_corpus_without_structure(corpus, bodies):
    corpus.build([*bodies, "", "the"])
    for algorithm in ALGORITHMS:
        with warnings.catch_warnings(action="error"):
            found = corpus.cluster(algorithm=algorithm)
        assert len(found) == (len(set(bodies)) if algorithm == "markov" else 1)
        assert sum(row.size for row in found) == len(bodies)
        assert groups(corpus, "cluster is null") == {frozenset([len(bodies) + 1, len(bodies) + 2])}
        assert "No cluster for 2 documents" in found.notes[-1]


def test_k_up_to_the_number_of_different_documents(corpus):
    corpus.build(["apple pie", "apple stock", "engine oil", "engine oil"])
    found = corpus.cluster(4)
    assert groups(corpus) == {frozenset([1]), frozenset([2]), frozenset([3, 4])}
    assert "too few different documents for 4" in found.notes[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"k": 3}, "-k 3 is too large: the corpus has 2 documents with terms"),
        ({"k": 0}, "-k takes a whole number"),
        ({"k": 1.5}, "-k takes a whole number"),
        ({"seed": -1}, "--seed takes"),
        ({"words": 0}, "--words takes"),
        ({"algorithm": "dbscan"}, "one of kmeans, hierarchical, markov"),
        ({"linkage": "single"}, "Add --algorithm hierarchical"),
        ({"inflation": 2}, "Add --algorithm markov"),
        ({"algorithm": "markov", "k": 2}, "takes no -k"),
        ({"algorithm": "markov", "inflation": 1}, "from 1.1 to 10"),
        ({"algorithm": "markov", "inflation": "nan"}, "from 1.1 to 10"),
        ({"algorithm": "hierarchical", "linkage": "median"}, "one of ward, average"),
        ({"algorithm": "hierarchical", "min_similarity": 2}, "from 0 to 1"),
        ({"algorithm": "hierarchical", "min_similarity": 0.5, "k": 2}, "Give one of them"),
    ],
)
def test_bad_options(two_and_an_empty_one, options, message):
    with pytest.raises(UsageError, match=message):
        two_and_an_empty_one.cluster(**options)


def test_refusals(corpus, monkeypatch):
    corpus.build(["weightless", "weightless"], weighting="tfidf")
    with pytest.raises(RefusedError, match="No document has a weighted term"):
        corpus.cluster()
    corpus.build(["a1", "a2", "a3"], replace=True)
    monkeypatch.setattr(hierarchical, "MOST_DOCUMENTS", 2)
    with pytest.raises(RefusedError, match="up to 2 documents"):
        corpus.cluster(algorithm="hierarchical")
    monkeypatch.setattr(kmeans, "MOST_CLUSTERS", 2)
    with pytest.raises(RefusedError, match="up to 2 clusters"):
        corpus.cluster(3)
    corpus.sql("create table clusters as select 7 as mine", write=True)
    with pytest.raises(RefusedError, match="already a `clusters`"):
        corpus.cluster()
    assert corpus.sql("select mine from clusters")[0].mine == 7


def test_finding_clusters_saves_nothing(corpus):
    corpus.build(planted((20, 15)))
    with corpus._session() as session:
        parts = read_weights(session)
        graphs = neighbor_graphs(session, parts)
        described = describe_clusters(session, find_clusters(session, parts, graphs, seed=0))
        points = embed(parts[0].matrix, graphs[0], threads=1, seed=0)
        assert "clusters" not in session.engine.objects()
    assert described.equals(corpus.cluster().to_arrow())
    assert np.linalg.norm(points, axis=1) == pytest.approx(1)


def test_each_point_ends_at_the_centre_with_the_highest_cosine():
    generator = np.random.default_rng(0)
    # A tight group beside loose ones is where distance and angle disagree.
    points = unit_rows(generator.normal(size=(300, 8)) + np.outer(np.arange(300) < 100, np.full(8, 3)))
    labels = kmeans.kmeans(points, 4, seed=0)
    centres = unit_rows(np.array([points[labels == label].sum(axis=0) for label in range(4)]))
    assert ((points @ centres.T).argmax(axis=1) == labels).all()


def test_modularity_of_two_triangles_and_a_bridge():
    a, b = np.array([(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (2, 3)]).T
    graph = sparse.csr_array((np.ones(14), (np.r_[a, b], np.r_[b, a])))
    assert modularity(graph, np.array([0, 0, 0, 1, 1, 1])) == pytest.approx(6 / 7 - 1 / 2)


def test_command_line(cli):
    cli("demo", "--db", "corpus.duckdb")
    ran = cli("cluster", "--algorithm", "hierarchical", "-k", "4", "--words", "3", "-n", "2", "--format", "csv")
    assert (ran.code, len(ran.out.splitlines())) == (0, 3)
    assert "Put 30 documents in 4 clusters" in ran.err
    failed = cli("cluster", "-k", "31")
    assert (failed.code, failed.err.count("\n")) == (2, 1)
    cli("remove", "AAPL")
    assert cli("sql", "select count(*) as n from clusters", "--format", "csv").out.split() == ["n", "29"]
    merck = cli("sql", "select cluster from clusters where id = 'MRK'", "--format", "csv").out.split()[1]
    assigned = cli("cluster", "--text", "vaccines and medicines", "--format", "csv")
    assert assigned.out.splitlines()[1].split(",")[2] == merck

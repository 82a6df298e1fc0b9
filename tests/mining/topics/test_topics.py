"""The `topics` command."""

import random
import warnings
from collections import Counter

import numpy as np
import pytest

import bowsql
from bowsql import RefusedError, UsageError
from bowsql.mining.topics import command as topics
from bowsql.mining.weights import read_weights

decomposition = pytest.importorskip("sklearn.decomposition")
nnls = pytest.importorskip("scipy.optimize").nnls


def dense(corpus, query, rows, columns):
    array = np.zeros((len(rows), len(columns)))
    for row, column, value in corpus.sql(query):
        array[rows.index(row), columns.index(column)] = value
    return array


def random_documents(count):
    generator = random.Random(0)
    return [" ".join(f"w{generator.randrange(40)}" for _ in range(8)) for _ in range(count)]


def test_factors_rebuild_the_weights_as_well_as_scikit_learns(companies):
    found = companies.topics(5)
    ids = [row.id for row in companies.sql("select id from documents")]
    terms = [row.term for row in companies.sql("select term from vocabulary")]
    weights = dense(companies, "select id, term, freq_norm from documents_terms", ids, terms)
    by_document = dense(companies, "select id, topic, weight from document_topics", ids, range(1, 6))
    by_term = dense(companies, "select topic, term, weight from topics", range(1, 6), terms)

    reference = decomposition.NMF(5, random_state=0, max_iter=1000).fit(weights)
    assert np.linalg.norm(weights - by_document @ by_term) < 1.005 * reference.reconstruction_err_
    assert np.linalg.norm(by_term, axis=1) == pytest.approx(1, abs=1e-4)
    strongest = Counter(by_document.argmax(axis=1) + 1)
    assert [(row.topic, row.documents) for row in found] == sorted(strongest.items())
    assert [row.documents for row in found] == sorted(strongest.values(), reverse=True)
    assert any("medicines" in row.words.split(", ") for row in found)


def test_a_mixed_document_holds_both_topics(corpus):
    corpus.build(
        ["apples apples pears"] * 3 + ["engines engines wheels"] * 2 + ["apples pears engines", ""], weighting="tf"
    )
    found = corpus.topics(2, words=2)
    assert list(map(tuple, found)) == [(1, 4, "apples, pears"), (2, 2, "engines, wheels")]
    held = corpus.sql("select id, list(topic order by topic) from document_topics where weight > 0.1 group by id")
    assert dict(map(tuple, held)) == {1: [1], 2: [1], 3: [1], 4: [2], 5: [2], 6: [1, 2]}
    assert "No topic for 1 document" in found.notes[-1]


def test_each_partition_has_the_topics_of_a_corpus_of_its_own(corpus):
    documents = [{"id": id, "body": body, "tenant": "ab"[id % 2]} for id, body in enumerate(random_documents(50))]
    corpus.build([*documents, {"id": 99, "body": "alone", "tenant": "c"}], partition_by="tenant")
    together = corpus.topics(3)
    assert [row.topic for row in together] == list(range(1, 8))
    assert "A partition has too few" in together.notes[1]
    for tenant in "ab":
        with bowsql.connect(":memory:") as alone:
            alone.build([document for document in documents if document["tenant"] == tenant])
            assert [row[1:3] for row in together if row.tenant == tenant] == [row[1:] for row in alone.topics(3)]
    pairs = """
        select distinct d.tenant, t.tenant from documents d join document_topics using (id) join topics t using (topic)
    """
    assert sorted(map(tuple, corpus.sql(pairs))) == [("a", "a"), ("b", "b"), ("c", "c")]


@pytest.mark.parametrize(
    ("bodies", "k", "expected"),
    [(["one"], None, 1), (["same words here"] * 9, 3, 1), (["red", "green", "blue"], 3, 3), (["red", "hen"] * 4, 5, 2)],
)
def test_no_more_topics_than_the_corpus_holds(corpus, bodies, k, expected):
    corpus.build(bodies)
    with warnings.catch_warnings(action="error"):
        found = corpus.topics(k)
    assert (len(found), sum(row.documents for row in found)) == (expected, len(bodies))


def test_partition_named_like_a_column_of_the_results(anywhere):
    anywhere.build([{"body": "red hen", "topic": "farm"}, {"body": "red car", "topic": "road"}], partition_by="topic")
    assert [(row.topic, row.partition_topic) for row in anywhere.topics()] == [(1, "farm"), (2, "road")]
    assert [row.partition_topic for row in anywhere.cluster(algorithm="hierarchical")] == ["farm", "road"]


def test_unrelated_documents(corpus):
    corpus.build([f"word{number}" for number in range(40)])
    with warnings.catch_warnings(action="error"):
        assert 1 <= len(corpus.topics(4)) <= 4
    assert corpus.sql("select bool_and(weight > 0 and weight <= 1) from document_topics")[0][0]


def test_repeatable_and_the_same_without_saving(corpus):
    corpus.build(random_documents(60))
    with corpus._session() as session:
        unsaved = topics.describe_topics(session, *topics.find_topics(session, read_weights(session), 6, seed=3))
        assert "topics" not in session.engine.objects()
    assert unsaved.equals(corpus.topics(6, seed=3).to_arrow())


def test_only_the_most_widespread_terms_take_part(corpus, monkeypatch):
    monkeypatch.setattr(topics, "MOST_TERMS", 2)
    corpus.build(["apple zebra yak", "berry zebra yak", "cherry"])
    assert corpus.topics(1)[0] == (1, 2, "yak, zebra")


def test_bad_input(corpus, monkeypatch):
    corpus.build(["weightless", "weightless"], weighting="tfidf")
    with pytest.raises(RefusedError, match="No document has a weighted term"):
        corpus.topics(1)
    corpus.build(["apple pie", "engine oil"], replace=True)
    for k, message in ((3, "-k 3 is too large"), (0, "from 1 to 500"), (501, "from 1 to 500"), ("many", "not 'many'")):
        with pytest.raises(UsageError, match=message):
            corpus.topics(k)
    monkeypatch.setattr(topics, "MOST_FACTOR_CELLS", 3)
    with pytest.raises(RefusedError, match="Give -k 1 or less"):
        corpus.topics(2)
    corpus.sql("create table topics as select 7 as mine", write=True)
    with pytest.raises(RefusedError, match="already a `topics`"):
        corpus.topics(1)


def test_command_line(cli):
    cli("demo", "--db", "corpus.duckdb")
    ran = cli("topics", "--words", "3", "--format", "csv")
    assert ran.out.splitlines()[0] == "topic,documents,words"
    assert "Found 5 topics" in ran.err
    assert "-k" in ran.err


def test_later_documents_get_the_best_mixture_of_their_partitions_topics(anywhere):
    documents = [{"id": id, "body": body, "tenant": "ab"[id % 2]} for id, body in enumerate(random_documents(50))]
    anywhere.build(documents[:46], partition_by="tenant")
    anywhere.topics(4)
    anywhere.sync([*documents[1:], {"id": 99, "body": "unheard", "tenant": "a"}])
    terms = [f"w{number}" for number in range(40)]
    weights = dense(anywhere, "select id, term, freq_norm from documents_terms where id < 50", range(50), terms)
    found = dense(anywhere, "select id, topic, weight from document_topics", range(50), range(1, 9))
    assert not found[0].any()
    for tenant, ids in (("a", (46, 48)), ("b", (47, 49))):
        by_term = dense(
            anywhere, f"select term, topic, weight from topics where tenant = '{tenant}'", terms, range(1, 9)
        )
        for id in ids:
            assert found[id] == pytest.approx(nnls(by_term, weights[id])[0], abs=1e-5)


def test_a_rerun_keeps_the_numbers_when_the_sizes_change(corpus):
    corpus.build(["apples pears"] * 3 + ["engines wheels"] * 2)
    corpus.topics(2)
    corpus.add(["engines wheels"] * 4 + ["hens foxes"] * 4)
    assert [row[:2] for row in corpus.topics(3)] == [(2, 6), (3, 4), (1, 3)]
    assert [row[:2] for row in corpus.topics(3, afresh=True)] == [(1, 6), (2, 4), (3, 3)]

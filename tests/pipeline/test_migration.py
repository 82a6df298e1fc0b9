"""Corpora that the released bowsql made. BOWSQL_TEST_RELEASED is a folder that holds its source; see .ci/run."""

import importlib
import os
import sys
from contextlib import contextmanager
from unittest.mock import patch

import duckdb
import pytest
from reference import COMPANIES, stored_pairs

import bowsql

RELEASED = os.environ.get("BOWSQL_TEST_RELEASED")
pytestmark = pytest.mark.skipif(not RELEASED, reason="BOWSQL_TEST_RELEASED does not name the released source")

# Each table with the columns that the released manual gives it.
TABLES = {
    "documents": "id, title, body, sector",
    "documents_terms": "id, term, freq, freq_incl, freq_norm",
    "vocabulary": "term, doc_freq, term_freq, idf, included, word",
    "similarity": "atitle, btitle, aid, bid, similarity",
    "neighbors": "id, neighbor_id, rank, similarity, title, neighbor_title",
    "links": "source_id, id, rank, similarity, margin",
    "duplicates": "id, group_id, similarity, group_size, titles_differ",
    "clusters": "id, cluster",
    "topics": "topic, term, weight, word",
    "document_topics": "id, topic, weight",
    "predictions": "id, prediction, score",
    "model_terms": "label, word, term, weight",
    "model_labels": "label, intercept, documents",
    "model_quality": "measure, model, baseline",
    "model_held_out": "id, actual, prediction",
}
# Model-written. Versions and links are single terms under today's defaults, and were not then.
COPY = "Card payments and bank loans in version 2.4.1, see https://bank.example/cards"
UNLABELLED = [{"id": id, "body": COPY} for id in ("X1", "X2")]


@contextmanager
def released():
    """The released package under its own name, for as long as the block lasts."""

    def take_out():
        return {name: sys.modules.pop(name) for name in list(sys.modules) if name.partition(".")[0] == "bowsql"}

    ours = take_out()
    try:
        with patch.object(sys, "path", [RELEASED, *sys.path]):
            package = importlib.import_module("bowsql")
            assert package.__file__.startswith(RELEASED)
            yield package
    finally:
        take_out()
        sys.modules.update(ours)


def contents(corpus):
    return {
        name: sorted(map(tuple, corpus.sql(f"select {columns} from {name}")), key=repr)
        for name, columns in TABLES.items()
    }


@pytest.fixture
def database(connect, request, tmp_path):
    engine = request.node.callspec.params["connect"]
    if engine == "spark":
        return request.getfixturevalue("spark")
    return request.getfixturevalue("postgres_url")() if engine == "postgres" else tmp_path / "c.duckdb"


@contextmanager
def shipped_to_executors(package, database):
    """Spark's workers have today's bowsql installed, so the released functions travel by value."""
    if not hasattr(database, "udf"):
        yield
        return
    from pyspark import cloudpickle

    cloudpickle.register_pickle_by_value(package)
    try:
        yield
    finally:
        cloudpickle.unregister_pickle_by_value(package)


def test_a_released_corpus_opens_whole_and_goes_on(database):
    with released() as old, shipped_to_executors(old, database), old.connect(database, schema="released") as corpus:
        corpus.build(COMPANIES, keep="sector")
        corpus.add(UNLABELLED)
        corpus.match(["credit cards"], into="links")
        corpus.duplicates()
        corpus.cluster(4)
        corpus.topics(3)
        corpus.classify("sector")
        before, found = contents(corpus), list(corpus.search("version 2.4.1"))
    assert all(before.values())

    with bowsql.connect(database, schema="released") as corpus:
        assert corpus.search("version 2.4.1")[0][:4] == pytest.approx(found[0])
        assert contents(corpus) == before
        assert corpus.status()[0].stale is False
        assert corpus.add([{"id": "A0", "body": COPY}])[0].tokenised == 1
        for table in ("duplicates", "clusters", "document_topics", "predictions"):
            assert len(corpus.sql(f"select * from {table} where id = 'A0'")), table
        assert stored_pairs(corpus)["X1", "A0"] == 1
        assert len(corpus.match(["aircraft"], into="links"))


@pytest.mark.parametrize("settings", [{}, {"partition_by": "sector", "weighting": "bm25"}, {"ngrams": 2, "min_df": 2}])
def test_a_migrated_corpus_equals_a_new_one(tmp_path, corpus, settings):
    with released() as old, old.connect(tmp_path / "c.duckdb") as earlier:
        earlier.build(COMPANIES, keep="sector", **settings)
        earlier.add([{"id": "X", "body": "banks and banking, aircraft engines", "sector": "Financials"}])
    with bowsql.connect(tmp_path / "c.duckdb") as migrated:
        migrated.remove("V")
        options = {"links": "words", "decimals": False, "emoji": False, "keep": "sector"}
        corpus.build(migrated.sql("from documents").to_arrow(), **options, **settings)
        assert list(migrated.vocabulary()) == list(corpus.vocabulary())
        assert stored_pairs(migrated) == pytest.approx(stored_pairs(corpus), abs=1e-9)
        words = [list(each.sql("select word, term from vocabulary_words")) for each in (migrated, corpus)]
        assert set(words[0]) >= set(words[1])
        assert "partition_by" in settings or len(set(words[0])) == len(words[0])


def test_where_nothing_may_be_written_the_remedy_is_named(tmp_path):
    with released() as old, old.connect(tmp_path / "c.duckdb") as earlier:
        earlier.build(["red fox", "red hen"])
    with duckdb.connect(tmp_path / "c.duckdb", read_only=True) as connection:
        with pytest.raises(bowsql.RefusedError, match="bowsql status"):
            bowsql.connect(connection).pairs()
        assert len(connection.sql("from neighbors").fetchall()) == 2
    with bowsql.connect(tmp_path / "c.duckdb") as corpus:
        assert len(corpus.pairs()) == 1
    with (
        released() as old,
        old.connect(tmp_path / "c.duckdb") as earlier,
        pytest.raises(old.RefusedError, match="newer"),
    ):
        earlier.pairs()

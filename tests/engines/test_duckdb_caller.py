"""What is the caller's in DuckDB stays theirs: settings, macros, indexes and other databases."""

import os
import signal

import duckdb
import pytest
from reference import stored_pairs

import bowsql
from bowsql.engines.base import ReadOnlyError

DOCUMENTS = ["red fox", "red hen"]
# Ties everywhere, and ids that differ only in case.
TIED = [{"id": id, "body": f"red fox {'Hen' if id in 'aB' else 'hen owl'}", "Kind": id} for id in "aAbBcC"]
FAILING = "select cast(body as int) from documents"


@pytest.fixture
def connection():
    with duckdb.connect() as connection:
        yield connection


def settings(connection):
    return dict(connection.execute("select name, value from duckdb_settings()").fetchall())


@pytest.mark.parametrize(
    "setting",
    [
        "default_collation = 'nocase'",
        "default_order = 'desc'",
        "default_null_order = 'nulls_first'",
        "integer_division = true",
        "preserve_identifier_case = false",
    ],
)
def test_the_callers_settings_change_no_result(connection, corpus, setting):
    connection.execute(f"set {setting}")
    before = settings(connection)
    theirs = bowsql.connect(connection)
    answers = []
    for each in (theirs, corpus):
        each.build(TIED, keep="Kind", top_k=1, weighting="bm25")
        asked = (each.pairs(None), each.similar("b"), each.search("hen"), each.vocabulary(), each.terms("A"))
        answers.append([*map(list, asked), each.sql("from documents").to_arrow().column_names])
    assert answers[0] == answers[1]
    assert settings(connection) == before


def test_settings_on_another_connection_to_the_file_change_no_result(tmp_path):
    with bowsql.connect(tmp_path / "c.duckdb") as corpus:
        corpus.build(TIED)
        before = list(corpus.similar("b"))
        with duckdb.connect(tmp_path / "c.duckdb") as other:
            other.execute("set global default_order = 'desc'; set global default_collation = 'nocase'")
            assert list(corpus.similar("b")) == before


def test_the_callers_own_sql_runs_under_their_settings(connection):
    connection.execute("set default_collation = 'nocase'")
    assert list(bowsql.connect(connection).sql("select 'a' = 'A' as same")) == [(True,)]


@pytest.mark.parametrize("limit", ["3GB", "1GiB", "777MB", "-1"])
@pytest.mark.parametrize("in_transaction", [False, True])
def test_settings_come_back_after_success_and_failure(connection, limit, in_transaction):
    connection.execute(f"set memory_limit = '{limit}'; set threads = 3; set default_order = 'desc'")
    connection.execute("create table documents (mine int)")
    before = settings(connection)
    corpus = bowsql.connect(connection, schema="text", threads=1, memory_limit="400MB")
    corpus.build(DOCUMENTS)
    for _ in range(3):
        assert len(corpus.sql("from documents")) == 2
    assert settings(connection) == before

    if in_transaction:
        connection.execute("begin")
    with pytest.raises(bowsql.DatabaseError, match="convert"):
        corpus.sql(FAILING)
    if in_transaction:
        with pytest.raises(duckdb.TransactionException, match="aborted"):
            connection.execute("select 1")
        connection.execute("rollback")
    assert settings(connection) == before
    connection.execute("drop table documents")
    assert corpus.status()[0].documents == 2


@pytest.mark.parametrize("kind", ["macro", "temp macro"])
def test_the_callers_macro_of_the_same_name_stays_and_is_not_used(connection, kind):
    connection.execute(f"create {kind} bow_stem(word) as 'mine'")
    corpus = bowsql.connect(connection)
    corpus.build(["foxes", "fox", "hen"])
    assert stored_pairs(corpus) == {(2, 1): 1}
    asked = corpus.sql("select BOW_STEM ('hens'), 'bow_stem(' as text").to_arrow()
    assert asked.to_pylist() == [{"bow_stem('hens')": "hen", "text": "bow_stem("}]
    assert connection.sql("select bow_stem('hens')").fetchall() == [("mine",)]


def test_the_callers_indexes_outlive_a_rebuild_or_stop_it(connection):
    def indexes():
        return connection.sql("select index_name, is_unique, expressions from duckdb_indexes() order by 1").fetchall()

    corpus = bowsql.connect(connection, schema="text")
    corpus.build(TIED, keep="Kind")
    connection.execute(
        'alter table text.documents add primary key (id); create unique index "by (kind)" on text.documents (Kind);'
        "create index by_pair on text.similarity (aid, lower(bid))"
    )
    before = indexes()
    corpus.build(TIED[1:], keep="Kind", replace=True)
    corpus.add([{"id": "b", "body": "red elk", "Kind": "b", "stars": 1}], keep=["Kind", "stars"])
    corpus.remove("c")
    assert indexes() == before
    with pytest.raises(duckdb.ConstraintException):
        connection.execute("insert into text.documents (id) values ('b')")
    with pytest.raises(bowsql.RefusedError, match=r"your index by \(kind\)"):
        corpus.build([{"id": "x", "body": "elk"}], replace=True)
    assert (indexes(), corpus.status()[0].documents) == (before, 4)


def test_a_schema_in_an_attached_database(connection, tmp_path):
    connection.execute(f"attach '{tmp_path / 'other.duckdb'}' as Other")
    corpus = bowsql.connect(connection, schema="other.text")
    corpus.build(DOCUMENTS)
    corpus.add(["red owl"])
    assert len(corpus.sql("from neighbors")) == 6
    assert connection.sql("select distinct database_name from duckdb_tables()").fetchall() == [("Other",)]
    connection.execute("detach other")
    with bowsql.connect(tmp_path / "other.duckdb", schema="text") as alone:
        assert len(alone.similar(1)) == 2
    with pytest.raises(bowsql.NotFoundError, match="'other', which is not attached"):
        corpus.build(DOCUMENTS)
    with pytest.raises(bowsql.UsageError, match=r"CATALOG\.NAME"):
        bowsql.connect(connection, schema="a.b.c")
    bowsql.connect(connection, schema='"a.b"').build(DOCUMENTS)
    assert connection.sql('select count(*) from "a.b".documents').fetchall() == [(2,)]


@pytest.mark.parametrize(
    "name",
    [
        "md:shop?motherduck_token=s3cret",
        "duckdb:///md:shop",
        "duckdb:///shop.duckdb?access_mode=read_only",
        "ducklake:shop.ducklake",
        "sqlite:shop.db",
        ":memory:shop",
        "dbname=shop user=me",
    ],
)
def test_a_name_that_is_no_path_makes_no_file(cli, tmp_path, name):
    done = cli("demo", "--db", name)
    assert (done.code, "s3cret" in done.err, list(tmp_path.iterdir())) == (2, False, [])


def test_a_read_only_connection_is_recognised(tmp_path):
    with bowsql.connect(tmp_path / "c.duckdb") as corpus:
        corpus.build(DOCUMENTS)
    with duckdb.connect(tmp_path / "c.duckdb", read_only=True) as connection, pytest.raises(ReadOnlyError):
        bowsql.connect(connection).add(["owl"])


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_forked_child_is_told_to_connect_again(corpus):
    corpus.build(DOCUMENTS)
    if not (child := os.fork()):
        signal.alarm(20)
        try:
            with corpus:
                corpus.pairs()
        except bowsql.UsageError as error:
            os._exit(0 if "forked" in str(error) else 1)
        finally:
            os._exit(1)
    assert os.waitpid(child, 0)[1] == 0
    assert len(corpus.pairs()) == 1

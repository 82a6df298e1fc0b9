"""Living in a user's DuckDB: their connections, transactions, tables and files."""

import subprocess
import sys

import duckdb
import pyarrow as pa
import pytest
import sqlalchemy as sa
from reference import stored_pairs

import bowsql

DOCUMENTS = ["red fox", "red hen"]


def tables(connection):
    listed = connection.sql("select table_name from information_schema.tables").fetchall()
    return {name for (name,) in listed}


def test_a_users_connection_stays_open_and_clean():
    connection = duckdb.connect()
    connection.execute("create view notes as select 7 as id, 'red fox' as text union all select 8, 'red hen'")
    threads = connection.sql("select current_setting('threads')").fetchall()
    with bowsql.connect(connection, threads=7) as corpus:
        corpus.build(table="notes")
        corpus.build(connection.sql("from notes"))
        corpus.search("fox")
    assert connection.sql("select aid, bid from similarity").fetchall() == [(8, 7)]
    assert connection.sql("select count(*) from duckdb_tables() where temporary").fetchall() == [(0,)]
    unstored = "from duckdb_functions() where function_name like 'bow%' and database_name <> current_database()"
    assert connection.sql(unstored).fetchall() == []
    assert connection.sql("select current_setting('threads')").fetchall() == threads


def test_the_callers_transaction_is_theirs_to_end():
    connection = duckdb.connect()
    corpus = bowsql.connect(connection)
    connection.execute("begin")
    corpus.build(DOCUMENTS)
    assert len(corpus.search("fox")) == 1
    connection.execute("rollback")
    assert not tables(connection)
    assert corpus.build(DOCUMENTS)[0].pairs == 1


def test_a_users_own_table_is_never_replaced():
    connection = duckdb.connect()
    connection.execute("create table Documents as select 1 as id, 'red fox' as body")
    with pytest.raises(bowsql.RefusedError, match="--schema"):
        bowsql.connect(connection).build(table="documents")
    assert tables(connection) == {"Documents"}
    assert bowsql.connect(connection, schema="text").build(table="documents")[0].documents == 1


def test_a_registered_frame_does_not_stand_in_for_a_table():
    connection = duckdb.connect()
    connection.register("documents", pa.table({"text": DOCUMENTS}))
    with pytest.raises(bowsql.RefusedError, match="--schema"):
        bowsql.connect(connection).build(table="documents")
    corpus = bowsql.connect(connection, schema="text")
    corpus.build(table="documents")
    connection.register("similarity", pa.table({"other": [1]}))
    assert (len(corpus.similar(1)), corpus.status()[0].stale) == (1, False)


def test_a_sources_collation_stays_behind(corpus):
    corpus.sql("create table t as select unnest(['a', 'B']) collate nocase as id, 'x' as body", write=True)
    corpus.build(table="t")
    assert list(stored_pairs(corpus)) == [("a", "B")]


@pytest.mark.parametrize(
    "statement",
    [
        "-- how slow is the nightly clean-up?\nexplain analyze delete from documents",
        "with gone as (delete from documents returning id) select * from gone",
    ],
)
def test_a_change_in_disguise_is_not_run(corpus, statement):
    corpus.build(DOCUMENTS)
    with pytest.raises(bowsql.BowsqlError):
        corpus.sql(statement)
    assert len(corpus.sql("from documents")) == 2


def test_two_corpora_in_one_database_keep_their_own_analysis():
    connection = duckdb.connect()
    stemmed, plain = (bowsql.connect(connection.cursor(), schema=name) for name in ("stemmed", 'odd "name"'))
    stemmed.build(["foxes"])
    plain.build(["foxes"], stemmer=None)
    assert [len(corpus.search("fox")) for corpus in (stemmed, plain)] == [1, 0]


@pytest.mark.parametrize("schema", [None, "notes"])
def test_any_client_reads_the_file_under_any_name(tmp_path, schema):
    with bowsql.connect(tmp_path / "notes.duckdb", schema=schema) as corpus:
        corpus.build(DOCUMENTS)
    (tmp_path / "notes.duckdb").rename(moved := tmp_path / "moved.duckdb")
    client = duckdb.connect()
    client.execute(f"create table similarity (decoy int); attach '{moved}' as other (read_only)")
    for name, rows in {"neighbors": 2, "shared_terms": 2, "bowsql_status": 1}.items():
        assert len(client.sql(f"from other.{schema or 'main'}.{name}").fetchall()) == rows
    assert "v1.4" in str(client.sql("select tags from duckdb_databases() where database_name = 'other'").fetchall())


@pytest.mark.parametrize("asks_first", [False, True])
def test_a_file_just_built_can_be_opened_beside_the_corpus(tmp_path, asks_first):
    with bowsql.connect(tmp_path / "c.duckdb") as corpus:
        corpus.build(DOCUMENTS)
        assert not asks_first or len(corpus.pairs()) == 1
        with duckdb.connect(tmp_path / "c.duckdb") as client:
            corpus.add(["red owl"])
            assert client.sql("select count(*) from similarity").fetchall() == [(3,)]


def test_no_setting_stays_behind_on_a_file_that_the_user_has_open(tmp_path):
    client, names = (
        duckdb.connect(tmp_path / "c.duckdb"),
        "'threads', 'checkpoint_threshold', 'disabled_compression_methods'",
    )
    settings = f"select name, value from duckdb_settings() where name in ({names}) order by name"
    before = client.execute(settings).fetchall()
    bowsql.connect(tmp_path / "c.duckdb", threads=7).build(DOCUMENTS)
    assert client.execute(settings).fetchall() == before


def test_a_first_build_keeps_its_lock_when_the_file_is_opened_again(tmp_path):
    path = tmp_path / "c.duckdb"

    def documents():
        with bowsql.connect(path) as other:
            other.sql("select 1")
        code = f"import duckdb; duckdb.connect({str(path)!r})"
        yield subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr

    with bowsql.connect(path) as corpus:
        corpus.build(documents())
        assert len(corpus.search("lock")) == 1


def test_a_corpus_from_a_newer_bowsql_is_refused(corpus):
    corpus.build(DOCUMENTS)
    corpus.sql("insert into bowsql_migrations values (9999)", write=True)
    for command in (corpus.pairs, corpus.build):
        with pytest.raises(bowsql.RefusedError, match="newer bowsql"):
            command()


@pytest.mark.parametrize("name", ["data.csv", "notes.txt", "data.duckdb"])
def test_a_file_that_is_no_database_is_left_alone(tmp_path, name):
    (path := tmp_path / name).write_text("body\nred fox\n")
    with pytest.raises(bowsql.DatabaseError, match="DuckDB database"):
        bowsql.connect(path).build(DOCUMENTS)
    assert path.read_text() == "body\nred fox\n"


def test_rebuilding_does_not_grow_the_file_without_bound(tmp_path):
    path, sizes = tmp_path / "c.duckdb", []
    for turn in range(10):
        with bowsql.connect(path) as corpus:
            corpus.build([f"t{turn}w{n % 997} w{n % 499} w{n}" for n in range(2000)], replace=True)
        sizes.append(path.stat().st_size)
    assert max(sizes[5:]) <= 1.2 * max(sizes[:5])


def test_sqlalchemy_engines_and_transactions(tmp_path):
    pytest.importorskip("duckdb_sqlalchemy")
    engine = sa.create_engine(f"duckdb:///{tmp_path / 'c.duckdb'}")
    corpus = bowsql.connect(engine)
    corpus.build(DOCUMENTS)
    similarity, documents = corpus.tables.similarity, corpus.tables.documents
    with engine.connect() as connection:
        with connection.begin() as transaction:
            bowsql.connect(connection).add(["red owl"])
            transaction.rollback()
        joined = sa.select(documents.c.body).join(similarity, similarity.c.aid == documents.c.id)
        assert connection.scalars(joined).all() == ["red hen"]
    assert list(stored_pairs(corpus)) == [(2, 1)]


def test_a_schema_without_a_corpus_names_those_that_have_one():
    with duckdb.connect() as connection:
        bowsql.connect(connection, schema="text").build(["red fox"])
        with pytest.raises(bowsql.NotFoundError, match=r"no corpus in schema main\. Give --schema text,"):
            bowsql.connect(connection).pairs()

"""What only PostgreSQL can show: roles, concurrent readers and writers, and lost connections."""

import datetime
import decimal
import sys

import pyarrow as pa
import pytest
import sqlalchemy as sa

import bowsql

psycopg = pytest.importorskip("psycopg")
DOCUMENTS = ["red fox", "red hen"]


def count(connection, table):
    return connection.execute(f"select count(*) from {table}").fetchone()[0]


def at_step(step, action):
    return lambda description, _: description == step and action()


def test_views_and_grants_survive_a_rebuild(served, client, schema, postgres_url):
    client().execute(
        "create view related as select id, neighbor_id from neighbors;"
        f"grant usage on schema {schema} to reader; grant select on all tables in schema {schema} to reader"
    )
    served.build([{"body": body, "stars": 1} for body in [*DOCUMENTS, "red owl"]], keep="stars", top_k=1)
    assert count(client("reader"), "related") == 3
    with bowsql.connect(postgres_url("reader"), schema=schema) as reading:
        assert len(reading.search("red")) == 3
        with pytest.raises(bowsql.DatabaseError, match=r"permission denied.*privilege"):
            reading.add(["elk"])

    with pytest.raises(bowsql.DatabaseError, match="Drop the view"):
        served.build([{"id": "x", "body": "elk"}], replace=True)
    client().execute("drop view related")
    served.build([{"id": "x", "body": "elk"}], replace=True)
    assert count(client("reader"), "bowsql_status") == 1


def test_readers_see_the_old_corpus_until_the_commit(served, client, schema, postgres_url):
    reader, tables = client(), ("documents", "similarity", "neighbors", "shared_terms", "bowsql_status")
    reader.execute("begin isolation level repeatable read")
    before = [count(reader, table) for table in tables]
    engine = sa.create_engine(postgres_url().replace("://", "+psycopg://"), poolclass=sa.NullPool)
    with engine.begin() as writer:
        writer.exec_driver_sql("set local lock_timeout = '5s'")
        bowsql.connect(writer, schema=schema).add(["red owl"])
        assert [count(client(), table) for table in tables] == before
        with pytest.raises(bowsql.BusyError, match="Another bowsql"):
            served.add(["elk"])
    assert [count(reader, table) for table in tables] == before
    assert count(client(), "similarity") == 3


def test_the_callers_transaction_survives_a_failure_and_can_be_rolled_back(postgres_url, schema):
    engine = sa.create_engine(postgres_url().replace("://", "+psycopg://"), poolclass=sa.NullPool)
    with engine.connect() as connection:
        corpus = bowsql.connect(connection, schema=schema)
        with connection.begin() as transaction:
            with pytest.raises(bowsql.SourceError, match="absent"):
                corpus.build(table="absent")
            corpus.build(DOCUMENTS)
            assert connection.scalars(sa.select(corpus.tables.similarity.c.aid)).all() == [2]
            assert connection.exec_driver_sql("show jit").scalar() == "on"
            transaction.rollback()
        with pytest.raises(bowsql.NotFoundError):
            corpus.status()


def test_a_lost_connection_loses_nothing(served, client, schema, postgres_url):
    def hang_up():
        client("postgres").execute(
            "select pg_terminate_backend(pid, 5000) from pg_stat_activity where application_name = 'bowsql'"
        )

    with bowsql.connect(postgres_url(), schema=schema, progress=at_step("Saving", hang_up)) as corpus:
        with pytest.raises(bowsql.BusyError, match="Nothing was changed"):
            corpus.add(["red owl"])
        assert corpus.status()[0].documents == 2


def test_a_cascading_foreign_key_stops_a_rebuild(served, client):
    client().execute(
        "create table notes (id bigint references documents on delete cascade); insert into notes values (1)"
    )
    served.add(["owl"])
    served.build()
    with pytest.raises(bowsql.RefusedError, match="notes"):
        served.build([{"id": 2, "body": "red hen"}], replace=True)
    assert count(client(), "notes") == 1


def test_read_only_sql_cannot_leave_its_transaction(served):
    with pytest.raises(bowsql.DatabaseError, match="multiple commands"):
        served.sql("commit; delete from documents")
    assert served.status()[0].stale is False


def test_kept_columns_keep_their_types(served):
    row = {
        "body": 'a "quoted",\n\\.\nline',
        "day": datetime.date(2020, 1, 2),
        "price": decimal.Decimal("1.50"),
        "flag": True,
        "tags": ["a", "b"],
        "blob": b"\x00\x01",
        "blank": "",
    }
    served.build(pa.Table.from_pylist([row]), keep=list(row)[1:], replace=True)
    assert served.sql(f"select {', '.join(row)} from documents")[0]._asdict() == row


def test_a_column_of_fixed_length_cuts_no_later_value(served):
    served.build(query="select 1 as id, 'fox' as body, 'US'::char(2) as land", partition_by="land", replace=True)
    served.add([{"id": 2, "body": "fox", "land": "USSR"}])
    assert list(served.sql("select land from documents order by id")) == [("US",), ("USSR",)]


def test_documents_stream_from_postgres_into_duckdb(served, corpus, schema, postgres_url):
    corpus.build(from_url=postgres_url(), table=f"{schema}.documents")
    assert list(corpus.pairs()) == list(served.pairs())


def test_an_unreachable_server_gives_no_password(cli, tmp_path):
    done = cli("status", "--db", f"postgresql://me:s3cret@/db?host={tmp_path}")
    assert (done.code, "s3cret" in done.err, len(done.err.splitlines())) == (6, False, 1)


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "'.[postgres]'" in cli("status", "--db", "postgresql://me:s3cret@/db").err


def test_a_rebuild_writes_only_the_rows_that_differ_and_no_index_entries(served, client, schema):
    def versions(table):
        return set(client().execute(f"select xmin::text, ctid::text from {table}"))

    served.build([f"red fox w{number % 50} v{number}" for number in range(500)], replace=True)
    client().execute("vacuum full documents_terms")
    before = {table: versions(table) for table in ("documents", "documents_terms", "vocabulary_words")}
    size = "select pg_indexes_size('documents_terms')"
    index_size = client().execute(size).fetchone()
    served.build(weighting="binary")
    assert [versions(table) == rows for table, rows in before.items()] == [True, False, True]
    assert client().execute(size).fetchone() == index_size

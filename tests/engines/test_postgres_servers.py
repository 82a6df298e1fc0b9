"""PostgreSQL as administrators set it up: other encodings, poolers, timeouts, replication and row-level security."""

import threading
import time

import pytest
import sqlalchemy as sa
from reference import stored_pairs
from servers import pgbouncer

import bowsql
from bowsql.engines.base import ReadOnlyError

psycopg = pytest.importorskip("psycopg")
DOCUMENTS = ["red fox", "red hen"]


def alchemy(url, **connect_args):
    return sa.create_engine(url.replace("://", "+psycopg://"), poolclass=sa.NullPool, connect_args=connect_args)


@pytest.fixture
def new_database(client, postgres_url, schema):
    """Makes a database that `analyst` owns, and gives its URL."""

    def create(options=""):
        client("postgres").execute(f"create database {schema} owner analyst template template0 {options}")
        return postgres_url().replace("/postgres?", f"/{schema}?")

    return create


def readable(client, schema):
    listed = "select relname from pg_class where relnamespace = %s::regnamespace and relkind in ('r', 'v')"
    rows = client().execute(f"{listed} and has_table_privilege('reader', oid, 'select')", [schema])
    return {name for (name,) in rows}


def test_a_database_that_is_not_utf8(new_database, corpus):
    engine = alchemy(new_database("encoding 'LATIN1' locale 'C' locale_provider libc"))
    long_piece = "crème-brûlée/" * 7
    documents = [{"id": "é", "body": f"café {long_piece}"}, {"id": "e", "body": "Café crème"}]
    with engine.begin() as connection:
        theirs = bowsql.connect(connection)
        for each in (theirs, corpus):
            each.build(documents)
        assert list(theirs.vocabulary()) == list(corpus.vocabulary())
        assert list(theirs.similar("é")) == list(corpus.similar("é"))
        assert list(theirs.sql("select 'é' as letter, length('é') as size")) == [("é", 1)]
        with pytest.raises(bowsql.DatabaseError, match="encoding is UTF8"):
            theirs.add([{"id": "я", "body": "кошка"}])
        assert connection.exec_driver_sql("show client_encoding").scalar() == "LATIN1"
        assert connection.exec_driver_sql("select max(id) from documents").scalar() == "é"


def test_read_only_sql_stays_so_where_nothing_is_prepared(served, postgres_url, schema):
    corpus = bowsql.connect(alchemy(postgres_url(), prepare_threshold=None), schema=schema)
    with pytest.raises(bowsql.DatabaseError, match="multiple commands"):
        corpus.sql(f"commit; delete from {schema}.documents; select 1")
    assert list(corpus.sql("select 1; select count(*) from documents", write=True)) == [(2,)]


def test_behind_pgbouncer(postgres_url, schema):
    with pgbouncer(postgres_url()) as url, bowsql.connect(url, schema=schema) as corpus:
        corpus.build(DOCUMENTS, method="kernel")
        corpus.add(["red owl"])
        for _ in range(8):
            assert list(corpus.sql("select count(*) from similarity")) == [(3,)]
        assert len(corpus.search("owl")) == 1
        with pytest.raises(bowsql.DatabaseError, match="multiple commands"):
            corpus.sql(f"commit; delete from {schema}.documents; select 1")


def test_a_build_outlasts_the_limit_on_idle_transactions(postgres_url, schema):
    def slowly():
        time.sleep(1.5)
        yield from DOCUMENTS

    engine = alchemy(postgres_url(), options="-c idle_in_transaction_session_timeout=1s")
    assert bowsql.connect(engine, schema=schema).build(slowly())[0].pairs == 1


def test_a_read_only_server_or_role_is_recognised(served, client, postgres_url, schema):
    client().execute(
        f"grant usage on schema {schema} to reader; grant select on all tables in schema {schema} to reader"
    )
    for engine in (alchemy(postgres_url(), options="-c default_transaction_read_only=on"), postgres_url("reader")):
        with bowsql.connect(engine, schema=schema) as corpus, pytest.raises(ReadOnlyError):
            corpus.add(["owl"])


def test_every_table_is_published_for_replication(new_database):
    url = new_database()
    with psycopg.connect(url, user="postgres", autocommit=True) as admin:
        admin.execute("create publication everything for all tables")
    with bowsql.connect(url) as corpus:
        corpus.build(DOCUMENTS)
        corpus.add(["red owl"])
        corpus.remove(1)
        corpus.build(top_k=1)
        for _ in range(2):
            corpus.match(["owl"], into="Links")
        assert list(stored_pairs(corpus)) == [(3, 2)]


def test_long_names_and_other_databases_are_refused(served, postgres_url):
    longest = "é" * 31 + "x"
    served.build([{"body": "fox", longest: 1}], keep=longest, replace=True)
    assert served.sql("select * from documents").to_arrow().column_names[-1] == longest
    with pytest.raises(bowsql.RefusedError, match="63 bytes"):
        served.build([{"body": "fox", longest + "y": 1}], keep=longest + "y", replace=True)
    with pytest.raises(bowsql.RefusedError, match="63 bytes"):
        bowsql.connect(postgres_url(), schema="s" * 64).build(DOCUMENTS)
    with pytest.raises(bowsql.UsageError, match="another database"):
        bowsql.connect(postgres_url(), schema="other.text").build(DOCUMENTS)


def test_views_obey_row_level_security(served, client, schema):
    client().execute(
        f"grant usage on schema {schema} to reader; grant select on all tables in schema {schema} to reader"
    )
    assert client("reader").execute("select from shared_terms").rowcount == 2
    client().execute("alter table documents_terms enable row level security")
    assert client("reader").execute("select from shared_terms").rowcount == 0


@pytest.mark.parametrize("is_secret", [True, False])
def test_a_copy_of_guarded_rows_starts_closed(client, postgres_url, schema, is_secret):
    client().execute(
        f"create schema {schema}; create table letters as select 1 as id, 'red fox' as body union select 2, 'red hen';"
        "create view post as select * from letters;"
        f"alter table letters {'enable' if is_secret else 'disable'} row level security;"
        f"alter default privileges in schema {schema} grant select on tables to reader, public"
    )
    with bowsql.connect(postgres_url(), schema=schema) as corpus:
        corpus.build(query=f"select * from {schema}.post")
        corpus.match(["fox"], into="links")
    if is_secret:
        assert readable(client, schema) == set()
    else:
        assert readable(client, schema) >= {"documents", "neighbors", "shared_terms", "links"}


def test_the_users_index_outlives_a_rebuild_or_stops_it(served, client):
    starred = [{"body": body, "stars": 1} for body in DOCUMENTS]
    served.build(starred, keep="stars")
    client().execute("create index by_stars on documents (abs(stars)); create index on similarity (similarity, aid)")
    served.build(starred[:1], keep="stars", replace=True)
    with pytest.raises(bowsql.RefusedError, match=r"'stars', and your index .*by_stars"):
        served.build(DOCUMENTS, replace=True)
    client().execute("drop index by_stars, similarity_similarity_aid_idx")
    assert served.build(DOCUMENTS, replace=True)[0].documents == 2


def test_a_new_column_keeps_no_reader_waiting_behind_a_slow_one(served, client):
    slow, other = client(autocommit=False), client()
    slow.execute("select from documents")
    adding = threading.Thread(
        target=served.add, args=([{"id": 1, "stars": 5, "body": "red fox"}],), kwargs={"keep": "stars"}
    )
    adding.start()
    while adding.is_alive() and not other.execute("select from pg_locks where not granted").rowcount:
        time.sleep(0.01)
    try:
        other.execute("set lock_timeout = '2s'")
        assert other.execute("select from documents").rowcount == 2
    finally:
        slow.rollback()
        adding.join()
    assert other.execute("select id, stars from documents order by id").fetchall() == [(1, 5), (2, None)]

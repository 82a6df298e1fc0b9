"""`export`, read back through SQLAlchemy alone. The servers start when BOWSQL_TEST_ENGINES names postgres."""

import itertools
import json
import os
import sys
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
import pytest
import sqlalchemy as sa
from mariadb_server import mariadb_server
from reference import COMPANIES

import bowsql
from bowsql.export import tables, targets

BODIES = ["red fox runs", "red fox sleeps", "blue hen runs", "blue hen sleeps"]
NUMBERS = itertools.count()


class Warehouse:
    def __init__(self, url, schema):
        self.url, self.schema, self.options = url, schema, {"to": url, "to_schema": schema}
        self.engine = sa.create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=sa.NullPool)
        self.kind = self.engine.dialect.name

    def table(self, name):
        return sa.Table(name, sa.MetaData(), schema=self.schema, autoload_with=self.engine)

    def rows(self, name):
        with self.engine.connect() as connection:
            # Reflected from MariaDB, a double would be read as a decimal of ten places.
            columns = (sa.type_coerce(c, sa.Double) if isinstance(c.type, sa.Float) else c for c in self.table(name).c)
            return sorted(map(tuple, connection.execute(sa.select(*columns))), key=repr)

    def names(self):
        return sorted(sa.inspect(self.engine).get_table_names(self.schema))

    def run(self, statement):
        """`@` stands for the schema."""
        with self.engine.begin() as connection:
            connection.exec_driver_sql(statement.replace("@", f"{self.schema}." if self.schema else ""))


@pytest.fixture(scope="module")
def mariadb_url():
    if "postgres" not in os.environ.get("BOWSQL_TEST_ENGINES", ""):
        pytest.skip("BOWSQL_TEST_ENGINES does not name postgres")
    with mariadb_server() as url:
        yield url


@pytest.fixture
def sqlite(tmp_path):
    warehouse = Warehouse(f"sqlite:///{tmp_path}/site.db", None)
    warehouse.run("pragma journal_mode = wal")
    return warehouse


@pytest.fixture(params=["sqlite", "postgres", "mariadb", "unknown"])
def warehouse(request, monkeypatch):
    """`unknown` is SQLite, treated as a database of which bowsql knows nothing."""
    if request.param == "unknown":
        monkeypatch.delitem(targets.TARGETS, "sqlite")
    if request.param in ("sqlite", "unknown"):
        return request.getfixturevalue("sqlite")
    url = request.getfixturevalue(f"{request.param}_url")
    return Warehouse(url() if callable(url) else url, f"site_{next(NUMBERS)}")


@pytest.fixture
def built(corpus):
    corpus.build(pa.table({"id": [1, 2, 3, 2**62 + 1], "body": BODIES}))
    return corpus


def stored(corpus, name):
    columns = ", ".join(f'"{column.name}"' for column in corpus.tables[name].c)
    return sorted(map(tuple, corpus.sql(f"select {columns} from {name}")), key=repr)


def watched(corpus, look):
    """Calls `look` before each batch is written."""
    corpus._sessions.progress = lambda step, share: look(step, share) if step.startswith("Exporting") else None


def test_by_default_neighbors_and_the_results_arrive_whole(corpus, warehouse):
    corpus.build(COMPANIES, keep="sector")
    corpus.cluster(k=4)
    result = corpus.export(**warehouse.options)
    assert {"neighbors", "clusters"} <= set(warehouse.names()) == {row.table for row in result}
    for row in result:
        assert warehouse.rows(row.table) == stored(corpus, row.table)
        assert row.rows == len(stored(corpus, row.table)) > 0


def test_every_public_table_can_be_named_and_shows_no_private_column(built, warehouse):
    names = sorted(built.tables.keys() - {"shared_terms"})
    built.export(names, **warehouse.options)
    assert warehouse.names() == names
    for name in names:
        assert warehouse.rows(name) == stored(built, name)
    assert not [column for column in warehouse.table("documents_terms").c if column.name.startswith("bowsql_")]
    assert isinstance(warehouse.table("neighbors").c.neighbor_id.type, sa.BigInteger)


def test_text_arrives_as_it_is_and_reads_back_as_a_source(corpus, warehouse):
    ids = ["007", "7", "a", "A", "é", "😀"]
    bodies = ["長い文書 😀 " * 40_000, "", "\\N", 'it\'s "50%s" \\ :x\r\n\\.\n; drop table', "NULL", " trailing "]
    odd = "50% (of) all: it's"
    corpus.build(pa.table({"id": ids, "body": bodies, odd: [None, "", *bodies[2:]]}), keep=odd)
    corpus.export("documents", **warehouse.options)
    assert warehouse.rows("documents") == stored(corpus, "documents")
    documents = warehouse.table("documents")
    with warehouse.engine.connect() as connection:
        assert connection.scalars(sa.select(documents.c.body).where(documents.c.id == "a")).all() == ["\\N"]
    with bowsql.connect(":memory:") as again:
        name = ".".join(filter(None, [warehouse.schema, "documents"]))
        again.build(from_url=warehouse.url, table=name, id="id", body="body")
        assert dict(again.sql("select id, body from documents")) == dict(zip(ids, bodies, strict=True))


def test_an_id_too_long_for_an_index_is_kept_whole(corpus, warehouse):
    corpus.build(pa.table({"id": ["x" * 5000 + end for end in "abcd"], "body": BODIES}))
    corpus.export(**warehouse.options)
    assert warehouse.rows("neighbors") == stored(corpus, "neighbors")


KEPT = {
    "flag": True,
    "day": date(1999, 12, 31),
    "moment": datetime(2024, 2, 29, 23, 59, 59, 123456),
    "zoned": datetime(2024, 1, 1, 1, 30, tzinfo=timezone(timedelta(hours=2))),
    "price": Decimal("1234.567"),
    "ratio": 0.1 + 0.2,
    "raw": b"\x00\xff" * 40_000,
    "tags": ["é", "b"],
}


def check_kept_columns(corpus, warehouse):
    columns = {name: [value, None] for name, value in KEPT.items()}
    corpus.build(pa.table({"id": [1, 2], "body": BODIES[:2], **columns}), keep=list(KEPT))
    corpus.export("documents", **warehouse.options)
    full, empty = warehouse.rows("documents")
    found = dict(zip(KEPT, full[3:], strict=True))
    found |= {"tags": json.loads(found["tags"]), "zoned": found["zoned"].replace(tzinfo=found["zoned"].tzinfo or UTC)}
    assert found == KEPT
    assert set(empty[3:]) == {None}


def test_kept_columns_keep_their_types(corpus, warehouse):
    check_kept_columns(corpus, warehouse)


def test_every_engine_exports_the_same(anywhere, sqlite, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_BYTES", 1)
    check_kept_columns(anywhere, sqlite)
    anywhere.export(**sqlite.options)
    assert [row[:3] for row in sqlite.rows("neighbors")] == [(1, 2, 1), (2, 1, 1)]


def test_a_number_too_long_for_sqlite_keeps_its_digits(corpus, sqlite):
    corpus.build(pa.table({"id": [1], "body": ["fox"], "n": [Decimal("12345678901234567890.5")]}), keep="n")
    corpus.export("documents", **sqlite.options)
    assert sqlite.rows("documents")[0][-1] == "12345678901234567890.5"


def test_a_second_export_keeps_the_users_views_and_indexes(built, warehouse):
    built.export(**warehouse.options)
    warehouse.run("create view @closest as select id, neighbor_id from @neighbors where rank = 1")
    warehouse.run("create index theirs on @neighbors (neighbor_id)")
    built.remove(1, 2)
    built.export(**warehouse.options)
    assert warehouse.rows("closest") == [(3, 2**62 + 1), (2**62 + 1, 3)]
    assert "theirs" in {index.name for index in warehouse.table("neighbors").indexes}
    built.remove(3)
    built.export(**warehouse.options)
    assert warehouse.rows("neighbors") == []


@pytest.mark.parametrize("new_ids", [[1, 2, 3, 4], list("abcd")], ids=["same columns", "other columns"])
def test_readers_see_the_old_rows_until_the_end_and_a_failure_leaves_them(built, warehouse, monkeypatch, new_ids):
    monkeypatch.setattr(tables, "BATCH_BYTES", 1000)
    names = ["neighbors", "vocabulary"]
    built.export(*names, **warehouse.options)
    old = list(map(warehouse.rows, names))
    built.build(pa.table({"id": new_ids, "body": [f"{body} today" for body in BODIES]}), replace=True)
    steps, seen = set(), []

    def look_then_fail(step, share):
        seen.append(list(map(warehouse.rows, names)))
        steps.add(step)
        if len(steps) == len(names) and share > 0:
            raise KeyboardInterrupt

    watched(built, look_then_fail)
    with pytest.raises(KeyboardInterrupt):
        built.export(*names, **warehouse.options)
    assert len(seen) > 2 and all(rows == old for rows in seen)
    assert (warehouse.names(), list(map(warehouse.rows, names))) == (names, old)
    watched(built, lambda *_: None)
    built.export(*names, **warehouse.options)
    assert (warehouse.names(), warehouse.rows("neighbors")) == (names, stored(built, "neighbors"))


@pytest.mark.parametrize(
    "statements",
    [
        ["create table @copy as select * from @neighbors", "drop table @neighbors", "alter table @copy rename to {}"],
        ["alter table @neighbors add column reviewed integer"],
        ["drop table @neighbors", "create view @neighbors as select 1 as id"],
    ],
    ids=["their own copy", "their own column", "their own view"],
)
def test_only_what_export_made_is_replaced(built, warehouse, statements):
    built.export("vocabulary", "neighbors", **warehouse.options)
    for statement in statements:
        warehouse.run(statement.format("@neighbors" if warehouse.kind == "mysql" else "neighbors"))
    before = warehouse.rows("vocabulary"), warehouse.rows("neighbors")
    built.remove(1)
    with pytest.raises(bowsql.RefusedError, match=r"`neighbors`.*Rename or drop it"):
        built.export("vocabulary", "neighbors", **warehouse.options)
    assert (warehouse.rows("vocabulary"), warehouse.rows("neighbors")) == before


def test_two_exports_do_not_overlap(built, warehouse):
    if warehouse.kind not in targets.TARGETS:
        pytest.skip("An unknown database has no known lock")
    refusals = []

    def export_another(*_):
        with bowsql.connect(":memory:", wait="200ms") as other, pytest.raises(bowsql.BusyError) as refusal:
            other.build(BODIES)
            other.export(to=warehouse.url + "?timeout=0" * (warehouse.kind == "sqlite"), to_schema=warehouse.schema)
        refusals.append(refusal)

    watched(built, export_another)
    built.export(**warehouse.options)
    assert refusals and warehouse.rows("neighbors") == stored(built, "neighbors")


def test_a_value_that_the_database_refuses_leaves_the_old_table(corpus, mariadb_url):
    warehouse = Warehouse(mariadb_url, "refusing")
    corpus.build(pa.table({"id": [1], "body": ["fox"], "n": [1.0]}), keep="n")
    corpus.export("documents", **warehouse.options)
    corpus.add(pa.table({"id": [2], "body": ["hen"], "n": [float("inf")]}), keep="n")
    with pytest.raises(bowsql.DatabaseError, match="refused the export: inf"):
        corpus.export("documents", **warehouse.options)
    assert len(warehouse.rows("documents")) == 1


def test_what_mariadb_cannot_take_is_refused_with_the_remedy(corpus, mariadb_url):
    corpus.build(pa.table({"body": ["fox"], "scan": ["x" * 2**24]}), keep="scan")
    with pytest.raises(bowsql.RefusedError, match=r"16,777,216 bytes\. Raise max_allowed_packet"):
        corpus.export("documents", to=mariadb_url)
    with pytest.raises(bowsql.UsageError, match="names no database"):
        corpus.export(to=mariadb_url.replace("/test?", "/?"))


def test_a_corpus_is_not_replaced_by_its_own_export(postgres_url):
    with bowsql.connect(postgres_url(), schema="exporting_itself") as corpus:
        corpus.build(BODIES)
        with pytest.raises(bowsql.RefusedError, match="did not create"):
            corpus.export(to=postgres_url(), to_schema="exporting_itself")
        corpus.export(to=postgres_url(), to_schema="beside_itself")
        assert Warehouse(postgres_url(), "beside_itself").rows("neighbors") == stored(corpus, "neighbors")


def test_no_password_is_shown(built, mariadb_url):
    with pytest.raises(bowsql.BusyError, match="Cannot connect to") as refusal:
        built.export(to=mariadb_url.replace("root@", "hunter2:hunter2@"))
    assert "hunter2" not in str(refusal.value) and refusal.value.__suppress_context__


def test_the_command_says_what_it_did_and_what_is_wrong(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    assert cli("build", COMPANIES).code == 0
    done = cli("export", "--to", "sqlite:///site.db")
    assert (done.code, done.out, done.err) == (0, "", "Exported neighbors (300 rows).\n")
    for arguments, code, words in [
        (["--to", "site.db"], 2, "sqlite:///FILE"),
        (["--to", "sqlite://"], 2, "three slashes"),
        (["--to", "nosuch://host/db"], 2, "not a URL that SQLAlchemy knows"),
        (["--to", "sqlite+pysqlcipher:///site.db"], 1, "driver for --to is missing"),
        (["--to", "sqlite:///no/such/folder.db"], 6, "Cannot connect to"),
        (["--to", "sqlite:///notes.txt"], 7, "not a database"),
        (["--to", "sqlite:///site.db", "--to-schema", "text"], 2, "SQLite has no schemas"),
        (["bowsql_corpus", "--to", "sqlite:///site.db"], 4, "It has: documents"),
        (["shared_terms", "--to", "sqlite:///site.db"], 5, "every pair"),
    ]:
        failed = cli("export", *arguments)
        assert (failed.code, words in failed.err) == (code, True), failed.err


def test_a_view_of_the_users_own_is_exported(built, warehouse):
    built.match([{"id": "a", "body": BODIES[0]}, {"id": "b", "body": "red"}], top_k=1, into="links")
    built.sql("create view accepted as select source_id, id from links where similarity > 0.99", write=True)
    built.export("accepted", **warehouse.options)
    assert warehouse.rows("accepted") == [("a", 1)]
    if warehouse.kind in targets.TARGETS:
        assert {column.name for index in warehouse.table("accepted").indexes for column in index.columns} == {
            "id",
            "source_id",
        }


def test_a_missing_mysql_driver_is_named(built, monkeypatch):
    monkeypatch.setitem(sys.modules, "MySQLdb", None)
    with pytest.raises(bowsql.BowsqlError, match=r"--to is missing.*pip install pymysql.*mysql\+pymysql://"):
        built.export(to="mariadb:///site")
    with pytest.raises(bowsql.BowsqlError, match=r"--from is missing.*pip install pymysql"):
        built.add(table="notes", from_url="mysql:///site")

import sqlite3
from contextlib import closing

import duckdb
import pytest

from bowsql.errors import BowsqlError, SourceError, UsageError
from bowsql.sources import SourceOptions, read_database

SETUP = """
create table "my notes" (ID integer, "100% text" text, stars double);
insert into "my notes" values (1, 'red fox', null), (2, null, 1.5);
"""
OPTIONS = SourceOptions(body=("100% Text",), keep=("stars",))
ROWS = [{"id": 1, "title": None, "body": "red fox", "stars": None}, {"id": 2, "title": None, "body": "", "stars": 1.5}]


@pytest.fixture(params=["sqlite:///", "duckdb:///", ""])
def url(request, tmp_path):
    path = tmp_path / "other #1.db"
    if request.param.startswith("sqlite"):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(SETUP)
    else:
        with duckdb.connect(path) as connection:
            connection.execute(SETUP)
    return f"{request.param}{path}"


@pytest.mark.parametrize(
    ("table", "query"),
    [
        ("my notes", None),
        ('main."my notes"', None),
        (None, """select * from "my notes" where ':a' like '%a';"""),
    ],
)
def test_tables_and_queries(url, table, query):
    assert [row for batch in read_database(url, table, query, OPTIONS).batches() for row in batch.to_pylist()] == ROWS


def test_errors_name_the_option(url):
    with pytest.raises(SourceError, match=r"missing.*Check --table"):
        read_database(url, "missing", None, OPTIONS)
    with pytest.raises(SourceError, match="--body"):
        read_database(url, "my notes", None, SourceOptions())
    with pytest.raises(UsageError, match="--table or --query"):
        read_database(url, None, None, OPTIONS)


def test_a_file_is_never_written(url):
    with pytest.raises(SourceError, match=r"read-?only"):
        read_database(url, None, 'delete from "my notes"', OPTIONS)


@pytest.mark.parametrize("scheme", ["sqlite:///", "duckdb:///", ""])
def test_a_missing_file_is_not_created(tmp_path, scheme):
    with pytest.raises(SourceError, match="no database file"):
        read_database(f"{scheme}{tmp_path}/missing.db", "notes", None, OPTIONS)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@/notes?host={}", "nonsense://me:hunter2@/{}"])
def test_no_message_shows_the_password(tmp_path, url):
    with pytest.raises(BowsqlError) as error:
        read_database(url.format(tmp_path / "hunter2"), "notes", None, OPTIONS)
    assert "hunter2" not in str(error.value)


@pytest.mark.parametrize(("table", "query"), [("my notes", None), (None, 'select * from "my notes" -- all\n;')])
def test_only_some_rows_are_fetched(url, table, query):
    def bodies(**options):
        documents = read_database(url, table, query, SourceOptions(**options))
        return [body for batch in documents.batches() for body in batch["body"].to_pylist()]

    assert bodies(body=("stars",), only_ids=(2, 7)) == bodies(body=("#3",), only_ids=(2,)) == ["1.5"]
    assert bodies(id="100% text", body=("id",), only_ids=("red fox", "it's 5% :a \\")) == ["1"]
    assert bodies(body=("stars",), keep=("none",), type=(("stars", "number"),)) == ["", "1.5"]


def test_only_some_rows_of_postgresql_are_fetched(postgres_url):
    query = (
        """select * from (values ('5%', '{"a": "fox"}'::jsonb), ('it''s \\', '{"a": "hen"}'), ('c', null)) t (id, j)"""
    )
    options = SourceOptions(body=("j.a",), only_ids=("5%", "it's \\"))
    (batch,) = read_database(postgres_url(), None, query, options).batches()
    assert batch["body"].to_pylist() == ["fox", "hen"]

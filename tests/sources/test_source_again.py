"""What commands need in order to read a source again, or to tell that they have."""

import json
import sqlite3
from contextlib import closing
from datetime import date

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bowsql.errors import BusyError, SourceError
from bowsql.sources import SourceOptions, UsualColumns, choose_columns, read, read_database
from bowsql.sources.source import Source


def finished(documents):
    list(documents.batches())
    return documents


def fingerprint(source):
    return finished(read([source], SourceOptions(fingerprinted=True))).fingerprint


def saved(extension, save):
    def make(rows, path):
        save(rows, path.with_suffix(extension))
        return path.with_suffix(extension)

    return make


SOURCES = {
    "list": lambda rows, _: rows,
    "arrow": lambda rows, _: pa.Table.from_pylist(rows),
    "pandas": lambda rows, _: pd.DataFrame(rows),
    "polars": lambda rows, _: pl.DataFrame(rows).lazy(),
    "csv": saved(".csv", lambda rows, path: pd.DataFrame(rows).to_csv(path, index=False)),
    "excel": saved(".xlsx", lambda rows, path: pd.DataFrame(rows).to_excel(path, index=False)),
    "json": saved(".json", lambda rows, path: path.write_text(json.dumps(rows))),
    "parquet": saved(".parquet", lambda rows, path: pq.write_table(pa.Table.from_pylist(rows), path)),
}


@pytest.mark.parametrize("make", SOURCES.values(), ids=SOURCES)
def test_a_fingerprint_covers_columns_that_are_not_kept(make, tmp_path):
    def of(name, *days):
        return fingerprint(make([{"body": "fox", "day": day} for day in days], tmp_path / name))

    assert of("a", "mo", "n") == of("b", "mo", "n")
    assert len({of("a", "mo", "n"), of("a", "m", "on"), of("a", "n", "mo")}) == 3


def test_a_fingerprint_does_not_depend_on_batches():
    columns = {"body": ["a", None, "c"], "raw": [b"\xff", b"a", None], "more": [[1.5], [], None]}
    table = pa.table(columns | {"day": [date(2026, 1, 2)] * 3})
    assert fingerprint(table) == fingerprint(pa.Table.from_batches(table.to_batches(1))) != ""
    assert fingerprint([{"id": 1, "body": "a"}]) == finished(read([table], SourceOptions())).fingerprint == ""


def test_the_files_that_were_read(write, tmp_path, monkeypatch):
    paths = [write("notes/a.txt", "fox"), write("notes/deep/b.txt", "hen")]
    monkeypatch.chdir(tmp_path)
    assert finished(read(["notes"], SourceOptions())).files == list(map(str, paths))
    assert finished(read(["notes"], SourceOptions())).origins == {"a.txt": str(paths[0]), "deep/b.txt": str(paths[1])}
    with closing(sqlite3.connect("shop.db")) as connection:
        connection.execute("create table t (body text)")
    assert finished(read_database("sqlite:///shop.db", "t", None, SourceOptions())).files == [str(tmp_path / "shop.db")]


def test_the_body_may_be_left_out_to_update_other_columns(load, write):
    options = {"body_optional": True, "usual": UsualColumns(keep=("stars",))}
    for source in (write("d.csv", "Survey\nid,stars\n1,5\n"), [{"id": "1", "stars": "5"}]):
        assert load(source, **options).to_pylist() == [{"id": "1", "title": None, "stars": "5"}]
    assert choose_columns(["id", "stars", "text"], SourceOptions(**options), "d").body == ("text",)
    for names in (["id", "review"], ["stars", "title"]):
        with pytest.raises(SourceError, match="--body"):
            choose_columns(names, SourceOptions(**options), "d")


def test_a_stored_source_gives_the_same_ids_from_another_folder(write, tmp_path, monkeypatch):
    for name in ("a.txt", "notes/b.txt", "logs/c.log"):
        write(f"[2026]/{name}", "café".encode("cp1252"))
    monkeypatch.chdir(tmp_path / "[2026]")
    stored = Source.of(["a.txt", "notes", "logs/*.log"], {"encoding": "cp1252", "body": "body"}).to_json()
    monkeypatch.chdir(tmp_path)
    source = Source.from_json(stored)
    assert source.to_json() == stored
    rows = [row for batch in read(source.items, source.options).batches() for row in batch.to_pylist()]
    assert [(row["id"], row["body"]) for row in rows] == [("a.txt", "café"), ("b.txt", "café"), ("c.log", "café")]


@pytest.mark.parametrize("item", ["-", "/dev/stdin", ["fox"], pa.table({"body": ["fox"]})])
def test_what_cannot_be_read_again_is_not_stored(item):
    assert Source.of([item], {}).to_json() is None


@pytest.mark.parametrize("url", ["postgresql://me:hunter2@/d?host={}", "postgresql://me@/d?host={}&password=hunter2"])
def test_no_password_is_stored(url, tmp_path):
    pytest.importorskip("psycopg")
    stored = Source.of([], {"from_url": url.format(tmp_path), "table": "t"}).to_json()
    assert "hunter2" not in stored
    source = Source.from_json(stored)
    with pytest.raises(BusyError, match="password was not stored: set PGPASSWORD"):
        read_database(source.url, source.table, source.query, source.options)


@pytest.mark.parametrize("url", ["sqlite:///shop.db", "duckdb:///shop.db", "shop.db"])
def test_a_database_file_is_stored_with_its_folder(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert Source.from_json(Source.of([], {"from_url": url, "table": "t"}).to_json()).url.endswith(
        f"{tmp_path}/shop.db"
    )

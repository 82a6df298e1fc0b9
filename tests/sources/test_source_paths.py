import json
import sqlite3
from contextlib import closing
from datetime import date
from decimal import Decimal

import duckdb
import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bowsql.errors import SourceError
from bowsql.sources import SourceOptions, read_arrow, read_database

ISSUES = [
    {"key": "T-1", "fields": {"Summary": "fox", "state": {"name": "open"}}, "notes": [{"by": "a"}, {"by": 'b"\n'}]},
    {"key": "T-2", "fields": {"Summary": "hen", "state": None}, "notes": []},
    {"key": "T-3", "fields": None, "notes": None},
]


def parquet(path):
    pq.write_table(pa.Table.from_pylist(ISSUES), path / "d.parquet")
    return path / "d.parquet"


def wrapped_json(path):
    (path / "d.json").write_text(json.dumps({"took": 3, "hits": {"total": 3, "hits": ISSUES}}))
    return path / "d.json"


SOURCES = {
    "list": lambda _: ISSUES,
    "json": wrapped_json,
    "parquet": parquet,
    "arrow": lambda _: pa.Table.from_pylist([ISSUES[1], *ISSUES]).slice(1),
    "pandas": lambda _: pd.DataFrame(ISSUES),
    "polars": lambda _: pl.DataFrame(ISSUES),
    "relation": lambda path: duckdb.read_parquet(str(parquet(path))),
}


@pytest.mark.parametrize("make", SOURCES.values(), ids=SOURCES)
def test_dotted_paths(load, make, tmp_path):
    table = load(make(tmp_path), id="key", body=("fields.summary", "notes.by"), keep=("fields.state.name", "notes.by"))
    assert table.drop_columns("title").to_pydict() == {
        "id": ["T-1", "T-2", "T-3"],
        "body": ['fox\n\na\n\nb"\n', "hen", ""],
        "fields.state.name": ["open", None, None],
        "notes.by": [["a", 'b"\n'], [], None],
    }
    with pytest.raises(SourceError, match=r"no column 'fields\.sumary'.*'fields\.Summary'"):
        load(make(tmp_path), body=("fields.sumary",))
    with pytest.raises(SourceError, match=r"holds objects.*'fields\.Summary'"):
        load(make(tmp_path), body=("fields",))


def test_a_path_may_first_appear_in_the_last_record(load):
    records = [{"body": "fox", "user": {}}] * 9000 + [{"body": "hen", "user": {"name": "ann"}}]
    assert load(records, keep=("user.name",))["user.name"].to_pylist()[-2:] == [None, "ann"]


def test_a_name_with_a_dot_is_no_path(load):
    for source in ([{"a.b": "fox", "a": {"b": "hen"}}], pa.table({"a.b": ["fox"], "a": [{"b": "hen"}]})):
        assert load(source, body=("a.b",))["body"].to_pylist() == ["fox"]


def test_positions_tell_a_querys_repeated_names_apart(tmp_path):
    with closing(sqlite3.connect(tmp_path / "d.db")) as connection:
        connection.execute("create table t (a)")
    options = SourceOptions(body=("#2",), keep=("#3",))
    assert options.needs_client and not SourceOptions(body=("a",)).needs_client
    for documents in (
        read_database(f"sqlite:///{tmp_path}/d.db", None, "select 'fox' as a, 'hen' as a, 1 as b", options),
        read_arrow(pa.table([["fox"], ["hen"], [1]], names=["a", "a", "b"]), options),
    ):
        assert next(documents.batches()).to_pylist() == [{"title": None, "body": "hen", "#3": 1}]


def test_narrow_floats_and_wide_decimals_are_kept(anywhere):
    columns = {
        "half": pa.array([1.5], pa.float16()),
        "halves": pa.array([[0.5]], pa.list_(pa.float16(), 1)),
        "price": pa.array([Decimal("1.25")], pa.decimal256(10, 2)),
        "huge": pa.array([Decimal(10**50 + 1)], pa.decimal256(60, 0)),
    }
    anywhere.build(pa.table({"body": ["fox"], **columns}), keep=list(columns))
    rows = anywhere.sql("select half, halves, price, huge from documents")
    assert list(map(tuple, rows)) == [(1.5, [0.5], Decimal("1.25"), str(10**50 + 1))]


def test_paths_positions_and_types_hold_for_later_loads(anywhere):
    def rows(day, name):
        return pa.table([["fox"], [day], ["a"], [{"name": name}]], names=["body", "x", "x", "user"])

    anywhere.build(rows("31/01/2026", "ann"), keep="user.name", type={"#2": "date"})
    anywhere.add(rows("03/04/2026", "bob"))
    found = sorted(tuple(row)[3:] for row in anywhere.sql("select * from documents"))
    assert found == [("ann", date(2026, 1, 31)), ("bob", date(2026, 4, 3))]

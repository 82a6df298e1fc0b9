from datetime import date
from decimal import Decimal
from uuid import UUID

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from bowsql.errors import SourceError
from bowsql.sources import Columns, SourceOptions, choose_columns, read


def test_columns_match_in_any_case_and_keep_their_spelling():
    chosen = choose_columns([" ID", "Text", "Stars "], SourceOptions(keep=("stars",)), "d")
    assert chosen == Columns(" ID", None, ("Text",), ("Stars ",))
    assert choose_columns(["text", "Body", "body"], SourceOptions(), "d").body == ("body",)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"id": "key"}, "no column 'key' for --id. Its columns are: 'title', 'body'"),
        ({"keep": ("x",)}, "for --keep"),
        ({"keep": ("Title",)}, "clash with another column"),
    ],
)
def test_column_errors_name_the_option(options, message):
    with pytest.raises(SourceError, match=message):
        choose_columns(["title", "body"], SourceOptions(**options), "d")


@pytest.mark.parametrize("wrap", [list, tuple, iter, pa.array, lambda values: np.array(values, dtype=object)])
def test_strings_are_bodies(load, wrap):
    assert load(wrap(["d.csv", None, "a\0b"]))["body"].to_pylist() == ["d.csv", "", "a b"]


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ([1, None], [1, None]),
        ([np.int32(1), 2.0, float("nan")], [1, 2, None]),
        ([Decimal(3)], [3]),
        ([1.5, 2.0], ["1.5", "2"]),
        ([2**63, 1], [str(2**63), "1"]),
        (["1", ""], ["1", None]),
        ([True, 2], ["true", "2"]),
        ([date(2026, 1, 2)], ["2026-01-02"]),
        ([UUID(int=1)], [str(UUID(int=1))]),
    ],
)
def test_ids_are_integers_or_text(load, ids, expected):
    column = load([{"id": each, "body": "fox"} for each in ids])["id"]
    assert (column.to_pylist(), column.type) == (expected, pa.array(expected).type)


def test_pandas_with_missing_values_mixed_columns_and_an_index(load):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame(
        {
            "id": [1.0, 2.0, 3.0],
            "title": ["a", None, "c"],
            "body": [7, pd.NA, pd.NaT],
            "kind": pd.Categorical(["x", None, "y"]),
            0: [object(), 1, "a"],
        }
    ).set_index("id")
    table = load(frame, keep=("kind",))
    assert table.to_pydict() == {
        "id": [1, 2, 3],
        "title": ["a", None, "c"],
        "body": ["7", "", ""],
        "kind": ["x", None, "y"],
    }
    assert table.schema.types == [pa.int64(), pa.string(), pa.string(), pa.string()]
    assert load(frame["title"])["body"].to_pylist() == ["a", "", "c"]


def test_pandas_periods_are_kept_as_they_read(load):
    pd = pytest.importorskip("pandas")
    frame = pd.DataFrame({"body": ["fox", "hen"], "month": pd.PeriodIndex(["2026-03", None], freq="M")})
    assert load(frame, keep=("month",))["month"].to_pylist() == ["2026-03", None]


def test_polars_eager_and_lazy(load):
    pl = pytest.importorskip("polars")
    frame = pl.DataFrame(
        {"body": ["fox", None], "kind": pl.Series(["x", None], dtype=pl.Categorical), "tags": [["a"], []]}
    )
    for source in (frame, frame.lazy()):
        table = load(source, keep=("kind", "tags"))
        assert table.drop_columns("title").to_pydict() == {
            "body": ["fox", ""],
            "kind": ["x", None],
            "tags": [["a"], []],
        }
        assert table.schema.types[2:] == [pa.string(), pa.list_(pa.string())]
    assert load(frame["body"])["body"].to_pylist() == ["fox", ""]


def test_a_relation_leaves_its_connection_free():
    with duckdb.connect() as connection:
        documents = read([connection.sql("select range::int as id, 'fox' as body from range(20000)")], SourceOptions())
        connection.register("incoming", pa.RecordBatchReader.from_batches(documents.schema, documents.batches()))
        assert connection.sql("select count(distinct id) from incoming").fetchall() == [(20000,)]


def test_several_sources_settle_on_types(load):
    first = pa.table({"id": [1], "body": ["fox"], "a": pa.array([1], pa.int8()), "b": [date(2026, 1, 2)]})
    table = load(first, [], [{"ID": "x", "text": "hen", "a": 1000, "b": 5}], keep=("a", "b"))
    assert table.select(["id", "a", "b"]).to_pydict() == {"id": ["1", "x"], "a": [1, 1000], "b": ["2026-01-02", "5"]}


def test_ids_are_untyped_unless_a_typed_source_has_text(write):
    path = write("d.csv", "id,body\n1,fox\n")
    assert read([path, [{"id": 2, "body": ""}]], SourceOptions()).untyped_ids
    assert not read([path, [{"id": "2", "body": ""}]], SourceOptions()).untyped_ids


@pytest.mark.parametrize(
    ("sources", "message"),
    [
        ([["fox"], [{"id": 1, "body": "hen"}]], "has none"),
        ([{"body": ["fox"]}], "type dict"),
        ([[("fox", 1)]], "Item 1 of the list"),
        ([[{"body": b"\xff"}]], "cannot read"),
    ],
)
def test_errors_name_the_cause(load, sources, message):
    with pytest.raises(SourceError, match=message):
        load(*sources)

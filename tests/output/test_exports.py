"""CSV and JSON Lines against Python's own writers."""

import csv
import io
import json
import math

import pyarrow as pa
from hypothesis import given, settings
from hypothesis import strategies as st

from bowsql import Result

TEXTS = st.text() | st.text('a ,"\\\t\r\n=-＠\u00a0\u3000\x1c\x85é', max_size=3)
KINDS = [
    (pa.string(), TEXTS),
    (pa.int64(), st.integers(-(2**63), 2**63 - 1)),
    (pa.float64(), st.floats() | st.floats(0, 1) | st.floats(-1e12, 1e12)),
    (pa.bool_(), st.booleans()),
]


@st.composite
def tables(draw):
    size = draw(st.integers(0, 5))
    kinds = draw(st.lists(st.sampled_from(KINDS), min_size=1, max_size=4))
    columns = [pa.array(draw(st.lists(st.none() | each, min_size=size, max_size=size)), kind) for kind, each in kinds]
    return pa.table(columns, names=[f"c{place}" for place in range(len(columns))])


def dumped(table, format):
    Result(table).dump(text := io.StringIO(), format)
    return text.getvalue()


@settings(max_examples=300)
@given(tables(), st.sampled_from([("csv", ","), ("tsv", "\t")]))
def test_delimited_text_is_what_the_csv_module_writes(table, kind):
    def line(row):
        csv.writer(text := io.StringIO(), delimiter=kind[1]).writerow(map(guarded, row))
        return text.getvalue()[:-2] + "\n"

    def guarded(value):
        if not isinstance(value, str):
            return json.dumps(value) if isinstance(value, bool) else value
        is_formula = value.lstrip().startswith(tuple("=+-@＝＋－＠")) or value.startswith(("\t", "\r"))
        return "'" * is_formula + value

    rows = [table.column_names, *(row.values() for row in table.to_pylist())]
    assert dumped(table, kind[0]) == "".join(map(line, rows))


@settings(max_examples=300)
@given(tables())
def test_json_lines_are_what_the_json_module_writes(table):
    def finite(row):
        return {key: None if isinstance(each, float) and not math.isfinite(each) else each for key, each in row.items()}

    lines = [json.dumps(finite(row), ensure_ascii=False) + "\n" for row in table.to_pylist()]
    assert dumped(table, "jsonl") == "".join(lines)


def test_intervals_are_spelled_as_duckdb_spells_them(corpus):
    spans = ["26 hours", "1 month -1 hour", "2 months 1 day 0.25 seconds", "-90 seconds", "0 days", "2000000000 days"]
    found = corpus.sql(f"select span, span::text as text from (select unnest({spans}::interval[] || [null]) as span)")
    found.dump(stream := io.StringIO(), "jsonl")
    rows = list(map(json.loads, stream.getvalue().splitlines()))
    assert len(rows) == 7
    assert [row["span"] for row in rows] == [row["text"] for row in rows]

from datetime import date, datetime

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bowsql.errors import SourceError, UsageError
from bowsql.sources import SourceOptions, read
from bowsql.sources.source import Source

DAY, EVENING = date(2026, 1, 31), datetime(2026, 1, 31, 21, 5)


def opened(values, **options):
    return read([[{"body": "fox", "x": value} for value in values]], SourceOptions(**options))


def typed(kind, values, **options):
    documents = opened(values, type=(("X", kind),) if kind else (), **options)
    return pa.Table.from_batches(documents.batches(), documents.schema).columns[-1].to_pylist()


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["7", " -3 ", "", "N/A", None], [7, -3, None, None, None]),
        (["1.200,50", "7,25", "1.200"], [1200.5, 7.25, 1200.0]),
        (["$1,200.50", "(3.5)", "-$2", "−1e3", "12,34,567"], [1200.5, -3.5, -2.0, -1000.0, 1234567.0]),
        (["1\u202f200,5 €", "1'000"], [1200.5, 1000.0]),
        (["3-", "１２.５", "#DIV/0!"], [-3.0, 12.5, None]),
        (["0.125", "1.200"], [0.125, 1.2]),
        (["1,200", "1,000,000"], [1200, 1_000_000]),
        ([1.234, 2], [1.234, 2.0]),
    ],
)
def test_numbers(texts, expected):
    assert repr(typed("number", texts)) == repr(expected)


@pytest.mark.parametrize(
    "text",
    [
        *["2026-01-31", "31.01.2026", "1/31/26", "2026/01/31", "20260131", "31-Jan-26", "Saturday, January 31st, 2026"],
        *["31 January 2026", "2026-01-31T23:30:00-05:00", "1/31/2026 9:05 PM", DAY, EVENING],
    ],
)
def test_dates(text):
    assert typed("date", [text, None]) == [DAY, None]


@pytest.mark.parametrize(
    "text",
    [
        *["2026-01-31 21:05", "2026-01-31T22:05:00+01:00", "2026-01-31 21:05:00 UTC", "31/Jan/26 9:05 PM"],
        *["1/31/2026, 9:05:00\u202fPM", "31.01.2026 21:05:00,000", "Sat, 31 Jan 2026 16:05:00 -0500"],
        *["Sat Jan 31 21:05:00 +0000 2026", "Jan 31, 2026 at 9:05 pm", "2026/01/31 10:05:00 PM GMT+1"],
    ],
)
def test_timestamps(text):
    assert typed("timestamp", [text]) == [EVENING]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(
    st.lists(st.datetimes(datetime(1000, 1, 1)).map(lambda each: each.replace(microsecond=0)), max_size=5),
    st.sampled_from(["%d/%m/%Y %H:%M:%S", "%m/%d/%Y %I:%M:%S %p", "%d %b %Y %H:%M:%S"]),
)
def test_whatever_strftime_writes_comes_back(moments, pattern):
    moments = [*moments, EVENING]
    assert typed("timestamp", [each.strftime(pattern) for each in moments]) == moments


def test_the_last_value_settles_the_spelling_of_the_first():
    assert typed("date", ["03/04/2026"] * 9000 + ["04/13/2026"])[0] == date(2026, 3, 4)


@pytest.mark.parametrize(
    ("kind", "texts", "message"),
    [
        ("date", ["2026-01-31", "03/04/2026"], "'X' can be read in two ways, as in '03/04/2026'. Give --date-format"),
        ("number", ["5", "1.200"], "two ways, as in '1.200'. Give --decimal"),
        ("date", ["13/04/2026", "04/13/2026"], "'04/13/2026', which is not a date like the values above"),
        ("date", ["2026-02-30"], "not a date"),
        ("date", ["March 2026"], "not a date"),
        ("timestamp", ["31/01/2026 25:00"], "not a timestamp"),
        ("timestamp", ["Sat, 31 Jan 2026 16:05:00 CEST"], "not a timestamp"),
        ("number", ["1,5", "2.5"], "'2.5', which is not a number"),
        ("number", ["1" * 25], "not a number"),
        ("number", ["$"], "not a number"),
    ],
)
def test_what_is_in_doubt_is_refused(kind, texts, message):
    with pytest.raises(SourceError, match=message):
        typed(kind, texts)


def test_options_settle_what_is_in_doubt():
    for pattern in ("dmy", "%d/%m/%Y"):
        assert typed("timestamp", ["03/04/2026 10:00"], date_format=pattern) == [datetime(2026, 4, 3, 10)]
    assert typed("timestamp", [1769893500], date_format="%s") == [EVENING]
    assert typed("timestamp", ["46053.878472222"], date_format="excel") == [EVENING]
    assert typed("number", ["1.200"], decimal=",") == [1200]
    assert typed("text", [7]) == ["7"]


def test_later_loads_remember_the_type_and_the_spelling():
    def remembered(documents):
        return {"usual": documents.columns.as_usual(), "keep": ("x",)}

    first = opened(["31/01/2026"], type=(("x", "date"),))
    second = opened(["2026-02-01"], **remembered(first))
    assert typed(None, ["03/04/2026"], **remembered(second)) == [date(2026, 4, 3)]
    with pytest.raises(SourceError, match="two ways"):
        typed(None, ["03/04/2026"], **remembered(opened(["2026-02-01"], type=(("x", "date"),))))


def test_the_option_is_text_or_a_mapping():
    for types in ("a=b=Date", ["a=b=date"], {"a=b": "date"}):
        source = Source.of(["d.csv"], {"type": types})
        assert source.options.type == Source.from_json(source.to_json()).options.type == (("a=b", "date"),)
    for options in ({"type": "day"}, {"decimal": ";"}, {"date_format": "DD/MM"}, {"skip_rows": -1}, {"spilled": "a"}):
        with pytest.raises(UsageError, match="takes"):
            Source.of(["d.csv"], options)

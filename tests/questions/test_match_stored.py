"""What `match` stores of its source: kept columns, and one day's rows after another's."""

import pytest

from bowsql import RefusedError

VENDORS = [{"id": "a", "body": "red fox", "City": "Hull", "spend": "1,200.50"}, {"id": "b", "body": "", "City": "York"}]


def test_kept_columns_are_shown_and_stored(anywhere):
    anywhere.build(["red fox", "blue hen"])
    options = {"keep": "City", "type": {"spend": "number"}, "top_k": 1, "into": "links"}
    found = anywhere.match(VENDORS, **options)
    expected = [("a", 1, "Hull", 1200.5), ("b", None, "York", None)]
    assert [(row.source_id, row.id, row.source_City, row.source_spend) for row in found] == expected
    anywhere.match([{"id": "c", "body": "hen", "City": "Bath", "spend": "2"}], append=True, **options)
    stored = anywhere.sql("select * from links order by source_id")
    assert [(*row[:2], *row[-2:]) for row in map(tuple, stored)] == [*expected, ("c", 2, "Bath", 2.0)]
    with pytest.raises(RefusedError, match="source_City"):
        anywhere.match(VENDORS, top_k=1, into="links", append=True)
    assert len(anywhere.sql("select * from links")) == 3


def test_days_of_text_ids_are_appended(anywhere):
    anywhere.build(["red fox", "blue hen"])
    for day in ([], [{"id": "A-1", "body": "fox"}], [], [{"id": "A-2", "body": "hen"}]):
        anywhere.match(day, top_k=1, exclude_self=True, into="seen", append=True)
    assert list(map(tuple, anywhere.sql("select source_id, id from seen order by 1"))) == [("A-1", 1), ("A-2", 2)]

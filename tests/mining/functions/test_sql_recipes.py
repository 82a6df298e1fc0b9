"""The recipes of docs/sql.md run, and give what they promise."""

import csv
import datetime
import re
from pathlib import Path

from reference import COMPANIES
from test_functions import on_engines_with_functions

PAGE = Path(__file__).parents[3] / "docs" / "sql.md"


@on_engines_with_functions
def test_the_recipes(anywhere):
    with Path(COMPANIES).open(encoding="utf-8") as file:
        rows = [row | {"published": datetime.date(2024, 1 + i % 3, 9)} for i, row in enumerate(csv.DictReader(file))]
    anywhere.build(rows, keep=["sector", "published"])
    anywhere.classify(label="sector")
    recipes = re.findall(r"(?<!<!-- not run -->\n)^```sql\n(.*?)^```", PAGE.read_text(encoding="utf-8"), re.S | re.M)
    *lists, classified, routed, by_month, spellings = (list(anywhere.sql(recipe)) for recipe in recipes)

    others = "sector <> 'Financials'"
    assert [[row[0] for row in found] for found in lists] == [
        [row.id for row in answer]
        for answer in (
            anywhere.search("credit cards", 3),
            anywhere.search("credit cards", 3, where=others),
            anywhere.similar("V", 3),
            anywhere.similar("V", 3, where=others),
            anywhere.recommend("V", "AAPL", n=3),
        )
    ]
    assert all(lists)
    assert [row[1] for row in classified] == [row[1] for row in routed] == ["Financials", "Technology"]
    assert [row.documents for row in by_month] == [10, 10, 10]
    assert sum(row.mentions for row in by_month) == len(anywhere.search("payments", None)) > 0
    assert {("bank",), ("banks",), ("banking",)} <= set(spellings)

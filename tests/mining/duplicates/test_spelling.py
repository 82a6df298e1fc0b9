"""Names are grouped by their spelling when no threshold is given. The names are model-written."""

import random
from itertools import combinations

import pytest

NAMES = ["Harbourview Plumbing", "Harborview Plumbng", "Northgate Bakery", "North Gate Bakery", "Westfield Motors"]


def groups(corpus, **options):
    return {row.id: row.group_id for row in corpus.duplicates(**options)}


@pytest.mark.parametrize(
    ("a", "b", "is_copy"),
    [
        ("Harbourview Plumbing", "Harborview Plumbng", True),
        ("Oakfield Dental Ltd", "OAKFEILD DENTL LTD.", True),
        ("Café Müller KX-500", "Cafe Muller KX500", True),
        ("Северная мельница", "Северная мелница", True),
        ("2008 Northgate Rovers season", "2009 Northgate Rovers season", False),
        ("1-23 Northgate Street", "123 Northgate Street", False),
        ("Northgate Bowl XXXVII", "Northgate Bowl XXXVIII", False),
        ("Bank of Ireland", "Bank of Iceland", False),
        ("Daniel Northgate", "Daniela Northgate", False),
        ("Northgate Cart Hire", "Northgate Cat Hire", False),
        ("Virginia Transport Department", "West Virginia Transport Department", False),
        ("Northgate C++ Works", "Northgate C# Works", False),
        ("한국은행강남지점", "한국은행남지점", False),
    ],
)
def test_two_names(corpus, a, b, is_copy):
    corpus.build([a, b, "Westfield Motors"], preset="names")
    assert groups(corpus) == ({1: 1, 2: 1} if is_copy else {})


def test_groups_of_names_follow_on_every_engine(anywhere):
    anywhere.build([*NAMES, "--", "--"], preset="names")
    assert groups(anywhere) == {1: 1, 2: 1, 3: 3, 4: 3, 6: 6, 7: 6}
    anywhere.add([{"id": 8, "body": "Westfeild Motors"}, {"id": 9, "body": "Westfield Motors 2"}])
    assert list(anywhere.sql("select id, group_id from duplicates where id > 7")) == [(8, 5)]


@pytest.mark.parametrize("method", ["sql", "kernel"])
def test_every_slip_is_found_whatever_the_build_kept(corpus, method):
    chance, words = random.Random(0), ["harbourview", "plumbing", "northgate", "westfield", "freight", "builders"]

    def with_slip(word):
        at = chance.randrange(1, len(word) - 2)
        return chance.choice([word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :]])

    firms = list(combinations(words, 3))
    slipped = [f"{a} {with_slip(b)} {c}" for a, b, c in firms]
    corpus.build([*map(" ".join, firms), *slipped], preset="names", top_k=1)
    assert groups(corpus, method=method) == {id + 1: id % len(firms) + 1 for id in range(2 * len(firms))}


def test_other_columns_still_keep_names_apart(corpus):
    streets = ["1 Mill Lane", "1 Mill Lane", "7 Mill Lane", "40 Quay Road, Kingston upon Hull"]
    rows = [{"body": "Oakfield Dental", "street": street, "town": street[0]} for street in streets]
    corpus.build(rows, preset="names", keep=["street", "town"])
    assert len(groups(corpus)) == 4
    assert groups(corpus, also_similar="street") == groups(corpus, same="town") == {1: 1, 2: 1}
    corpus.build(weight="street=1")
    assert groups(corpus) == {1: 1, 2: 1}
    corpus.build(partition_by="town", weight=None)
    assert groups(corpus) == {1: 1, 2: 1}

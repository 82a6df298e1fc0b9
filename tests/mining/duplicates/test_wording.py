"""Copies must agree as written. The sample texts are model-written."""

import math
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bowsql
from bowsql.mining.duplicates import texts, wording
from bowsql.settings import Analysis

BEFORE = "Our office wrote to the customer early last week about the order, and the record shows that"
AFTER = "according to the clerk who looked through every page of the file before closing time on Friday"
OPPOSITES = [
    ("refund received", "refund not received"),
    ("the payment did go through", "the payment didn’t go through"),
    ("we can ship", "we cannot ship"),
    ("no known allergies", "known allergies"),
    ("balance is -500", "balance is +500"),
    ("balance is −$500", "balance is $500"),
    ("the buyer owes the seller", "the seller owes the buyer"),
    ("C++ developer", "C# developer"),
    ("price $5", "price €5"),
    ("age < 18", "age > 18"),
    ("the new update 😍", "the new update 😡"),
]


def agree(a, b, share=0.9, **analysis):
    return wording.agree(*wording.Reader(Analysis(**analysis)).read([a, b]), share, by_letter=False)


def differences(a, b):
    return wording.differences(*wording.Reader(Analysis()).read([a, b]))


@pytest.mark.parametrize(("a", "b"), OPPOSITES)
def test_opposites_differ_however_long_the_text(a, b):
    for form in ("{}", f"{BEFORE} {{}} {AFTER}", f"{{}} {AFTER} {BEFORE}", f"{BEFORE} {AFTER} {{}}"):
        assert not agree(form.format(a), form.format(b), share=0.1)
        assert not agree(form.format(b), form.format(a), share=0.1)


@pytest.mark.parametrize(
    ("a", "b", "analysis"),
    [
        ("Parcel lost, please refund.", "parcel lost - PLEASE REFUND!", {"keep_case": True}),
        ("It didn't work", "it did not work", {}),
        ("“well-known”\n*fact*", "well known fact", {}),
        ("pages 3-5 cost +5", "pages 3 - 5 cost 5", {}),
        ("ticket #123 costs -$5", "ticket #98 costs 7%", {"numbers": False}),
        ("café", "cafe", {"strip_accents": True}),
    ],
)
def test_what_makes_no_other_text(a, b, analysis):
    assert agree(a, b, share=1, **analysis)


def test_a_stop_word_counts_as_a_word():
    assert not agree("Vitamin A deficiency", "Vitamin deficiency")
    assert agree(f"{BEFORE} a parcel {AFTER}", f"{BEFORE} the parcel {AFTER}")


@settings(max_examples=300)
@given(*[st.lists(st.sampled_from(["ant", "bee", "cat"]), max_size=8)] * 2, st.floats(0.05, 1))
def test_the_share_is_that_of_all_adjacent_words(a, b, share):
    own, other = (Counter(pairwise(["", *words, ""])) for words in (a, b))
    cosine = (own & other).total() / math.sqrt(own.total() * other.total())
    expected = a == b or (cosine >= share - 1e-12 and sorted(a) != sorted(b))
    assert agree(" ".join(a), " ".join(b), share) == expected


def test_differences_are_words():
    assert differences(f"Re: {BEFORE} C++ is -500 {AFTER}", f"{BEFORE} C# is 500 {AFTER} night") == (
        "re, c++, -500",
        "c#, 500, night",
    )
    extra, missing = differences(f"start {BEFORE * 100} end", f"{BEFORE * 100}")
    assert (extra, missing) == ("start …", "…")
    assert differences(f"{AFTER} {BEFORE}", AFTER)[0] == " ".join(BEFORE.lower().split()[:12]).replace(",", "") + " …"


def test_the_command_on_every_engine(anywhere):
    long = f"{BEFORE} <b>a</b> parcel {AFTER}"
    bodies = ["refund received", "refund not received", long, f"{BEFORE} the parcel {AFTER}", "?", "?"]
    anywhere.build(bodies + ["", " \xa0\n", "<p></p>"] * 2, strip_html=True)
    found = anywhere.duplicates()
    assert [(row.id, row.group_id, row.extra_words, row.missing_words) for row in found] == [
        (3, 3, None, None),
        (4, 3, "the", "a"),
        (5, 5, None, None),
        (6, 5, None, None),
    ]
    assert "--no-as-written" in " ".join(found.notes)


def test_the_cosine_alone(cli, tmp_path):
    (tmp_path / "notes.csv").write_text("body\nrefund received\nrefund not received\n")
    cli("build", "notes.csv")
    assert cli("duplicates", "--no-as-written", "--format", "csv").out.splitlines()[2] == "1,2,,1.0,2,false,not,"


def test_too_many_comparisons_are_refused(corpus, monkeypatch):
    monkeypatch.setattr(texts, "MOST_COMPARISONS", 0)
    corpus.build([f"order {number} shipped" for number in range(40)], min_df=2)
    with pytest.raises(bowsql.RefusedError, match="--no-as-written"):
        corpus.duplicates()


def test_texts_that_only_the_cosine_takes_for_copies_are_not_all_compared(corpus, monkeypatch):
    monkeypatch.setattr(texts, "MOST_COMPARISONS", 0)
    orders = [f"order {number} shipped" for number in range(600)]
    letters = [f"{BEFORE} {word} {AFTER}" for word in ("a", "the", "a")] * 4
    corpus.build([*orders, "Order 7 shipped!", *letters], min_df=3)
    found = {row.id: row.group_id for row in corpus.duplicates()}
    assert found == {8: 8, 601: 8} | dict.fromkeys(range(602, 614), 602)


def test_names_agree_by_their_letters(corpus):
    names = ["Harbourview Plumbing", "Harborview Plumbng", "J.K.L. Freight", "JKL Freight", "C++ Works", "C# Works"]
    corpus.build(names, preset="names")
    found = corpus.duplicates(corpus.similar(1)[0].similarity)
    assert {row.id: row.group_id for row in found} == {1: 1, 2: 1, 3: 3, 4: 3}
    assert (found[1].extra_words, found[1].missing_words) == ("harborview plumbng", "harbourview plumbing")


def test_a_weighted_title_and_a_similar_column(corpus):
    rows = [{"title": "Algebra", "body": BEFORE, "room": room} for room in ("north hall", "North Hall", "annex")]
    corpus.build(rows, keep="room", weight="title=2")
    assert [row.id for row in corpus.duplicates(also_similar="room")] == [1, 2]


@settings(max_examples=300)
@given(*[st.lists(st.sampled_from(["ant", "bee", "not", "$", "-5"]), max_size=6)] * 2)
def test_what_is_not_shown_as_different_is_the_same(a, b):
    extra, missing = (
        Counter((words or "").replace(",", "").split()) for words in differences(" ".join(a), " ".join(b))
    )
    assert extra <= Counter(a) and missing <= Counter(b)
    assert Counter(a) - extra == Counter(b) - missing
    assert bool(extra or missing) == (a != b)

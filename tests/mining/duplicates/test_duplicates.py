"""Groups of near-copies, against a dense reference that looks at every pair."""

import datetime
import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import bowsql
from bowsql import RefusedError, UsageError
from bowsql.mining.duplicates import grouping
from bowsql.mining.duplicates import pairs as duplicate_pairs

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen"]
NOTICE = "This course is offered every autumn. Ask the registry for dates and rooms."


def table(**columns):
    return pa.table({"id": list(range(1, len(columns["body"]) + 1))} | columns)


def copies(result):
    return {row.id: row.group_id for row in result if row.id != row.group_id}


def cosines(texts):
    vectors = TfidfVectorizer(sublinear_tf=True, smooth_idf=False).fit_transform(texts)
    return (vectors @ vectors.T).toarray().round(9)


def reference(scores, allowed, order):
    """Each copy's representative, as ids counted from 1."""
    kept, found = [], {}
    for document in order:
        if near := [other for other in kept if allowed[document, other]]:
            found[document + 1] = max(near, key=lambda other: scores[document, other]) + 1
        else:
            kept.append(document)
    return found


@pytest.fixture
def listed(monkeypatch):
    """The number of pairs that each scoring run lists."""
    counts, score_pairs = [], duplicate_pairs.score_pairs

    def counting(session, job, method):
        counts.append(session.count(scores := score_pairs(session, job, method)))
        return scores

    monkeypatch.setattr(duplicate_pairs, "score_pairs", counting)
    return counts


@settings(max_examples=20)
@given(
    seed=st.integers(0, 10**6),
    threshold=st.sampled_from([0.35, 0.65, 0.85, 1.0]),
    build=st.sampled_from([{"top_k": 1}, {"top_k": 3}, {"min_similarity": 0.95}, {"all_pairs": True}]),
    rules=st.sets(st.sampled_from(["same", "also_similar", "prefer"])),
    in_rounds=st.booleans(),
)
def test_groups_equal_the_reference_whatever_the_build_kept(seed, threshold, build, rules, in_rounds):
    chance, size = random.Random(seed), 60
    bodies = [" ".join(chance.choices(WORDS[:6], k=chance.randint(1, 5))) for _ in range(size)]
    titles = [" ".join(chance.choices(WORDS[5:], k=2)) for _ in range(size)]
    shops, votes = chance.choices("ab", k=size), chance.choices(range(12), k=size)
    scores = cosines(bodies)
    allowed = scores >= threshold
    if "same" in rules:
        allowed &= np.equal.outer(shops, shops)
    if "also_similar" in rules:
        allowed &= cosines(titles) >= threshold
    order = sorted(range(size), key=lambda document: -votes[document] * ("prefer" in rules))
    options = {rule: {"same": "shop", "also_similar": "title", "prefer": "votes"}[rule] for rule in rules}

    with bowsql.connect(":memory:") as corpus, pytest.MonkeyPatch.context() as patch:
        if in_rounds:
            patch.setattr(grouping, "FEW_PAIRS", 0)
            patch.setattr(grouping, "PAIRS_PER_DOCUMENT", 0)
        corpus.build(table(body=bodies, title=titles, shop=shops, votes=votes), keep=["shop", "votes"], **build)
        found = corpus.duplicates(threshold, as_written=False, **options)
    assert copies(found) == reference(scores, allowed, order)
    assert [row.similarity for row in found] == pytest.approx([scores[r.id - 1, r.group_id - 1] for r in found])


def test_a_chain_is_not_one_group(corpus):
    corpus.build(table(body=[" ".join(WORDS[start : start + 4]) for start in range(4)]), weighting="binary")
    found = corpus.duplicates(0.75, as_written=False)
    assert [(row.group_id, row.id, row.similarity) for row in found] == [
        (1, 1, 1),
        (1, 2, 0.75),
        (3, 3, 1),
        (3, 4, 0.75),
    ]


@pytest.mark.parametrize("method", ["sql", "kernel"])
def test_large_groups_list_few_pairs(corpus, listed, method):
    templates = [" ".join(f"{word}{number}" for number in range(12)) for word in WORDS[:3]]
    bodies = [templates[0]] * 500 + [f"{text} ticket{number}" for text in templates[1:] for number in range(500)]
    corpus.build(table(body=bodies), weighting="tf", min_similarity=1.0, method="kernel")
    assert copies(corpus.duplicates(method=method)) == {
        id: id - (id - 1) % 500 for id in range(1, 1501) if id % 500 != 1
    }
    assert sum(listed) < 10 * len(bodies)


@pytest.mark.parametrize("threshold", [0.4, 0.9])
@pytest.mark.parametrize("rule", ["same", "also_similar"])
def test_rules_do_not_list_the_pairs_that_they_reject(corpus, listed, rule, threshold):
    titles = [f"course{number // 2}" for number in range(600)]
    corpus.build(table(body=[NOTICE] * 600, title=titles))
    assert copies(corpus.duplicates(threshold, **{rule: "title"})) == {id: id - 1 for id in range(2, 601, 2)}
    assert sum(listed) < 600


def test_stored_pairs_spare_the_scoring(corpus, listed):
    corpus.build(table(body=[NOTICE, "ant bee", NOTICE]))
    assert copies(corpus.duplicates()) == {3: 1}
    assert not listed


def test_groups_with_differing_titles_come_first(corpus):
    corpus.build(table(body=["ant bee"] * 3 + [NOTICE] * 2, title=["Ants"] * 3 + ["Algebra", "Botany"]))
    found = corpus.duplicates()
    assert [(row.id, row.group_size, row.titles_differ) for row in found] == [
        *[(id, 2, True) for id in (4, 5)],
        *[(id, 3, False) for id in (1, 2, 3)],
    ]
    assert "Titles differ in 1 group" in found.notes[2]
    assert len(corpus.duplicates(n=1)) == 1
    assert len(corpus.sql("select * from duplicates")) == 5


@pytest.mark.parametrize(
    ("values", "highest", "lowest"),
    [
        (["", "10", " 9.5 ", None], 2, 3),
        (["b", "9", "x", None], 3, 2),
        (["2026-01-31", "2026-12-01", "2025-12-31", None], 2, 3),
        ([float("nan"), 2.0, -1.0, 2.0], 2, 3),
        ([None, *(datetime.date(year, 1, 1) for year in (2001, 2003, 2002))], 3, 2),
    ],
)
def test_prefer_reads_numbers_as_numbers_and_puts_missing_values_last(corpus, values, highest, lowest):
    corpus.build(table(body=[NOTICE] * 4, order=values), keep="order")
    assert {row.group_id for row in corpus.duplicates(prefer="Order")} == {highest}
    assert {row.group_id for row in corpus.duplicates(prefer="order", lowest=True)} == {lowest}


@pytest.mark.parametrize("values", [["3", "1200", "n/a"], ["31/01/2026", "01/12/2026", ""], ["1,200", "3", "$5"]])
def test_prefer_refuses_quantities_that_it_cannot_order(corpus, values):
    corpus.build(table(body=[NOTICE] * 3, order=values), keep="order")
    with pytest.raises(bowsql.UsageError, match="cannot be put in order"):
        corpus.duplicates(prefer="order")


def test_the_title_may_go_by_its_name_in_the_source(corpus):
    corpus.build(table(body=[NOTICE] * 3, subject=["a", "b", "a"]), title="subject")
    assert copies(corpus.duplicates(same="Subject")) == {3: 1}


def test_prefer_length_keeps_the_fullest_copy(corpus):
    corpus.build(table(body=[NOTICE, NOTICE + " Autumn.", NOTICE]))
    assert copies(corpus.duplicates(prefer="length")) == {1: 2, 3: 2}


def test_values_without_terms_are_similar_only_to_equal_ones(corpus):
    corpus.build(table(body=[NOTICE] * 6, title=[None, "", "The", "The", "???", "Algebra"]))
    assert copies(corpus.duplicates(also_similar="title")) == {2: 1, 4: 3}


def test_documents_without_terms_are_left_out(corpus):
    corpus.build(table(body=["", "", "the", "the", "ant"]))
    assert copies(corpus.duplicates()) == {4: 3}
    found = corpus.duplicates(as_written=False)
    assert not len(found)
    assert "Left out 4 documents" in found.notes[-1]
    assert corpus.sql("select * from duplicates").columns[:3] == ["id", "group_id", "similarity"]


def test_pruning_gets_a_warning(corpus):
    corpus.build(table(body=["apple pie recipe", "apple stock tumbles"]), min_df=2)
    assert "pruned 4 terms" in corpus.duplicates(as_written=False).notes[-1]


def test_an_edited_copy_is_refused(corpus):
    corpus.build(table(body=[NOTICE] * 2))
    corpus.sql("update documents set body = 'something else' where id = 2", write=True)
    with pytest.raises(RefusedError, match="bowsql build"):
        corpus.duplicates()


def test_a_users_table_is_not_replaced(corpus):
    corpus.build(table(body=[NOTICE] * 2))
    corpus.sql("create table duplicates as select 1 as mine", write=True)
    with pytest.raises(RefusedError, match="did not create"):
        corpus.duplicates()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *[({"min_similarity": value}, "above 0 and up to 1") for value in (0, 1.5, "nan", "high", None)],
        *[({name: "colour"}, r"not 'colour'.*id, title, body, sector") for name in ("same", "also_similar", "prefer")],
        ({"lowest": True}, "--prefer"),
        ({"method": "guess"}, "--method"),
    ],
)
def test_bad_options(companies, options, message):
    with pytest.raises(UsageError, match=message):
        companies.duplicates(**options)


def test_rules_and_partitions_on_every_engine(anywhere):
    documents = pa.table(
        {
            "id": ["a", "B", "c", "d", "e", "f", "g"],
            "title": ["Algebra", "algebras", "Algebra", "Botany", "Algebra", "Algebra", "Algebra"],
            "body": [NOTICE] * 7,
            "school": ["north"] * 5 + ["south"] * 2,
            "year": ["1", "1", "1", "1", "2", "1", "1"],
            "votes": ["9", "10", None, "3", "4", "x", "9"],
        }
    )
    anywhere.build(documents, keep=["year", "votes"], partition_by="school", top_k=2)
    found = anywhere.duplicates(prefer="votes", same="year", also_similar="title")
    assert copies(found) == {"a": "B", "c": "B", "g": "f"}
    assert [row.school for row in found] == ["north"] * 3 + ["south"] * 2


def test_rounds_on_every_engine(companies, monkeypatch):
    at_once = list(companies.duplicates(0.1, as_written=False))
    monkeypatch.setattr(duplicate_pairs, "MOST_STORED_PAIRS_PER_DOCUMENT", 0)
    monkeypatch.setattr(grouping, "FEW_PAIRS", 0)
    monkeypatch.setattr(grouping, "PAIRS_PER_DOCUMENT", 1)
    assert at_once
    assert list(companies.duplicates(0.1, as_written=False)) == at_once


def test_command_line(cli, tmp_path):
    (tmp_path / "notes.csv").write_text(f"id,body,votes\n1,{NOTICE},9\n2,{NOTICE},10\n3,ant bee,1\n")
    cli("build", "notes.csv", "--keep", "votes")
    found = cli("duplicates", "--prefer", "votes", "--format", "csv")
    assert found.out.splitlines()[1:] == ["2,2,,1.0,2,false,,", "2,1,,1.0,2,false,,"]
    assert "would drop 1" in found.err
    assert cli("remove", "1").code == 0
    assert cli("sql", "select id from duplicates", "--format", "csv").out == "id\n"

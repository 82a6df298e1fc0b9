"""Searching and matching, with their filters. The sample texts are model-written."""

import io
import math
import os
import random
from collections import Counter
from contextlib import nullcontext

import duckdb
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import COMPANIES

import bowsql

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"]
NOTES = [
    {"id": 1, "body": "The red fox ran to New York.", "year": 2020},
    {"id": 2, "body": "York is not new, and its foxes are red.", "year": 2021},
    {"id": 3, "body": "Red hens of New Yorks", "year": 2022},
    {"id": 4, "body": "A red owl, a red hen and a fox", "year": 2023},
]


# Spark takes seconds for each command, so it has one test of its own.
ENGINES = [name for name in os.environ.get("BOWSQL_TEST_ENGINES", "duckdb").split(",") if name != "spark"]
on_quick_engines = pytest.mark.parametrize("connect", ENGINES, indirect=True)


@pytest.fixture(scope="module")
def notes(connect):
    with connect() as corpus:
        corpus.build(NOTES, keep="year", top_k=1)
        yield corpus


def ids(result):
    return [row.id for row in result]


def bm25_ranking(bodies, query):
    counts = {id: Counter(body.split()) for id, body in bodies.items()}
    mean, scores = sum(count.total() for count in counts.values()) / len(counts), Counter()
    for term in query.split():
        holders = {id: count for id, count in counts.items() if term in count}
        idf = math.log(1 + (len(counts) - len(holders) + 0.5) / (len(holders) + 0.5))
        for id, count in holders.items():
            scores[id] += idf * count[term] / (count[term] + 1.2 * (0.25 + 0.75 * count.total() / mean))
    return sorted(((id, round(score, 9)) for id, score in scores.items()), key=lambda pair: (-pair[1], pair[0]))


@on_quick_engines
def test_where_applies_before_the_best_are_chosen(notes):
    assert ids(notes.search("red fox", 1)) != ids(notes.search("red fox", 1, where="year = 2022")) == [3]
    assert ids(notes.similar(1, 1)) != ids(notes.similar(1, 1, where="year > 2022 -- late")) == [4]
    assert ids(notes.recommend(1, n=1, where="id in (select max(id) from documents)")) == [4]
    assert ids(notes.match(["new york"], top_k=1, where="year = 2021")) == [2]
    assert ids(notes.match(["red fox"], top_k=1, by="bm25", where="year = 2022", method="kernel")) == [3]


@pytest.mark.parametrize("condition", ["true); delete from documents; select (1", "colour = 'red'", "", 7])
@on_quick_engines
def test_a_condition_can_only_read(notes, condition):
    with pytest.raises(bowsql.BowsqlError, match="--where"):
        notes.match(["fox"], where=condition, into="found")
    with pytest.raises(bowsql.BowsqlError, match="--where"):
        notes.search("fox", where=condition)
    assert len(notes.sql("select id from documents")) == 4


@on_quick_engines
def test_a_phrase_needs_its_words_in_order(notes):
    assert set(ids(notes.search(phrase="new york"))) == {1, 3}
    assert ids(notes.search("hen", phrase=["new york", "RED foxes"])) == [1]
    assert ids(notes.search("york", phrase="is not")) == [2]


def test_a_rare_phrase_is_found_past_the_first_documents(corpus):
    corpus.build(["bee ant"] * 150 + ["ant bee cat"])
    assert [(row.rank, row.id) for row in corpus.search(phrase="ant bee")] == [(1, 151)]


@on_quick_engines
def test_without_leaves_out_every_inflection(notes):
    assert ids(notes.search("red", without="fox")) == [3]
    assert ids(notes.search("red", without=["hens", "ran", "yak"])) == [2]
    with pytest.raises(bowsql.UsageError, match="gives no term"):
        notes.search("red", without="the")


@on_quick_engines
def test_a_query_is_only_text(notes):
    assert list(notes.search('-red "fox" OR \') --\\ \0 ${x}')) == list(notes.search("red fox x"))


@on_quick_engines
def test_a_search_makes_no_scratch_table(notes, monkeypatch):
    for method in ("stage", "load"):
        monkeypatch.setattr(type(notes._engine), method, None)
    assert (
        ids(notes.search("owls", phrase="red hen", without="york", where="year > 0"))
        == ids(notes.search("owl", by="cosine"))
        == [4]
    )
    assert ids(notes.similar(3, 1, where="id > 3")) == [4]


@pytest.mark.parametrize(
    ("options", "body", "query", "expected"),
    [
        ({}, "Foxes, a fox's den;\nan outfoxed FOX.", "fox", "[Foxes], a [fox]'s den; an outfoxed [FOX]."),
        ({}, "我的猫喜欢睡觉", "喜欢睡", "我的猫[喜欢睡]觉"),
        ({}, "我的猫喜欢睡觉", "猫", "我的[猫]喜欢睡觉"),
        ({"strip_html": True}, "<p>Tea &amp; <b>cakes</b></p>", "<b>cake</b>", "Tea & [cakes]"),
        ({"strip_accents": True}, "Un café noir", "cafe", "Un [café] noir"),
    ],
)
def test_the_excerpt_marks_the_hits(corpus, options, body, query, expected):
    corpus.build([body, "other b"], **options)
    assert [row.excerpt for row in corpus.search(query)] == [expected]


def test_the_excerpt_is_where_most_terms_meet(corpus):
    corpus.build(["fox fox " + "filler " * 100 + "a fox met a hen " + "filler " * 100])
    excerpt = corpus.search("fox hen")[0].excerpt
    assert excerpt.startswith("…filler ") and excerpt.endswith(" filler…")
    assert "a [fox] met a [hen]" in excerpt
    assert len(excerpt) < 150


@on_quick_engines
def test_one_chinese_character_stands_for_its_pairs(anywhere):
    anywhere.build(["我的猫喜欢睡觉", "他每天早上喝茶", "猫和猫和茶"])
    assert ids(anywhere.search("猫")) == ids(anywhere.match(["猫"], by="bm25")) == [3, 1]
    assert ids(anywhere.search("茶", without="猫")) == [2]


@on_quick_engines
def test_one_character_is_found_after_a_digit(anywhere):
    anywhere.build(["3월 회의", "점심 메뉴"])
    assert ids(anywhere.search("월")) == ids(anywhere.sql("select id from bow_search('월', 10)")) == [1]


@pytest.fixture(scope="module", params=[{"ngrams": 3, "weighting": "bm25", "max_df": "60%"}, {"weighting": "tfidf"}])
def with_word_order(request, tmp_path_factory):
    rules, chance = tmp_path_factory.mktemp("rules") / "synonyms", random.Random(0)
    rules.write_text("ant bee => wasp\nbee cat dog => pet\nthe eel => fish\nfox => dog")
    with bowsql.connect(":memory:") as corpus:
        bodies = [" ".join(chance.choices([*WORDS, "the"], k=6)) for _ in range(30)]
        corpus.build(bodies, synonyms=rules, **request.param)
        yield corpus


@given(st.lists(st.sampled_from([*WORDS, "the", "Ants.", "yak"]), max_size=7).map(" ".join))
def test_a_typed_text_is_read_as_a_source_row_is(with_word_order, text):
    matches = [(row.id, pytest.approx(row.similarity, abs=1e-8)) for row in with_word_order.match([text]) if row.id]
    assert [(row.id, row.similarity) for row in with_word_order.search(text, by="cosine")] == matches


@pytest.mark.parametrize("method", ["sql", "kernel"])
@pytest.mark.parametrize("top_k", [1, 4, 100])
def test_match_by_bm25_equals_the_formula(corpus, method, top_k):
    chance = random.Random(top_k)
    bodies = {id: " ".join(chance.choices(WORDS, k=chance.randint(1, 4))) for id in range(60)}
    # The smaller ids come later, so ties cannot go by the order of arrival.
    corpus.build([{"id": id, "body": bodies[id]} for id in range(30, 60)])
    corpus.add([{"id": id, "body": bodies[id]} for id in range(30)])
    queries = [" ".join(chance.choices([*WORDS, "yak"], k=chance.randint(1, 3))) for _ in range(300)]
    found = corpus.match(queries, by="bm25", top_k=top_k, method=method)
    assert [(row.source_id, row.id, row.similarity) for row in found if row.rank] == [
        (number, id, pytest.approx(score, abs=2e-9))
        for number, query in enumerate(queries, 1)
        for id, score in bm25_ranking(bodies, query)[:top_k]
    ]
    with pytest.raises(bowsql.UsageError, match="--mutual"):
        corpus.match(queries, by="bm25", mutual=True)


@pytest.mark.parametrize("rule", [{"top_k": 2}, {"top_k": 2, "by": "bm25"}, {"min_similarity": 0.2}, {"mutual": True}])
def test_a_stored_document_can_be_kept_from_itself(corpus, rule):
    corpus.build(NOTES)
    found = [row for row in corpus.match(NOTES, exclude_self=True, **rule) if row.id]
    assert found and all(row.id != row.source_id for row in found)
    if "by" not in rule:
        for row in found:
            own, following, *_ = [*corpus.similar(row.source_id)[row.rank - 1 :], row._replace(similarity=0)]
            assert (row.id, row.margin) == (own.id, pytest.approx(own.similarity - following.similarity, abs=1e-8))
    with pytest.raises(bowsql.UsageError, match="--id"):
        corpus.match(["red"], exclude_self=True)


@on_quick_engines
def test_matches_can_be_appended(anywhere):
    anywhere.build(NOTES)
    for source in (["owl"], ["ran", "yak"], [{"id": 1, "body": "hens of york"}]):
        anywhere.match(source, top_k=1, into="found", append=True)
    assert list(anywhere.sql("select source_id, id from found order by 1")) == [(1, 3), (2, 1), (3, None)]
    assert any(note.startswith("found: learned at 20") and "on 4 documents" in note for note in anywhere.status().notes)
    with pytest.raises(bowsql.RefusedError, match="source_id"):
        anywhere.match([{"id": "x", "body": "owl"}], into="found", append=True)
    with pytest.raises(bowsql.RefusedError, match="by cosine"):
        anywhere.match(["owl"], by="bm25", into="found", append=True)
    with pytest.raises(bowsql.UsageError, match="--into"):
        anywhere.match(["owl"], append=True)


@pytest.mark.parametrize("edit", ["delete from documents", "update documents set team = 'b'"])
def test_what_sql_took_away_is_not_served(corpus, edit):
    corpus.build([row | {"team": "a"} for row in NOTES], partition_by="team")
    corpus.sql(f"{edit} where id = 2", write=True)
    asked = {"partition": "a"}
    answers = [corpus.search("red", by=by, **asked) for by in ("bm25", "cosine")]
    answers += [corpus.match(["red"], by=by, **asked) for by in ("bm25", "cosine")]
    assert [set(ids(answer)) for answer in answers] == [{1, 3, 4}] * 4
    assert set(ids(corpus.similar(1))) == set(ids(corpus.recommend(1))) == {3, 4}
    assert {id for row in corpus.pairs() for id in (row.aid, row.bid)} == {1, 3, 4}
    for ask in (corpus.similar, corpus.terms, corpus.summarize, corpus.recommend, lambda id: corpus.explain(1, id)):
        with pytest.raises(bowsql.NotFoundError, match="by SQL"):
            ask(2)


@on_quick_engines
def test_opening_words_stand_in_for_titles_on_screen_only(notes):
    for result in (notes.pairs(), notes.similar(1, 3), notes.recommend(1), notes.search("red"), notes.match(["a red"])):
        as_csv = io.StringIO()
        result.dump(as_csv, "csv")
        assert "Red hens of New Yorks" in repr(result) and "Red hens of New Yorks" in result._repr_html_()
        assert "Red hens" not in as_csv.getvalue()
    assert "a red" in repr(notes.match(["a red"], top_k=1, where="id = 3"))


def test_explain_shows_where_two_names_agree(corpus):
    corpus.build(["Harbourview Plumbing", "Harborview Plumbng", "Oak Dental"], preset="names")
    assert [note.strip() for note in corpus.explain(1, 2, 1).notes[2:]] == [
        "[harbo]u[rview] [plumb]i[ng]",
        "[harborview] [plumbng]",
    ]


@on_quick_engines
def test_every_question_goes_by_subject(anywhere):
    anywhere.build(COMPANIES, keep="sector")
    with pytest.raises(bowsql.NotFoundError, match="bowsql related"):
        anywhere.similar("V", by="subject")
    anywhere.related()
    listed = anywhere.sql("select neighbor_id, similarity from related where id = 'V' order by rank limit 3")
    expected = [(id, pytest.approx(score, abs=1e-6)) for id, score in listed]
    assert [(row.id, row.similarity) for row in anywhere.similar("V", 3, by="subject")] == expected
    assert [(row.id, row.score) for row in anywhere.recommend("V", n=3, by="subject")] == expected
    assert sum(row.contribution for row in anywhere.explain("V", listed[0][0], by="subject")) == expected[0][1]
    lacking = set(ids(anywhere.search("mortgages", None, by="subject"))) - set(ids(anywhere.search("mortgages", None)))
    assert lacking
    assert ids(anywhere.match(["card payments"], by="subject", top_k=1, where="id <> 'V'")) == ["AXP"]
    assert "card" in [row.term for row in anywhere.vocabulary(20, like="payments")]


def test_filters_and_bm25_on_every_engine(companies):
    others = "sector <> 'Financials'"
    found = companies.search("credit cards software 猫", 2, where=others, without="yak")
    assert len(found) == 2
    assert {"V", "AXP"}.isdisjoint(ids(found))
    matches = companies.match(["credit cards software"], by="bm25", top_k=2, where=others, method="kernel")
    assert [(row.id, row.similarity) for row in matches] == [(row.id, pytest.approx(row.score)) for row in found]


def test_command_line(cli):
    cli("demo")
    options = "--phrase", "credit cards", "--without", "private equity", "--where", "id <> 'V'"
    found = cli("search", *options, "--format", "csv", "--db", "demo.duckdb")
    header, *rows = found.out.splitlines()
    assert header == "rank,id,title,score,excerpt"
    assert [row.split(",")[1] for row in rows] == ["AXP", "JPM"]
    assert cli("search", "--db", "demo.duckdb").code == 2


@on_quick_engines
def test_a_weighted_title_counts_in_bm25(anywhere):
    rows = [{"title": "owl", "body": "fox"}, {"title": "fox", "body": "owl"}, {"title": "hen", "body": "elk"}]
    anywhere.build(rows, weight="title=3")
    anywhere.add([{"title": "elk", "body": "hen"}])
    in_title, in_body = anywhere.search("fox")
    assert (in_title.id, in_title.score) == (2, pytest.approx(3 * in_body.score))
    assert [row.similarity for row in anywhere.match(["fox"], by="bm25")] == [in_title.score, in_body.score]


@pytest.mark.parametrize("is_shared", [False, True])
def test_an_open_file_is_searched_as_it_now_is(tmp_path, is_shared):
    path = tmp_path / "corpus.duckdb"
    with bowsql.connect(path) as first:
        first.build(["red foxes", "hens"])
    with duckdb.connect(path) if is_shared else nullcontext() as client, bowsql.connect(path) as corpus:
        assert ids(corpus.search("fox")) == [1]
        (bowsql.connect(client) if is_shared else corpus).build(stemmer="none")
        assert (ids(corpus.search("fox")), ids(corpus.search("foxes"))) == ([], [1])


def test_a_failed_condition_lists_the_kept_columns(corpus):
    corpus.build([{"body": "fox", "made on": 1, "year": 2}], keep=["made on", "year"])
    with pytest.raises(bowsql.UsageError, match='columns are id, title, body, "made on", year'):
        corpus.search("fox", where="made > 0")


@on_quick_engines
def test_the_best_document_may_have_moved_to_another_partition(anywhere):
    bodies = ["fox", "fox hen", "fox hen owl", "fox"]
    anywhere.build(
        [{"body": body, "team": team} for body, team in zip(bodies, "aaab", strict=True)], partition_by="team"
    )
    assert ids(anywhere.search("fox", 2, partition="a")) == [1, 2]
    anywhere.sql("update documents set team = 'b' where id = 1", write=True)
    assert ids(anywhere.search("fox", 2, partition="a")) == [2, 3]
    assert ids(anywhere.search("fox", 2, partition="b")) == [4]

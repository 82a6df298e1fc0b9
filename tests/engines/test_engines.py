"""One behavioural suite for every engine. Each is compared with a reference, or with DuckDB taking another path."""

import csv

import pytest
from reference import COMPANIES, kept_pairs, recipe_terms, stored_pairs, unit_vectors

import bowsql

# Model-written. The ids sort differently by bytes than by any dictionary, and several documents tie.
MIXED = [
    {"id": "a", "body": "The red foxes run. Blue owls don't sleep"},
    {"id": "B", "body": "The red foxes run. Blue owls don't sleep"},
    {"id": "_c", "body": "the RED foxes run!\tBlue owls\nsleep"},
    {"id": "É", "body": "Red foxes run <b>far</b> from the state of the art"},
    {"id": "10", "body": "Die Straße führt über die Brücke zum Bahnhof"},
    {"id": "9", "body": "Über die Brücke läuft der Hund zur STRASSE"},
    {"id": "я", "body": "Кошка спит на тёплом окне"},
    {"id": "Я", "body": "На тёплом окне спит старая собака"},
    {"id": "北", "body": "我爱北京天安门。红色的狐狸"},
    {"id": "上", "body": "我爱上海，也爱北京"},
    {"id": "it's 100% {{ odd }} \\ ${x} \"", "title": "'; drop table x; --", "body": "red 100% ${fox} \\ owls"},
    {"id": "empty", "body": ""},
]
ODD_ID = MIXED[-2]["id"]


def rows(result):
    return [pytest.approx(tuple(row), abs=1e-9) for row in result]


def same_tables(corpus, expected):
    assert stored_pairs(corpus) == pytest.approx(stored_pairs(expected), abs=1e-9)
    assert list(map(tuple, corpus.vocabulary())) == rows(expected.vocabulary())
    for query in (
        "select id, term, freq, freq_incl, freq_norm from documents_terms order by id, term",
        "select id, neighbor_id, rank, similarity, title, neighbor_title from neighbors order by id, rank",
    ):
        assert list(map(tuple, corpus.sql(query))) == rows(expected.sql(query))


def test_the_recipe_matches_its_reference_on_every_pair(anywhere):
    with COMPANIES.open(encoding="utf-8") as file:
        counts = {row["id"]: recipe_terms(row["body"]) for row in csv.DictReader(file)}
    anywhere.build(COMPANIES, preset="tsql")
    expected = kept_pairs(unit_vectors(counts, "tf", low=2, high=20))
    assert len(expected) > 400
    assert stored_pairs(anywhere) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    "settings",
    [
        {"top_k": 1, "method": "kernel", "ngrams": 2, "strip_html": True, "max_terms": 60},
        {"top_k": 2, "method": "sql", "language": "russian", "weighting": "bm25", "max_df": "1/3", "weight": "title=2"},
    ],
    ids=["kernel", "sql"],
)
def test_engines_agree_on_languages_ties_and_text_ids(anywhere, corpus, settings, tmp_path):
    synonyms = tmp_path / "synonyms.txt"
    synonyms.write_text("state of the art => owls\nHund => собака\n", encoding="utf-8")
    anywhere.build(MIXED, synonyms=synonyms, **settings)
    other_method = {"kernel": "sql", "sql": "kernel"}[settings["method"]]
    corpus.build(MIXED[::-1], synonyms=synonyms, **settings | {"method": other_method})
    same_tables(anywhere, corpus)
    assert list(map(tuple, anywhere.similar(ODD_ID, 5))) == rows(corpus.similar(ODD_ID, 5))
    assert list(map(tuple, anywhere.analyze(MIXED[3]["body"]))) == rows(corpus.analyze(MIXED[3]["body"]))


def test_a_changed_corpus_equals_a_fresh_one(anywhere, corpus):
    anywhere.build([{"body": "red foxes", "stars": 1}, {"body": "red hens", "stars": 2}], keep="stars")
    anywhere.add([{"body": "blue hen"}, {"body": "a fox"}])
    assert anywhere.add([{"body": "blue hen"}, {"body": "a fox"}])[0].added == 0
    assert anywhere.add([{"id": 2, "body": "red owls", "stars": 4.5}])[0].tokenised == 1
    anywhere.remove(3)
    corpus.build([{"id": 1, "body": "red foxes"}, {"id": 2, "body": "red owls"}, {"id": 4, "body": "a fox"}])
    same_tables(anywhere, corpus)
    assert list(anywhere.sql("select id, stars from documents order by id")) == [(1, 1), (2, 4.5), (4, None)]
    anywhere.build([{"id": "x", "body": "elk"}, {"id": "y", "body": "elks"}], replace=True)
    assert stored_pairs(anywhere) == {("y", "x"): 1}
    assert anywhere.status()[0].stale is False


def test_a_failed_build_leaves_the_corpus_as_it_was(anywhere):
    anywhere.build(["red fox", "red hen"])
    with pytest.raises(bowsql.UsageError, match="--min-df"):
        anywhere.build(["owl", "elk", "yak"], replace=True, min_df=2)
    assert list(anywhere.sql("select body from documents order by id")) == [("red fox",), ("red hen",)]
    assert anywhere.status()[0].documents == 2
    assert list(stored_pairs(anywhere)) == [(2, 1)]


def test_partitions_equal_separate_corpora(anywhere):
    documents = [row | {"Tenant": "one" if number % 3 else "two"} for number, row in enumerate(MIXED * 2)]
    documents = [row | {"id": number} for number, row in enumerate(documents)]
    settings = {"top_k": 2, "weighting": "bm25", "max_df": "60%", "max_terms": 25}
    anywhere.build(documents, partition_by="tenant", method="kernel", **settings)
    pairs = {}
    for tenant in ("one", "two"):
        with bowsql.connect(":memory:") as alone:
            alone.build([row for row in documents if row["Tenant"] == tenant], **settings)
            pairs |= stored_pairs(alone)
            assert [row[:6] for row in anywhere.vocabulary(partition=tenant)] == rows(alone.vocabulary())
            searched = rows(alone.search("red owls"))
            matched = rows(alone.match(["red owls"], top_k=2))
    assert stored_pairs(anywhere) == pytest.approx(pairs, abs=1e-9)
    assert list(map(tuple, anywhere.search("red owls", partition="two"))) == searched
    assert list(map(tuple, anywhere.match([{"body": "red owls", "tenant": "two"}], top_k=2))) == matched


def test_a_table_is_read_in_place_and_matches_are_stored(anywhere):
    query = "select 7 as no, 'Foxes' as head, 'red fox' as words union all select 9, null, 'a fox'"
    anywhere.build(query=query, id="NO", body=["head", "words"])
    assert list(anywhere.sql("select id, body from documents order by id")) == [(7, "Foxes\n\nred fox"), (9, "a fox")]
    for text in ("red", "fox"):
        anywhere.match([text], top_k=1, into="links")
    assert list(anywhere.sql("select source_id, id, rank from links")) == [(1, 9, 1)]
    with pytest.raises(bowsql.RefusedError, match="--into"):
        anywhere.match(["red"], into="documents")


def test_sql_only_reads_unless_told(companies):
    with pytest.raises(bowsql.RefusedError, match="--write"):
        companies.sql("create table scribble as select 1 as one")
    assert len(companies.sql("select * from documents", 3)) == 3
    assert [column.name for column in companies.tables.documents.c] == ["id", "title", "body", "sector"]

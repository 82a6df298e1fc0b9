"""`--weight`, against scores worked out in plain Python."""

import math
import random
from collections import Counter

import pytest
from reference import cosine, kept_pairs, stored_pairs

import bowsql
from bowsql.settings import WEIGHTINGS

WEIGHTS = {"title": 2, "Tags": 0.5}
WORDS = ["fox", "hen", "owl", "elk", "yak", "cod", "eel", "ant"]


def documents(ids, seed=0):
    draw = random.Random(seed)

    def text(least, most):
        return " ".join(draw.choices(WORDS, k=draw.randint(least, most))) or None

    return [{"id": id, "title": text(0, 3), "body": text(1, 8), "Tags": text(0, 2)} for id in ids]


def counts(row):
    return [(Counter((row.get(name) or "").split()), weight) for name, weight in ({"body": 1} | WEIGHTS).items()]


def length(row):
    return sum(bag.total() for bag, _ in counts(row))


def factors(row, weighting, corpus):
    damping = 1.2 * (0.25 + 0.75 * length(row) * len(corpus) / sum(map(length, corpus)))
    summed = Counter()
    for bag, weight in counts(row):
        for term, n in bag.items():
            own = {"binary": 1, "idf": 1, "log-tfidf": 1 + math.log(n), "bm25": n / (n + damping)}.get(weighting, n)
            summed[term] += weight * own
    return summed


def idf(term, weighting, corpus):
    n, df = len(corpus), sum(any(term in bag for bag, _ in counts(row)) for row in corpus)
    return {
        "binary": 1,
        "tf": 1,
        "tfidf": math.log(n / df),
        "smooth-tfidf": 1 + math.log((1 + n) / (1 + df)),
        "bm25": math.log(1 + (n - df + 0.5) / (df + 0.5)),
    }.get(weighting, 1 + math.log(n / df))


def vector(row, corpus, weighting="log-tfidf"):
    weights = {term: each * idf(term, weighting, corpus) for term, each in factors(row, weighting, corpus).items()}
    return {term: weight / math.hypot(*weights.values()) for term, weight in weights.items()}


def expected_pairs(rows, weighed=None, weighting="log-tfidf"):
    return pytest.approx(kept_pairs({row["id"]: vector(row, weighed or rows, weighting) for row in rows}), abs=2e-9)


def test_fields_are_weighed_in_build_add_and_match(anywhere):
    rows, later = documents(range(8)), documents([7, 8], seed=1)
    anywhere.build(rows, weight=["TITLE=2", "Tags=0.5"], all_pairs=True)
    assert stored_pairs(anywhere) == expected_pairs(rows)
    anywhere.add(later)
    rows[7:] = later
    assert stored_pairs(anywhere) == expected_pairs(rows)
    asked = {"id": 1, "title": "fox", "body": "fox hen", "Tags": "owl"}
    scores = {row["id"]: cosine(vector(asked, rows), vector(row, rows)) for row in rows}
    found = {row.id: row.similarity for row in anywhere.match([asked])}
    assert found == pytest.approx({id: score for id, score in scores.items() if score}, abs=2e-9)


@pytest.mark.parametrize("weighting", WEIGHTINGS)
def test_another_weighting_reads_no_text_again(corpus, weighting):
    corpus.build(rows := documents(range(12)), weight=WEIGHTS, weighting="tf", top_k=1)
    assert corpus.build(weighting=weighting, all_pairs=True)[0].tokenised == 0
    assert stored_pairs(corpus) == expected_pairs(rows, weighting=weighting)


def test_search_weighs_the_fields(corpus):
    corpus.build(rows := documents(range(12)), weight=WEIGHTS)
    scores = {row["id"]: factors(row, "bm25", rows)["fox"] * idf("fox", "bm25", rows) for row in rows}
    for answer in (corpus.search("fox", None), corpus.sql("select * from bow_search('fox', null)")):
        found = {row.id: row.score for row in answer}
        assert found == pytest.approx({id: score for id, score in scores.items() if score}, abs=2e-9)


def test_a_changed_field_is_a_changed_text_while_the_weights_stand(corpus, monkeypatch):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 0)
    corpus.build(rows := documents(range(12)), weight=WEIGHTS, all_pairs=True, reweigh_after=None)
    edited = [rows[0] | {"title": "eel eel ant"}, rows[1] | {"Tags": "cod yak"}]
    (summary,) = corpus.add(edited)
    assert (summary.tokenised, summary.reweighed) == (2, False)
    assert stored_pairs(corpus) == expected_pairs(edited + rows[2:], weighed=rows)


def test_an_edited_field_makes_the_corpus_stale_until_the_next_build(corpus):
    corpus.build(documents(range(4)), weight=WEIGHTS)
    assert not corpus.status()[0].stale
    corpus.sql("update documents set Tags = 'newt' where id = 1", write=True)
    assert corpus.status()[0].stale
    assert corpus.build()[0].tokenised == 1
    assert [row.id for row in corpus.search("newt")] == [1]


def test_no_ngram_joins_two_fields_and_weights_can_be_undone(corpus):
    corpus.build([{"title": "red <b>fox</b>", "body": "old owl"}], weight="title=2", ngrams=2, strip_html=True)
    assert sorted(row.term for row in corpus.vocabulary()) == ["fox", "old", "old owl", "owl", "red", "red fox"]
    corpus.build(weight=None)
    assert sorted(row.term for row in corpus.vocabulary()) == ["old", "old owl", "owl"]


@pytest.mark.parametrize("weight", ["title", "title=0", "title=nan", "body=2", "=2", 2])
def test_a_bad_weight_is_refused(corpus, weight):
    with pytest.raises(bowsql.UsageError, match="--weight takes"):
        corpus.build(documents(range(2)), weight=weight)


def test_a_weighted_field_must_exist(corpus):
    with pytest.raises(bowsql.UsageError, match="--title"):
        corpus.build([{"body": "red fox"}], weight="title=2")
    corpus.build(["red fox"])
    with pytest.raises(bowsql.BowsqlError, match="colour"):
        corpus.build(weight="colour=2")

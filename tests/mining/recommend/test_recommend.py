"""Recommendations, against Rocchio's formula on scikit-learn's vectors."""

import random

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

import bowsql
from bowsql import NotFoundError, UsageError

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox", "gnu", "hen", "owl", "pig"]


def table(**columns):
    return pa.table({"id": list(range(len(columns["body"])))} | columns)


def direction(vectors):
    total = vectors.sum(axis=0)
    return total / (np.linalg.norm(total) or 1)


@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), likes=st.integers(1, 3), unlikes=st.integers(0, 2))
def test_scores_words_and_closest_equal_the_reference(seed, likes, unlikes):
    chance = random.Random(seed)
    bodies = [" ".join(chance.choices(WORDS, k=chance.randint(1, 12))) for _ in range(20)]
    vectorizer = TfidfVectorizer(sublinear_tf=True, smooth_idf=False)
    vectors = vectorizer.fit_transform(bodies).toarray()
    parts = vectors * (direction(vectors[:likes]) - 0.5 * direction(vectors[likes : likes + unlikes]))
    scores, words = parts.sum(axis=1).round(8), vectorizer.get_feature_names_out()

    with bowsql.connect(":memory:") as corpus:
        corpus.build(table(body=bodies))
        found = corpus.recommend(range(likes), unlike=range(likes, likes + unlikes), n=None)
    assert [row.id for row in found] == [
        id for id in np.argsort(-scores, kind="stable") if id >= likes + unlikes and scores[id] > 0
    ]
    for row in found:
        adding = parts[row.id].round(9)
        assert row.score == pytest.approx(scores[row.id], abs=1e-8)
        assert row.words.split(", ") == [words[i] for i in np.argsort(-adding, kind="stable")[:5] if adding[i] > 0]
        assert row.closest_to == np.argmax((vectors[:likes] @ vectors[row.id]).round(9))


def test_one_liked_document_gives_its_neighbours(companies):
    found, neighbours = companies.recommend("V", "V", n=5), companies.similar("V", 5)
    assert [row.id for row in found] == [row.id for row in neighbours]
    assert [row.score for row in found] == pytest.approx([row.similarity for row in neighbours])
    assert found[0].words == ", ".join(row.word for row in companies.explain("V", found[0].id, 5))


def test_unlike_steers_away(companies):
    def ranks(**options):
        return {row.id: row.rank for row in companies.recommend("V", "MSFT", n=None, **options)}

    assert ranks(unlike="JPM").get("GS", 99) > ranks()["GS"]


def test_partitions_never_mix(corpus):
    corpus.build(table(body=["ant bee", "ant cat", "ant bee", "ant"], shop=list("aabb")), partition_by="shop")
    assert [row.id for row in corpus.recommend(0)] == [1]
    with pytest.raises(UsageError, match="differ in shop"):
        corpus.recommend(0, unlike=2)


def test_nothing_to_recommend_is_explained(corpus):
    corpus.build(table(body=["", "ant", "bee"]))
    found = corpus.recommend(0, 1)
    assert not len(found)
    assert "Document 0 has no terms" in found.notes[0]
    assert "No other document" in found.notes[1]
    assert not len(corpus.recommend(0))


def test_bad_ids(companies):
    with pytest.raises(UsageError, match="at least one"):
        companies.recommend([])
    with pytest.raises(UsageError, match="both liked"):
        companies.recommend("V", unlike="V")
    with pytest.raises(NotFoundError, match="O'Neil"):
        companies.recommend("V", unlike="O'Neil")


def test_command_line(cli):
    cli("demo")
    found = cli("recommend", "V", "AAPL", "--unlike", "IBM", "-n", 1, "--format", "csv", "--db", "demo.duckdb")
    header, row = found.out.splitlines()
    assert header == "rank,id,title,score,closest_to,words"
    assert row.startswith("1,AXP,American Express,")

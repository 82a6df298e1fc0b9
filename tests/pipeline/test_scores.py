"""What a score means and which pairs are kept, against scikit-learn and a plain reference."""

import csv
import subprocess
import sys
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reference import COMPANIES, kept_pairs, stored_pairs, unit_vectors
from sklearn.feature_extraction.text import TfidfVectorizer

import bowsql
from bowsql.engines.duckdb import DuckDBEngine
from bowsql.pipeline.scoring import job as scoring
from bowsql.settings import WEIGHTINGS

ANIMALS = ["red red red fox", "red fox hen", "red owl", "hen owl owl", "elk"]
bodies = st.lists(st.lists(st.sampled_from(["red", "fox", "hen", "owl", "elk"]), max_size=5).map(" ".join), max_size=14)


@pytest.mark.parametrize(
    ("weighting", "peer"),
    [
        ("log-tfidf", {"sublinear_tf": True, "smooth_idf": False}),
        ("smooth-tfidf", {}),
        ("tf", {"use_idf": False}),
        ("binary", {"use_idf": False, "binary": True}),
        ("idf", {"binary": True, "smooth_idf": False}),
    ],
)
def test_weights_match_scikit_learn(corpus, weighting, peer):
    with COMPANIES.open(encoding="utf-8") as file:
        texts = [row["body"].replace("'", " ") for row in csv.DictReader(file)]
    vectorizer = TfidfVectorizer(token_pattern=r"[^\W_]+", **peer)
    expected = vectorizer.fit_transform(texts).toarray()
    corpus.build(texts, weighting=weighting, stemmer=None, stop_words=None)
    matrix = corpus.matrix()
    columns = [vectorizer.vocabulary_[row.term] for row in matrix.terms]
    assert len(columns) == expected.shape[1]
    np.testing.assert_allclose(matrix.to_scipy().toarray().T, expected[:, columns], atol=1e-12)


@given(
    texts=bodies,
    weighting=st.sampled_from(WEIGHTINGS),
    top_k=st.sampled_from([None, 1, 2, 20]),
    threshold=st.sampled_from([0, 0.3, 0.5, 1]),
    blocks=st.integers(1, 3),
    threads=st.integers(1, 3),
)
def test_both_methods_give_the_references_table(texts, weighting, top_k, threshold, blocks, threads):
    texts = [*texts, "red yak"]
    vectors = unit_vectors({id: Counter(text.split()) for id, text in enumerate(texts, 1)}, weighting)
    expected = kept_pairs(vectors, top_k, threshold)
    small_blocks = patch.multiple(
        DuckDBEngine, kernel_blocks=lambda *_: blocks, block_join_rows=60 / blocks, block_weights=30 / blocks
    )
    with small_blocks, bowsql.connect(":memory:", threads=threads) as corpus:
        for method in ("sql", "kernel"):
            built = corpus.build(texts, weighting=weighting, top_k=top_k, min_similarity=threshold, method=method)
            assert built[0].method == method
            assert stored_pairs(corpus) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("weighting", "score"),
    [("tf", 0.730297), ("binary", 0.816497), ("idf", 0.786481), ("tfidf", 0.652355), ("smooth-tfidf", 0.696988)],
)
def test_a_pair_worked_by_hand(corpus, weighting, score):
    corpus.build(ANIMALS, weighting=weighting)
    assert stored_pairs(corpus)[2, 1] == pytest.approx(score, abs=1e-6)


def test_rounding_comes_before_any_comparison(corpus):
    corpus.build(["red fox hen", "red fox hen", "red elk", "red owl"], weighting="tf", min_similarity=0.5)
    assert stored_pairs(corpus) == {(2, 1): 1.0, (4, 3): 0.5}


def test_a_weightless_document_has_zeros_and_no_pairs(corpus):
    corpus.build(["red fox", "red fox hen"], weighting="tfidf", all_pairs=True)
    assert [row.freq_norm for row in corpus.sql("from documents_terms where id = 1")] == [0, 0]
    assert not stored_pairs(corpus)


def test_pruning_comes_before_normalising(corpus):
    corpus.build(["red red fox elk", "red fox fox", "owl"], preset="tsql")
    assert stored_pairs(corpus) == {(2, 1): 0.8}
    assert list(corpus.sql("select freq_incl, freq_norm from documents_terms where term = 'elk'")) == [(False, None)]


@pytest.mark.parametrize(
    ("bounds", "terms"),
    [
        ({"max_df": "2/3"}, "fox hen owl"),
        ({"max_df": 2 / 3}, "fox hen owl"),
        ({"max_df": "0.6666666666"}, "hen owl"),
        ({"max_df": 1}, "hen owl"),
        ({"max_df": 1.0}, "fox hen owl red"),
        ({"min_df": "50%"}, "fox red"),
        ({"max_terms": 3}, "fox hen red"),
        ({"max_terms": 2, "max_df": 2}, "fox hen"),
    ],
)
def test_bounds_are_exact_and_inclusive(corpus, bounds, terms):
    corpus.build(["red fox owl", "red fox", "red hen"], **bounds)
    assert sorted(row.term for row in corpus.vocabulary() if row.included) == terms.split()


def test_neighbors_and_shared_terms_agree_with_similarity(corpus):
    corpus.build(COMPANIES, top_k=3)
    assert list(corpus.sql("select count(*), max(rank) from neighbors")) == [(90, 3)]
    sums = corpus.sql("select aid, bid, sum(contribution) from shared_terms group by aid, bid")
    cosines = {(a, b): total for a, b, total in sums}
    for (a, b), score in stored_pairs(corpus).items():
        assert cosines[a, b] == pytest.approx(score, abs=1e-9) == cosines[b, a]


def test_fifty_thousand_ties_keep_only_the_first_ids(corpus):
    corpus.build([f"red fox hen owl ticket{number}" for number in range(50_000)], top_k=2)
    assert list(corpus.sql("select count(*), max(bid) from similarity")) == [(2 * 50_000 - 3, 2)]


def test_long_corpora_are_counted_in_blocks(corpus):
    texts = [f"red fox w{number % 7} " * 4000 + f"w{number}" for number in range(60)]
    with patch.object(DuckDBEngine, "block_text_bytes", 1_000_000):
        corpus.build(texts)
    stored = corpus.sql("select id, term, freq from documents_terms")
    counts = (Counter(text.split()).items() for text in texts)
    assert sorted(stored) == sorted((id, *item) for id, bag in enumerate(counts, 1) for item in bag)


@pytest.mark.parametrize("options", [{"all_pairs": True}, {"min_similarity": 0.1}, {"top_k": 200}])
@pytest.mark.parametrize("method", ["sql", "kernel"])
def test_too_many_pairs_are_refused_with_an_estimate(corpus, monkeypatch, options, method):
    monkeypatch.setattr(scoring, "MOST_PAIRS", 1000)
    with pytest.raises(bowsql.RefusedError, match=r"[45],[0-9]{3} pairs.*1,000.*--top-k"):
        corpus.build(["red fox"] * 100, method=method, **options)


def test_a_small_corpus_never_loads_the_compiler():
    code = "import bowsql, sys; bowsql.connect(':memory:').demo(); sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0

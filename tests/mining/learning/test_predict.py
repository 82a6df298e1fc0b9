import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge

import bowsql
from bowsql.mining.learning.linear import blended_by_the_other_half, ridge

WORTH = {"superb": 2, "pleasing": 1, "boring": -1, "dreadful": -2}
FILLER = [f"w{number}" for number in range(80)]


def reviews(count=200, seed=0, first_id=1):
    """Made-up reviews; every fourth has its stars only in `truth`."""
    rng = random.Random(seed)
    rows = []
    for number in range(count):
        words = rng.sample(list(WORTH), 2)
        stars = 5 + sum(map(WORTH.get, words)) + rng.gauss(0, 0.3)
        body = " ".join(words + rng.sample(FILLER, 8))
        rows.append({"id": first_id + number, "body": body, "stars": stars if number % 4 else None, "truth": stars})
    return rows


def rated(*pairs):
    return [{"id": id, "body": body, "stars": stars} for id, (body, stars) in enumerate(pairs, 1)]


@pytest.fixture(scope="module")
def learned():
    with bowsql.connect(":memory:") as corpus:
        corpus.build(reviews(), keep=["stars", "truth"])
        corpus.predict("stars")
        yield corpus


def test_explanation_adds_up_on_every_engine(anywhere):
    anywhere.build(reviews(80), keep="stars")
    # The other command's tables, whose columns have other types, are replaced.
    anywhere.classify("stars")
    first = anywhere.predict("stars")[0]
    (target,) = anywhere.predict(show="labels")
    assert first.score == pytest.approx(target.intercept + sum(row.contribution for row in anywhere.predict(explain=1)))
    assert [row.word for row in anywhere.predict(show="terms", n=1)] == ["superb", "dreadful"]
    errors = [abs(row.prediction - row.actual) for row in anywhere.predict(show="mistakes", n=5)]
    assert errors == sorted(errors, reverse=True)


@pytest.mark.parametrize("penalty", [0.5, 4.0])
def test_ridge_is_scikit_learns(penalty):
    rng = np.random.default_rng(0)
    matrix = sparse.random_array((40, 90), density=0.05, rng=rng, dtype=np.float32, format="csr")
    targets = rng.normal(3, size=(40, 3))
    reference = Ridge(penalty, fit_intercept=False).fit(matrix.toarray(), targets - targets.mean(axis=0))
    assert ridge(matrix, targets, penalty) == pytest.approx(reference.coef_.T, abs=0.02)


def test_no_row_chooses_its_own_blend():
    own_column = np.eye(5)[:, None, :]
    assert not blended_by_the_other_half(own_column, lambda shown: shown.astype(float)).any()


def test_at_least_as_good_as_ridge_on_tfidf(learned):
    rows = reviews()
    matrix = TfidfVectorizer().fit_transform(row["body"] for row in rows)
    truth, known = np.array([row["truth"] for row in rows]), np.array([row["stars"] is not None for row in rows])
    theirs = Ridge().fit(matrix[known], truth[known]).predict(matrix[~known])
    ours = [row.prediction for row in learned.predict(show="predictions")]
    assert metrics.mean_squared_error(truth[~known], ours) < metrics.mean_squared_error(truth[~known], theirs)


def test_quality_is_scikit_learns(learned):
    actual, guessed = zip(*learned.sql("select actual, prediction from model_held_out"), strict=True)
    assert sorted(actual) == sorted(row["stars"] for row in reviews() if row["stars"])
    references = {"mae": metrics.mean_absolute_error, "r2": metrics.r2_score, "rmse": metrics.root_mean_squared_error}
    found = {row.measure: (row.model, row.baseline) for row in learned.predict(show="quality")}
    assert found == {
        name: pytest.approx((measure(actual, guessed), measure(actual, [np.mean(actual)] * len(actual))))
        for name, measure in references.items()
    }


def test_noise_gives_a_warning_and_predictions_near_the_mean(corpus):
    rng = random.Random(0)
    corpus.build([row | {"stars": row["stars"] and rng.gauss(0, 1)} for row in reviews(600)], keep="stars")
    found = corpus.predict("stars")
    assert "not clearly better than that baseline" in " ".join(found.notes)
    assert np.std([row.prediction for row in found]) < 0.15


def test_predictions_stay_in_the_range_seen(corpus):
    known = [(f"{word} w{n} v{n}", stars) for n in range(20) for word, stars in (("superb", 5), ("dreadful", 1))]
    corpus.build(rated(*known, ("superb", None), ("unheard", None), ("", None)), keep="stars")
    extreme, unheard, empty = corpus.predict("stars")
    assert extreme.score > extreme.prediction == 5
    assert (unheard.prediction, unheard.has_evidence, empty.prediction) == (3, False, None)
    assert "held to the range" in corpus.predict(explain=41).notes[0]


@settings(max_examples=5)
@given(st.sampled_from([1e-12, -3.0, 1e15]), st.integers(-1000, 1000))
def test_units_do_not_matter(learned, scale, shift):
    rows = [row | {"stars": row["stars"] and (row["stars"] + shift) * scale} for row in reviews()]
    with bowsql.connect(":memory:") as corpus:
        corpus.build(rows, keep="stars")
        found = [row.prediction / scale - shift for row in corpus.predict("stars")]
    assert found == pytest.approx([row.prediction for row in learned.predict(show="predictions")], abs=0.02)


def test_partitions_equal_separate_corpora_on_every_engine(anywhere, learned):
    opposite = [row | {"stars": row["stars"] and -row["stars"]} for row in reviews(50, 1, first_id=1001)]
    rows = [row | {"shop": shop} for shop, own in (("b", reviews()), ("a", opposite)) for row in own]
    anywhere.build(rows, keep="stars", partition_by="shop")
    found = [row.prediction for row in anywhere.predict("stars", partition="b")]
    assert found == pytest.approx([row.prediction for row in learned.predict(show="predictions")])
    assert all(row.prediction < 0 for row in anywhere.predict(show="predictions", partition="a"))


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("n/a", "not a number in document 2: 'n/a'"),
        ("1,5", "not a number"),
        ("inf", "not a number"),
        ("1e999", "beyond"),
        ("4.0", "Every filled stars is 4"),
        ("", "Every filled stars is 4"),
    ],
)
def test_bad_targets(corpus, value, message):
    corpus.build(rated(("superb", "4"), ("dreadful", value), ("boring", None)), keep="stars")
    with pytest.raises(bowsql.UsageError, match=message):
        corpus.predict("stars")


def test_command_line_reads_numbers_from_text(cli, tmp_path):
    (tmp_path / "moves.csv").write_text('id,body,"the move"\na,profit up, +1.5\nb,loss down,-.5e0\nc,profit,\n')
    cli("build", "moves.csv", "--keep", "the move")
    shown = cli("predict", "--target", "the move", "--format", "csv")
    id, prediction, *_ = shown.out.splitlines()[1].split(",")
    assert id == "c" and 0.5 < float(prediction) <= 1.5
    assert "always giving the mean" in shown.err and "rough" in shown.err

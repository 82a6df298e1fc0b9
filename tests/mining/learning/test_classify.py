import json
import math
import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn import metrics
from sklearn.naive_bayes import ComplementNB

import bowsql
from bowsql.mining.learning import classify

TOPICS = {
    "fruit": ["apples", "pears", "plums", "grapes", "melons"],
    "tools": ["hammers", "saws", "drills", "chisels", "files"],
    "birds": ["robins", "wrens", "crows", "finches", "owls"],
}
FILLER = [f"w{number}" for number in range(60)]


def documents(count=90, seed=0, telling=3, first_id=1):
    """Made-up documents; every fourth has its topic only in `truth`."""
    rng = random.Random(seed)
    rows = []
    for number in range(count):
        topic = rng.choice(list(TOPICS))
        body = " ".join(rng.choices(TOPICS[topic], k=telling) + rng.choices(FILLER, k=8))
        rows.append({"id": first_id + number, "body": body, "kind": topic if number % 4 else None, "truth": topic})
    return rows


def labelled(*pairs):
    return [{"id": id, "body": body, "kind": kind} for id, (body, kind) in enumerate(pairs, 1)]


@pytest.fixture(scope="module")
def noisy():
    """A model that makes mistakes: a fifth of the labels are wrong."""
    rows = documents(200, telling=1)
    for row in rows[1::5]:
        row["kind"] = "fruit"
    with bowsql.connect(":memory:") as corpus:
        corpus.build(rows, keep="kind")
        corpus.classify("kind")
        yield corpus


def test_labels_the_rest_on_every_engine(anywhere):
    rows = [*documents(), {"id": 99, "body": "", "kind": " ", "truth": None}]
    anywhere.build(rows, keep="kind")
    found = anywhere.classify("kind")
    assert found.columns[:3] == ["id", "prediction", "score"]
    expected = [(row["id"], row["truth"]) for row in rows if row["kind"] not in TOPICS]
    assert [(row.id, row.prediction) for row in found] == expected
    assert anywhere.classify(explain=1)[0].word in TOPICS[rows[0]["truth"]]


def test_shows_the_model_on_every_engine(companies):
    notes = " ".join(companies.classify("SECTOR").notes)
    assert "none was predicted" in notes and "not clearly better" not in notes
    assert companies.classify(show="labels")[0][:2] == ("Technology", 6)
    accuracy = companies.classify(show="quality")[0]
    assert accuracy.model > accuracy.baseline == pytest.approx(6 / 30)
    assert len(companies.classify(show="mistakes")) == round(30 * (1 - accuracy.model))
    assert len(companies.classify(show="terms", n=2)) == 2 * 9


def test_public_tables_give_the_predictions(noisy):
    weights = {(row.label, row.term): row.weight for row in noisy.sql("from model_terms")}
    intercepts = dict(noisy.sql("select label, intercept from model_labels"))
    for id, prediction, score in noisy.sql("select id, prediction, score from predictions"):
        terms = list(noisy.sql(f"select term, freq_norm from documents_terms where id = {id}"))
        odds = {
            label: math.exp(intercept + sum(value * weights.get((label, term), 0) for term, value in terms))
            for label, intercept in intercepts.items()
        }
        assert prediction == max(odds, key=odds.get)
        assert score == pytest.approx(odds[prediction] / sum(odds.values()))


def test_quality_is_scikit_learns(noisy):
    actual, guessed = map(list, zip(*noisy.sql("select actual, prediction from model_held_out"), strict=True))
    commonest = ["fruit"] * len(actual)
    accuracy, f1 = noisy.classify(show="quality")
    assert accuracy.baseline < accuracy.model < 1
    for measure, reference in (
        (accuracy, metrics.accuracy_score),
        (f1, lambda *both: metrics.f1_score(*both, average="macro")),
    ):
        assert measure[1:3] == pytest.approx((reference(actual, guessed), reference(actual, commonest)))
    for row in noisy.classify(show="labels"):
        reference = metrics.precision_recall_fscore_support(actual, guessed, labels=[row.label])
        assert (row.precision, row.recall, row.f1, row.held_out) == pytest.approx(np.ravel(reference))


def test_explanation_adds_up_to_the_lead(noisy):
    intercepts = dict(noisy.sql("select label, intercept from model_labels"))
    row = noisy.classify(show="predictions")[0]
    leads = [
        intercepts[row.prediction]
        - intercepts[rival]
        + sum(term.contribution for term in noisy.classify(explain=row.id, against=rival))
        for rival in TOPICS.keys() - {row.prediction}
    ]
    assert row.score == pytest.approx(1 / (1 + sum(math.exp(-lead) for lead in leads)))


def test_naive_bayes_is_scikit_learns():
    matrix = sparse.csr_array(np.random.default_rng(0).random((12, 7)))
    labels = np.arange(12) % 3
    reference = ComplementNB(alpha=classify.SMOOTHING).fit(matrix, labels).feature_log_prob_.T
    found = classify._complement_bayes(matrix, np.eye(3)[labels])
    assert found == pytest.approx(reference - reference.mean(axis=1, keepdims=True))


def test_held_out_documents_are_not_learned_from(corpus):
    corpus.build(labelled(*((f"own{n} shared", "ab"[n % 2]) for n in range(100))), keep="kind")
    found = corpus.classify("kind", show="quality")
    assert found[0].model == pytest.approx(0.5, abs=0.1)
    assert "not clearly better" in " ".join(found.notes)


def test_a_large_set_holds_out_one_fold(corpus, monkeypatch):
    monkeypatch.setattr("bowsql.mining.learning.linear.ONE_FOLD_FROM", 50)
    corpus.build(documents(100), keep="truth")
    runs = []
    for seed in (1, 1, 2):
        corpus.classify("truth", seed=seed)
        runs.append(list(corpus.sql("select id, prediction from model_held_out order by id")))
    assert len(runs[0]) == 20
    assert runs[0] == runs[1] != runs[2]


def test_a_rare_label_is_found_without_false_alarms(corpus):
    rng = random.Random(0)
    bodies = [" ".join(rng.choices(FILLER, k=8)) + " refund" * (n % 25 == 0) for n in range(500)]
    kinds = [None if n >= 400 else "rare" if n % 25 == 0 else "usual" for n in range(500)]
    corpus.build(labelled(*zip(bodies, kinds, strict=True)), keep="kind")
    assert [row.id for row in corpus.classify("kind") if row.prediction == "rare"] == [401, 426, 451, 476]


@pytest.mark.parametrize(
    ("one", "other", "missing"),
    [(7, 2**60 + 1, None), (True, False, None), (1.5, 2.0, math.nan), ("'; drop --", "{{ x }}", "")],
)
def test_labels_keep_their_type(corpus, one, other, missing):
    corpus.build(labelled(("apples", one), ("saws", other), ("apples", missing), ("saws", missing)), keep="kind")
    found = [row.prediction for row in corpus.classify("kind")]
    assert found == [one, other] and type(found[0]) is type(one)
    assert corpus.classify(explain=3, against=other)[0].word == "apples"


def test_documents_that_say_nothing(corpus):
    known = [("apples", "a"), ("saws", "b"), ("drills saws", "b"), ("", "c")]
    corpus.build(labelled(*known, ("the", None), ("unheard", None)), keep="kind")
    found = corpus.classify("kind")
    assert [(row.prediction, row.has_evidence) for row in found] == [(None, False), ("b", False)]
    assert sum(note.endswith(": 1 document.") for note in found.notes) == 3
    with pytest.raises(bowsql.NotFoundError, match="has no terms"):
        corpus.classify(explain=5)


@pytest.mark.parametrize(
    ("column", "stored_as"), [("tenant", "tenant"), ("score", "partition_score"), ("f1", "partition_f1")]
)
def test_partitions_equal_separate_corpora(corpus, column, stored_as):
    tenants = {"x": documents(40, 1, 1), "y": documents(60, 2, 1, first_id=101)}
    alike = [{"id": 200 + n, "body": "apples", "kind": "fruit" if n else None, "truth": None} for n in range(3)]
    rows = [row | {column: tenant} for tenant, own in (tenants | {"z": alike}).items() for row in own]
    corpus.build(rows, keep="kind", partition_by=column)
    assert f"{column} z: Nothing was learned" in " ".join(corpus.classify("kind").notes)
    assert [row[:2] for row in corpus.classify(show="predictions", partition="z")] == [(200, None)]
    for tenant, own in tenants.items():
        with bowsql.connect(":memory:") as alone:
            alone.build(own, keep="kind")
            alone.classify("kind")
            for show in ("predictions", "quality", "labels", "terms", "mistakes"):
                expected = alone.classify(show=show).to_arrow().to_pylist()
                found = corpus.classify(show=show, partition=tenant).to_arrow().to_pylist()
                assert found == [pytest.approx(row | {stored_as: tenant}, abs=1e-6) for row in expected]


@settings(max_examples=8)
@given(st.lists(st.tuples(st.text("ab ", max_size=8), st.sampled_from(["p", "q", "r", None])), max_size=8))
def test_any_small_corpus_gets_probabilities(pairs):
    rows = labelled(("ab", "p"), ("ba", "q"), *pairs)
    with bowsql.connect(":memory:") as corpus:
        corpus.build(rows, keep="kind")
        found = corpus.classify("kind")
    assert [row.id for row in found] == [row["id"] for row in rows if row["kind"] is None]
    assert all(row.prediction is None or 1 / 3 - 1e-9 <= row.score <= 1 for row in found)


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([("apples", "a"), ("saws", "a"), ("owls", None)], "same kind"),
        ([("apples", ""), ("saws", None)], "nothing to learn from"),
        ([("", "a"), ("the", "b"), ("owls", None)], "has any terms"),
    ],
)
def test_nothing_to_learn(corpus, pairs, message):
    corpus.build(labelled(*pairs), keep="kind")
    with pytest.raises(bowsql.UsageError, match=message):
        corpus.classify("kind")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Give --label"),
        ({"label": "colour"}, "choices are kind"),
        ({"label": "kind", "seed": -1}, "--seed takes"),
        ({"show": "all"}, "--show takes"),
        ({"show": "terms", "explain": 1}, "not both"),
        ({"show": "terms", "against": "fruit"}, "goes with --explain"),
        ({"explain": 1, "against": "fish"}, "no label 'fish'"),
        ({"explain": 999}, "No document has the id"),
    ],
)
def test_bad_options(noisy, options, message):
    with pytest.raises(bowsql.BowsqlError, match=message):
        noisy.classify(**options)


@pytest.mark.parametrize("limit", ["MOST_LABELS", "MOST_CELLS"])
def test_limits_leave_the_stored_model(noisy, monkeypatch, limit):
    monkeypatch.setattr(classify, limit, 2)
    with pytest.raises(bowsql.RefusedError, match="Merge rare labels"):
        noisy.classify("kind")
    assert len(noisy.classify(show="labels")) == 3


def test_a_change_of_the_text_settings_discards_the_model(corpus):
    corpus.build(documents(20), keep="kind")
    corpus.classify("kind")
    corpus.build(stemmer="none")
    with pytest.raises(bowsql.NotFoundError, match="no model"):
        corpus.classify(explain=1)


def test_a_users_table_is_left_alone(corpus):
    corpus.build(documents(20), keep="kind")
    corpus.sql("create table predictions as select 1 as mine", write=True)
    with pytest.raises(bowsql.RefusedError, match="already a `predictions`"):
        corpus.classify("kind")


def test_command_line(cli, tmp_path):
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, documents(60))))
    cli("build", "rows.jsonl", "--keep", "kind")
    shown = cli("classify", "--label", "kind")
    assert len(shown.out.splitlines()) == 2 + 10 and "commonest label" in shown.err
    assert len(cli("classify", "--show", "predictions", "--format", "jsonl").out.splitlines()) == 15
    assert "rather than" in cli("classify", "--explain", 1).err
    assert "comes from `classify`" in cli("predict", "--explain", 1).err

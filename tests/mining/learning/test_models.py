"""Stored models: through changes, for new texts, several at once, and within one partition."""

import subprocess
import sys

import pytest

import bowsql

BODIES = {"fruit": "apples pears plums", "tools": "hammers saws drills"}


def row(id, kind=None, like=None, **others):
    price = {"fruit": 1.0, "tools": 9.0}.get(kind)
    return {
        "id": id,
        "title": f"t{id}",
        "body": f"{BODIES[like or kind]} w{id % 3}",
        "kind": kind,
        "price": price,
    } | others


def examples(first=1, **others):
    filled = [row(first + number, kind, **others) for number, kind in enumerate(["fruit", "tools"] * 6)]
    return [*filled, row(first + 12, like="fruit", **others)]


def predicted(corpus, table="predictions"):
    return dict(corpus.sql(f"select id, prediction from {table}"))


@pytest.fixture(autouse=True)
def standing_weights(monkeypatch):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 0)


@pytest.fixture
def learned(corpus):
    corpus.build(examples(), keep=["kind", "price"], reweigh_after=None)
    corpus.classify("kind")
    return corpus


@pytest.fixture
def tenants(corpus):
    corpus.build(examples(shop="north") + examples(101, shop="south"), keep=["kind", "price"], partition_by="shop")
    return corpus


def test_two_models_follow_on_every_engine(anywhere):
    anywhere.build(examples(), keep=["kind", "price"], reweigh_after=None)
    anywhere.classify("kind")
    anywhere.predict("price")
    added = anywhere.add([row(20, like="tools"), row(13, "fruit"), row(1, "tools", like="fruit")])
    assert "Predicted kind for 1 document, in the table predictions_kind." in added.notes
    assert predicted(anywhere, "predictions_kind") == {20: "tools"}
    assert predicted(anywhere) == predicted(anywhere, "predictions_price") == {20: pytest.approx(9, abs=1)}
    assert [row.prediction for row in anywhere.classify(text=["saws", "the", "plums"])] == ["tools", None, "fruit"]
    assert 1 not in {row.id for row in anywhere.sql("select id from model_held_out_price")}


def test_edits_and_removals(learned):
    learned.add([row(13, like="tools"), row(2, like="tools"), row(3, "fruit", title="Renamed")])
    assert predicted(learned) == {13: "tools", 2: "tools"}
    learned.add([row(13, like="tools", title="New")])
    learned.remove(2, 4)
    assert [(row.id, row.title) for row in learned.classify(show="predictions")] == [(13, "New")]
    assert {row.id for row in learned.sql("select id from model_held_out")} == set(range(1, 13)) - {2, 4}


def test_a_reweighing_scores_again_with_the_same_model(learned):
    model, (before,) = list(learned.sql("from model_terms")), learned.classify(show="predictions")
    learned.add([row(id, "fruit") for id in range(20, 40)])
    learned.build()
    (after,), (fresh,) = learned.classify(show="predictions"), learned.classify(text=row(13, "fruit")["body"])
    assert before.score != after.score == fresh.score
    assert list(learned.sql("from model_terms")) == model


def test_a_term_that_comes_back_keeps_its_weight(learned):
    learned.remove(*range(2, 13, 2))
    learned.build()
    learned.add([row(20, like="tools")])
    assert predicted(learned)[20] == "tools"


def test_a_build_sees_the_column_go_and_come_back(learned):
    learned.build([{"id": row["id"], "body": row["body"]} for row in examples()], replace=True)
    assert len(predicted(learned)) == 13
    learned.build(examples(), keep=["kind", "price"], replace=True)
    assert predicted(learned) == {13: "fruit"}


def test_a_source_is_labelled_and_not_added(learned, cli, tmp_path):
    found = learned.classify(
        source=[{"key": "b", "words": "saws"}, {"key": "a", "words": "pears"}], id="key", body="words"
    )
    assert [row[:2] for row in found] == [("a", "fruit"), ("b", "tools")]
    assert "UTC, from 12 documents" in found.notes[-1]
    assert learned.status()[0].documents == 13

    (tmp_path / "old.csv").write_text("body,stars\nsuperb,5\ndreadful,1\n")
    (tmp_path / "new.csv").write_text("body\ndreadful\n")
    cli("build", "old.csv", "--keep", "stars")
    cli("predict", "--target", "stars")
    answers = [cli("predict", *given, "--format", "csv").out for given in (["new.csv"], ["--text", "dreadful"])]
    assert answers[0] == answers[1] and float(answers[0].splitlines()[1].split(",")[1]) < 3


def test_each_column_keeps_its_model(learned):
    learned.sql("update bowsql_results set learned_at = timestamp '2020-01-02'", write=True)
    learned.sql("create table predictions_price as select 1 as mine", write=True)
    learned.classify("price")
    assert learned.classify(text="saws")[0].prediction == 9
    by_name = learned.classify(model="KIND", text="saws")
    assert by_name[0].prediction == "tools" and "2020-01-02" in by_name.notes[-1]
    assert predicted(learned, "predictions_price_2") == {13: 1}
    learned.classify("kind")
    assert predicted(learned) == predicted(learned, "predictions_kind") == {13: "fruit"}
    with pytest.raises(bowsql.NotFoundError, match="has one of kind, price"):
        learned.classify(model="colour")


def test_a_model_that_lost_a_table_says_so(learned):
    learned.sql("drop table model_terms", write=True)
    assert "Run `bowsql classify --label kind` again" in " ".join(learned.remove(13).notes)
    assert predicted(learned) == {}


def test_partitions_come_and_go(tenants):
    tenants.classify("kind")
    tenants.add([row(200, like="fruit", shop="east"), row(201, like="tools", shop="south")])
    assert predicted(tenants) == {13: "fruit", 113: "fruit", 200: None, 201: "tools"}
    new = [{"body": "saws", "shop": shop} for shop in ("north", "east", "west")]
    assert [row.prediction for row in tenants.classify(source=new)] == ["tools", None, None]
    with pytest.raises(bowsql.UsageError, match="--partition"):
        tenants.classify(text="saws")
    tenants.remove(*range(1, 14))
    for table in ("model_terms", "model_labels", "model_quality", "model_held_out"):
        assert {row.shop for row in tenants.sql(f"from {table}")} == {"south"}


def test_a_partition_hears_nothing_of_another(tenants):
    notes = " ".join(tenants.classify("kind", partition="north").notes)
    assert "south" not in notes and "for 1 document" in notes
    assert "from 12 documents" in tenants.classify(show="labels", partition="north").notes[-1]
    for id in (113, 999, "t113"):
        with pytest.raises(bowsql.NotFoundError, match=rf"^No document of shop north has the id '?{id}'?\.$"):
            tenants.classify(explain=id, partition="north")


def test_another_partitions_bad_value_is_not_shown(corpus):
    rows = [{"body": body, "stars": stars, "shop": shop} for body, stars, shop in ("p1n", "q2n", "r?s")]
    corpus.build(rows, keep="stars", partition_by="shop", stop_words=None)
    with pytest.raises(bowsql.UsageError, match=r"another's stars") as raised:
        corpus.predict("stars", partition="n")
    assert "?" not in str(raised.value)


def test_an_empty_list_is_no_label_on_every_engine(anywhere):
    anywhere.build([row | {"kind": [row["kind"]] if row["kind"] else []} for row in examples()], keep="kind")
    assert [row.id for row in anywhere.classify("kind")] == [13]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label": "kind", "text": "saws"}, "Learn first"),
        ({"label": "kind", "model": "kind"}, "Give one of them"),
        ({"text": "saws", "source": ["saws"]}, "not both"),
    ],
)
def test_options_that_do_not_go_together(learned, options, message):
    with pytest.raises(bowsql.UsageError, match=message):
        learned.classify(**options)


def test_following_and_applying_import_no_solver(tmp_path):
    with bowsql.connect(database := tmp_path / "corpus.duckdb") as corpus:
        corpus.build(examples(), keep="kind")
        corpus.classify("kind")
        corpus.duplicates()
    code = (
        "import sys, bowsql; corpus = bowsql.connect(sys.argv[1]); corpus.add(['hammers saws drills w0']);"
        "print(corpus.classify(text='saws')[0].prediction, {'scipy', 'sklearn'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", code, database], text=True) == "tools set()\n"


def test_a_column_keeps_its_table_names_after_new_text_settings(learned):
    learned.predict("price")
    learned.build(stemmer="none")
    assert predicted(learned, "predictions_kind") == {}
    learned.classify("kind")
    assert predicted(learned, "predictions_kind") == {13: "fruit"}


@pytest.mark.parametrize(("table", "id"), [("predictions", 13), ("duplicates", 1)])
def test_a_users_column_outlives_a_reweighing(learned, table, id):
    learned.duplicates()
    learned.sql(f"alter table {table} add column checked boolean; update {table} set checked = true", write=True)
    learned.add([row(22, like="fruit")])
    learned.build()
    checked = dict(learned.sql(f"select id, checked from {table}"))
    assert (checked[id], checked[22]) == (True, None)

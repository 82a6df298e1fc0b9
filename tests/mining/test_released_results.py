"""Models and groups that the released bowsql stored, which recorded neither the column nor the options."""

import pytest
from pipeline import test_migration

import bowsql

pytestmark = test_migration.pytestmark
BODIES = ["apples pears plums", "hammers saws drills"]
ROWS = [
    {"id": id, "body": BODIES[id % 2], "truth": "ab"[id % 2], "kind": "ab"[id % 2] if id < 12 else None}
    | {"colour": "ba"[id % 2] if id < 12 else None, "size": id % 2 if id < 10 else None, "shop": "xy"[id // 2 % 2]}
    for id in range(14)
]
NEW = {"id": 20, "body": BODIES[1], "truth": "b", "colour": "a", "shop": "x"}


@pytest.fixture
def migrated(tmp_path):
    """Runs commands on a released corpus, and opens it with today's bowsql."""

    def open_after(commands, **settings):
        with test_migration.released() as old, old.connect(tmp_path / "c.duckdb") as corpus:
            corpus.build(ROWS, keep=["truth", "colour", "kind", "size", "shop"], **settings)
            commands(corpus)
        return bowsql.connect(tmp_path / "c.duckdb")

    return open_after


@pytest.mark.parametrize("settings", [{}, {"partition_by": "shop"}])
def test_the_learned_column_is_found_among_its_likes(migrated, settings):
    with migrated(lambda old: old.classify("kind"), **settings) as corpus:
        assert "Predicted kind for 3 documents, in the table predictions." in corpus.add([NEW]).notes
        corpus.predict("size")
        assert [row[:2] for row in corpus.classify(model="kind")] == [(12, "a"), (13, "b"), (20, "b")]


def test_a_number_model_goes_on(migrated):
    with migrated(lambda old: old.predict("size")) as corpus:
        corpus.add([NEW])
        assert [round(row.prediction) for row in corpus.predict(show="predictions")] == [0, 1, 0, 1, 1]


def test_emptied_results_stay_empty(migrated):
    with migrated(lambda old: (old.classify("kind"), old.duplicates(), old.remove(0))) as corpus:
        corpus.add([NEW])
        assert not len(corpus.sql("select id from predictions union all select id from duplicates"))
        with pytest.raises(bowsql.NotFoundError, match="no model"):
            corpus.classify(text="saws")
        assert len(corpus.classify("kind")) == 3


def test_groups_under_unknown_options_are_not_merged(migrated):
    with migrated(lambda old: old.duplicates(same="shop")) as corpus:
        assert "did not record its options" in " ".join(corpus.add([NEW]).notes)
        corpus.remove(0, 5)
        sizes = dict(corpus.sql("select distinct group_id, group_size from duplicates"))
        assert sizes == {1: 3, 2: 3, 3: 3}

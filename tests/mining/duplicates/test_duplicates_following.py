"""After any change, the stored groups are those that a new run would find."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bowsql
from bowsql.mining.duplicates import following

WORDS = ["ant", "bee", "cat", "dog", "eel", "fox"]
NOTICE = "This course is offered every autumn. Ask the registry for dates and rooms."


@pytest.fixture(autouse=True)
def standing_weights(monkeypatch):
    monkeypatch.setattr("bowsql.pipeline.changes.refresh.FEWEST_STANDING", 0)


def stored(corpus):
    return [tuple(row) for row in corpus.sql("select * from duplicates order by id")]


def groups(corpus):
    return {row[0]: row[1] for row in stored(corpus)}


def documents(bodies, **others):
    return [{"id": id, "body": body, **others} for id, body in bodies.items()]


@settings(max_examples=10)
@given(
    seed=st.integers(0, 10**6),
    threshold=st.sampled_from([0.5, 0.7]),
    build=st.sampled_from([{"top_k": 2}, {"top_k": 30}, {"min_similarity": 0.95}]),
    upkeep=st.sampled_from([{"reweigh_after": None}, {"reweigh_after": 3, "partition_by": "shop"}]),
    rules=st.sampled_from([{}, {"as_written": False}, {"as_written": False, "prefer": "votes"}, {"same": "title"}]),
    most_mended=st.sampled_from([100, 100, 2]),
)
def test_changes_leave_what_a_new_run_finds(seed, threshold, build, upkeep, rules, most_mended):
    chance = random.Random(seed)

    def row(id, **given):
        start = chance.randrange(5)
        body = chance.choice([" ".join(WORDS[start : start + chance.randint(2, 4)])] * 5 + ["it is", ""])
        others = {"title": chance.choice("xy"), "votes": chance.randrange(9), "shop": "ab"[id % 2]}
        return {"id": id, "body": body, **others} | given

    rows = {id: row(id) for id in range(10, 34)}
    with bowsql.connect(":memory:") as corpus, pytest.MonkeyPatch.context() as patch:
        patch.setattr(following, "MOST_MENDED", most_mended)
        corpus.build(list(rows.values()), keep=["votes", "shop"], **build, **upkeep)
        corpus.duplicates(threshold, **rules)
        for step in range(4):
            id, action = chance.choice([*groups(corpus).values(), *rows]), chance.randrange(4)
            if action == 0:
                corpus.remove(rows.pop(id)["id"])
            else:
                new = {1: row(chance.choice([step, 40 + step])), 2: row(id), 3: row(id, body=rows[id]["body"])}[action]
                rows[new["id"]] = new
                corpus.add([new])
            followed = stored(corpus)
            corpus.duplicates(threshold, **rules)
            assert followed == stored(corpus)


def test_a_preferred_newcomer_turns_a_chain_over(corpus):
    chain = {id: " ".join(f"w{number}" for number in range(id, id + 4)) for id in range(1, 7)}
    corpus.build(documents(chain)[1:], weighting="binary", reweigh_after=None)
    corpus.duplicates(0.75, as_written=False)
    assert groups(corpus) == {2: 2, 3: 2, 4: 4, 5: 4}
    corpus.add(documents(chain)[:1])
    assert groups(corpus) == {1: 1, 2: 1, 3: 3, 4: 3, 5: 5, 6: 5}


def test_groups_follow_on_every_engine(anywhere):
    anywhere.build(documents({1: NOTICE, 2: NOTICE, 3: "ant bee", 4: "it is"}, title="a"), reweigh_after=None)
    anywhere.duplicates()
    added = anywhere.add(documents({5: NOTICE + " Autumn.", 6: "it is"}, title="b"))
    assert "Grouped 2 new or edited documents" in " ".join(added.notes)
    anywhere.remove(1)
    assert [(*row[:2], *row[3:]) for row in stored(anywhere)] == [
        (2, 2, 2, True, None, None),
        (4, 4, 2, True, None, None),
        (5, 2, 2, True, "autumn", None),
        (6, 4, 2, True, None, None),
    ]


def test_a_new_title_is_compared_again(corpus):
    corpus.build(documents({1: NOTICE, 2: NOTICE, 3: "ant"}, title="Algebra"), reweigh_after=None)
    corpus.duplicates(also_similar="title")
    corpus.add(documents({2: NOTICE}, title="Botany"))
    assert groups(corpus) == {}
    corpus.add(documents({4: NOTICE}, title="botany"))
    assert groups(corpus) == {2: 2, 4: 2}


def test_a_new_partition_gets_groups_of_its_own(corpus):
    corpus.build(documents({1: NOTICE, 2: "ant"}, shop="a"), partition_by="shop")
    corpus.duplicates()
    corpus.add(documents({3: NOTICE, 4: NOTICE}, shop="b"))
    assert groups(corpus) == {3: 3, 4: 3}


def test_a_document_deleted_by_sql_represents_no_newcomer(corpus):
    corpus.build(documents({1: NOTICE, 2: "ant"}), reweigh_after=None)
    corpus.duplicates()
    corpus.sql("delete from documents where id = 1", write=True)
    corpus.add(documents({3: NOTICE}))
    assert groups(corpus) == {}


def test_a_stray_value_does_not_turn_numbers_into_text(corpus):
    corpus.build([{"id": id, "body": NOTICE, "votes": votes} for id, votes in ((1, "9"), (2, "10"))], keep="votes")
    corpus.duplicates(prefer="votes")
    corpus.add(documents({3: NOTICE}, votes="n/a"))
    assert groups(corpus) == {1: 2, 2: 2, 3: 2}


def test_without_its_column_a_rule_groups_nothing_new(corpus):
    corpus.build(documents({1: NOTICE, 2: NOTICE, 3: NOTICE}, shop="a"), keep="shop")
    corpus.duplicates(same="shop")
    rebuilt = corpus.build(documents({1: NOTICE, 2: NOTICE, 4: NOTICE}), replace=True)
    assert "column shop, which is gone" in " ".join(rebuilt.notes)
    assert groups(corpus) == {1: 1, 2: 1}


@pytest.mark.parametrize("seed", range(3))
def test_changed_names_leave_what_a_new_run_finds(corpus, seed):
    chance = random.Random(seed)
    # Each spelling is one slip from the next, so that groups turn over.
    firsts = ["Harbourview", "Harborview", "Harborvew", "Harbrvew", "Harbor View"]

    def name():
        return f"{chance.choice(firsts)} {chance.choice(['Plumbing', 'Plumbng', 'Bakery', 'Bakery 2'])}"

    corpus.build(documents({id: name() for id in range(10, 22)}), preset="names", top_k=2, reweigh_after=None)
    corpus.duplicates("auto")
    for step in range(6):
        if step % 2:
            corpus.remove(chance.choice(list(groups(corpus).values())))
        else:
            corpus.add(documents({step: name()}))
        followed = stored(corpus)
        corpus.duplicates("auto")
        assert followed == stored(corpus)


@pytest.mark.parametrize("deleted", ["2", "2, 3"])
def test_names_deleted_by_sql_are_not_compared(corpus, deleted):
    names = {1: "Harbourview", 2: "Harborview", 3: "Harbourvew", 4: "Northgate"}
    corpus.build(documents(names), preset="names", reweigh_after=None)
    assert len(corpus.duplicates("auto")) == 3
    corpus.sql(f"delete from documents where id in ({deleted})", write=True)
    corpus.remove(1)
    assert groups(corpus) == {}


def test_a_name_deleted_by_sql_does_not_hide_its_twin(corpus):
    corpus.build(documents({1: "Harbourview", 2: "Northgate", 3: "Harborview"}), preset="names", reweigh_after=None)
    corpus.duplicates("auto", prefer="id")
    corpus.sql("delete from documents where id = 1", write=True)
    corpus.add(documents({0: "Harbourview"}))
    assert groups(corpus)[0] == 3

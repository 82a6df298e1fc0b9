"""Changes under standing weights, against a reference in plain Python."""

import itertools
import math
from collections import Counter
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from reference import Weighing, kept_pairs, recipe_terms, stored_pairs

import bowsql
from bowsql.pipeline.changes import refresh
from bowsql.settings import WEIGHTINGS

FEWEST = 3
WORDS = ["red", "fox", "foxes", "hen", "hens", "the", "owl", "elk", "yak"]
ANCHORS = {20: ("red fox", "a", None), 21: ("red hen", "a", None), 22: ("red fox", "a", None), 23: ("owl", "a", None)}
bodies = st.sampled_from(["red fox", "hen owl"]) | st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join)
documents = st.tuples(bodies, st.sampled_from("aab"), st.sampled_from([None, "One", "Two"]))
batches = st.dictionaries(st.integers(1, 12), documents, min_size=1, max_size=5)
pair_rules = st.sampled_from(
    [{"top_k": 1}, {"top_k": 2}, {"top_k": 2, "min_similarity": 0.4}, {"min_similarity": 0.5}, {"all_pairs": True}]
)
options = st.fixed_dictionaries(
    {
        "weighting": st.sampled_from(WEIGHTINGS),
        "reweigh_after": st.sampled_from([None, None, 4, 0]),
        "min_df": st.sampled_from([None, None, 2]),
        "max_terms": st.sampled_from([None, None, 4]),
        "partition_by": st.sampled_from([None, "tenant"]),
        "method": st.sampled_from(["sql", "kernel"]),
    }
)


@pytest.fixture(autouse=True)
def small_corpora_keep_their_weights(monkeypatch):
    monkeypatch.setattr(refresh, "FEWEST_STANDING", FEWEST)


def records(batch):
    return [{"id": id, "body": body, "tenant": tenant, "title": title} for id, (body, tenant, title) in batch.items()]


class Reference:
    def __init__(self, documents, options):
        self.documents, self.options, self.weighings, self.changed, self.seen = {}, options, {}, Counter(), {}
        self.become(documents, reweigh=True)

    def part(self, tenant):
        return tenant if self.options.get("partition_by") else None

    def bags(self, part):
        return {id: recipe_terms(body) for id, (body, tenant, _) in self.documents.items() if self.part(tenant) == part}

    def become(self, documents, reweigh=False):
        old, new = (
            {id: (body, self.part(tenant)) for id, (body, tenant, _) in each.items()}
            for each in (self.documents, documents)
        )
        touched = Counter(part for _, part in {(id, text[1]) for id, text in old.items() ^ new.items()})
        self.documents, options = documents, self.options
        for part in {part for _, part in (*old.values(), *new.values())}:
            had, bags = sum(each == part for _, each in old.values()), self.bags(part)
            self.changed[part] += touched[part]
            most = math.inf if options["reweigh_after"] is None else options["reweigh_after"]
            if reweigh or (touched[part] and (min(had, len(bags)) < FEWEST or self.changed[part] > most)):
                self.changed[part], self.seen[part] = 0, set()
                limits = {"low": options.get("min_df") or 1, "most": options.get("max_terms")}
                self.weighings[part] = bags and Weighing(bags, options.get("weighting", "log-tfidf"), **limits)
            self.seen[part].update(*bags.values())

    def check(self, corpus):
        terms, vocabulary, pairs = {}, {}, {}
        for part, weighing in self.weighings.items():
            bags = self.bags(part)
            vectors = {id: weighing.unit_vector(bag) for id, bag in bags.items()}
            terms |= {(id, t): (c, vectors[id].get(t, -1)) for id, bag in bags.items() for t, c in bag.items()}
            for term in self.seen[part]:
                counts = [bag[term] for bag in bags.values() if term in bag]
                vocabulary[part, term] = (len(counts), sum(counts), weighing.includes(term))
            pairs |= kept_pairs(vectors, self.options.get("top_k"), self.options.get("min_similarity") or 0)
        rows = corpus.sql("select id, term, freq, coalesce(freq_norm, -1) from documents_terms")
        assert len(rows) == len(terms)
        assert {row[:2]: row[2:] for row in rows} == {key: pytest.approx(row, abs=1e-12) for key, row in terms.items()}
        listed = [((getattr(row, "tenant", None), row.term), (*row[2:4], row.included)) for row in corpus.vocabulary()]
        assert sorted(listed) == sorted(vocabulary.items())
        assert stored_pairs(corpus) == pytest.approx(pairs, abs=1e-9)
        self.check_neighbors(corpus, pairs)
        status = corpus.status()[0]
        assert (status.documents, status.pairs, status.stale) == (len(self.documents), len(pairs), False)
        assert status.changed_since_weighing == self.changed.total()

    def check_neighbors(self, corpus, pairs):
        sides = sorted((a, -score, b) for pair, score in pairs.items() for a, b in (pair, pair[::-1]))
        expected = [
            (id, other, rank, self.documents[id][2], self.documents[other][2])
            for _, ranked in itertools.groupby(sides, lambda side: side[0])
            for rank, (id, _, other) in enumerate(list(ranked)[: self.options.get("top_k")], 1)
        ]
        query = "select id, neighbor_id, rank, title, neighbor_title from neighbors order by id, rank"
        assert list(corpus.sql(query)) == expected


class LivingCorpus(RuleBasedStateMachine):
    def __init__(self, connect):
        super().__init__()
        self.corpus = connect()

    @initialize(batch=batches, options=options, pair_rule=pair_rules)
    def build(self, batch, options, pair_rule):
        self.corpus.build(records(batch | ANCHORS), stemmer="porter", keep="tenant", **options, **pair_rule)
        self.reference = Reference(batch | ANCHORS, options | pair_rule)

    @rule(batch=batches)
    def add(self, batch):
        self.corpus.add(records(batch), replace=True)
        self.reference.become(self.reference.documents | batch)

    @precondition(lambda self: self.reference.documents.keys() - ANCHORS.keys())
    @rule(data=st.data())
    def remove(self, data):
        ids = data.draw(st.sets(st.sampled_from(sorted(self.reference.documents.keys() - ANCHORS.keys())), min_size=1))
        self.corpus.remove(ids)
        self.reference.become({id: row for id, row in self.reference.documents.items() if id not in ids})

    @rule(batch=batches, kept=st.sets(st.integers(1, 12), min_size=6))
    def sync(self, batch, kept):
        wanted = {id: row for id, row in self.reference.documents.items() if id in kept} | batch | ANCHORS
        self.corpus.sync(records(wanted), max_removed=None)
        self.reference.become(wanted)

    @rule(batch=batches, statement=st.integers(0, 45))
    def add_and_be_killed(self, batch, statement):
        engine, count = self.corpus._engine, itertools.count()
        execute = engine.execute

        def dying(sql):
            if next(count) == statement and sql != "commit":
                raise KeyboardInterrupt
            execute(sql)

        with patch.object(engine, "execute", dying), suppress(KeyboardInterrupt):
            self.add(batch)

    @rule(weighting=st.sampled_from(WEIGHTINGS), pair_rule=pair_rules)
    def rebuild(self, weighting, pair_rule):
        stored = {k: v for k, v in self.reference.options.items() if k not in ("top_k", "min_similarity", "all_pairs")}
        options = stored | pair_rule | {"weighting": weighting}
        assert self.corpus.build(**options)[0].tokenised == 0
        self.reference = Reference(self.reference.documents, options)
        with bowsql.connect(":memory:") as first:
            first.build(records(self.reference.documents), stemmer="porter", **options)
            assert [pytest.approx(tuple(row)) for row in self.corpus.vocabulary()] == list(
                map(tuple, first.vocabulary())
            )

    @invariant()
    def equals_the_reference(self):
        self.reference.check(self.corpus)

    def teardown(self):
        self.corpus.close()


def test_any_sequence_of_changes_equals_the_reference(connect, request):
    if request.node.callspec.params["connect"] == "spark":
        pytest.skip("Spark runs the fixed sequence")
    run_state_machine_as_test(lambda: LivingCorpus(connect), settings=settings(max_examples=12, stateful_step_count=8))


def test_a_fixed_sequence_scores_no_old_pair_again(anywhere):
    options = {"top_k": 2, "reweigh_after": None}
    anywhere.build(records(ANCHORS), stemmer="porter", keep="tenant", **options)
    reference = Reference(ANCHORS, options)
    batch = {1: ("red foxes", "a", "One"), 21: ("elk owl", "a", None), 23: ("owl", "a", "Two")}
    added = anywhere.add(records(batch))[0]
    assert (added.tokenised, added.reweighed) == (2, False)
    reference.become(ANCHORS | batch)
    anywhere.remove(20)
    reference.become({id: row for id, row in reference.documents.items() if id != 20})
    reference.check(anywhere)


def test_one_large_add_equals_many_small_ones():
    batch = records({1: ("yaks", "a", None), 2: ("yak elk", "a", None), 3: ("yak red", "a", None)})
    tables = []
    for loads in ([batch], [[row] for row in batch]):
        with bowsql.connect(":memory:") as corpus:
            corpus.build(records(ANCHORS), top_k=1, reweigh_after=None)
            for load in loads:
                corpus.add(load)
            words = corpus.sql("select word, term from vocabulary_words order by all")
            tables.append((list(corpus.vocabulary()), stored_pairs(corpus), list(words)))
    assert tables[0] == tables[1]
    assert ("yaks", "yak") in tables[0][2]


@pytest.mark.parametrize(("setting", "reweighs"), [("50%", [False, False, True]), (0, [True] * 3), (None, [False] * 3)])
def test_the_change_that_passes_the_limit_reweighs(corpus, setting, reweighs):
    corpus.build(records(ANCHORS), reweigh_after=setting)
    assert [corpus.add([{"id": id, "body": "elk"}])[0].reweighed for id in range(3)] == reweighs
    history = corpus.sql("select command, added, reweighed from bowsql_runs order by run")
    assert list(history) == [("build", 4, True), *(("add", 1, each) for each in reweighs)]


def test_private_numbers_are_for_life(corpus):
    numbers = "select id, term, bowsql_doc, bowsql_term from documents_terms where id >= 21 order by all"
    corpus.build(records(ANCHORS))
    before = list(corpus.sql(numbers))
    corpus.add([{"id": 1, "body": "ant"}])
    corpus.remove(20)
    corpus.build(weighting="tf")
    assert list(corpus.sql(numbers)) == before


def test_a_change_leaves_other_partitions_rows_alone(corpus):
    corpus.build(records(ANCHORS | {1: ("red", "b", None), 2: ("red elk", "b", None)}), partition_by="tenant")
    rows = "select rowid, id, term from documents_terms where id >= 20 order by all"
    before = list(corpus.sql(rows))
    assert corpus.add(records({3: ("elk", "b", None)}))[0].reweighed
    assert list(corpus.sql(rows)) == before

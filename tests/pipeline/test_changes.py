"""A corpus that changes, and ids that stay the user's own."""

import datetime

import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from reference import stored_pairs

import bowsql
from bowsql.pipeline.loading import incoming
from bowsql.text import analyzer

WORDS = ["red", "fox", "foxes", "Foxes.", "hen", "hens", "the", "owl"]
batches = st.dictionaries(st.integers(1, 8), st.lists(st.sampled_from(WORDS), max_size=5).map(" ".join), min_size=1)
ANCHOR = {0: "red yak"}


def records(bodies):
    return [{"id": id, "body": body} for id, body in bodies.items()]


def stored(corpus, columns="id, body"):
    return list(corpus.sql(f"select {columns} from documents order by id"))


class ChangingCorpus(RuleBasedStateMachine):
    @initialize(batch=batches)
    def build(self, batch):
        self.corpus, self.bodies, self.settings = bowsql.connect(":memory:"), batch | ANCHOR, {"top_k": 2}
        self.corpus.build(records(self.bodies), **self.settings)

    def count_new(self, batch):
        return sum(self.bodies.get(id) != body for id, body in batch.items())

    @rule(batch=batches)
    def add(self, batch):
        assert self.corpus.add(records(batch))[0].tokenised == self.count_new(batch)
        self.bodies |= batch

    @rule(batch=batches)
    def replace(self, batch):
        assert self.corpus.build(records(batch | ANCHOR), replace=True)[0].tokenised == self.count_new(batch)
        self.bodies = batch | ANCHOR

    @precondition(lambda self: len(self.bodies) > 1)
    @rule(data=st.data())
    def remove(self, data):
        id = data.draw(st.sampled_from(sorted(self.bodies)[1:]))
        assert self.corpus.remove(id)[0].tokenised == 0
        del self.bodies[id]

    @rule(change=st.sampled_from([{"weighting": "bm25"}, {"max_terms": 2}, {"max_terms": None}, {"top_k": 1}]))
    def reweigh(self, change):
        assert self.corpus.build(**change)[0].tokenised == 0
        self.settings |= change

    @rule(change=st.sampled_from([{"ngrams": 2}, {"ngrams": 1}, {"stemmer": "none"}]))
    def reanalyse(self, change):
        self.corpus.build(**change)
        self.settings |= change

    @invariant()
    def equals_a_fresh_build(self):
        terms = "select id, term, freq, freq_incl, round(freq_norm, 9) from documents_terms order by all"
        with bowsql.connect(":memory:") as fresh:
            fresh.build(records(self.bodies), **self.settings)
            assert stored(self.corpus) == stored(fresh)
            assert list(self.corpus.vocabulary()) == list(fresh.vocabulary())
            assert list(self.corpus.sql(terms)) == list(fresh.sql(terms))
            assert stored_pairs(self.corpus) == stored_pairs(fresh)


TestChangingCorpus = ChangingCorpus.TestCase
TestChangingCorpus.settings = settings(max_examples=10, stateful_step_count=7)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame, pa.table])
def test_frames_keep_their_ids(corpus, frame):
    corpus.build(frame({"ID": [20, 10], "Text": ["red fox", None]}))
    assert stored(corpus) == [(10, ""), (20, "red fox")]


def test_the_same_build_again_does_nothing(corpus):
    corpus.build(["red fox", "red hen"], min_df=1)
    again = corpus.build(["red fox", "red hen"], min_df=1)
    assert (again[0].tokenised, again[0].method) == (0, None)
    assert "Nothing has changed." in again.notes


@pytest.mark.parametrize(
    "source",
    [
        [{"id": 1, "body": "red fox", "stars": 1}],
        [{"id": 1, "body": "red fox", "stars": 1}, {"id": 2, "body": "elk", "stars": 2}],
        [{"id": 1, "body": "red fox", "stars": 1}, {"id": 2, "body": "hen", "stars": 3}],
        [{"id": 1, "body": "red fox"}, {"id": 2, "body": "hen"}],
    ],
    ids=["dropped", "changed", "kept value changed", "kept column dropped"],
)
def test_a_build_that_would_lose_something_is_refused(corpus, source):
    corpus.build([{"id": 1, "body": "red fox", "stars": 1}, {"id": 2, "body": "hen", "stars": 2}], keep="stars")
    with pytest.raises(bowsql.RefusedError, match=r"--replace.*add"):
        corpus.build(source)
    assert stored(corpus, "*") == [(1, None, "red fox", 1), (2, None, "hen", 2)]
    corpus.build(source, replace=True)
    assert len(stored(corpus)) == len(source)


def test_max_removed_stops_a_half_loaded_source(corpus):
    corpus.build(["fox"] * 10)
    with pytest.raises(bowsql.RefusedError, match="3 of 10"):
        corpus.build(["fox"] * 7, replace=True, max_removed="20%")
    assert corpus.build(["fox"] * 8, replace=True, max_removed="20%")[0].removed == 2


def test_rows_without_ids_go_past_the_highest_ever_given(corpus):
    corpus.build(["fox", "hen", "owl"])
    corpus.remove(3)
    for _ in range(2):
        corpus.add(["elk", "elk"])
    corpus.add(["fox"])
    assert stored(corpus) == [(1, "fox"), (2, "hen"), (4, "elk"), (5, "elk"), (6, "fox")]


def test_the_first_load_fixes_the_id_type(corpus, tmp_path):
    (path := tmp_path / "d.csv").write_text("id,body\n7,fox\n-8,hen\n")
    corpus.build(path)
    corpus.add([{"id": "9", "body": "owl"}])
    assert [row.id for row in stored(corpus)] == [-8, 7, 9]
    path.write_text("id,body\n007,fox\n")
    with pytest.raises(bowsql.SourceError, match=r"'007'.*--replace"):
        corpus.add(path)
    corpus.build(path, replace=True)
    corpus.add([{"id": 7, "body": "elk"}])
    assert stored(corpus) == [("007", "fox"), ("7", "elk")]


@pytest.mark.parametrize(("ids", "message"), [([1, 77, 77], "77 occurs 2 times"), ([1, None], "missing once.*2")])
def test_a_repeated_or_missing_id_is_shown(corpus, ids, message):
    with pytest.raises(bowsql.SourceError, match=message):
        corpus.build([{"id": id, "body": f"fox {place}"} for place, id in enumerate(ids)])


def test_removing_an_unknown_id_removes_nothing(corpus):
    corpus.build(["fox", "hen"])
    for unknown in (3, "x"):
        with pytest.raises(bowsql.NotFoundError, match=repr(unknown)):
            corpus.remove(1, unknown)
    assert corpus.remove([1, 2])[0].documents == 0
    assert not len(corpus.search("fox"))


def test_later_loads_remember_their_columns(corpus, tmp_path):
    corpus.build([{"no": 1, "head": "Red", "words": "fox", "stars": 5}], id="no", body=["head", "words"], keep="stars")
    (path := tmp_path / "d.csv").write_text("No,Head,Words,Stars\n2,Blue,hen,4.5\n")
    corpus.add(path)
    corpus.add([{"id": 1, "body": "owl"}])
    assert stored(corpus, "id, body, stars") == [(1, "owl", 5), (2, "Blue\n\nhen", 4.5)]


def test_an_update_without_a_title_column_keeps_the_title(corpus):
    corpus.build([{"id": 1, "title": "Foxes", "body": "fox"}])
    corpus.add([{"id": 1, "body": "hen"}])
    assert stored(corpus, "*") == [(1, "Foxes", "hen")]


@pytest.mark.parametrize(
    ("first", "later", "options"),
    [
        (7, "007", {"partition_by": "k"}),
        (12345, "00701", {"keep": "k"}),
        (2**53 + 1, 0.5, {"keep": "k"}),
        (datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3), {"keep": "k"}),
    ],
)
def test_a_kept_value_is_never_rounded_to_fit(corpus, first, later, options):
    corpus.build([{"body": "fox", "k": first}], **options)
    with pytest.raises(bowsql.SourceError, match=r"\bk\b"):
        corpus.add([{"body": "fox", "k": later}])
    assert stored(corpus, "k") == [(first,)]


def test_a_source_that_lacks_the_id_column_is_not_numbered(corpus):
    corpus.build([{"ticket": 101, "body": "fox"}], id="ticket")
    for load in (corpus.add, lambda source: corpus.build(source, replace=True)):
        with pytest.raises(bowsql.SourceError, match=r"'ticket'.*--id none"):
            load([{"number": 101, "body": "hen"}])
    corpus.add(["owl"], id="none")
    corpus.add([{"ticket": 7, "body": "elk"}])
    assert stored(corpus) == [(7, "elk"), (101, "fox"), (102, "owl")]


def test_a_wider_number_is_no_change_and_a_kept_column_can_be_dropped(corpus):
    rows = [{"body": "fox", "k": 1}, {"body": "hen", "k": 2.5}]
    corpus.build(rows[:1], keep="k")
    assert corpus.build(rows)[0].updated == 0
    corpus.build(rows, keep="none", replace=True)
    assert corpus.sql("from documents").columns == ["id", "title", "body"]


def test_part_of_a_folder_keeps_its_ids(corpus, tmp_path):
    (tmp_path / "sub").mkdir()
    (note := tmp_path / "sub" / "a.txt").write_text("fox")
    corpus.build(tmp_path)
    for source, text in ((note, "hen"), (note.parent, "owl")):
        note.write_text(text)
        corpus.add(source)
        assert stored(corpus) == [("sub/a.txt", text)]


def test_replace_changes_a_columns_type_everywhere(corpus):
    corpus.build([{"body": "fox", "k": "1"}] * 2, partition_by="k")
    corpus.build([{"body": "fox", "k": 1}] * 2, replace=True)
    assert stored(corpus, "k")[0].k == corpus.pairs()[0].k == 1


@pytest.mark.parametrize(
    "edit",
    [
        "update documents set body = 'red hen' where id = 1",
        "update documents set title = 'New' where id = 1",
        "insert into documents values (9, null, null)",
        "delete from documents where id = 3",
    ],
)
def test_an_edit_by_sql_makes_the_corpus_stale_until_it_is_built(corpus, edit):
    corpus.build(["red fox", "red hen", "owl"])
    corpus.sql(edit, write=True)
    assert corpus.status()[0].stale
    corpus.build()
    assert not corpus.status()[0].stale
    with bowsql.connect(":memory:") as fresh:
        fresh.build(corpus.sql("from documents").to_arrow())
        assert list(corpus.pairs()) == list(fresh.pairs())
        assert stored(corpus) == stored(fresh)


def test_terms_of_two_analysis_versions_never_meet(corpus, monkeypatch):
    corpus.build(["red fox", "red hen"])
    monkeypatch.setattr(analyzer, "RULES_VERSION", analyzer.RULES_VERSION + 1)
    assert corpus.status()[0].stale
    with pytest.raises(bowsql.RefusedError, match="bowsql build"):
        corpus.search("fox")
    assert corpus.add(["owl"])[0].tokenised == 3


def test_settings_stay_until_they_are_undone(corpus):
    def rule():
        return corpus.status()[0].pairs_kept

    corpus.build(["red fox"], keep_case=True, min_similarity=0.5, max_terms=5)
    corpus.build(weighting="tf")
    assert (rule(), corpus.status()[0].keep_case) == ("all pairs at or above 0.5", True)
    corpus.build(top_k=3, keep_case=False, max_terms="none")
    assert (rule(), corpus.status()[0].keep_case, corpus.status()[0].max_terms) == (
        "each document's 3 best",
        False,
        None,
    )
    corpus.build(all_pairs=True)
    corpus.build(all_pairs=False)
    assert rule() == "each document's 10 best"
    corpus.build(preset="default")
    assert corpus.status()[0].weighting == "log-tfidf"


def test_titled_documents_without_terms_get_a_hint(corpus):
    notes = corpus.build([{"title": "Foxes", "body": ""}, {"title": "Hens", "body": "hen"}]).notes
    assert "--body title --body body" in notes[-1]


def test_a_document_past_the_size_limit_is_refused(corpus, monkeypatch):
    monkeypatch.setattr(incoming, "LONGEST_DOCUMENT", 10)
    with pytest.raises(bowsql.RefusedError, match="11 bytes"):
        corpus.build(["red red fox"])


def test_no_partition_may_be_named_like_a_column_that_it_would_stand_beside(corpus):
    corpus.build([{"body": "red fox", "tenant": "a"}], partition_by="tenant")
    tables = corpus.tables
    beside = {column.name for table in (tables.vocabulary, tables.similarity, tables.neighbors) for column in table.c}
    for name in beside - {"tenant"}:
        with pytest.raises(bowsql.BowsqlError, match="would clash"):
            corpus.build([{"body": "red fox", name: "a"}], partition_by=name, replace=True)


def test_kept_columns_can_be_named_afresh(corpus):
    rows = [{"body": "red fox", "email": "a", "team": "b"}]
    corpus.build(rows, keep="email")
    corpus.build(rows, keep=["none", "team"], replace=True)
    assert corpus.sql("from documents").columns == ["id", "title", "body", "team"]


def test_a_footer_that_makes_ids_text_is_named(corpus, tmp_path):
    (tmp_path / "d.csv").write_text("id,body\n1,red fox\n2,red hen\nExported by Helpdesk,\n")
    assert any("text because of 'Exported by Helpdesk'" in note for note in corpus.build(tmp_path / "d.csv").notes)


def test_a_path_that_ends_in_an_id_suggests_it(corpus):
    corpus.build([{"id": "food/Bread.md", "body": "rye"}])
    with pytest.raises(bowsql.NotFoundError, match=r"Did you mean 'food/Bread\.md'"):
        corpus.similar("./notes/food/Bread.md")


def test_a_result_carries_its_duration(corpus):
    built = corpus.build(["red fox", "red hen"])
    assert 0 < corpus.sql("select seconds from bowsql_runs")[0].seconds <= built.seconds

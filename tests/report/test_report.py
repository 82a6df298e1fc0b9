"""What the report's file holds. test_report_browser.py tests what it does."""

import csv
import html
import json
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reference import COMPANIES
from scipy.cluster import hierarchy

import bowsql
from bowsql.output.result import counted
from bowsql.report import pairs, solving
from bowsql.report.colorings import by_column

SUBJECTS = [[f"{subject}{letter}x" for letter in "abcdefghijkl"] for subject in ("farm", "ship", "mine")]


class Page:
    def __init__(self, corpus, folder, **options):
        self.result = corpus.report(folder / "report.html", **options)
        whole = (folder / "report.html").read_text(encoding="utf-8")
        markup, data = re.search(r'<body>(.*)<script id="data"[^>]*>(.*?)</script>', whole, re.DOTALL).groups()
        self.data = json.loads(data)
        self.text = " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())
        self.everything = markup + data
        self.documents = self.data["documents"]
        self.sampled = self.documents[: self.data["sampled"]]

    def neighbors(self, document):
        return [(self.documents[pair["to"]]["id"], pair["similarity"]) for pair in document["neighbors"]]

    def groups(self, name):
        """Each sampled id's group."""
        (coloring,) = (coloring for coloring in self.data["colorings"] if coloring["name"] == name)
        return {doc["id"]: value for doc, value in zip(self.sampled, coloring["values"], strict=True)}


def about_subjects(count):
    """Document `i` is about subject `i % 3`."""
    random = np.random.default_rng(0)
    return [{"id": i, "body": " ".join(random.choice(SUBJECTS[i % 3], 9))} for i in range(count)]


def as_sets(groups):
    return {frozenset(str(id) for id in groups if groups[id] == group) for group in groups.values()}


def assert_true_neighbors(corpus, page, documents):
    for document in documents:
        expected = [(str(row.id), pytest.approx(row.similarity, abs=1e-6)) for row in corpus.similar(document["id"], 8)]
        assert page.neighbors(document) == expected


def test_neighbors_words_and_colors_agree_with_the_commands(companies, tmp_path):
    page = Page(companies, tmp_path, color="SECTOR")
    visa = next(document for document in page.documents if document["id"] == "V")
    assert_true_neighbors(companies, page, [visa])
    explained = companies.explain("V", "AXP", 5)
    assert visa["neighbors"][0]["words"] == [row.word for row in explained]
    assert visa["neighbors"][0]["shares"] == [round(100 * row.share) for row in explained]
    assert visa["words"][:5] == [row.word for row in companies.terms("V", 5)]
    with COMPANIES.open(encoding="utf-8") as file:
        assert as_sets(page.groups("sector")) == as_sets({row["id"]: row["sector"] for row in csv.DictReader(file)})
    best = companies.pairs(1)[0]
    assert re.search(rf"{best.btitle} {best.atitle} [a-z, ]+ {best.similarity:.3f}", page.text)


def test_heat_map_has_every_cosine_and_the_average_linkage_tree(corpus, tmp_path):
    corpus.build(COMPANIES)
    page = Page(corpus, tmp_path)
    heat = page.data["heat_map"]
    row = {page.documents[index]["id"]: place for place, index in enumerate(heat["order"])}
    cells = list(corpus.sql("select id, dense_rank() over (order by term) as t, freq_norm from documents_terms"))
    vectors = np.zeros((30, len(cells) + 1))
    for id, term, weight in cells:
        vectors[row[id], term] = weight
    shown = np.eye(30)
    for a, b, similarity, _ in heat["cells"]:
        shown[a, b] = shown[b, a] = similarity
    np.testing.assert_allclose(shown, vectors @ vectors.T, atol=1e-6)
    merges = hierarchy.linkage(vectors, "average", "cosine")
    lowest = min(heat["branches"], key=lambda branch: branch["heights"][1])
    assert sorted(branch["heights"][1] for branch in heat["branches"]) == pytest.approx(merges[:, 2], abs=1e-4)
    assert set(lowest["places"]) == set(merges[0, :2])


def test_vocabulary_charts_count_terms_and_mark_the_bounds(corpus, tmp_path):
    corpus.build(COMPANIES, min_df="5%", max_df="1/4")
    data, terms = Page(corpus, tmp_path).data, list(corpus.vocabulary())
    assert data["bounds"] == {"min-df": 2, "max-df": 7}
    kept = Counter(term.doc_freq for term in terms if 2 <= term.doc_freq <= 7)
    assert {row["doc_freq"]: row["kept"] for row in data["frequencies"] if row["kept"]} == kept
    counts = sorted((term.term_freq for term in terms), reverse=True)
    assert [point["term_freq"] for point in data["zipf"]] == [counts[point["rank"] - 1] for point in data["zipf"]]
    assert (data["zipf"][0]["rank"], data["zipf"][-1]["rank"]) == (1, len(terms))


@pytest.mark.parametrize("kept", [{}, {"top_k": 2}, {"min_similarity": 0.99}, {"all_pairs": True}])
def test_a_sample_is_declared_and_has_true_neighbors_whatever_was_kept(corpus, tmp_path, kept):
    corpus.build(about_subjects(120), **kept)
    page = Page(corpus, tmp_path, sample=10)
    assert "a sample of 10 of the 120 documents" in page.text
    assert page.data["heat_map"] is None
    assert_true_neighbors(corpus, page, page.sampled)
    assert {key for document in page.documents[10:] for key in document} == {"id", "label"}


@pytest.mark.parametrize(("count", "most_solved"), [(30, 1000), (150, 1000), (300, 120)])
def test_the_map_and_clusters_keep_subjects_together(corpus, tmp_path, monkeypatch, count, most_solved):
    monkeypatch.setattr(solving, "MOST_SOLVED", most_solved)
    corpus.build(about_subjects(count))
    page = Page(corpus, tmp_path, sample=60)
    places = np.array([document["at"] for document in page.sampled])
    subjects = np.array([int(document["id"]) % 3 for document in page.sampled])
    distances = np.linalg.norm(places[:, None] - places, axis=2) + 9 * np.eye(len(places))
    assert (subjects[distances.argmin(axis=1)] == subjects).all()
    assert all(len({int(id) % 3 for id in cluster}) == 1 for cluster in as_sets(page.groups("Cluster")))
    assert (f"k-means on a sample of {most_solved}" in page.text) == (count > most_solved)


def test_a_seed_repeats_the_page(corpus, tmp_path):
    corpus.build(about_subjects(120))
    first, again, other = (Page(corpus, tmp_path, sample=15, seed=seed) for seed in (1, 1, 2))
    assert first.data == again.data
    assert first.groups("Cluster").keys() != other.groups("Cluster").keys()


def test_stored_clusters_and_topics_are_shown(corpus, tmp_path):
    corpus.build(COMPANIES)
    corpus.cluster(k=9)
    corpus.topics(k=2)
    page = Page(corpus, tmp_path)
    stored = corpus.sql("select id, cluster - 1 from clusters")
    strongest = corpus.sql("select id, arg_max(topic, weight) - 1 from document_topics group by id")
    assert page.groups("Cluster") == dict(map(tuple, stored))
    assert page.groups("Topic") == dict(map(tuple, strongest))
    assert "Clusters As stored" in page.text


@pytest.mark.parametrize("stored", [False, True])
def test_a_partition_gets_the_page_of_a_separate_corpus(corpus, tmp_path, stored):
    ours = [row | {"id": 2 * row["id"], "tenant": "ours"} for row in about_subjects(24)]
    theirs = [
        {"id": 2 * row["id"] + 1, "title": "secret", "body": row["body"] + " secret", "tenant": "secret"}
        for row in about_subjects(60)
    ]
    ours = [row | {"title": f"Ours {row['id']}"} for row in ours]
    corpus.build(ours + theirs, partition_by="tenant")
    with bowsql.connect(":memory:") as separate:
        separate.build(ours)
        for each in (corpus, separate) if stored else ():
            each.cluster(k=3)
            each.topics(k=3)
        page, expected = Page(corpus, tmp_path, partition="ours"), Page(separate, tmp_path)
    assert page.data == expected.data
    assert page.text.replace("tenant: ours ", "") == expected.text
    assert "secret" not in page.everything
    with pytest.raises(bowsql.UsageError, match="--partition"):
        corpus.report(tmp_path / "all.html")


def test_a_partition_with_stored_topics_and_few_kept_pairs_on_every_engine(anywhere, tmp_path):
    rows = [
        row | {"tenant": "ours" if row["id"] % 2 else "secret", "year": 2000 + row["id"] // 12}
        for row in about_subjects(24)
    ]
    anywhere.build(rows, keep="year", partition_by="tenant", top_k=1)
    anywhere.topics(k=3)
    page = Page(anywhere, tmp_path, partition="ours", color="tenant", time="year")
    assert "2000: 6 documents 2001: 6 documents" in page.text
    assert as_sets(page.groups("Topic")) == as_sets({id: id % 3 for id in range(1, 24, 2)})
    assert_true_neighbors(anywhere, page, page.sampled[:1])
    assert "secret" not in page.everything


def test_text_edited_since_the_build_is_left_out(corpus, tmp_path):
    corpus.build([row | {"tenant": "ours"} for row in about_subjects(6)], partition_by="tenant")
    corpus.sql("update documents set tenant = 'secret', body = repeat('secret ', 9) where id = 0", write=True)
    page = Page(corpus, tmp_path, partition="ours", color="tenant")
    assert "secret" not in page.everything
    assert "stale: 1 document" in page.text


def test_nothing_of_a_deleted_document_is_served(corpus, tmp_path):
    rows = [row | {"title": f"Kept {row['id']}", "body": row["body"] + " shared"} for row in about_subjects(9)]
    gone = [{"id": 90 + i, "title": "Secret", "body": f"{rows[0]['body']} {'secret ' * (1 + 9 * i)}"} for i in range(2)]
    corpus.build(rows + gone)
    corpus.cluster(k=3)
    corpus.topics(k=3)
    assert "secret" in Page(corpus, tmp_path).everything
    corpus.sql("delete from documents where id >= 90", write=True)
    page = Page(corpus, tmp_path)
    assert "secret" not in page.everything.lower()
    assert [document["id"] for document in page.documents] == list("012345678")
    assert page.result[0].documents == 9 and "stale: 2 documents" in page.text


def words_about(page, index):
    """Every word that the page ties to a document."""
    document = page.documents[index]
    texts = [document["id"], document["label"], document.get("excerpt", ""), *document.get("words", [])]
    texts.append(page.data["paired_excerpts"].get(str(index), ""))
    for own, other in enumerate(page.sampled):
        texts += [word for pair in other["neighbors"] if index in (own, pair["to"]) for word in pair["words"]]
    for pair in page.data["pairs"]:
        texts += [word for side in "ab" if pair[side] == index for word in pair["words"] + pair[f"only_{side}"]]
    heat = page.data["heat_map"] or {"cells": []}
    texts += [word for *ends, _, words in heat["cells"] if index in (heat["order"][e] for e in ends) for word in words]
    return set(re.findall(r"\w+", " ".join(texts).lower()))


@settings(max_examples=12)
@given(
    st.lists(
        st.lists(st.sampled_from(["Red", "fox,", "hen", "owl!"]), min_size=1, unique=True), min_size=1, max_size=6
    ),
    st.sampled_from(["none", "title", "tail", "id"]),
    st.sampled_from([{}, {"sample": 1}, {"excerpt": None}]),
)
def test_no_short_body_can_be_put_together(tmp_path, bodies, named_by, options):
    rows = [{"id": f"{i}", "title": "", "body": " ".join(words)} for i, words in enumerate(bodies)]
    for row, words in zip(rows, bodies, strict=True):
        row["title"] = {"title": row["body"], "tail": words[-1]}.get(named_by, "")
        row["id"] += f" {row['body']}" * (named_by == "id")
    with bowsql.connect(":memory:") as corpus:
        corpus.build(rows)
        page = Page(corpus, tmp_path, **options)
    assert "no whole body" in page.text
    assert len({document["id"] for document in page.documents}) == len(page.documents)
    for index, document in enumerate(page.documents):
        body = rows[int(document["id"][0])]["body"]
        assert set(re.findall(r"\w+", body.lower())) - words_about(page, index)


def test_runs_of_characters_do_not_spell_a_withheld_word(corpus, tmp_path):
    corpus.build([{"title": body, "body": body} for body in ("Acme Limited", "Acme Limits")], chars=3)
    assert words_about(Page(corpus, tmp_path), 0) == {"1", "acme", "_ac", "acm", "cme", "me_"}


def test_short_bodies_show_whole_only_on_request(corpus, tmp_path):
    corpus.build([{"title": body, "body": body} for body in ("Ann Lee owes rent", "Bo Chan paid rent")])
    assert [doc["label"] for doc in Page(corpus, tmp_path).documents] == ["Ann Lee owes …", "Bo Chan paid …"]
    page = Page(corpus, tmp_path, whole_bodies=True)
    assert page.documents[0]["label"] == page.documents[0]["excerpt"] == "Ann Lee owes rent"
    assert "no whole body" not in page.text and "short bodies whole" in page.text


def test_the_file_holds_only_the_text_that_it_declares(corpus, tmp_path):
    rows = [{"body": f"Open, Sesame{i}! " * 40 + "THE END", "owner": "Hidden", "team": "Shown"} for i in range(3)]
    corpus.build([*rows, {"body": "Short And Sweet"}], keep=["owner", "team"])
    page = Page(corpus, tmp_path, color="team", excerpt=30)
    assert [document["excerpt"] for document in page.documents[2:]] == ["Open, Sesame2! Open, Sesame2! …", "Short …"]
    assert not re.search("THE END|Hidden|owner", page.everything)
    assert "up to 30 characters" in page.text and "its team" in page.text
    bare = Page(corpus, tmp_path, excerpt=None)
    assert not re.search("Sesame|Shown|its opening", bare.everything)


def test_an_excerpt_drops_the_tags_that_the_build_did(corpus, tmp_path):
    corpus.build(["<style>p{}</style><p>Fish &amp; chips</p> " + "again " * 20], strip_html=True)
    assert Page(corpus, tmp_path).documents[0]["excerpt"].startswith("Fish & chips again")


@settings(max_examples=8)
@given(
    st.lists(st.sampled_from(["", "the", "red", "red fox", "fox hen hen", "我喜欢这本书"]), max_size=14),
    st.sampled_from(["log-tfidf", "tfidf"]),
)
def test_any_tiny_corpus_gets_a_page(tmp_path, bodies, weighting):
    with bowsql.connect(":memory:") as corpus:
        corpus.build([*bodies, "red"], weighting=weighting)
        page = Page(corpus, tmp_path)
        weighted = {str(row.id) for row in corpus.sql("select id from documents_terms where freq_norm > 0")}
    assert len(page.documents) == len(bodies) + 1
    assert {document["id"] for document in page.documents if document["at"]} == weighted
    assert all(abs(value) <= 1 for document in page.documents for value in document["at"] or ())


def test_near_copies_are_listed_apart(corpus, tmp_path):
    corpus.build(["red fox"] * 7 + ["blue hen", "blue jay"])
    page = Page(corpus, tmp_path)
    assert "21 kept pairs of near-copies, at 0.9 or more" in page.text
    assert page.text.count("1.000 Compare") == 21
    assert "8 9 blue" in page.text


def test_a_list_of_near_copies_that_is_cut_says_so(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(pairs, "MOST_NEAR_COPIES", 15)
    corpus.build(["red fox"] * 7)
    assert "21 kept pairs of near-copies, at 0.9 or more: the first 15" in Page(corpus, tmp_path).text


def test_a_group_has_its_whole_size_and_its_most_typical_first(corpus, tmp_path):
    corpus.build([row | {"kind": "abb"[row["id"] % 3]} for row in about_subjects(60)], keep="kind", all_pairs=True)
    assert Page(corpus, tmp_path, color="kind", sample=20).data["colorings"][-1]["sizes"] == [40, 20]
    page = Page(corpus, tmp_path, color="kind")
    closeness = Counter()
    for pair in corpus.pairs(None):
        if pair.aid % 3 == pair.bid % 3 == 0:
            closeness.update({str(pair.aid): pair.similarity, str(pair.bid): pair.similarity})
    listed = [page.documents[index]["id"] for index in page.data["colorings"][-1]["order"]]
    assert [id for id in listed if id in closeness] == [id for id, _ in closeness.most_common()]


@pytest.mark.parametrize(
    ("texts", "values", "groups"),
    [
        (["10", "2.5", "", "-1"], [10, 2.5, None, -1], None),
        (["1", "0", "1"], [0, 1, 0], ["1", "0"]),
        (["007", "1", "2", None], [0, 1, 2, None], ["007", "1", "2"]),
        (["1", "2", "nan"], [0, 1, 2], ["1", "2", "nan"]),
    ],
)
def test_a_column_is_a_scale_only_if_it_holds_quantities(texts, values, groups):
    coloring = by_column("column", texts)
    assert (coloring.values, coloring.groups) == (values, groups)


def test_the_command_leaves_the_database_as_it_was(cli, tmp_path):
    cli("demo")
    before = (tmp_path / "demo.duckdb").read_bytes()
    done = cli("report", "--db", "demo.duckdb", "--output", "out.html", "--heading", "Thirty firms")
    assert (done.code, done.out) == (0, "")
    assert "Wrote out.html" in done.err and "--color with one of: sector" in done.err
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "<title>Thirty firms</title>" in page and "demo.duckdb" not in page
    assert (tmp_path / "demo.duckdb").read_bytes() == before


def test_a_report_saved_among_the_documents_is_not_read_as_one(corpus, tmp_path):
    (tmp_path / "fox.md").write_text("red fox")
    (tmp_path / "hen.html").write_text("<p>red hen")
    corpus.build(tmp_path)
    corpus.report(tmp_path / "report.html")
    assert [(row.documents, row.added) for row in corpus.build(tmp_path)] == [(2, 0)]


def test_a_page_of_the_corpus_is_not_replaced(corpus, tmp_path):
    (tmp_path / "index.html").write_text("<p>red hen")
    corpus.build(tmp_path)
    with pytest.raises(bowsql.UsageError, match=r"index\.html"):
        corpus.report(tmp_path / "index.html")
    assert (tmp_path / "index.html").read_text() == "<p>red hen"


def test_the_page_does_not_depend_on_the_order_of_changes(corpus, tmp_path):
    rows = about_subjects(24) + [{"id": 50 + i, "body": "red fox hen"} for i in range(3)]
    corpus.build(rows[::2])
    corpus.add(rows[1::2])
    with bowsql.connect(":memory:") as at_once:
        at_once.build(rows)
        page, expected = Page(corpus, tmp_path), Page(at_once, tmp_path)
    assert page.text == expected.text
    assert (page.documents, page.data["pairs"]) == (expected.documents, expected.data["pairs"])


def test_mistakes_get_a_remedy_and_write_nothing(cli, tmp_path):
    cli("demo")
    for arguments, message in [
        ([], "--output"),
        (["-o", "demo.duckdb"], "must end in .html"),
        (["-o", "missing/out.html"], "no such folder"),
        (["-o", "out.html", "--color", "body"], "The choices are sector"),
        (["-o", "out.html", "--time", "sector"], "not a date"),
        (["-o", "out.html", "--sample", "20001"], "from 1 to 20,000"),
        (["-o", "out.html", "--excerpt", "all"], "--excerpt takes"),
        (["-o", "out.html", "--partition", "x"], "no partitions"),
    ]:
        done = cli("report", "--db", "demo.duckdb", *arguments)
        assert done.code and message in done.err, arguments
    assert [path.name for path in tmp_path.iterdir()] == ["demo.duckdb"]


def test_a_corpus_with_no_documents_is_refused(corpus, tmp_path):
    corpus.build(["red fox"])
    corpus.remove(1)
    with pytest.raises(bowsql.RefusedError, match="no documents"):
        corpus.report(tmp_path / "report.html")


def dated_subjects():
    """Subject 0 gives way to subject 1 over six months, and March is empty."""
    rows = [row | {"kind": f"kind{row['id'] % 3}"} for row in about_subjects(60)]
    months = [[1, 2], [5, 6], [1, 2, 4, 5, 6]]
    return [row | {"day": f"2025-0{(m := months[i % 3])[i % len(m)]}-{10 + i % 9}"} for i, row in enumerate(rows)]


def test_groups_phrases_and_time_agree_with_the_commands(corpus, tmp_path):
    corpus.build(dated_subjects(), keep=["kind", "day"])
    page = Page(corpus, tmp_path, color="kind", time="DAY")
    marks = [row.word for row in corpus.keywords("kind", n=8) if row.group == "kind1"]
    assert f"kind1 {', '.join(marks)} 20" in page.text
    assert " ".join(f"{row.phrase} {row.documents}" for row in corpus.phrases(n=24)) in page.text
    trends = corpus.trends(by="day", per="week")
    rising = [row for row in trends if row.word == trends[0].word]
    bars = " ".join(f"{row.period}: {counted(row.documents, 'document')}" for row in rising if row.share is not None)
    total, peak = sum(row.documents for row in rising), max(row.share or 0 for row in rising)
    assert f"Rising words {rising[0].word} {total} documents; at most {peak:.1%} {bars}" in page.text
    clusters = page.data["colorings"][0]
    for label, size in zip(clusters["groups"], clusters["sizes"], strict=True):
        assert f"{label} {size} documents; at most" in page.text


def test_no_phrase_or_marking_word_gives_a_body_away(corpus, tmp_path):
    rows = [{"body": body, "kind": body[0]} for body in ("red fox", "red fox", "blue hen", "blue hen", "grey owl")]
    corpus.build(rows, keep="kind")
    corpus.cluster(k=3)
    corpus.topics(k=3)
    page = Page(corpus, tmp_path, color="kind")
    assert len(corpus.phrases()) == 2 and "red fox" not in page.everything
    assert page.data["colorings"][-1]["marks"] == [["blue"], ["fox"], []]
    assert not re.search("blue, hen|fox, red|grey, owl", page.everything)


def test_a_time_column_without_values_is_declared(corpus, tmp_path):
    corpus.build([{"body": "red fox", "day": ""}] * 3, keep="day")
    assert "Left out: 3 documents with no value" in Page(corpus, tmp_path, time="day").text

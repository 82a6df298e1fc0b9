"""Questions by subject agree with the stored lists, and with numpy."""

from collections import defaultdict

import numpy as np
import pytest
from test_related import articles, stored_cosines

import bowsql
from bowsql import NotFoundError
from bowsql.mining.subjects import candidates

LOADINGS = "select term, weight from bowsql_loadings join vocabulary using (bowsql_term)"
COORDINATES = "select id, weight from bowsql_coordinates join bowsql_documents on doc = bowsql_doc"


def by_key(corpus, query):
    found = defaultdict(list)
    for key, weight in corpus.sql(f"{query} order by bowsql_subject"):
        found[key].append(weight)
    return {key: np.array(values) for key, values in found.items()}


def unit(vector):
    return vector / np.linalg.norm(vector)


@pytest.fixture(scope="module")
def learned():
    with bowsql.connect(":memory:") as corpus:
        corpus.build(articles(120), keep="kind")
        corpus.related()
        yield corpus


def test_the_parts_of_an_explanation_sum_to_the_stored_score(learned):
    (pair,) = learned.sql("select id, neighbor_id, similarity from related where rank = 2 order by similarity, id", 1)
    parts = learned.explain(pair.id, pair.neighbor_id, by="subject")
    assert sum(row.contribution for row in parts) == pytest.approx(pair.similarity, abs=1e-9)
    words = {row.term: 0.3 * row.contribution for row in learned.explain(pair.id, pair.neighbor_id)}
    assert {row.term: row.contribution for row in parts if row.kind == "word"} == pytest.approx(words)
    assert {len(row.word.split(", ")) for row in parts if row.kind == "subject"} == {4}


def test_a_word_is_like_those_of_its_subject(learned):
    found, loadings = learned.vocabulary(20, like="s2w3"), by_key(learned, LOADINGS)
    assert [row.word[:3] for row in found][:3] == ["s2w"] * 3
    assert [row.similarity for row in found] == pytest.approx(
        [unit(loadings["s2w3"]) @ unit(loadings[row.term]) * row.doc_freq / (row.doc_freq + 2) for row in found]
    )
    assert "know nothing of 'unheard'" in learned.vocabulary(like="unheard").notes[0]


def test_search_finds_documents_on_the_subject_that_lack_the_word(learned):
    kind = {row.id: row.kind for row in learned.sql("select id, kind from documents")}
    with_word = {row.id for row in learned.search("s2w3", None)}
    found = [row.id for row in learned.search("s2w3", len(with_word) + 3, by="subject")]
    assert set(found[: len(with_word)]) == with_word
    assert {kind[id] for id in found} == {2}


@pytest.mark.parametrize("options", [{"top_k": 3}, {"min_similarity": 0.5}, {"mutual": True}])
def test_the_kernel_misses_no_match(corpus, monkeypatch, options):
    monkeypatch.setattr(candidates, "MOST_PAIRS_SCORED_DIRECTLY", 0)
    corpus.build(articles(90, tenants=2), partition_by="tenant")
    corpus.related()
    texts = articles(30, tenants=3, seed=5)
    plain, named = (list(corpus.match(texts, by="subject", method=method, **options)) for method in ("sql", "kernel"))
    assert plain == named
    assert sum(row.id is not None for row in plain) > 5


def test_a_new_document_lies_halfway_between_its_words_and_its_neighbors(corpus):
    corpus.build(articles(80))
    corpus.related()
    corpus.add([{"id": 1, "body": "s1w1 s1w2 s2w3 unheard"}])
    loadings, places = by_key(corpus, LOADINGS), by_key(corpus, COORDINATES)
    terms = corpus.sql("select term, freq_norm from documents_terms where id = 1")
    by_words = sum(weight * loadings.get(term, 0) for term, weight in terms)
    by_neighbors = sum(row.similarity * places[row.id] for row in corpus.similar(1))
    assert places[1] == pytest.approx(unit(unit(by_words) + unit(by_neighbors)))
    documents, cosines = stored_cosines(corpus, "subject")
    assert corpus.similar(1, 1, by="subject")[0].id == documents[cosines[0, 1:].argmax() + 1]["id"]


def test_the_subjects_must_be_learned_first(corpus):
    corpus.build(articles(30))
    corpus.related(by="words")
    with pytest.raises(NotFoundError, match="Run `bowsql related` first"):
        corpus.similar(100, by="subject")

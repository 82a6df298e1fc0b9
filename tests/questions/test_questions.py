"""The questions, against values worked out by hand or by the reference."""

import math
from collections import Counter

import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st
from reference import COMPANIES, cosine, kept_pairs, unit_vectors

import bowsql

ANIMALS = ["red red red fox", "red fox hen", "red owl", "hen owl owl", "elk", ""]
VECTORS = unit_vectors({id: Counter(text.split()) for id, text in enumerate(ANIMALS, 1)})


@pytest.fixture(scope="module")
def animals():
    with bowsql.connect(":memory:") as corpus:
        corpus.build(ANIMALS, top_k=1)
        yield corpus


def query_vector(text):
    df = Counter(term for body in ANIMALS for term in set(body.split()))
    weights = {t: (1 + math.log(c)) * (1 + math.log(6 / (df[t] or 1))) for t, c in Counter(text.split()).items()}
    return {term: weight / math.hypot(*weights.values()) for term, weight in weights.items()}


def ranking(text):
    scores = [(id, cosine(query_vector(text), vector)) for id, vector in VECTORS.items()]
    return sorted((pair for pair in scores if pair[1]), key=lambda pair: (-pair[1], pair[0]))


def test_similar_and_explain_reach_past_the_stored_pairs(animals):
    expected = sorted(
        ((score, a + b - 2) for (a, b), score in kept_pairs(VECTORS).items() if 2 in (a, b)), reverse=True
    )
    assert [(row.similarity, row.id) for row in animals.similar(2)] == expected
    assert animals.similar(2, 1)[0].id == expected[0][1]
    assert sum(row.contribution for row in animals.explain(2, 3)) == pytest.approx(cosine(VECTORS[2], VECTORS[3]))
    assert "no terms" in animals.similar(6).notes[0]


def test_similar_looks_below_a_threshold(corpus):
    corpus.build(ANIMALS, min_similarity=0.99)
    assert [row.id for row in corpus.similar(1)] == [2, 3]


def test_unknown_words_lengthen_a_query(animals):
    assert [(row.id, row.similarity) for row in animals.search("red fox yak", by="cosine")] == ranking("red fox yak")
    assert (
        animals.search("red fox yak", by="cosine")[0].similarity < animals.search("red fox", by="cosine")[0].similarity
    )


def test_bm25_follows_lucenes_formula(animals):
    idf, mean = math.log(1 + (6 - 2 + 0.5) / 2.5), 13 / 6
    expected = [(id, idf * c / (c + 1.2 * (0.25 + 0.75 * length / mean))) for id, c, length in [(4, 2, 3), (3, 1, 2)]]
    assert [(row.id, row.score) for row in animals.search("owls")] == list(map(pytest.approx, expected))


@given(
    texts=st.lists(st.lists(st.sampled_from(["red", "fox", "owl", "yak"]), max_size=4).map(" ".join), min_size=1),
    rule=st.sampled_from(
        [{"top_k": 1}, {"top_k": 2, "min_similarity": 0.4}, {"min_similarity": 0.5}, {"mutual": True}]
    ),
    method=st.sampled_from(["sql", "kernel"]),
)
def test_each_row_is_matched_as_if_alone(animals, texts, rule, method):
    rankings = dict(enumerate(map(ranking, texts), 1))

    def is_mutual(source, id):
        return source == min(rankings, key=lambda other: (-dict(rankings[other]).get(id, 0), other))

    expected = []
    for source, ranked in rankings.items():
        following = [score for _, score in ranked[1:]] + [0]
        found = [
            (source, id, rank, score, score - following[rank - 1])
            for rank, (id, score) in enumerate(ranked[: rule.get("top_k")], 1)
            if score >= rule.get("min_similarity", 0)
            and ("mutual" not in rule or (rank == 1 and is_mutual(source, id)))
        ]
        expected += found or [(source, None, None, None, None)]
    matches = animals.match(texts, method=method, **rule)
    assert [row[:5] for row in matches] == [pytest.approx(row, abs=2e-9) for row in expected]


def test_displays_use_readable_words(corpus):
    corpus.build(["Company sells", "companies, company", "companies selling", "a company"], ngrams=2)
    assert corpus.vocabulary()[0][:2] == ("company", "compani")
    assert "compani " not in repr(corpus.terms(1)) + repr(corpus.explain(1, 2)) + repr(corpus.vocabulary())


def test_analyze_says_why(corpus):
    corpus.build(["red foxes", "red fox", "red elk"], min_df=2, max_df=2)
    assert [(row.word, row.reason, row.in_corpus) for row in corpus.analyze("The red foxes, elk, yak")] == [
        ("the", "stop word", None),
        ("red", "unchanged", "pruned by --max-df"),
        ("foxes", "stemmed", "included"),
        ("elk", "unchanged", "pruned by --min-df"),
        ("yak", "unchanged", "not in the corpus"),
    ]


def test_the_distribution_shows_what_bounds_would_remove(animals):
    assert list(animals.vocabulary(distribution=True)) == [(1, 1, 1, 0), (2, 3, 3, 0), (3, 1, 1, 0)]
    assert list(animals.vocabulary(min_df=2, max_df="1/3")) == [(1, 1, 0, 1), (2, 3, 3, 0), (3, 1, 0, 1)]


def test_matrix_market_round_trips_with_its_labels(animals, tmp_path, monkeypatch):
    monkeypatch.setattr("bowsql.questions.matrix.CELLS_PER_BATCH", 2)
    animals.matrix(counts=True).write(tmp_path / "m.mtx")
    counts = scipy.io.mmread(tmp_path / "m.mtx").toarray()
    terms = [line.split(",")[0] for line in (tmp_path / "m.terms.csv").read_text().split()[1:]]
    assert counts.tolist() == [[text.split().count(term) for text in ANIMALS] for term in terms]
    assert len(terms) == 5
    assert (tmp_path / "m.documents.csv").read_text().split()[1:] == [f"{id}," for id in range(1, 7)]


def test_an_unknown_id_is_named_with_a_remedy(corpus):
    corpus.build(COMPANIES)
    with pytest.raises(bowsql.NotFoundError, match=r"'Visa'.*'V'"):
        corpus.similar("Visa")
    with pytest.raises(bowsql.NotFoundError, match="'nope'"):
        corpus.explain("V", "nope")


def test_a_partitioned_corpus_asks_for_the_partition(corpus):
    corpus.build([{"body": "red fox", "team": 1}, {"body": "red fox", "team": 2}], partition_by="team")
    assert not len(corpus.explain(1, 2))
    assert [row.id for row in corpus.search("fox", partition=2)] == [2]
    with pytest.raises(bowsql.UsageError, match="--partition"):
        corpus.search("fox")
    with pytest.raises(bowsql.SourceError, match="has no team"):
        corpus.add([{"body": "owl", "team": None}])
    corpus.build(preset="default")
    assert not len(corpus.pairs())
    corpus.build(partition_by=None)
    assert len(corpus.pairs()) == 1


def test_sql_has_the_functions(animals):
    called = animals.sql("select bow_stem('foxes'), bow_is_stopword('the'), bow_words('Fox-trot'), bow_stem(null)")
    assert list(called) == [("fox", True, "fox trot", None)]

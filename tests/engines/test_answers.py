"""Every engine's answers about the demo corpus, against plain Python that starts from its word counts."""

import math
from collections import Counter, defaultdict
from functools import cached_property

import pytest
from reference import COMPANIES, cosine, kept_pairs, unit_vectors

import bowsql


class Expected:
    def __init__(self, corpus):
        self.counts = defaultdict(Counter)
        for id, term, freq in corpus.sql("select id, term, freq from documents_terms"):
            self.counts[id][term] = freq
        self.vectors = unit_vectors(self.counts)
        self.df = Counter(term for bag in self.counts.values() for term in bag)

    @cached_property
    def pairs(self):
        return best(kept_pairs(self.vectors, top_k=10), None)

    def similar(self, id, n):
        return best({other: cosine(self.vectors[id], v) for other, v in self.vectors.items() if other != id}, n)

    def shared(self, a, b):
        return {
            term: weight * self.vectors[b][term] for term, weight in self.vectors[a].items() if term in self.counts[b]
        }

    def cosines(self, terms, n):
        weights = {term: 1 + math.log(len(self.counts) / (self.df[term] or 1)) for term in terms}
        query = {term: weight / math.hypot(*weights.values()) for term, weight in weights.items()}
        return best({id: cosine(query, vector) for id, vector in self.vectors.items()}, n)

    def bm25(self, terms):
        size = len(self.counts)
        mean = sum(bag.total() for bag in self.counts.values()) / size

        def part(bag, term):
            idf = math.log(1 + (size - self.df[term] + 0.5) / (self.df[term] + 0.5))
            return idf * bag[term] / (bag[term] + 1.2 * (0.25 + 0.75 * bag.total() / mean))

        return best({id: sum(part(bag, term) for term in terms) for id, bag in self.counts.items()}, 10)

    def mutual(self, queries):
        scores = {number: dict(self.cosines(terms, None)) for number, terms in enumerate(queries, 1)}
        firsts = [(number, *best(found, 1)[0]) for number, found in scores.items()]
        return [row for row in firsts if row[2] == max(found.get(row[1], 0) for found in scores.values())]


def best(scores, n):
    ranked = sorted(scores.items(), key=lambda item: (-round(item[1], 9), item[0]))
    return [(key, score) for key, score in ranked if score > 0][:n]


QUESTIONS = {
    "pairs": (
        lambda corpus: corpus.pairs(),
        "aid bid similarity",
        lambda known: [(*pair, score) for pair, score in known.pairs[:10]],
    ),
    "stored neighbours": (lambda corpus: corpus.similar("V"), "id similarity", lambda known: known.similar("V", 10)),
    "past top-k": (lambda corpus: corpus.similar("V", 25), "id similarity", lambda known: known.similar("V", 25)),
    "explain": (
        lambda corpus: corpus.explain("JPM", "GS"),
        "term contribution",
        lambda known: best(known.shared("JPM", "GS"), None),
    ),
    "terms": (lambda corpus: corpus.terms("BA"), "term weight", lambda known: best(known.vectors["BA"], 10)),
    "cosine": (
        lambda corpus: corpus.search("credit cards and zeppelins", by="cosine"),
        "id similarity",
        lambda known: known.cosines(["credit", "card", "zeppelin"], 10),
    ),
    "bm25": (
        lambda corpus: corpus.search("oil's refineries, 100%", by="bm25"),
        "id score",
        lambda known: known.bm25(["oil", "refineri", "100"]),
    ),
    "match": (
        lambda corpus: corpus.match(["credit cards", "", "aircraft engines"], top_k=2, method="kernel"),
        "id similarity",
        lambda known: [*known.cosines(["credit", "card"], 2), (None, None), *known.cosines(["aircraft", "engin"], 2)],
    ),
    "mutual match": (
        lambda corpus: corpus.match(["credit cards", "bank cards", "aircraft"], mutual=True, method="sql"),
        "source_id id similarity",
        lambda known: known.mutual([["credit", "card"], ["bank", "card"], ["aircraft"]]),
    ),
    "distribution": (
        lambda corpus: corpus.vocabulary(min_df=2, max_df="50%", banded=True),
        "doc_freq terms kept",
        lambda known: [(df, n, n * (2 <= df <= 15)) for df, n in sorted(Counter(known.df.values()).items())],
    ),
    "matrix": (
        lambda corpus: corpus.matrix().to_table(),
        "V",
        lambda known: [(known.vectors["V"].get(term, 0),) for term, _ in best(known.df, None)],
    ),
    "shared terms": (
        lambda corpus: corpus.sql("select term, contribution from shared_terms where aid='V' and bid='GS' order by 1"),
        "term contribution",
        lambda known: sorted(known.shared("V", "GS").items()),
    ),
    "status": (
        lambda corpus: corpus.sql("select documents, pairs, pairs_kept, stale from bowsql_status"),
        "documents pairs stale",
        lambda known: [(30, len(known.pairs), False)],
    ),
}


@pytest.fixture(scope="module")
def local_companies():
    with bowsql.connect(":memory:") as corpus:
        corpus.build(COMPANIES, keep="sector")
        yield corpus


@pytest.fixture(scope="module")
def known(local_companies):
    return Expected(local_companies)


def about(rows):
    return [pytest.approx(tuple(row), abs=2e-9) for row in rows]


@pytest.mark.parametrize(("ask", "columns", "expect"), QUESTIONS.values(), ids=QUESTIONS)
def test_questions_have_the_same_answers(companies, local_companies, known, ask, columns, expect):
    answer, expected = ask(companies), expect(known)
    assert expected
    assert list(zip(*answer.to_arrow().select(columns.split()).to_pydict().values(), strict=True)) == about(expected)
    # The other columns must at least agree between engines.
    assert list(map(tuple, answer)) == about(ask(local_companies))

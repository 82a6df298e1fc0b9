"""How good neighbours and search results are under each setting, beside scikit-learn's defaults.

python benchmarks/quality.py CORPORA_FOLDER [--only TEXT]

Neighbours: the share of ten places per document that hold a document with its label; an unfilled place is a miss.
Lee: Pearson's r between the cosine and people's ratings of 1,225 pairs, with all 350 documents in the corpus.
Cranfield: mean nDCG@10 of `search` over 225 queries; grades 1 to 4 all count as relevant, with a gain of 1.
"""

import argparse
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from sklearn.feature_extraction.text import TfidfVectorizer

import bowsql
from bowsql.settings import WEIGHTINGS, Settings

PLACES = 10
DISCOUNTS = 1 / np.log2(np.arange(PLACES) + 2)
ROWS_AT_A_TIME = 1_000
PEER = "scikit-learn's `TfidfVectorizer()`"
ENGLISH = [
    {},
    *({"weighting": weighting} for weighting in WEIGHTINGS if weighting != Settings.weighting),
    *({"stemmer": stemmer} for stemmer in ("porter", "lemma", "none")),
    {"stop_words": "none"},
    {"numbers": False},
    {"ngrams": 2},
    {"synonyms": "wordnet"},
    {"min_df": 2},
    {"min_df": 5, "max_df": "50%"},
    {"max_df": "10%"},
    {"max_terms": 5000},
    {"preset": "tsql", "top_k": PLACES},
]
# Each corpus with its --language. Chinese needs none, and has no stems or stop words to vary.
LANGUAGES = {"german_news": "german", "fortunes_ru": "russian", "chinese_reviews": None}
OWN_LANGUAGE = {"language": "LANGUAGE"}
OTHER_LANGUAGES = [
    {},
    OWN_LANGUAGE,
    *(OWN_LANGUAGE | {"stemmer": stemmer} for stemmer in ("lemma", "none")),
    OWN_LANGUAGE | {"stop_words": "none"},
    *({"weighting": weighting} for weighting in ("tf", "idf", "tfidf", "bm25")),
    {"ngrams": 2},
    {"min_df": 2},
]


class Bowsql:
    def __init__(self, folder, settings):
        self.folder, self.settings = folder, settings

    @contextmanager
    def built(self, name):
        with bowsql.connect(":memory:") as corpus:
            corpus.build(self.folder / f"{name}.parquet", **self.settings)
            yield corpus

    def neighbours(self, name):
        with self.built(name) as corpus:
            return list(corpus.sql("select id, neighbor_id from neighbors"))

    def cosines(self, name, pairs):
        with self.built(name) as corpus:
            corpus.build(all_pairs=True)
            found = {(a, b): score for a, b, score in corpus.sql("select aid, bid, similarity from similarity")}
        return [found.get((max(pair), min(pair)), 0) for pair in pairs]

    def rankings(self, name, queries):
        """By cosine, which `match` gives for all queries at once; then by BM25, which no weighting changes."""
        with self.built(name) as corpus:
            by_cosine = [[] for _ in queries]
            for row in corpus.match([{"id": id, "body": text} for id, text in enumerate(queries)], top_k=PLACES):
                by_cosine[row.source_id].append(row.id)
            if "weighting" in self.settings:
                return by_cosine, None
            return by_cosine, [[row.id for row in corpus.search(query, PLACES, by="bm25")] for query in queries]


class ScikitLearn:
    def __init__(self, folder):
        self.folder = folder

    def fitted(self, name):
        ids, bodies = columns(self.folder, name, "id", "body")
        vectorizer = TfidfVectorizer()
        return np.array(ids), vectorizer.fit_transform([body or "" for body in bodies]), vectorizer

    def neighbours(self, name):
        ids, matrix, _ = self.fitted(name)
        pairs = []
        for start in range(0, len(ids), ROWS_AT_A_TIME):
            scores = (matrix[start : start + ROWS_AT_A_TIME] @ matrix.T).toarray()
            np.fill_diagonal(scores[:, start:], 0)
            pairs += [(id, other) for id, row in zip(ids[start:], scores, strict=False) for other in ids[best(row)]]
        return pairs

    def cosines(self, name, pairs):
        ids, matrix, _ = self.fitted(name)
        row_of = {id: row for row, id in enumerate(ids)}
        scores = (matrix @ matrix.T).toarray()
        return [scores[row_of[a], row_of[b]] for a, b in pairs]

    def rankings(self, name, queries):
        ids, matrix, vectorizer = self.fitted(name)
        return [ids[best(row)] for row in (vectorizer.transform(queries) @ matrix.T).toarray()], None


def best(scores):
    """Where the highest scores are; as in bowsql, ties go to the earlier document and 0 is no match."""
    contenders = np.flatnonzero((scores >= np.partition(scores, -PLACES)[-PLACES]) & (scores > 0))
    return contenders[np.argsort(-scores[contenders], kind="stable")[:PLACES]]


def columns(folder, name, *names):
    table = pq.read_table(folder / f"{name}.parquet", columns=list(names))
    return [table[column].to_pylist() for column in names]


def same_label_share(system, name):
    label = dict(zip(*columns(system.folder, name, "id", "label"), strict=True))
    return f"{sum(label[a] == label[b] for a, b in system.neighbours(name)) / (PLACES * len(label)):.2%}"


def share_by_chance(folder, name):
    _, counts = np.unique(*columns(folder, name, "label"), return_counts=True)
    return f"{(counts * (counts - 1)).sum() / (counts.sum() * (counts.sum() - 1)):.2%}"


def correlation_with_ratings(system):
    *pair, ratings = columns(system.folder, "lee_ratings", "id_a", "id_b", "similarity")
    return f"{np.corrcoef(system.cosines('lee', list(zip(*pair, strict=True))), ratings)[0, 1]:.3f}"


def search_ndcgs(system):
    relevant = defaultdict(set)
    for query, id, grade in zip(*columns(system.folder, "cranfield_qrels", "query_id", "doc_id", "grade"), strict=True):
        if grade > 0:
            relevant[query].add(id)

    def ndcg(query, ranking):
        gained = sum(discount for id, discount in zip(ranking, DISCOUNTS, strict=False) if id in relevant[query])
        return gained / DISCOUNTS[: len(relevant[query])].sum()

    queries, texts = columns(system.folder, "cranfield_queries", "id", "body")
    rankings = system.rankings("cranfield", texts)
    return [f"{np.mean(list(map(ndcg, queries, each))):.4f}" if each else "" for each in rankings]


def english_figures(system):
    return [same_label_share(system, "newsgroups"), correlation_with_ratings(system), *search_ndcgs(system)]


def language_figure(folder, name, settings):
    """Every row but the defaults is built with the corpus's own language."""
    if LANGUAGES[name] is None:
        return "" if "language" in settings else same_label_share(Bowsql(folder, settings), name)
    return same_label_share(Bowsql(folder, settings and settings | {"language": LANGUAGES[name]}), name)


def as_typed(settings):
    options = (f"--no-{name}" if value is False else f"--{name} {value}" for name, value in settings.items())
    return f"`{' '.join(options).replace('_', '-')}`" if settings else "defaults"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_heading(*cells):
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", default="", help="measure only the rows whose name holds this text")
    arguments = parser.parse_args()
    folder = arguments.corpora

    def chosen(rows):
        return [settings for settings in rows if arguments.only in as_typed(settings)]

    print_heading("Settings", "newsgroups neighbours", "lee r", "cranfield nDCG@10, cosine", "by BM25")
    print_row("target", "72.50%", "0.600", "0.3800", "0.3800")
    if arguments.only in PEER:
        print_row(PEER, *english_figures(ScikitLearn(folder)))
    for settings in chosen(ENGLISH):
        print_row(as_typed(settings), *english_figures(Bowsql(folder, settings)))

    print()
    print_heading("Settings", *(f"{name} neighbours" for name in LANGUAGES))
    print_row("chance", *(share_by_chance(folder, name) for name in LANGUAGES))
    if arguments.only in PEER:
        print_row(PEER, *(same_label_share(ScikitLearn(folder), name) for name in LANGUAGES))
    for settings in chosen(OTHER_LANGUAGES):
        print_row(as_typed(settings), *(language_figure(folder, name, settings) for name in LANGUAGES))
    print("\nBelow the defaults, German and Russian are built with their own `--language`.")


if __name__ == "__main__":
    main()

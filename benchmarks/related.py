"""Quality and whole-command time of `related` and `search --by subject`, beside words and all-MiniLM-L6-v2.

python benchmarks/related.py CORPORA_FOLDER [--only bbc] [--minilm] [--times]

Neighbours: the share of ten places per document that hold a document with its label; an unfilled place is a miss.
lee: Pearson's r between the score and people's ratings of 1,225 pairs. A pair that is not listed counts as 0.
cranfield, scifact: mean nDCG@10 of `search`, by BM25 for words; every relevant document has a gain of 1.

--minilm needs onnxruntime, tokenizers 1.0 and huggingface_hub, and takes some six minutes on newsgroups.
--times gives the time and peak memory of `build` and `related` on newsgroups and imdb, and no quality.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from quality import DISCOUNTS, PLACES, best, columns
from timing import BOWSQL, build, print_header, print_row, run

import bowsql

TUNED_ON = ["lee", "companies_wikipedia", "bbc", "newsgroups", "stackoverflow", "banking77", "cranfield", "scifact"]
OTHERS = ["german_news", "chinese_reviews", "wordnet"]
# Of these, only every nth document is taken.
STEPS = {"wordnet": 12}
LANGUAGES = {"german_news": "german"}
MODEL, TOKENS, BATCH = "Xenova/all-MiniLM-L6-v2", 256, 32


class Bowsql:
    def __init__(self, corpus, by):
        self.corpus, self.by = corpus, by

    def neighbours(self):
        self.corpus.related(by=self.by)
        return list(self.corpus.sql("select id, neighbor_id from related"))

    def scores(self, pairs):
        self.corpus.related(by=self.by, all_pairs=True)
        found = {(a, b): score for a, b, score in self.corpus.sql("select id, neighbor_id, similarity from related")}
        return [found.get(pair, 0) for pair in pairs]

    def rankings(self, queries):
        self.corpus.related(by=self.by)
        by = "bm25" if self.by == "words" else self.by
        return [[row.id for row in self.corpus.search(query, PLACES, by=by)] for query in queries]


class MiniLM:
    def __init__(self, ids, bodies):
        from huggingface_hub import hf_hub_download
        from onnxruntime import InferenceSession
        from tokenizers import Padding, Tokenizer, Truncation

        self.model = InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
        tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=TOKENS), Padding()
        self.tokenizer = tokenizer.compile()
        self.ids, self.vectors = np.array(ids), self.embedded([body or "" for body in bodies])

    def embedded(self, texts):
        """The mean of the tokens' vectors, at length 1. Texts of like length share a batch, which saves padding."""
        order, vectors = np.argsort(list(map(len, texts))), []
        for start in range(0, len(texts), BATCH):
            encoded = self.tokenizer.encode_batch([texts[row] for row in order[start : start + BATCH]])
            tokens, mask = np.array([e.ids for e in encoded]), np.array([e.attention_mask for e in encoded])
            inputs = {"input_ids": tokens, "attention_mask": mask, "token_type_ids": np.zeros_like(tokens)}
            vectors.append((self.model.run(None, inputs)[0] * mask[..., np.newaxis]).sum(axis=1, dtype=np.float32))
        vectors = np.concatenate(vectors)[np.argsort(order)]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def neighbours(self):
        return [
            (id, other)
            for id, vector in zip(self.ids, self.vectors, strict=True)
            for other in self.ids[best(np.where(self.ids == id, 0, self.vectors @ vector))]
        ]

    def scores(self, pairs):
        vector = dict(zip(self.ids, self.vectors, strict=True))
        return [vector[a] @ vector[b] for a, b in pairs]

    def rankings(self, queries):
        return [self.ids[best(scores)] for scores in self.embedded(queries) @ self.vectors.T]


def quality(system, folder, name):
    if name == "lee":
        *pair, ratings = columns(folder, "lee_ratings", "id_a", "id_b", "similarity")
        return np.corrcoef(system.scores(list(zip(*pair, strict=True))), ratings)[0, 1]
    if name in ("cranfield", "scifact"):
        return search_quality(system, folder, name)
    label = dict(zip(*columns(folder, name, "id", "label"), strict=True))
    return sum(label[a] == label[b] for a, b in system.neighbours()) / (PLACES * len(label))


def search_quality(system, folder, name):
    relevant, grade = defaultdict(set), "grade" if name == "cranfield" else "relevance"
    for query, id, value in zip(*columns(folder, f"{name}_qrels", "query_id", "doc_id", grade), strict=True):
        if value > 0:
            relevant[query].add(id)
    queries, texts = columns(folder, f"{name}_queries", "id", "body")
    gains = [
        DISCOUNTS[: len(ranking)] @ np.isin(ranking, list(relevant[query])) / DISCOUNTS[: len(relevant[query])].sum()
        for query, ranking in zip(queries, system.rankings(texts), strict=True)
    ]
    return np.mean(gains)


def sampled(folder, name, scratch):
    """The folder that holds the corpus as it is measured."""
    if name not in STEPS:
        return folder
    whole = pq.read_table(folder / f"{name}.parquet")
    pq.write_table(whole.take(np.arange(0, len(whole), STEPS[name])), scratch / f"{name}.parquet")
    return scratch


def print_quality(corpora, names, with_minilm):
    print_header("Corpus", "By words", "By subject", *["all-MiniLM-L6-v2"] * with_minilm)
    for name in names:
        with bowsql.connect(":memory:") as corpus, tempfile.TemporaryDirectory() as scratch:
            folder = sampled(corpora, name, Path(scratch))
            corpus.build(folder / f"{name}.parquet", language=LANGUAGES.get(name, "english"))
            systems = [Bowsql(corpus, "words"), Bowsql(corpus, "subject")]
            systems += [MiniLM(*columns(folder, name, "id", "body"))] if with_minilm else []
            print_row(name, *(f"{quality(system, folder, name):.3f}" for system in systems))


def print_times(folder, names):
    print_header("Corpus", "`build`", "`related`", "Peak memory")
    with tempfile.TemporaryDirectory() as scratch:
        database = Path(scratch) / "corpus.duckdb"
        for name in names:
            runs = build(folder / f"{name}.parquet", database), run([*BOWSQL, "related", "--db", database, "--quiet"])
            print_row(
                name, *(f"{each.seconds:.1f} s" for each in runs), f"{max(each.gigabytes for each in runs):.2f} GB"
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--only", action="append", metavar="CORPUS")
    parser.add_argument("--minilm", action="store_true")
    parser.add_argument("--times", action="store_true")
    arguments = parser.parse_args()
    if arguments.times:
        print_times(arguments.corpora, arguments.only or ["newsgroups", "imdb"])
    else:
        print_quality(arguments.corpora, arguments.only or TUNED_ON + OTHERS, arguments.minilm)


if __name__ == "__main__":
    main()

"""The peer: scikit-learn and sparse_dot_topn, set up to be as fast as they can be on the same job.

python benchmarks/peer.py CORPUS.parquet OUTPUT.parquet [--ngrams 2] [--min-similarity 0.8] [--match QUERIES.parquet]
"""

import argparse
import os
import re
import runpy
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import Stemmer
from sklearn.feature_extraction.text import TfidfVectorizer
from sparse_dot_topn import sp_matmul_topn

WORD = re.compile(r"\w+")
UNSPACED_WORD = re.compile(r"(?=([\u3400-\u9fff]{2}|(?<![a-z0-9])[a-z0-9]+))")
# With a threshold, sparse_dot_topn still wants a cap on each row.
MOST_ABOVE_THRESHOLD = 200


def stop_words(language):
    """The same words as bowsql's, read without importing bowsql."""
    if language == "english":
        source = (Path(__file__).parents[1] / "bowsql/text/stop_words.py").read_text()
        return frozenset(source.split('ENGLISH = """')[1].split('"""')[0].split())
    import importlib.util

    lists = runpy.run_path(str(Path(importlib.util.find_spec("bm25s").origin).with_name("stopwords.py")))
    return frozenset(lists[f"STOPWORDS_{language.upper()}"])


def vectorizer(language="english", ngrams=1, pairs_of_characters=False):
    stemmer, stops = Stemmer.Stemmer(language, 1_000_000), stop_words(language)
    pattern = UNSPACED_WORD if pairs_of_characters else WORD

    def analyse(text):
        return stemmer.stemWords([word for word in pattern.findall(text.lower()) if word not in stops])

    def analyse_with_bigrams(text):
        terms = []
        for sentence in re.split(r"[.!?](?!\w)", text.lower()):
            words = pattern.findall(sentence)
            stems = [
                None if word in stops else stem for word, stem in zip(words, stemmer.stemWords(words), strict=True)
            ]
            terms += filter(None, stems)
            terms += [f"{a} {b}" for a, b in zip(stems, stems[1:], strict=False) if a and b]  # noqa: RUF007
        return terms

    return TfidfVectorizer(
        analyzer=analyse if ngrams == 1 else analyse_with_bigrams, sublinear_tf=True, smooth_idf=False
    )


def read(path):
    table = pq.ParquetFile(path).read(["id", "body"])
    return table["id"].to_numpy(), table["body"].to_pylist()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("output")
    parser.add_argument("--language", default="english")
    parser.add_argument("--ngrams", type=int, default=1)
    parser.add_argument("--min-similarity", type=float)
    parser.add_argument("--chinese", action="store_true", help="overlapping pairs of characters")
    parser.add_argument("--match", help="a second file, whose rows are matched against the corpus")
    arguments = parser.parse_args()

    ids, bodies = read(arguments.corpus)
    tfidf = vectorizer(arguments.language, arguments.ngrams, arguments.chinese)
    left = right = tfidf.fit_transform(bodies)
    left_ids = ids
    if arguments.match:
        left_ids, bodies = read(arguments.match)
        left = tfidf.transform(bodies)
    top_n = MOST_ABOVE_THRESHOLD if arguments.min_similarity else 10 if arguments.match else 11
    scores = sp_matmul_topn(left, right.T, top_n, threshold=arguments.min_similarity, n_threads=os.cpu_count()).tocoo()
    pq.write_table(pa.table({"a": left_ids[scores.row], "b": ids[scores.col], "score": scores.data}), arguments.output)


if __name__ == "__main__":
    main()

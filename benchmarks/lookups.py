"""Questions to a built corpus, through Python, the command line and plain SQL; and `search` beside bm25s.

python benchmarks/lookups.py FILE.parquet
"""

import random
import statistics
import sys
import tempfile
from pathlib import Path

import bm25s
import duckdb
import pyarrow.parquet as pq
import Stemmer
from timing import BOWSQL, build, median_seconds, print_header, print_row, run

import bowsql
from bowsql.text.stop_words import ENGLISH

SEARCH_SAVED_INDEX = """
import sys, bm25s, Stemmer
index = bm25s.BM25.load(sys.argv[1], mmap=True)
tokens = bm25s.tokenize(sys.argv[2], stemmer=Stemmer.Stemmer("english"), show_progress=False)
print(index.retrieve(tokens, k=10, show_progress=False))
"""


def milliseconds(seconds):
    return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


def as_command(commands):
    return statistics.median(run(command).seconds for command in commands)


def main(source: Path, folder: Path) -> None:
    build(source, database := folder / "corpus.duckdb")
    table = pq.read_table(source, columns=["id", "body"])
    sample = table.take(random.Random(0).sample(range(len(table)), 21)).to_pylist()
    ids, texts = [row["id"] for row in sample], [" ".join(row["body"].split()[:8]) for row in sample]
    questions = {
        "similar": (lambda corpus, id: corpus.similar(id), ids, [ids[0]]),
        "similar -n 25": (lambda corpus, id: corpus.similar(id, 25), ids, [ids[0]]),
        "explain": (lambda corpus, id: corpus.explain(id, ids[0]), ids, ids[:2]),
        "terms": (lambda corpus, id: corpus.terms(id), ids, [ids[0]]),
        "search": (lambda corpus, text: corpus.search(text), texts, [texts[0]]),
        "search --by cosine": (lambda corpus, text: corpus.search(text, by="cosine"), texts, [texts[0]]),
        "analyze": (lambda corpus, text: corpus.analyze(text), texts, [texts[0]]),
        "pairs": (lambda corpus, _: corpus.pairs(), ids, []),
        "vocabulary -n 30": (lambda corpus, _: corpus.vocabulary(30), ids, []),
        "status": (lambda corpus, _: corpus.status(), ids[:4], []),
    }
    print_header("Question", "On an open corpus", "As a command")
    with bowsql.connect(database) as corpus:
        for name, (ask, values, words) in questions.items():
            called = median_seconds(lambda value, ask=ask: ask(corpus, value), values)
            command = [*BOWSQL, *name.split(), "--db", database, "--quiet", "--", *words]
            print_row(f"`{name}`", milliseconds(called), milliseconds(as_command([command] * 5)))
    with duckdb.connect(database, read_only=True) as client:
        selected = median_seconds(lambda id: client.execute("from neighbors where id = ?", [id]).fetchall(), ids)
    print_row("`neighbors` by SQL", milliseconds(selected), "")
    print_row("`--help`", "", milliseconds(as_command([[*BOWSQL, "--help"]] * 5)))
    demos = [[*BOWSQL, "demo", "--quiet", "--db", folder / f"demo{turn}.duckdb"] for turn in range(6)]
    print_row("`demo`", "", milliseconds(as_command(demos)))

    options = {"stopwords": ENGLISH.split(), "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(table["body"].to_pylist(), **options), show_progress=False)
    index.save(folder / "bm25s", show_progress=False)
    called = median_seconds(lambda text: index.retrieve(bm25s.tokenize(text, **options), show_progress=False), texts)
    command = [sys.executable, "-c", SEARCH_SAVED_INDEX, folder / "bm25s", texts[0]]
    print_row("bm25s, searching its own index", milliseconds(called), milliseconds(as_command([command] * 5)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(sys.argv[1]), Path(name))

"""Every feature's time through Python, the command line and plain SQL, with `search` beside bm25s.

python benchmarks/features.py FILE.parquet...

A file needs `id`, `title`, `body` and `label`. The thirty bundled companies always come first. A cell gives the
milliseconds of a call on an open corpus, then those of a whole command.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

import bm25s
import duckdb
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
import Stemmer
from timing import BOWSQL, HERE, build, median_seconds, print_header, print_row, run

import bowsql
from bowsql.text.stop_words import ENGLISH

SEARCH_SAVED_INDEX = """
import sys, bm25s, Stemmer
index = bm25s.BM25.load(sys.argv[1], mmap=True)
tokens = bm25s.tokenize(sys.argv[2], stemmer=Stemmer.Stemmer("english"), show_progress=False)
print(index.retrieve(tokens, k=10, show_progress=False))
"""
# Each feature's command, and the same as a call. `{id}`, `{text}` and the like are filled in from a sampled document.
QUESTIONS = {
    "similar {id}": lambda corpus, row: corpus.similar(row["id"]),
    "similar {id} -n 25": lambda corpus, row: corpus.similar(row["id"], 25),
    "explain {id} {other}": lambda corpus, row: corpus.explain(row["id"], row["other"]),
    "terms {id}": lambda corpus, row: corpus.terms(row["id"]),
    "pairs": lambda corpus, _: corpus.pairs(),
    "vocabulary": lambda corpus, _: corpus.vocabulary(30),
    "analyze -- {text}": lambda corpus, row: corpus.analyze(row["text"]),
    "search -- {text}": lambda corpus, row: corpus.search(row["text"]),
    "search --by cosine -- {text}": lambda corpus, row: corpus.search(row["text"], by="cosine"),
    "recommend {id} {other}": lambda corpus, row: corpus.recommend(row["id"], row["other"]),
    "summarize {id}": lambda corpus, row: corpus.summarize(row["id"]),
    "script": lambda corpus, _: corpus.script(),
    "status": lambda corpus, _: corpus.status(),
}
JOBS = {
    "match {tenth}": lambda corpus, row: corpus.match(row["tenth"]),
    "matrix --output {cells}": lambda corpus, row: corpus.matrix().write(row["cells"]),
    "duplicates": lambda corpus, _: corpus.duplicates(),
    "cluster -k 10": lambda corpus, _: corpus.cluster(10, afresh=True),
    "cluster --algorithm markov": lambda corpus, _: corpus.cluster(algorithm="markov"),
    "topics -k 10": lambda corpus, _: corpus.topics(10, afresh=True),
    "classify --label label": lambda corpus, _: corpus.classify("label"),
    "predict --target size": lambda corpus, _: corpus.predict("size"),
    "report --output {page}": lambda corpus, row: corpus.report(row["page"]),
    "remove {id}": lambda corpus, row: corpus.remove(row["other"]),
    "add {one}": lambda corpus, row: corpus.add(row["another"]),
}
SELECTS = {
    "neighbors": "from neighbors where id = $id",
    "shared_terms": "from shared_terms where aid = $id and bid = $other",
    "documents_terms": "from documents_terms where id = $id",
}


def cell(*seconds):
    return " / ".join(f"{each * 1000:,.{1 if each < 0.001 else 0}f}" for each in seconds)


def as_command(command, times):
    return statistics.median(run(command).seconds for _ in range(times))


def prepare(table, folder):
    """Write the sources, with a third of the rows left to be learned, and sample the documents to ask about."""
    is_asked = pa.array([row % 3 == 0 for row in range(len(table))])
    answers = {"label": table["label"], "size": pc.ln(pc.add(pc.utf8_length(table["body"]), 1))}
    table = table.select(["id", "title", "body"])
    for name, column in answers.items():
        table = table.append_column(name, pc.if_else(is_asked, None, column))
    places = random.Random(0).sample([row for row, size in enumerate(answers["size"].to_pylist()) if size > 4], 12)
    parts = {"source": table, "tenth": table[::10], "one": table.take(places[:1]), "another": table.take(places[-1:])}
    files = {name: folder / f"{name}.parquet" for name in parts}
    for name, part in parts.items():
        pq.write_table(part, files[name])
    *rows, other = table.take(places).to_pylist()
    shared = files | {"other": other["id"], "page": folder / "page.html", "cells": folder / "cells.mtx"}
    return [shared | {"id": row["id"], "text": " ".join(row["body"].split()[:8])} for row in rows]


def measure(table, folder):
    rows, database = prepare(table, folder), folder / "corpus.duckdb"
    built = build(rows[0]["source"], database, "--keep=label", "--keep=size").seconds
    start = time.perf_counter()
    with bowsql.connect(folder / "again.duckdb") as corpus:
        corpus.build(rows[0]["source"], keep=["label", "size"])
    yield "`build`", cell(time.perf_counter() - start, built)

    for line, call in (QUESTIONS | JOBS).items():
        name, *words = (word.format(**rows[0]) for word in line.split())
        commanded = as_command([*BOWSQL, name, "--db", database, "--quiet", *words], 3 if line in QUESTIONS else 1)
        with bowsql.connect(database) as corpus:
            if line in QUESTIONS:
                called = median_seconds(lambda row, call=call: call(corpus, row), rows)
            else:
                start = time.perf_counter()
                call(corpus, rows[0])
                called = time.perf_counter() - start
        shown = " ".join(word for word in line.split() if "{" not in word and word not in ("--", "--output"))
        yield f"`{shown}`", cell(called, commanded)

    with duckdb.connect(database, read_only=True) as client:
        for name, select in SELECTS.items():
            values = [{key: row[key] for key in ("id", "other") if f"${key}" in select} for row in rows]
            seconds = median_seconds(lambda each, select=select: client.execute(select, each).fetchall(), values)
            yield f"SQL, `{name}` by id", cell(seconds)
    yield "bm25s, on an index of its own", cell(*search_with_bm25s(table, [row["text"] for row in rows], folder))


def search_with_bm25s(table, texts, folder):
    options = {"stopwords": ENGLISH.split(), "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(table["body"].to_pylist(), **options), show_progress=False)
    index.save(folder / "bm25s", show_progress=False)
    called = median_seconds(lambda text: index.retrieve(bm25s.tokenize(text, **options), show_progress=False), texts)
    return called, as_command([sys.executable, "-c", SEARCH_SAVED_INDEX, folder / "bm25s", texts[0]], 3)


def main(paths):
    companies = pyarrow.csv.read_csv(HERE.parent / "fixtures/companies.csv").rename_columns({"sector": "label"})
    columns = []
    for table in [companies, companies, *map(pq.read_table, paths)]:
        with tempfile.TemporaryDirectory() as name:
            columns.append(dict(measure(table, Path(name))))
    # The first round only imports what the calls need.
    del columns[0]
    print_header("Feature", "30 companies", *(Path(path).stem for path in paths))
    for feature in columns[0]:
        print_row(feature, *(column[feature] for column in columns))
    print(f"\n`--help`: {cell(as_command([*BOWSQL, '--help'], 5))}")


if __name__ == "__main__":
    main(sys.argv[1:])

"""How a build grows with its input, and what it costs under harder conditions.

python benchmarks/scaling.py LONG.parquet SHORT.parquet
"""

import json
import sys
import tempfile
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
from timing import build, median_seconds, print_header, print_row, run

# Builds a corpus, and notes the time at which each step began and the memory when indexing had ended.
STEPS = """
import json, resource, sys, time, bowsql
bowsql.connect(":memory:").build(["red fox", "red hen"], method="kernel")
marks = {}
def mark(step, _=None):
    marks.setdefault(step, (time.perf_counter(), resource.getrusage(0).ru_maxrss * 1024 / 1e9))
with bowsql.connect(sys.argv[2], progress=mark) as corpus:
    corpus.build(sys.argv[1])
json.dump(marks, open(sys.argv[3], "w"))
"""
JOIN_ROWS = "select sum(doc_freq * (doc_freq - 1) / 2) from vocabulary"


def growth(table: pa.Table, folder: Path) -> None:
    print_header("Documents", "Indexing", "Memory by then", "Kernel", "Self-join", "Multiply-adds", "a second")
    for step in (10, 1):
        source, database, notes = (folder / f"every{step}.{kind}" for kind in ("parquet", "duckdb", "json"))
        pq.write_table(table.take(np.arange(0, len(table), step)), source)
        run([sys.executable, "-c", STEPS, source, database, notes])
        marks = json.loads(notes.read_text())
        steps = ("Loading", "Finding candidate pairs", "Scoring pairs", "Saving")
        indexing, kernel, join = np.diff([marks[name][0] for name in steps])
        with duckdb.connect(database) as client:
            ((work,),) = client.sql(JOIN_ROWS).fetchall()
        cells = f"{indexing:.2f} s", f"{marks[steps[1]][1]:.2f} GB", f"{kernel:.2f} s", f"{join:.2f} s"
        print_row(f"{len(table) // step:,}", *cells, f"{work:.2g}", f"{work / kernel:.2g}")


def peak_multiply_adds() -> float:
    """What dense float32 matrix multiplication reaches on all cores."""
    square = np.ones((3000, 3000), np.float32)
    return 3000**3 / median_seconds(lambda _: square @ square, range(4))


def million_short(table: pa.Table) -> pa.Table:
    """Each document is the first half of one real document and the second half of another."""
    words = [body.split() for body in table["body"].to_pylist()]
    choices = np.random.default_rng(0).integers(len(words), size=(1_000_000, 2)).tolist()
    return pa.table(
        {"body": [" ".join(words[a][: len(words[a]) // 2] + words[b][len(words[b]) // 2 :]) for a, b in choices]}
    )


def main(long_source: str, short_source: str, folder: Path) -> None:
    long, short = (pq.read_table(path, columns=["id", "title", "body"]) for path in (long_source, short_source))
    growth(long, folder)
    print(f"\nDense float32 multiplication: {peak_multiply_adds():.2g} multiply-adds a second.\n")
    pyarrow.csv.write_csv(long, folder / "long.csv")
    pq.write_table(million_short(short), folder / "million.parquet")
    boilerplate = " ".join(f"word{number}" for number in range(50))
    pq.write_table(pa.table({"body": [f"{boilerplate} n{n}" for n in range(50_000)]}), folder / "ties.parquet")
    del long, short
    jobs = {
        "Long documents, from Parquet": (long_source,),
        "The same, from CSV": (folder / "long.csv",),
        "50,000 documents that all tie": (folder / "ties.parquet",),
        "A million short documents, `--memory-limit 1GB`": (folder / "million.parquet", "--memory-limit=1GB"),
    }
    print_header("Build", "Time", "Memory")
    for name, (source, *options) in jobs.items():
        seconds, gigabytes = build(source, folder / "corpus.duckdb", *options)
        print_row(name, f"{seconds:.1f} s", f"{gigabytes:.2f} GB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(sys.argv[1], sys.argv[2], Path(name))

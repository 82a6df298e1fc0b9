"""How a build's time and memory grow, under the default settings.

python benchmarks/scaling.py FILE.parquet [--sizes 100000 300000 1000000]

Each document is the first half of one real document and the second half of another. The half-copies that this makes
are close neighbours, which lets the kernel pass over more pairs than it could among as many real documents.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from timing import compile_kernel, print_header, print_row, run

# Builds a corpus, and notes the time at which each step began.
BUILD = """
import json, sys, time, bowsql
marks = {}
with bowsql.connect(sys.argv[2], progress=lambda step, _=None: marks.setdefault(step, time.perf_counter())) as corpus:
    corpus.build(sys.argv[1])
json.dump(marks, open(sys.argv[3], "w"))
"""
STEPS = ("Loading", "Finding candidate pairs", "Scoring pairs", "Saving")


def spliced(source: Path, size: int) -> pa.Table:
    words = [body.split() for body in pq.read_table(source, columns=["body"])["body"].to_pylist()]
    firsts = [" ".join(each[: len(each) // 2]) for each in words]
    seconds = [" ".join(each[len(each) // 2 :]) for each in words]
    choices = np.random.default_rng(0).integers(len(words), size=(size, 2)).tolist()
    return pa.table({"body": pa.array((f"{firsts[a]} {seconds[b]}" for a, b in choices), pa.large_string())})


def measure(source: Path, size: int, folder: Path) -> None:
    documents, database, notes = (folder / f"corpus.{kind}" for kind in ("parquet", "duckdb", "json"))
    pq.write_table(spliced(source, size), documents)
    whole = run([sys.executable, "-c", BUILD, documents, database, notes])
    marks = json.loads(notes.read_text())
    steps = (f"{seconds:.1f} s" for seconds in np.diff([marks[name] for name in STEPS]))
    file = f"{database.stat().st_size / 1e9:.2f} GB"
    print_row(f"{size:,}", f"{whole.seconds:.0f} s", f"{whole.gigabytes:.2f} GB", file, *steps)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("source", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 300_000, 1_000_000])
    arguments = parser.parse_args()
    compile_kernel()
    print_header("Documents", "Build", "Memory", "File", "Counting and weighing", "Kernel", "Self-join and storing")
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as folder:
            measure(arguments.source, size, Path(folder))

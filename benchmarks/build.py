"""`bowsql build` or `bowsql match` beside scikit-learn with sparse_dot_topn: whole processes, in turn.

python benchmarks/build.py FILE.parquet... [--runs 3] [--language german] [--ngrams 2] [--min-similarity 0.8]

A file needs `id` and `body` columns. Install sparse_dot_topn, and leave pandas out, which slows the peer's start.
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from timing import BOWSQL, HERE, build, compile_kernel, print_header, print_row, run


def compare(corpus: Path, arguments, folder: Path) -> None:
    shared = [f"--{name.replace('_', '-')}={value}" for name in SHARED if (value := getattr(arguments, name))]
    database, output = folder / "corpus.duckdb", folder / "pairs.parquet"
    peer = [sys.executable, HERE / "peer.py", corpus, output, *shared, *["--chinese"] * arguments.chinese]
    if arguments.match:
        queries = folder / "queries.parquet"
        table = pq.read_table(corpus, columns=["id", "body"])
        pq.write_table(table.take(list(range(0, len(table), len(table) // arguments.match))), queries)
        build(corpus, database, *shared)
        peer += ["--match", queries]

    def ours():
        if arguments.match:
            return run([*BOWSQL, "match", queries, "--db", database, "--output", output, "--quiet"])
        return build(corpus, database, *shared)

    turns = [(ours(), run(peer)) for _ in range(arguments.runs)]
    sides = (
        f"{statistics.median(r.seconds for r in side):.2f} s, {max(r.gigabytes for r in side):.2f} GB"
        for side in zip(*turns, strict=True)
    )
    ratio = statistics.median(theirs.seconds / own.seconds for own, theirs in turns)
    job = " ".join([corpus.stem, *shared, *[f"match {arguments.match:,}"] * bool(arguments.match)])
    print_row(job, f"{pq.read_metadata(corpus).num_rows:,}", *sides, f"{ratio:.1f}")


SHARED = ("language", "ngrams", "min_similarity")
parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("corpora", nargs="+", type=Path)
parser.add_argument("--runs", type=int, default=3)
parser.add_argument("--language")
parser.add_argument("--ngrams", type=int)
parser.add_argument("--min-similarity", type=float)
parser.add_argument("--chinese", action="store_true", help="give the peer pairs of characters, as bowsql has")
parser.add_argument("--match", type=int, default=0, metavar="ROWS", help="match so many of the rows against them all")
parser.add_argument("--first-run", action="store_true", help="also time a build that has to compile the kernel")

if __name__ == "__main__":
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if arguments.first_run:
            first = build(arguments.corpora[0], folder / "first.duckdb", PYTHONPYCACHEPREFIX=name, NUMBA_CACHE_DIR=name)
            print(f"A first build of {arguments.corpora[0].stem}, with nothing compiled: {first.seconds:.1f} s\n")
        compile_kernel()
        print_header("Job", "Documents", "bowsql", "Peer", "Ratio")
        for corpus in arguments.corpora:
            compare(corpus, arguments, folder)

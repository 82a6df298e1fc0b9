"""What a change costs beside a build: on an open corpus, as a command, and in the size of the database.

python benchmarks/changes.py FILE.parquet [--db postgresql://...] [--singles 1000]

The file needs `id` and `body`. Its last rows are held back, and added later. On PostgreSQL the role must be able to
run CHECKPOINT, and the schema `benchmark` is dropped first.
"""

import argparse
import tempfile
import time
from pathlib import Path

import pyarrow.parquet as pq
from timing import BOWSQL, median_seconds, print_header, print_row, run

import bowsql

SAMPLES = 11
BATCH = 1000


def measure(rows, database: str, folder: Path, singles: int) -> None:
    place = ["--db", database, "--schema", "benchmark", "--quiet"]
    server = connect_to_server(database)

    def command(job, name, *arguments):
        before = log_position(server)
        seconds = run([*BOWSQL, name, *arguments, *place]).seconds
        print_row(job, f"{seconds:.2f} s", f"{(log_position(server, False) - before) / 1e6:.1f} MB" if server else "")

    def saved(name, start, size):
        pq.write_table(rows.slice(start, size), path := folder / f"{name}.parquet")
        return path

    first = len(rows) - BATCH - SAMPLES - 1 - singles
    print_header("Job", "Time", "Log")
    command(f"`build`, {first:,} documents", "build", saved("most", 0, first))
    built = size_of(database, server)
    ids = rows["id"].to_pylist()
    with bowsql.connect(database, schema="benchmark") as corpus:
        lookup = median_seconds(corpus.similar, ids[:SAMPLES])
        adding = median_seconds(lambda row: corpus.add(rows.slice(row, 1)), range(first, first + SAMPLES))
        print_row("One `add` on an open corpus", f"{adding:.2f} s", "")
        print_row(
            "One `remove` on an open corpus", f"{median_seconds(corpus.remove, ids[SAMPLES : 2 * SAMPLES]):.2f} s", ""
        )
        start = time.perf_counter()
        for row in range(len(rows) - singles, len(rows)):
            corpus.add(rows.slice(row, 1))
        elapsed, later = time.perf_counter() - start, median_seconds(corpus.similar, ids[:SAMPLES])
    if singles:
        grown = f"{size_of(database, server) / built:.2f} times the size"
        lookups = f"`similar` {lookup * 1e3:.0f} ms, then {later * 1e3:.0f}"
        print_row(f"{singles:,} single adds", f"{elapsed:.0f} s", f"{grown}; {lookups}")
    command("One `add` as a command", "add", saved("one", first + SAMPLES, 1))
    command("One `remove` as a command", "remove", ids[first // 2])
    command(f"`add` of {BATCH:,}", "add", saved("batch", first + SAMPLES + 1, BATCH))
    command(f"`remove` of {BATCH:,}", "remove", *ids[first - BATCH : first])


def connect_to_server(database: str):
    if "://" not in database:
        return None
    import psycopg

    server = psycopg.connect(database, autocommit=True)
    server.execute("drop schema if exists benchmark cascade")
    return server


def log_position(server, after_checkpoint: bool = True) -> int:
    if server and after_checkpoint:
        server.execute("checkpoint")
    return int(server.execute("select pg_current_wal_lsn() - '0/0'").fetchone()[0]) if server else 0


def size_of(database: str, server) -> int:
    if not server:
        return Path(database).stat().st_size
    tables = "select oid from pg_class where relkind = 'r' and relnamespace = 'benchmark'::regnamespace"
    return int(server.execute(f"select sum(pg_total_relation_size(oid)) from ({tables}) t").fetchone()[0])


parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
parser.add_argument("corpus", type=Path)
parser.add_argument("--db", help="a PostgreSQL URL; by default, a new DuckDB file")
parser.add_argument("--singles", type=int, default=0, help="also add so many documents one by one")

if __name__ == "__main__":
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        table = pq.read_table(arguments.corpus, columns=["id", "body"])
        measure(table, arguments.db or f"{name}/corpus.duckdb", Path(name), arguments.singles)

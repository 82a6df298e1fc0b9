"""Real faults, caused in real processes. After each, the last good corpus is whole and the next run works."""

import random
import signal
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest

import bowsql

resource = pytest.importorskip("resource")
BOWSQL = [sys.executable, "-m", "bowsql"]
# Ends the process at the n-th statement, as a power cut would.
KILLED_AT = """
import itertools, os, signal, sys
from bowsql.cli import main
from bowsql.engines.duckdb import DuckDBEngine
execute, count, fatal = DuckDBEngine.execute, itertools.count(), sys.argv.pop(1)
def dying(self, sql):
    execute(self, sql)
    if str(next(count)) == fatal or sql.startswith(fatal):
        os.kill(os.getpid(), signal.SIGKILL)
DuckDBEngine.execute = dying
main()
"""
REPLACE = ["build", "large.txt", "--lines", "--replace"]


@pytest.fixture(autouse=True)
def small_corpus_and_large_source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BOWSQL_DB", raising=False)
    with bowsql.connect() as corpus:
        corpus.build(["red fox", "red hen"])


def write_source(documents, words=60):
    rng = random.Random(0)
    with Path("large.txt").open("w") as file:
        file.writelines(
            " ".join(f"w{int(rng.paretovariate(0.2))}" for _ in range(words)) + "\n" for _ in range(documents)
        )


def check_corpus(documents=2):
    with bowsql.connect() as corpus:
        status = corpus.status()[0]
        assert (status.documents, status.stale) == (documents, False)
        assert len(corpus.pairs(None)) == status.pairs > 0
        assert corpus.add(["red owl"])[0].documents == documents + 1


@pytest.mark.parametrize(("moment", "documents"), [("3", 2), ("22", 2), ("40", 2), ("comment", 2), ("commit", 50)])
def test_a_kill_leaves_the_old_corpus_or_the_new(moment, documents):
    write_source(50)
    assert subprocess.run([sys.executable, "-c", KILLED_AT, moment, *REPLACE]).returncode == -signal.SIGKILL
    check_corpus(documents)


def test_ctrl_c_stops_a_running_self_join():
    write_source(30_000, words=12)
    code = (
        "from bowsql.engines.duckdb import DuckDBEngine as E; from bowsql.cli import main; run = E.execute\n"
        "E.block_join_rows = 1e15\n"
        "E.execute = lambda self, sql: ('self-join' in sql and print(flush=True), run(self, sql))\n"
        "main()"
    )
    command = [sys.executable, "-c", code, *REPLACE, "--method", "sql"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        process.stdout.readline()
        time.sleep(0.3)
        process.send_signal(signal.SIGINT)
        try:
            _, errors = process.communicate(timeout=15)
        finally:
            process.kill()
    assert (process.returncode, errors.strip()) == (130, "Error: Interrupted. Unfinished work was undone.")
    check_corpus()


def test_a_full_disk():
    write_source(6000)
    room = Path("corpus.duckdb").stat().st_size + 200_000

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    options = ["--ngrams", "2", "--min-df", "1", "--max-df", "20", "--method", "sql"]
    done = subprocess.run([*BOWSQL, *REPLACE, *options], preexec_fn=limit_files, capture_output=True, text=True)
    assert (done.returncode, "disk is full" in done.stderr, "Traceback" in done.stderr) == (7, True, False)
    check_corpus()


def test_running_out_of_memory():
    write_source(1, words=3_000_000)
    done = subprocess.run([*BOWSQL, *REPLACE, "--memory-limit", "64MB"], capture_output=True, text=True)
    assert (done.returncode, "--memory-limit" in done.stderr, "Traceback" in done.stderr) == (7, True, False)
    check_corpus()


def test_a_second_writer_is_told():
    with duckdb.connect("corpus.duckdb"):
        done = subprocess.run([*BOWSQL, "remove", "1"], capture_output=True, text=True)
    assert (done.returncode, "locked by another process" in done.stderr) == (6, True)
    check_corpus()


@pytest.mark.parametrize("format", ["table", "csv", "jsonl"])
def test_a_closed_pipe_ends_quietly(format):
    command = [*BOWSQL, "sql", "from range(200000)", "--format", format]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)

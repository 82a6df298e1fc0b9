"""Following a source."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

import bowsql


def stored(corpus, columns="id, body"):
    return list(corpus.sql(f"select {columns} from documents order by id"))


def runs(corpus):
    return len(corpus.sql("select * from bowsql_runs"))


def counts(result):
    return result[0].added, result[0].updated, result[0].removed, result[0].tokenised


def test_sync_follows_the_last_file_from_any_folder(cli, monkeypatch):
    source = Path("d.csv").absolute()
    source.write_text("no,words,stars\n1,red fox,1\n2,red hen,2\n3,owl,3\n")
    cli("build", "d.csv", "--id", "no", "--body", "words", "--keep", "stars")
    source.write_text("no,words,stars\n1,red fox,5\n3,red owl,3\n4,elk,\n")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    with bowsql.connect("../corpus.duckdb") as corpus:
        assert counts(corpus.sync()) == (1, 2, 1, 2)
        assert stored(corpus, "id, body, stars") == [(1, "red fox", "5"), (3, "red owl", "3"), (4, "elk", None)]
        assert (counts(corpus.sync()), runs(corpus)) == ((0, 0, 0, 0), 2)


def test_sync_follows_a_folder(corpus, tmp_path):
    for name in "abc":
        (tmp_path / f"{name}.txt").write_text(f"red {name * 3}")
    corpus.sync(tmp_path)
    (tmp_path / "a.txt").rename(tmp_path / "d.txt")
    assert counts(corpus.sync()) == (1, 0, 1, 1)


def test_sync_refuses_to_remove_over_half(corpus):
    rows = [{"id": id, "body": "fox"} for id in range(5)]
    corpus.build(rows)
    with pytest.raises(bowsql.RefusedError, match=r"3 of 5.*--max-removed"):
        corpus.sync(rows[:2])
    assert corpus.sync(rows[:2], max_removed=3)[0].documents == 2
    with pytest.raises(bowsql.UsageError, match="Give `sync` one"):
        corpus.sync()


def test_changed_at_reads_only_rows_with_another_value(anywhere):
    def source(*rows):
        return " union all ".join(
            f"select {id} as id, '{body}' as body, {version} as version" for id, body, version in rows
        )

    def replace_source(*rows):
        anywhere.sql(f"create or replace view articles as {source(*rows)}", write=True)

    anywhere.build(["seed"])
    replace_source((1, "red fox", 1), (2, "red hen", 1), (3, "owl", 1))
    anywhere.sync(table=f"{anywhere._engine.schema}.articles", changed_at="version")
    before = runs(anywhere)
    assert (counts(anywhere.sync()), runs(anywhere)) == ((0, 0, 0, 0), before)
    replace_source((1, "unannounced", 1), (2, "red elk", 2), (4, "yak", 1))
    assert counts(anywhere.sync()) == (1, 1, 1, 2)
    assert stored(anywhere) == [(1, "red fox"), (2, "red elk"), (4, "yak")]


def test_changed_at_follows_another_database_and_undoes_changes_by_hand(corpus, tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db", isolation_level=None)) as shop:
        shop.execute("create table t as select 1 as id, 'red fox' as body, 'mon' as day union select 2, 'hen', 'mon'")
        corpus.sync(from_url=f"sqlite:///{tmp_path / 'shop.db'}", table="t", changed_at="day")
        shop.execute("update t set body = 'red hen', day = 'tue' where id = 2")
        corpus.add([{"id": 1, "body": "by hand"}])
        assert counts(corpus.sync()) == (0, 2, 0, 2)
        assert stored(corpus) == [(1, "red fox"), (2, "red hen")]
        with pytest.raises(bowsql.SourceError, match="--changed-at"):
            corpus.sync(changed_at="absent")


def test_a_kept_column_is_updated_without_the_body(corpus):
    corpus.build([{"id": id, "body": "red fox", "state": "open"} for id in (1, 2)], keep="state")
    assert counts(corpus.add([{"id": 2, "state": "closed"}])) == (0, 1, 0, 0)
    assert stored(corpus, "body, state") == [("red fox", "open"), ("red fox", "closed")]
    with pytest.raises(bowsql.SourceError, match=r"no body.*'3'"):
        corpus.add([{"id": 3, "state": "open"}])


def test_every_repeats_until_stopped_and_wait_queues_behind_it(cli):
    Path("d.csv").write_text("id,body\n1,red fox\n")
    command = [sys.executable, "-m", "bowsql", "sync", "d.csv", "--every", "0.5s", "--wait", "60s"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            assert any("has 1 document" in line for line in process.stderr)
            Path("next.csv").write_text("id,body\n1,red fox\n2,red hen\n")
            Path("next.csv").replace("d.csv")
            assert any("Added 1" in line for line in process.stderr)
            assert '"documents": 2' in cli("status", "--wait", "60s", "--format", "jsonl").out
        finally:
            process.terminate()
            process.communicate()
    assert process.returncode == 130


def test_wait_outlasts_a_lock(cli):
    cli("demo", "--db", "c.duckdb")
    command = [sys.executable, "-m", "bowsql", "remove", "V", "--db", "c.duckdb", "--verbose", "--wait"]
    with duckdb.connect("c.duckdb"):
        started = time.monotonic()
        assert subprocess.run([*command, "1s"], capture_output=True).returncode == 6
        assert time.monotonic() - started > 1
        process = subprocess.Popen([*command, "2m"], stderr=subprocess.PIPE, text=True)
        assert "Z Waiting for the database" in process.stderr.readline()
    assert ("Z Finished in" in process.communicate()[1], process.returncode) == (True, 0)

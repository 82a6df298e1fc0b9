"""Ctrl-C stops the server's work, and the command knows whether it was saved."""

import os
import signal
import threading
import time

import pytest

import bowsql
from bowsql.engines.duckdb import DuckDBEngine
from bowsql.errors import InterruptedAfterCommit


def press_ctrl_c():
    os.kill(os.getpid(), signal.SIGINT)


def once_running(observer, statement, action):
    """Act from another thread as soon as the server sleeps in this statement."""

    def watch():
        sleeping = "select from pg_stat_activity where wait_event = 'PgSleep' and query ilike %s"
        for _ in range(3000):
            if observer.execute(sleeping, [statement]).rowcount:
                return action()
            time.sleep(0.01)
        return None

    threading.Thread(target=watch, daemon=True).start()


def test_a_new_file_is_kept_when_ctrl_c_comes_during_its_commit(tmp_path, monkeypatch):
    execute = DuckDBEngine.execute

    def pressing(self, sql):
        for _ in range(2 * (sql == "commit")):
            time.sleep(0.1)
            press_ctrl_c()
            time.sleep(0.1)
        execute(self, sql)

    with monkeypatch.context() as patch, bowsql.connect(tmp_path / "c.duckdb") as corpus:
        patch.setattr(DuckDBEngine, "execute", pressing)
        with pytest.raises(InterruptedAfterCommit):
            corpus.build(["red fox", "red hen"])
    with bowsql.connect(tmp_path / "c.duckdb") as corpus:
        assert len(corpus.pairs()) == 1


def test_a_slow_commit_on_postgres_is_finished(served, client):
    client().execute(
        "create function dawdle() returns trigger language plpgsql as 'begin perform pg_sleep(1); return null; end';"
        "create constraint trigger slow after insert on documents initially deferred"
        " for each row execute function dawdle()"
    )
    once_running(client(), "commit", press_ctrl_c)
    with pytest.raises(InterruptedAfterCommit):
        served.add(["red owl"])
    assert served.status()[0].documents == 3


@pytest.mark.parametrize("command", ["build", "sql"])
def test_ctrl_c_cancels_the_servers_query(served, client, command):
    slow, observer = "select 9 as id, 'owl' as body from pg_sleep(100)", client()
    once_running(client(), "%pg_sleep(100)%", press_ctrl_c)
    with pytest.raises(KeyboardInterrupt) as caught:
        served.sql(slow) if command == "sql" else served.build(query=slow, replace=True)
    assert not isinstance(caught.value, InterruptedAfterCommit)
    assert not observer.execute("select from pg_stat_activity where wait_event = 'PgSleep'").rowcount
    assert served.status()[0].documents == 2

"""What only Spark can show: data frames, blocks on the executors, builds that die, and Spark Connect."""

import socket
import subprocess
import sys
from unittest.mock import patch

import pytest
from reference import COMPANIES, stored_pairs

import bowsql

# A Spark Connect server on the loopback address, until its standard input closes.
CONNECT_SERVER = """
import sys
from servers import spark_session
with spark_session(**{
    "spark.plugins": "org.apache.spark.sql.connect.SparkConnectPlugin",
    "spark.connect.grpc.binding.address": "127.0.0.1",
    "spark.connect.grpc.binding.port": sys.argv[1],
}):
    print("ready", flush=True)
    sys.stdin.read()
"""


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def test_a_frame_is_scored_in_blocks_without_gathering_its_weights(spark, corpus):
    from bowsql.engines.spark import SparkEngine

    frame = spark.read.csv(str(COMPANIES), header=True, escape='"', multiLine=True)
    served = bowsql.connect(spark, schema="blocks")
    corpus.build(COMPANIES, top_k=3)
    with patch.multiple(SparkEngine, kernel_blocks=lambda *_: 3, fetch_weights=None):
        served.build(frame, top_k=3, method="kernel")
        matches = served.match(frame.limit(4), top_k=2, method="kernel")
    assert stored_pairs(served) == stored_pairs(corpus)
    assert list(matches) == list(corpus.match(frame.limit(4).toArrow(), top_k=2))
    assert not [table for table in spark.catalog.listTables("blocks") if table.isTemporary]


def test_a_build_that_dies_never_looks_finished(spark):
    from bowsql.engines.spark import SparkEngine
    from bowsql.engines.spark.versions import Versions

    def dying_at(*moments):
        """Dies on the last of these statements, once it has seen them in order."""
        execute, awaited = SparkEngine.execute, list(moments)

        def die(self, sql):
            if awaited and awaited[0] in sql.partition("\n")[0] and awaited.pop(0) == moments[-1]:
                raise KeyboardInterrupt
            execute(self, sql)

        return patch.object(SparkEngine, "execute", die)

    def seen_by_clients():
        return spark.table("dying.similarity").count(), spark.table("dying.bowsql_status").first().pairs

    corpus = bowsql.connect(spark, schema="dying")
    corpus.build(["red fox", "red hen"])
    objects = len(spark.catalog.listTables("dying"))
    with dying_at("bowsql_manifest"), patch.object(Versions, "drop_unpublished"), pytest.raises(KeyboardInterrupt):
        corpus.add(["red owl"])
    assert seen_by_clients() == (1, 1)
    assert len(corpus.pairs()) == 1

    with dying_at("bowsql_manifest", "`similarity` comment"), pytest.raises(KeyboardInterrupt):
        corpus.add(["red owl"])
    assert seen_by_clients() == (1, 1)
    corpus.build()
    assert seen_by_clients() == (3, 3)
    corpus.build(top_k=1)
    assert len(spark.catalog.listTables("dying")) == objects


def test_spark_connect(spark, cli, corpus, request):
    port = free_port()
    url = f"sc://127.0.0.1:{port}"
    assert cli("status", "--db", url).code == 6
    command = [sys.executable, "-c", CONNECT_SERVER, str(port)]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=request.path.parents[1], text=True, **pipes) as server:
        assert any(line == "ready\n" for line in server.stdout)
        assert cli("build", COMPANIES, "--db", url, "--schema", "text", "--method", "kernel").code == 0
        corpus.build(COMPANIES)
        with bowsql.connect(url, schema="text") as served:
            assert stored_pairs(served) == stored_pairs(corpus)
            assert list(served.search("credit cards")) == list(corpus.search("credit cards"))

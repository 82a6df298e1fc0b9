"""What only Spark can show: data frames, blocks on the executors, builds that die, and Spark Connect."""

import datetime
import decimal
import socket
import subprocess
import sys
from unittest.mock import patch

import pyarrow as pa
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
    assert list(matches) == list(corpus.match([row.asDict() for row in frame.limit(4).collect()], top_k=2))
    assert not [table for table in spark.sql("show tables in blocks").collect() if table.isTemporary]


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
    objects = spark.sql("show tables in dying").count()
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
    assert spark.sql("show tables in dying").count() == objects


def test_a_server_without_checkpoints_and_a_schema_in_a_catalog(spark):
    with patch.object(type(spark.range(1)), "localCheckpoint", side_effect=NotImplementedError):
        corpus = bowsql.connect(spark, schema="spark_catalog.plain")
        corpus.build(["red fox", "red hen"])
    assert list(corpus.sql("select aid, bid from similarity")) == [(2, 1)]
    assert spark.catalog.currentDatabase() == "default"
    names = [row.tableName for row in spark.sql("show tables in plain").collect()]
    assert "similarity" in names
    assert not [name for name in names if "scratch" in name]


def test_values_reach_spark_and_come_back_unchanged(spark):
    from bowsql.engines.spark import frames

    columns = {
        "count": [2**62 + 1, None],
        "share": [0.1 + 0.2, None],
        "text": pa.array(["é\n", None], pa.large_string()),
        "day": [datetime.date(1, 1, 1), None],
        "moment": [datetime.datetime(9999, 12, 31, 1, 2, 3, 4), None],
        "instant": [datetime.datetime(2020, 1, 2, tzinfo=datetime.UTC), None],
        "price": [decimal.Decimal("1.50"), None],
        "tags": [["a", None], None],
        "place": [{"x": 1.5, "name": b"a"}, None],
        "kind": pa.array(["a", None]).dictionary_encode(),
        "nothing": [None, None],
        "large": pa.array([2**64 - 1, None], pa.uint64()),
    }
    table = pa.table(columns)
    for rows in (table, table.slice(1), table.slice(0, 0)):
        assert frames.to_arrow(frames.from_arrow(spark, rows)).to_pydict() == rows.to_pydict()


def test_the_memory_limit_sizes_the_kernels_tasks(spark):
    from bowsql.engines import open_engine

    limits = (None, "1GB", "600MB", "8.2GB")
    assert [open_engine(spark, None, None, limit).kernel_blocks(10**9, 0) for limit in limits] == [100, 100, 200, 10]


def test_spark_connect(spark, cli, corpus, request):
    if spark.version < "4":
        pytest.skip("pyspark 3.5 comes without a Connect server")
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

"""Fixtures. BOWSQL_TEST_ENGINES names the engines to test; one that is named and missing is a failure."""

import itertools
import os
import signal
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings
from reference import COMPANIES
from servers import postgres_server, spark_session

import bowsql
from bowsql.cli.main import run
from bowsql.engines.duckdb import DuckDBEngine
from bowsql.mining import weights
from bowsql.pipeline import steps

ENGINES = os.environ.get("BOWSQL_TEST_ENGINES", "duckdb").split(",")
if os.environ.get("BOWSQL_TEST_AS_LARGE"):
    # Small corpora then take the paths of large ones: the kernel, work in blocks, spared memory, and threaded products.
    DuckDBEngine.plain_join_rows, DuckDBEngine.block_join_rows, DuckDBEngine.block_weights = 0, 20_000, 3_000
    weights.FEWEST_THREADED_WEIGHTS = steps.FEWEST_SPARED_ROWS = 0
# Tests run many small queries, for which compiling, replanning and shuffling cost more than they save.
SPARK_FOR_SMALL_QUERIES = {
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.default.parallelism": "1",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=256m",
}
_schemas = (f"test_{number}" for number in itertools.count())

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def _needs(engine):
    if engine not in ENGINES:
        pytest.skip(f"BOWSQL_TEST_ENGINES does not name {engine}")


@pytest.fixture(scope="session")
def postgres_url():
    """A function from a role (`analyst`, `reader` or `postgres`) to its URL."""
    _needs("postgres")
    with postgres_server() as url:
        yield url


@pytest.fixture(scope="session")
def spark():
    _needs("spark")
    with spark_session(**SPARK_FOR_SMALL_QUERIES) as session:
        yield session


@pytest.fixture(scope="session", params=ENGINES)
def connect(request):
    """Opens a corpus in a new schema, on each engine in turn."""
    if request.param == "duckdb":
        database = ":memory:"
    else:
        database = (
            request.getfixturevalue("postgres_url")()
            if request.param == "postgres"
            else request.getfixturevalue("spark")
        )
    return lambda **options: bowsql.connect(database, schema=next(_schemas), **options)


@pytest.fixture
def anywhere(connect):
    """An empty corpus on each engine."""
    with connect() as corpus:
        yield corpus


@pytest.fixture(scope="session")
def companies(connect):
    """The demo corpus on each engine, built once. Tests may mine it, but must not change it."""
    with connect() as corpus:
        corpus.build(COMPANIES, keep="sector")
        yield corpus


@pytest.fixture
def corpus():
    """An empty corpus in DuckDB's memory."""
    with bowsql.connect(":memory:") as corpus:
        yield corpus


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Runs the command line in an empty folder, and gives its `code`, `out` and `err`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("BOWSQL_DB", raising=False)

    def call(*arguments):
        code = run(list(map(str, arguments)))
        captured = capsys.readouterr()
        return SimpleNamespace(code=code, out=captured.out, err=captured.err)

    return call


def pytest_configure(config):
    # A shell starts a background job with Ctrl-C ignored, and tests send it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    config.addinivalue_line("markers", "xdist_group(name): tests that share a server stay in one worker")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "spark" in item.fixturenames or "[spark" in item.name:
            item.add_marker(pytest.mark.xdist_group("spark"))

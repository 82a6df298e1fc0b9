"""A large build holds only the memory that its steps need, and leaves the limit as it found it."""

import duckdb
import pytest
from reference import stored_pairs

import bowsql
from bowsql.engines.duckdb.engine import DuckDBEngine
from bowsql.engines.resources import Resources
from bowsql.pipeline import steps

TEXTS = ["red fox", "red hen", "red foxes and owls"]
LIMIT = "select parse_formatted_bytes(current_setting('memory_limit'))"


@pytest.fixture(autouse=True)
def all_steps_are_large(monkeypatch):
    monkeypatch.setattr(steps, "FEWEST_SPARED_ROWS", 0)


@pytest.fixture
def limits(monkeypatch):
    """The memory limit under which each statement that counts terms is run."""
    seen, execute = [], DuckDBEngine.execute

    def watched(engine, sql):
        if "from occurrences" in sql:
            seen.append(engine.rows(LIMIT)[0][0])
        return execute(engine, sql)

    monkeypatch.setattr(DuckDBEngine, "execute", watched)
    return seen


def test_the_limit_falls_during_a_step_and_comes_back(tmp_path, limits):
    with bowsql.connect(tmp_path / "a.duckdb", threads=1) as corpus:
        corpus.build(TEXTS)
        assert max(limits) < 2**28
        assert list(corpus.sql(LIMIT)) == duckdb.connect().sql(LIMIT).fetchall()


@pytest.mark.parametrize("by_path", [False, True])
def test_a_callers_connection_keeps_its_limit(tmp_path, limits, by_path):
    with duckdb.connect(tmp_path / "a.duckdb") as connection:
        connection.execute("set memory_limit = '3GiB'")
        with bowsql.connect(tmp_path / "a.duckdb" if by_path else connection) as corpus:
            corpus.build(TEXTS)
    assert set(limits) == {3 * 2**30}


def test_a_limit_that_was_asked_for_stands(tmp_path, limits):
    with bowsql.connect(tmp_path / "a.duckdb", memory_limit="4GiB") as corpus:
        corpus.build(TEXTS)
    assert set(limits) == {2 * 2**30}


def test_the_pairs_and_a_users_index_are_the_same(tmp_path):
    with bowsql.connect(":memory:") as unspared, bowsql.connect(tmp_path / "a.duckdb") as corpus:
        corpus.build(TEXTS)
        corpus.sql("create index by_term on documents_terms (term)", write=True)
        corpus.build(weighting="tf", method="kernel")
        unspared.build(TEXTS, weighting="tf")
        assert stored_pairs(corpus) == stored_pairs(unspared)
        assert list(corpus.sql("select index_name from duckdb_indexes()")) == [("by_term",)]


@pytest.mark.parametrize(("limit", "blocks"), [(None, [1, 4, 20]), ("1GB", [1, 4, 100])])
def test_blocks_grow_with_the_work_unless_memory_is_limited(limit, blocks):
    resources = Resources.parse(None, limit)
    assert [resources.blocks(size, 10) for size in (0, 35, 1000)] == blocks

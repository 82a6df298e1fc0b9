"""One small class per database. An engine's libraries are imported only when it is used."""

import os
import re
from typing import TYPE_CHECKING, Any

from bowsql.errors import UsageError, require

if TYPE_CHECKING:
    from bowsql.engines.base import Engine

DEFAULT_DATABASE = "corpus.duckdb"


def open_engine(database: Any, schema: str | None, threads: int | None, memory_limit: str | int | None) -> "Engine":
    """The engine for a path, a URL, a DuckDB connection, a SQLAlchemy engine or connection, or a SparkSession."""
    from bowsql.engines.resources import Resources

    resources = Resources.parse(threads, memory_limit)
    if database is None:
        database = os.environ.get("BOWSQL_DB") or DEFAULT_DATABASE
    if isinstance(database, str | os.PathLike):
        database = os.fspath(database)
        url = re.match(r"([\w]+)[\w+]*://", database)
        if not url and re.search(r"://|password=|\b(host|dbname)=", database, re.IGNORECASE):
            raise UsageError("--db takes a DuckDB path, or a URL that starts with postgresql:// or sc://.")
        kind = url[1] if url else "duckdb"
    elif _comes_from(database, "sqlalchemy"):
        kind = database.dialect.name if hasattr(database, "dialect") else "an object with no dialect"
    else:
        kind = "sc" if _comes_from(database, "pyspark") else "duckdb" if hasattr(database, "create_function") else ""

    if kind == "duckdb":
        from bowsql.engines.duckdb import DuckDBEngine

        return DuckDBEngine(database, schema, resources)
    if kind in ("postgresql", "postgres"):
        require("psycopg", "postgres")
        from bowsql.engines.postgres import PostgresEngine

        return PostgresEngine(database, schema, resources)
    if kind == "sc":
        require("pyspark", "spark")
        from bowsql.engines.spark import SparkEngine

        return SparkEngine(database, schema, resources)
    raise UsageError(
        f"A corpus cannot live in {kind or type(database).__name__}. Give a DuckDB path, postgresql://... or sc://...; "
        "other databases can be read with --from."
    )


def scratch_engine() -> "Engine":
    """An empty database in memory."""
    return open_engine(":memory:", None, None, None)


def _comes_from(value: object, library: str) -> bool:
    return any(kind.__module__.partition(".")[0] == library for kind in type(value).__mro__)

"""A corpus in DuckDB."""

from bowsql.engines.duckdb.engine import DuckDBEngine

__all__ = ["DuckDBEngine"]

"""A corpus in PostgreSQL."""

from bowsql.engines.postgres.engine import PostgresEngine

__all__ = ["PostgresEngine"]

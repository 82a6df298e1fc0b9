"""Reaching the database at --to, and saying what went wrong there without showing a password."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa

from bowsql.errors import BusyError, DatabaseError, UsageError, require, without_password
from bowsql.export.tables import MYSQL
from bowsql.export.targets import TARGETS, Target
from bowsql.pipeline.opening import RETRY_SECONDS
from bowsql.sources.database import missing_driver


@contextmanager
def open_target(url: str, schema: str | None, wait: float) -> Iterator[Target]:
    """Whatever is not committed inside the block is undone."""
    engine, deadline = _engine(url), time.monotonic() + wait
    if engine.dialect.name == "sqlite" and engine.url.database in (None, "", ":memory:"):
        raise UsageError("--to names no SQLite file. Write sqlite:///FILE, with three slashes.")
    try:
        connection = engine.connect()
    except (sa.exc.SQLAlchemyError, TypeError, ValueError) as error:
        cause = _cause(error, url)
        raise BusyError(f"Cannot connect to the database at --to: {cause}. Check it, and try again.") from None
    try:
        with connection:
            target = TARGETS.get(engine.dialect.name, Target)(connection, schema)
            while not target.begin():
                connection.rollback()
                if time.monotonic() >= deadline:
                    raise BusyError("Something else is writing to the database at --to. Try again, or give --wait.")
                time.sleep(RETRY_SECONDS)
            yield target
    except (sa.exc.SQLAlchemyError, engine.dialect.loaded_dbapi.Error) as error:
        cause = _cause(error, url)
        if getattr(error, "connection_invalidated", False) or cause == "database is locked":
            raise BusyError(f"The export to --to was cut short: {cause}. Try again.") from None
        raise DatabaseError(f"The database at --to refused the export: {cause}.") from None


def _engine(url: str) -> sa.Engine:
    try:
        return sa.create_engine(_prepared(sa.make_url(url)), poolclass=sa.NullPool)
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError(
            "--to is not a URL that SQLAlchemy knows. Write sqlite:///FILE or dialect+driver://user@host/database, "
            "with that dialect installed."
        ) from None
    except ImportError as error:
        raise missing_driver("--to", url, error) from None


def _prepared(url: sa.URL) -> sa.URL:
    if url.drivername in ("postgresql", "postgres", "postgresql+psycopg"):
        require("psycopg", "postgres")
        query = {"connect_timeout": "10", **url.query, "client_encoding": "utf8"}
        return url.set(drivername="postgresql+psycopg", query=query)
    if url.get_driver_name() in ("pymysql", "mysqldb") and url.get_backend_name() in MYSQL:
        return url.update_query_dict({"charset": "utf8mb4"})
    return url


def _cause(error: Exception, url: str) -> str:
    return without_password(str(getattr(error, "orig", error)), url).strip().partition("\n")[0].rstrip(".")[:300]

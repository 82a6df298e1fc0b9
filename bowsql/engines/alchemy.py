"""Borrowing a connection from SQLAlchemy."""

from contextlib import AbstractContextManager, nullcontext

from sqlalchemy import Connection, Engine


def connected(database: Engine | Connection) -> AbstractContextManager[Connection]:
    """A connection for one command. One that the caller passed stays open."""
    return database.connect() if isinstance(database, Engine) else nullcontext(database)

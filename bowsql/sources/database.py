"""Reads a table or a query from a database other than the corpus's own."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from bowsql.engines.scripts import name_parts, quote_name
from bowsql.errors import BowsqlError, BusyError, SourceError, UsageError, require, without_password
from bowsql.sources.columns import choose_columns
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.scratch import Scratch

if TYPE_CHECKING:
    from sqlalchemy import URL, Engine

FETCH_ROWS = 1000
SECRET = re.compile(r"(pass(word|wd|phrase)|pwd|token|secret|credentials|(api|private|access)_?key)\w*=", re.IGNORECASE)


def open_database(
    url: str, table: str | None, query: str | None, options: SourceOptions, scratch: Scratch
) -> Part | None:
    if bool(table) == bool(query):
        raise UsageError("--from needs either --table or --query.")
    source, path = _Source(url, table, query or "", options, scratch), _duckdb_file(url)
    return source.from_sqlalchemy() if path is None else source.from_duckdb(path)


def storable(url: str) -> tuple[str, bool]:
    """The URL as it holds from any folder and without its secrets, and whether it had any."""
    if (path := _duckdb_file(url)) is not None:
        return str(Path(path).absolute()), False
    from sqlalchemy import URL, make_url

    given = make_url(url)
    query = {key: value for key, value in given.query.items() if not SECRET.search(f"{key}={value}")}
    database = given.database
    if given.get_backend_name() == "sqlite":
        database = str(Path(_sqlite_file(given)).absolute())
        query.pop("uri", None)
    safe = URL.create(given.drivername, given.username, None, given.host, given.port, database, query)
    return safe.render_as_string(), bool(given.password or SECRET.search(url))


def _duckdb_file(url: str) -> str | None:
    scheme, is_url, rest = url.partition("://")
    if not is_url:
        return url
    return rest.removeprefix("/").partition("?")[0] if scheme.partition("+")[0] == "duckdb" else None


def _sqlite_file(url: "URL") -> str:
    return unquote((url.database or "").removeprefix("file:")) if "uri" in url.query else url.database or ""


class _Source:
    """The rows are read to the end at once, so the connection is closed before the corpus is written."""

    def __init__(self, url: str, table: str | None, query: str, options: SourceOptions, scratch: Scratch) -> None:
        self.url, self.table, self.query, self.options, self.scratch = url, table, query, options, scratch
        self.name = f"table {table}" if table else "the query"

    def from_duckdb(self, path: str) -> Part:
        import duckdb

        from bowsql.sources.frames import open_arrow

        file, quote = self._existing(path), partial(quote_name, dialect="duckdb")
        try:
            connection = duckdb.connect(file, read_only=True, config={"autoinstall_known_extensions": False})
        except duckdb.Error as error:
            raise self._unreachable(error) from None
        try:
            with connection:
                relation = connection.sql(self._select(quote, lambda sql: connection.sql(sql).columns))
                if relation is None:
                    raise SourceError("The query gives no rows to read. Make --query a SELECT.")
                return open_arrow(relation.to_arrow_reader(FETCH_ROWS), self.options, self.scratch, self.name)
        except (duckdb.Error, OSError) as error:
            raise self._unreadable(error) from None

    def from_sqlalchemy(self) -> Part | None:
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        from bowsql.sources.records import open_records

        engine = self._engine()
        try:
            connection = engine.connect().execution_options(no_parameters=True, stream_results=True)
        except (SQLAlchemyError, TypeError, UnicodeError) as error:
            raise self._unreachable(error) from None
        try:
            with connection:
                preparer = engine.dialect.identifier_preparer

                def quote(name: str) -> str:
                    # SQLAlchemy doubles percent signs for the driver's parameters, which these statements do not use.
                    quoted = preparer.quote(name)
                    return quoted if quoted.count("%") == name.count("%") else quoted.replace("%%", "%")

                def names_of(sql: str) -> list[str]:
                    with connection.exec_driver_sql(sql) as result:
                        return list(result.keys())

                result = connection.exec_driver_sql(self._select(quote, names_of)).yield_per(FETCH_ROWS)
                names = list(result.keys())
                columns = choose_columns(names, self.options, self.name)
                records = (dict(zip(names, row, strict=True)) for row in result)
                return open_records(self.name, records, replace(self.options, body=columns.body), self.scratch)
        except SQLAlchemyError as error:
            lost = isinstance(error, DBAPIError) and error.connection_invalidated
            raise (self._unreachable if lost else self._unreadable)(error) from None

    def _engine(self) -> "Engine":
        from sqlalchemy import NullPool, create_engine, make_url
        from sqlalchemy.exc import ArgumentError

        try:
            return create_engine(self._prepared(make_url(self.url)), poolclass=NullPool)
        except (ArgumentError, ValueError):
            raise UsageError("--from is not a URL that SQLAlchemy knows. Write dialect://user@host/database.") from None
        except ImportError as error:
            raise BowsqlError(f"The driver for --from is missing ({error}). Install it with pip.") from None

    def _prepared(self, url: "URL") -> "URL":
        if url.drivername in ("postgresql", "postgres", "postgresql+psycopg"):
            require("psycopg", "postgres")
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite":
            address = self._existing(_sqlite_file(url)).as_uri()
            return url.set(database=address).update_query_dict({"mode": "ro", "uri": "true"})
        return url

    def _select(self, quote: Callable[[str], str], names_of: Callable[[str], Sequence[str]]) -> str:
        """The user's query, or one for just the needed columns of their table."""
        if not self.table:
            return self.query
        table = ".".join(map(quote, name_parts(self.table)))
        columns = choose_columns(names_of(f"select * from {table} where 1 = 0"), self.options, self.name)
        return f"select {', '.join(map(quote, columns.names))} from {table}"

    def _existing(self, path: str) -> Path:
        if not Path(path).is_file():
            raise SourceError(f"There is no database file {without_password(path, self.url)!r}. Check --from.")
        self.scratch.files.append(str(file := Path(path).resolve()))
        return file

    def _unreachable(self, error: Exception) -> BusyError:
        remedy = "Check it, and try again."
        if self.options.password_withheld:
            remedy = "Its password was not stored: set PGPASSWORD or ~/.pgpass, or give --from again."
        return BusyError(f"Cannot reach the database at --from: {self._cause(error)}. {remedy}")

    def _unreadable(self, error: Exception) -> SourceError:
        option = "--table" if self.table else "--query"
        return SourceError(f"Cannot read {self.name}: {self._cause(error)}. Check {option}.")

    def _cause(self, error: Exception) -> str:
        return without_password(str(getattr(error, "orig", error)), self.url).strip().partition("\n")[0].rstrip(".")

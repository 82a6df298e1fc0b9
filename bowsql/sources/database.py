"""Reads a table or a query from a database other than the corpus's own."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from bowsql.engines.dialect import DIALECTS
from bowsql.engines.scripts import name_parts
from bowsql.errors import BowsqlError, BusyError, SourceError, UsageError, require, without_password
from bowsql.sources.columns import NO_COLUMN, choose_columns, fold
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


def missing_driver(option: str, url: str, error: ImportError) -> BowsqlError:
    remedy = "Install it with pip, or name another in the URL"
    if url.startswith(("mysql", "mariadb")):
        remedy = "Run `pip install pymysql`, and start the URL with mysql+pymysql://"
    return BowsqlError(f"The driver for {option} is missing ({error}). {remedy}.")


def _duckdb_file(url: str) -> str | None:
    scheme, is_url, rest = url.partition("://")
    if not is_url:
        return url
    return rest.removeprefix("/").partition("?")[0] if scheme.partition("+")[0] == "duckdb" else None


def _sqlite_file(url: "URL") -> str:
    return unquote((url.database or "").removeprefix("file:")) if "uri" in url.query else url.database or ""


def _undoubled(sql: str, text: str) -> str:
    """SQLAlchemy doubles percent signs for the driver's parameters, which these statements do not use."""
    return sql if sql.count("%") == text.count("%") else sql.replace("%%", "%")


class _Source:
    """The rows are read to the end at once, so the connection is closed before the corpus is written."""

    def __init__(self, url: str, table: str | None, query: str, options: SourceOptions, scratch: Scratch) -> None:
        self.url, self.table, self.query, self.options, self.scratch = url, table, query, options, scratch
        self.name = f"table {table}" if table else "the query"

    def from_duckdb(self, path: str) -> Part:
        import duckdb

        from bowsql.sources.frames import open_arrow

        def constant(value: int | str) -> str:
            return str(duckdb.ConstantExpression(value))

        file, quote = self._existing(path), DIALECTS["duckdb"].quote
        try:
            connection = duckdb.connect(file, read_only=True, config={"autoinstall_known_extensions": False})
        except duckdb.Error as error:
            raise self._unreachable(error) from None
        try:
            with connection:
                relation = connection.sql(self._select(quote, constant, lambda sql: connection.sql(sql).columns))
                if relation is None:
                    raise SourceError("The query gives no rows to read. Make --query a SELECT.")
                return open_arrow(relation.to_arrow_reader(FETCH_ROWS), self.options, self.scratch, self.name)
        except (duckdb.Error, OSError) as error:
            raise self._unreadable(error) from None

    def from_sqlalchemy(self) -> Part | None:
        from sqlalchemy import literal
        from sqlalchemy.exc import DBAPIError, SQLAlchemyError

        from bowsql.sources.records import open_rows

        engine = self._engine()
        try:
            connection = engine.connect().execution_options(no_parameters=True, stream_results=True)
        except (SQLAlchemyError, TypeError, UnicodeError) as error:
            raise self._unreachable(error) from None
        try:
            with connection:

                def quote(name: str) -> str:
                    return _undoubled(engine.dialect.identifier_preparer.quote(name), name)

                def constant(value: int | str) -> str:
                    compiled = literal(value).compile(engine, compile_kwargs={"literal_binds": True})
                    return _undoubled(str(compiled), str(value))

                def names_of(sql: str) -> list[str]:
                    with connection.exec_driver_sql(sql) as result:
                        return list(result.keys())

                result = connection.exec_driver_sql(self._select(quote, constant, names_of)).yield_per(FETCH_ROWS)
                return open_rows(self.name, list(result.keys()), result, self.options, self.scratch)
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
            raise missing_driver("--from", self.url, error) from None

    def _prepared(self, url: "URL") -> "URL":
        if url.drivername in ("postgresql", "postgres", "postgresql+psycopg"):
            require("psycopg", "postgres")
            return url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "sqlite":
            address = self._existing(_sqlite_file(url)).as_uri()
            return url.set(database=address).update_query_dict({"mode": "ro", "uri": "true"})
        return url

    def _select(
        self, quote: Callable[[str], str], constant: Callable[[int | str], str], names_of: Callable[[str], list[str]]
    ) -> str:
        """Just the needed rows and columns. A query runs as it was typed, unless only a part of it is asked for."""
        options = self.options
        if self.table:
            rows = ".".join(map(quote, name_parts(self.table)))
        elif options.only_ids or (NO_COLUMN in options.keep and options.id != NO_COLUMN):
            rows = f"(\n{self.query.strip().rstrip(';')}\n) bowsql_rows"
        else:
            return self.query
        names, selected = names_of(f"select * from {rows} where 1 = 0"), "*"
        if options.has_paths_or_positions:
            id_column = next(
                (name for name in names if fold(name) == fold(options.id or options.usual.id or "id")), None
            )
        else:
            columns = choose_columns(names, options, self.name)
            if (id_column := columns.id) or not options.fingerprinted:
                selected = ", ".join(map(quote, columns.names))
        among = ", ".join(map(constant, options.only_ids))
        return f"select {selected} from {rows}" + (
            f" where {quote(id_column)} in ({among})" if id_column and among else ""
        )

    def _existing(self, path: str) -> Path:
        if not Path(path).is_file():
            raise SourceError(f"There is no database file {without_password(path, self.url)!r}. Check --from.")
        self.scratch.files.append(str(file := Path(path).resolve()))
        return file

    def _unreachable(self, error: Exception) -> BusyError:
        remedy = "Check it, and try again."
        if self.options.password_withheld:
            remedy = "Its password was not stored: set PGPASSWORD or ~/.pgpass, or give --from again."
        return BusyError(f"Cannot connect to the database at --from: {self._cause(error)}. {remedy}")

    def _unreadable(self, error: Exception) -> SourceError:
        option = "--table" if self.table else "--query"
        return SourceError(f"Cannot read {self.name}: {self._cause(error)}. Check {option}.")

    def _cause(self, error: Exception) -> str:
        return without_password(str(getattr(error, "orig", error)), self.url).strip().partition("\n")[0].rstrip(".")

"""DuckDB: a file that bowsql opens, or a connection that the caller owns."""

import re
import uuid
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain
from typing import Any, TypeVar

import duckdb
import numpy as np
import pyarrow as pa

from bowsql.engines.base import (
    LOAD_BYTES,
    NEEDS_WRITE,
    NO_LAYOUT,
    Engine,
    Layout,
    Publication,
    in_bounded_tables,
    on_arrow,
)
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.duckdb import settings
from bowsql.engines.duckdb.file import WHILE_WRITING, DatabaseFile, explain_failure
from bowsql.engines.resources import Resources
from bowsql.errors import DatabaseError, NotFoundError, RefusedError
from bowsql.text import Analyzer

T = TypeVar("T")

_CHANGING_WORDS = {"alter", "copy", "create", "delete", "drop", "insert", "merge", "truncate", "update"}
# A quoted piece of SQL, a comment, or the name in a call.
_CALL = re.compile(r"""'[^']*'|"[^"]*"|--.*|\b(bow_\w+)(?=\s*\()""", re.IGNORECASE)
_UNIQUE_SUFFIX = re.compile(r"_bowsql_[0-9a-f]{32}")
MOST_LENT_BYTES = 256 * 2**20
SPARING_BYTES, SPARING_BYTES_PER_THREAD = 50_000_000, 125_000_000
# DuckDB does not keep a function alive, and calls whatever takes its place if it is freed.
_registered: dict[str, object] = {}


class _Lent:
    """Arrow rows that can be taken back. DuckDB holds what it was given, even if dropped, until the commit."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)


class DuckDBEngine(Engine):
    dialect = DIALECTS["duckdb"]
    plain_join_rows = 3_000_000
    block_join_rows = 20_000_000
    block_text_bytes = 40_000_000
    block_weights = 3_500_000

    def __init__(self, database: Any, schema: str | None, resources: Resources) -> None:
        super().__init__(resources)
        self._database = DatabaseFile(database) if isinstance(database, str) else database
        self._requested_catalog, self._requested_schema = self._parse_schema(schema)
        self._worker = ThreadPoolExecutor(1, "bowsql")
        self._function_names: list[str] = []
        # While the analyser's functions are callable: the name that each is registered under.
        self._calls: dict[str, str] = {}
        self._lent: dict[str, _Lent] = {}
        # While `sparing`: the settings that hold otherwise.
        self._unspared: dict[str, str] = {}
        # What has been read from a file that is open only for reading. Its lock shuts out every writer.
        self._unchanging: dict[str, Any] | None = None
        self._connection: duckdb.DuckDBPyConnection = None  # type: ignore[assignment]

    @property
    def schema(self) -> str:
        return self._requested_schema or self._current_schema

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        with self._connected(write), self._configured(write):
            place = "select current_database(), current_schema(), txid_current()"
            ((self._current_catalog, self._current_schema, first),) = self.remembered(place, lambda: self.rows(place))
            # Without the database's name, a schema named like the file is ambiguous.
            self._catalog = self._attached(self._requested_catalog) or self._current_catalog
            if isinstance(self._database, DatabaseFile):
                ours = self._unchanging is None
            else:
                ours = self.rows("select txid_current()") != [(first,)]
            try:
                if ours:
                    self.execute("begin" if write else "begin transaction read only")
                yield
                self._drop_scratch()
                if ours and write:
                    self.commit(lambda: self.execute("commit"))
                elif ours:
                    self.execute("commit")
            except BaseException:
                with suppress(DatabaseError):
                    self.execute("rollback") if ours else self._drop_scratch()
                raise
            finally:
                self._forget_functions()
                self._lent.clear()

    def remembered(self, name: str, read: Callable[[], T]) -> T:
        known = {} if self._unchanging is None else self._unchanging
        return known[name] if name in known else known.setdefault(name, read())  # type: ignore[no-any-return]

    def execute(self, sql: str) -> None:
        self.rows(sql)

    def fetch(self, sql: str) -> pa.Table:
        return self._run(lambda: self._connection.sql(self._calling(sql)).to_arrow_table())

    def stream(self, select: str, rows: int) -> Generator[pa.RecordBatch, None, None]:
        with self._run(lambda: self._connection.sql(select).to_arrow_reader(rows)) as reader:
            while (batch := self._run(lambda: next(reader, None))) is not None:
                yield batch

    def fetch_weights(self, select: str) -> pa.Table:
        """Streamed into one array for each column, so that they are never held twice."""
        ((size,),) = self.rows(f"select count(*) from (\n{select}\n)")
        arrays = {"doc": np.empty(size, np.int32), "term": np.empty(size, np.int32), "weight": np.empty(size)}

        def fill() -> None:
            filled = 0
            for batch in self._connection.sql(select).to_arrow_reader(2**17):
                for name, array in arrays.items():
                    array[filled : filled + len(batch)] = batch[name]
                filled += len(batch)

        self._run(fill)
        return pa.table(arrays)

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self._run(lambda: self._connection.execute(self._calling(sql)).fetchall())

    def run_user_sql(self, sql: str, write: bool, limit: int | None) -> pa.Table:
        statements = self._run(lambda: self._connection.extract_statements(sql))
        if not write and not all(map(_only_reads, statements)):
            raise RefusedError(NEEDS_WRITE)
        first = [self.qualified_schema] if self._requested_schema and self.objects() else []
        path = ",".join([*first, f"{self.quote(self._current_catalog)}.{self.quote(self._current_schema)}"])

        def run() -> pa.Table:
            relation = self._connection.sql(self._calling(sql)) if statements else None
            if relation is None:
                return pa.table({})
            return (relation if limit is None else relation.limit(limit)).to_arrow_table()

        with self.as_caller(), settings.changed(self._connection, {"search_path": path} if first else {}):
            table = self._run(run)
        return table.rename_columns([_UNIQUE_SUFFIX.sub("", name) for name in table.column_names])

    def as_caller(self) -> AbstractContextManager[object]:
        return settings.changed(self._connection, self._callers_settings)

    @contextmanager
    def sparing(self, room: int | None) -> Iterator[None]:
        """DuckDB would keep every block that it reads or writes, even of a dropped table, until the memory is full."""
        if room is None or self.resources.memory_limit or not self._has_file_to_itself():
            yield
            return
        ((held,),) = self.rows(self.own_sql("held_memory"))
        size = held + room + SPARING_BYTES + SPARING_BYTES_PER_THREAD * self.resources.threads
        with settings.memory_at_most(self._connection, size) as self._unspared:
            try:
                yield
            finally:
                self._unspared = {}

    def _has_file_to_itself(self) -> bool:
        """A memory limit holds for every connection that this process has to the file."""
        is_ours = isinstance(self._database, DatabaseFile) and not self._database.is_in_memory
        return is_ours and self.rows("from duckdb_connection_count()") == [(1,)]

    def columns(self, relation: str) -> dict[str, str]:
        return {row[0]: row[1] for row in self.rows(f"describe select * from {relation} r")}

    def stage(self, name: str, select: str) -> str:
        relation = f"temp.main.{self._scratch_name(name)}"
        self.execute(f"create temp table {relation} as\n{select}")
        self._scratch.append(relation)
        return relation

    def load(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        relation = None
        for table in in_bounded_tables(schema, batches):
            lent = self._lend(name, table)
            select = f"select * from {lent}"
            relation = self.append(relation, select) if relation else self.stage(name, select)
            self.drop(lent)
        assert relation
        return relation

    def load_briefly(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        """Rows of a modest size stay where they are, behind a view. More go into a table, which can spill to disk."""
        rest, most = iter(batches), LOAD_BYTES if self.resources.memory_limit else MOST_LENT_BYTES
        held: deque[pa.RecordBatch] = deque()
        for batch in rest:
            held.append(batch)
            if (most := most - batch.nbytes) < 0:
                return self.load(name, schema, chain((held.popleft() for _ in range(len(held))), rest))
        return self._lend(name, pa.Table.from_batches(held, schema))

    def drop(self, relation: str) -> None:
        if lent := self._lent.pop(relation, None):
            self._scratch.remove(relation)
            self.execute(f"drop view {relation}")
            is_large, lent.table = lent.table.nbytes > LOAD_BYTES // 2, None
            if is_large:
                pa.default_memory_pool().release_unused()
        super().drop(relation)

    def produce(self, name: str, select: str, layout: Layout = NO_LAYOUT) -> str:
        table = self.qualified(name)
        place = {"catalog": self._catalog, "schema": self.schema, "name": name, "table": table}
        kept = self.rows(self.own_sql("attachments", **place)) if name in self.objects() else []
        if layout.hashed:
            # In order, the rows that a lookup does not want are skipped in blocks.
            select = f"select * from (\n{select}\n) order by {', '.join(map(self.quote, layout.hashed))}"
        self.execute(f"create or replace table {table} as\n{select}")
        for index, statement in kept:
            try:
                # An index cannot spill.
                with settings.changed(self._connection, self._unspared):
                    self.execute(statement)
            except DatabaseError as error:
                raise RefusedError(f"The new `{name}` cannot keep your index {index} ({error}). Drop it.") from error
        return table

    def publish(self, publication: Publication) -> None:
        """The tables are in place already; the commit shows them."""
        temporary = [name for (name,) in self.rows(self.own_sql("temporary"))] if publication.views else []
        for name, select in publication.views.items():
            self.execute(f"create or replace view {self.qualified(name)} as\n{self._as_view(select, temporary)}")
        for name, comment in publication.comments.items():
            kind = "view" if name in publication.views else "table"
            self.execute(f"comment on {kind} {self.qualified(name)} is {self.literal(comment)}")

    @contextmanager
    def functions(self, analyzer: Analyzer) -> Iterator[None]:
        """Functions belong to the whole database, so each gets a unique name, and calls are redirected to it."""
        calls = {name: f"{name}_bowsql_{uuid.uuid4().hex}" for name in analyzer.functions}
        for name, (function, result_type) in analyzer.functions.items():
            unique = calls[name]
            _registered[unique] = on_arrow(function, result_type)
            self._function_names.append(unique)
            self._connection.create_function(unique, _registered[unique], ["varchar"], result_type, type="arrow")  # type: ignore[call-overload]
        outer, self._calls = self._calls, calls
        try:
            yield
        finally:
            self._calls = outer

    def _calling(self, sql: str) -> str:
        return _CALL.sub(lambda found: self._calls.get((found[1] or "").lower(), found[0]), sql) if self._calls else sql

    def _attached(self, catalog: str | None) -> str | None:
        if catalog is None:
            return None
        names = [str(name) for (name,) in self.rows("select database_name from duckdb_databases() where not internal")]
        if found := [name for name in names if name.lower() == catalog.lower()]:
            return found[0]
        raise NotFoundError(f"--schema names the database {catalog!r}, which is not attached. Attach it first.")

    def _close(self) -> None:
        self._worker.shutdown()
        if isinstance(self._database, DatabaseFile):
            self._database.close()

    def _as_view(self, select: str, temporary: list[str]) -> str:
        """Plain names survive renaming the file. But a temporary table or a registered frame hides its namesake."""
        hiding = [name for name in temporary if self.qualified(name.lower()) in select]
        if hiding and self.schema.lower() == "main":
            raise RefusedError(f"Your temporary `{hiding[0]}` would hide bowsql's table. Rename it, or use --schema.")
        return select if hiding else select.replace(f"{self.qualified_schema}.", "")

    def _lend(self, name: str, table: pa.Table) -> str:
        view = self._scratch_name(name)
        self._lent[relation := f"temp.main.{view}"] = _Lent(table)
        self._run(lambda: self._connection.register(view[1:-1], self._lent[relation]))
        self._scratch.append(relation)
        return relation

    @contextmanager
    def _connected(self, write: bool) -> Iterator[None]:
        if isinstance(self._database, DatabaseFile):
            with self._database.opened(write, lambda: self.is_saved) as connection:
                if connection is not self._connection:
                    self._connection = connection
                    is_read_only = self.rows("select current_setting('access_mode')") == [("read_only",)]
                    self._unchanging = {} if is_read_only and not self._requested_catalog else None
                yield
        elif hasattr(self._database, "dialect"):
            from bowsql.engines.alchemy import connected

            with connected(self._database) as connection:
                self._connection = connection.connection.driver_connection  # type: ignore[assignment]
                yield
        else:
            self._connection = self._database
            yield

    @contextmanager
    def _configured(self, write: bool) -> Iterator[None]:
        """Apply --threads and the like for one command only, as other connections may share the database."""
        memory = self.resources.database_memory
        limits = {"threads": self.resources.thread_limit, "memory_limit": memory and f"{memory}B"}
        wanted = {name: str(value) for name, value in limits.items() if value}
        if not isinstance(self._database, DatabaseFile):
            wanted |= settings.MEANING
        elif write:
            wanted |= WHILE_WRITING
        try:
            with settings.changed(self._connection, wanted) as before:
                self._callers_settings = {name: before[name] for name in before.keys() & settings.MEANING.keys()}
                yield
        except duckdb.Error as error:
            raise explain_failure(error) from error

    def _forget_functions(self) -> None:
        while self._function_names:
            name = self._function_names.pop()
            # One that was rolled back cannot be removed, and stays referenced.
            with suppress(duckdb.Error):
                self._connection.remove_function(name)
                del _registered[name]

    def _run(self, work: Callable[[], T]) -> T:
        """Run on another thread, since a running query does not notice Ctrl-C."""
        future = self._worker.submit(work)
        try:
            return future.result()
        except duckdb.Error as error:
            raise explain_failure(error) from error
        finally:
            while not future.done():
                self._connection.interrupt()
                wait([future], timeout=0.02)


def _only_reads(statement: Any) -> bool:
    """PIVOT first creates a temporary type, in a statement with no text. EXPLAIN ANALYZE runs what it explains."""
    kind, words = statement.type.name, set(re.findall(r"\w+", statement.query.lower()))
    runs_a_change = words & {"analyze", "analyse"} and words & _CHANGING_WORDS
    return not words or kind == "SELECT" or (kind == "EXPLAIN" and not runs_a_change)

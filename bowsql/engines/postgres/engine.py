"""PostgreSQL, under an ordinary role. It cannot call Python, so the client finds and counts the words."""

from collections.abc import Generator, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from typing import Any

import psycopg
import pyarrow as pa
import sqlalchemy as sa
from psycopg.rows import tuple_row

from bowsql.engines.alchemy import connected
from bowsql.engines.base import NEEDS_WRITE, NO_LAYOUT, Engine, FunctionSteps, Layout, Publication, ReadOnlyError, Rows
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.duckdb import DuckDBEngine
from bowsql.engines.postgres import copying
from bowsql.engines.postgres.tables import Tables
from bowsql.engines.resources import Resources
from bowsql.errors import BowsqlError, BusyError, DatabaseError, RefusedError, UsageError, without_password
from bowsql.text import Analyzer

TEXTS_AT_A_TIME = 5000
WORK_MEMORY = 256 * 2**20


class PostgresEngine(Engine):
    dialect = DIALECTS["postgres"]
    stores_lookups = True
    plain_join_rows = 2_000_000
    block_join_rows = 20_000_000

    def __init__(self, database: Any, schema: str | None, resources: Resources) -> None:
        super().__init__(resources)
        self._is_ours = isinstance(database, str)
        self._url = database if self._is_ours else database.engine.url.render_as_string(hide_password=False)
        self._database = _create_engine(database) if self._is_ours else database
        self._requested_catalog, self._requested_schema = self._parse_schema(schema)
        if self._database.dialect.driver != "psycopg":
            raise UsageError("bowsql needs the psycopg driver. Make the engine from a postgresql+psycopg:// URL.")

    @property
    def schema(self) -> str:
        return self._schema

    @contextmanager
    def _transaction(self, write: bool) -> Iterator[None]:
        """Inside the caller's transaction this is a savepoint. A reader always rolls back, scratch tables and all."""
        with self._explaining_failures(), connected(self._database) as borrowed:
            self._connection: psycopg.Connection[Any] = borrowed.connection.driver_connection  # type: ignore[assignment]
            if borrowed.in_transaction():
                # SQLAlchemy sends its BEGIN only with the first statement.
                self.execute("select")
            is_outermost = self._connection.info.transaction_status == psycopg.pq.TransactionStatus.IDLE
            try:
                with ExitStack() as transaction:
                    transaction.enter_context(self._connection.transaction(force_rollback=not write))
                    if is_outermost:
                        # A reader sees one build throughout; a writer, the build that ended before it took the lock.
                        isolation = "read committed" if write else "repeatable read"
                        self.execute(f"set transaction isolation level {isolation}")
                    with self._settings(self._own_settings(), restore=write and not is_outermost):
                        self._settle_schema(write)
                        self._tables = Tables(self, lambda sql: self._cursor(sql).rowcount, write)
                        yield
                        if write:
                            self._drop_scratch()
                    if write and is_outermost:
                        self.commit(transaction.close)
            finally:
                if self._connection.broken:
                    borrowed.invalidate()

    def execute(self, sql: str) -> None:
        self._cursor(sql)

    def fetch(self, sql: str) -> pa.Table:
        return copying.to_arrow(self._cursor(sql))

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self._cursor(sql).fetchall()

    def stream(self, select: str, rows: int) -> Generator[pa.RecordBatch, None, None]:
        cursor = self._scratch_name("rows")
        self.execute(f"declare {cursor} no scroll cursor for\n{select}")
        while len(table := self.fetch(f"fetch {rows} from {cursor}")):
            yield from table.to_batches()
        self.execute(f"close {cursor}")

    def fetch_weights(self, select: str) -> pa.Table:
        return copying.copy_weights(self._connection, select)

    def run_user_sql(self, sql: str, write: bool, limit: int | None) -> pa.Table:
        path = f"{self.qualified_schema}, {self.rows('show search_path')[0][0]}"
        settings = {"search_path": path} | ({} if write else {"transaction_read_only": "on"})
        # Only going back to a savepoint lets the transaction write again.
        savepoint = nullcontext() if write else self._connection.transaction(force_rollback=True)
        with self._explaining_failures(), savepoint, self._settings(settings, restore=write):
            try:
                # A pipeline takes one statement at a time, so none can end the read-only transaction and go on.
                with nullcontext() if write else self._connection.pipeline():
                    cursor = self._send(sql)
            except psycopg.errors.ReadOnlySqlTransaction:
                if write:
                    raise
                raise RefusedError(NEEDS_WRITE) from None
            while cursor.nextset():
                pass
            return copying.to_arrow(cursor, limit)

    def columns(self, relation: str) -> dict[str, str]:
        described = self._cursor(f"select * from {relation} r limit 0").description or []
        names = ", ".join(f"format_type({column.type_code}, null)" for column in described)
        types = self.rows(f"select {names}")[0]
        return {
            column.name: f"numeric({column.precision},0)" if column.scale == 0 and name == "numeric" else name
            for column, name in zip(described, types, strict=True)
        }

    def stage(self, name: str, select: str) -> str:
        return self._analysed(self._create_scratch(name, f"as\n{select}"))

    def append(self, relation: str, select: str) -> str:
        return self._analysed(super().append(relation, select))

    def load(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch], collation: str = "") -> str:
        columns = (f"{self.quote(field.name)} {copying.type_for(field.type, collation)}" for field in schema)
        relation = self._create_scratch(name, f"({', '.join(columns)})")
        for batch in batches:
            copying.copy_in(self._connection, relation, batch)
        return self._analysed(relation)

    def produce(self, name: str, select: str, layout: Layout = NO_LAYOUT) -> str:
        self._tables.produce(name, select, layout)
        return self.current(name)

    def current(self, name: str) -> str:
        return self._tables.current(name)

    def add_columns(self, name: str, rows: Rows) -> None:
        self._tables.add_columns(name, rows)

    def drop_table(self, name: str) -> None:
        self._tables.drop(name)

    def objects(self) -> Mapping[str, str | None]:
        return {name: comment for name, comment in super().objects().items() if name not in self._tables.dropped}

    def publish(self, publication: Publication) -> None:
        # Otherwise a view shows its readers all that its owner may see, past row-level security.
        has_invoker_views = self._connection.info.server_version >= 150000
        self._tables.publish(publication, "with (security_invoker = true)" if has_invoker_views else "")

    def _edit(self, name: str, key: tuple[str, ...], changes: dict[str, Rows]) -> None:
        for action, rows in changes.items():
            # Once the planner knows how few the rows are, it looks them up by index.
            if rows.relation.startswith("(") and (action != "insert" or self.current(name) in rows.relation):
                changes[action] = Rows(self.stage(action, f"select * from {rows.relation} r"), rows.columns)
        self._tables.edit(name, key, changes)

    def functions(self, analyzer: Analyzer) -> AbstractContextManager[None]:
        return nullcontext()

    def run_with_functions(self, analyzer: Analyzer, given: Mapping[str, str], steps: FunctionSteps) -> dict[str, str]:
        """They run in a DuckDB on the client."""
        with closing(DuckDBEngine(":memory:", None, self.resources)) as client, client.transaction(write=True):
            sent = {name: client.load(name, *_rows_of(self, rows, TEXTS_AT_A_TIME)) for name, rows in given.items()}
            made = client.run_with_functions(analyzer, sent, steps)
            # Terms order by their bytes, whatever the database's collation.
            return {
                name: self.load(name, *_rows_of(client, rows, 2**17), ' collate "C"') for name, rows in made.items()
            }

    def create_schema(self) -> None:
        # Even `if not exists` needs the right to create schemas.
        if not self.rows(f"select 1 from pg_namespace where nspname = {self.literal(self.schema)}"):
            super().create_schema()

    def _close(self) -> None:
        if self._is_ours:
            self._database.dispose()

    def _settle_schema(self, write: bool) -> None:
        ((database, current),) = self.rows("select current_database(), current_schema()")
        if self._requested_catalog not in (None, database):
            raise UsageError(f"--schema names another database than {database}. On PostgreSQL, name that in --db.")
        self._schema: str = self._requested_schema or current or "public"
        lock = f"select pg_try_advisory_xact_lock(hashtext('bowsql'), hashtext({self.literal(self._schema)}))"
        if write and not self.rows(lock)[0][0]:
            raise BusyError(f"Another bowsql is writing to schema {self._schema}. Retry when it has finished.")

    def _own_settings(self) -> dict[str, str]:
        memory = self.resources.database_memory // 4 if self.resources.database_memory else WORK_MEMORY
        # Compiling and sorting for a join cost these statements more than they save, and rough statistics will do.
        plans = {"jit": "off", "enable_mergejoin": "off", "default_statistics_target": "20"}
        # Statements are sent as UTF-8, scores come back whole, and the transaction idles while the kernel runs.
        session = {"client_encoding": "utf8", "extra_float_digits": "1", "idle_in_transaction_session_timeout": "0"}
        size = f"{min(memory // 1024, 2**21 - 1)}kB"
        return plans | session | {"work_mem": size, "maintenance_work_mem": size}

    @contextmanager
    def _settings(self, settings: dict[str, str], restore: bool) -> Iterator[None]:
        """A rollback restores them by itself."""

        def apply(values: Iterable[tuple[str, str]]) -> tuple[Any, ...]:
            calls = (f"current_setting('{name}'), set_config('{name}', {self.literal(v)}, true)" for name, v in values)
            return self.rows(f"select {', '.join(calls)}")[0][::2]

        before = apply(settings.items())
        yield
        if restore:
            apply(zip(settings, before, strict=True))

    def _create_scratch(self, name: str, definition: str) -> str:
        relation = f"pg_temp.{self._scratch_name(name)}"
        self.execute(f"create table {relation} {definition}")
        self._scratch.append(relation)
        return relation

    def _analysed(self, relation: str) -> str:
        self.execute(f"analyze {relation}")
        return relation

    def _cursor(self, sql: str) -> psycopg.Cursor[Any]:
        with self._explaining_failures():
            return self._send(sql)

    def _send(self, sql: str) -> psycopg.Cursor[Any]:
        """Never prepared: behind a pooler, the next transaction may be on another server connection."""
        return self._connection.cursor(row_factory=tuple_row).execute(sql.encode(), prepare=False)

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except (psycopg.Error, sa.exc.SQLAlchemyError) as error:
            # The driver's own error may hold the password, so it is not chained.
            raise _explain(getattr(error, "orig", error), self._url) from None


def _rows_of(engine: Engine, relation: str, at_a_time: int) -> tuple[pa.Schema, Iterator[pa.RecordBatch]]:
    select = f"select * from {relation} r"
    return engine.fetch(f"{select} limit 0").schema, engine.stream(select, at_a_time)


def _create_engine(url: str) -> sa.Engine:
    try:
        parsed = sa.make_url(url).set(drivername="postgresql+psycopg")
        defaults = {"connect_timeout": "10", "application_name": "bowsql", "client_encoding": "utf8"}
        parsed = parsed.set(query=defaults | dict(parsed.query))
        engine = sa.create_engine(parsed, pool_pre_ping=True, connect_args={"prepare_threshold": None})
    except (sa.exc.ArgumentError, ValueError):
        raise UsageError("--db is not a PostgreSQL URL. Write postgresql://user@host:port/database.") from None
    return engine


def _explain(error: Exception, url: str) -> BowsqlError:
    message = getattr(getattr(error, "diag", None), "message_primary", None) or str(error)
    cause = without_password(message, url).strip().partition("\n")[0].rstrip(".")
    state = getattr(error, "sqlstate", None) or ""
    if isinstance(error, psycopg.OperationalError) and (not state or state.startswith(("08", "28", "57P"))):
        return BusyError(f"No connection to PostgreSQL: {cause}. Nothing was changed; check --db and the server.")
    if state in ("40001", "40P01", "55P03"):
        return BusyError(f"PostgreSQL: {cause}. Nothing was changed; retry.")
    if state in ("22P05", "22021"):
        return DatabaseError(f"PostgreSQL: {cause}. Keep this corpus in a database whose encoding is UTF8.")
    if state == "25006":
        return ReadOnlyError(f"PostgreSQL: {cause}. Connect to a server, and as a role, that may write.")
    if state == "42501":
        return ReadOnlyError(f"PostgreSQL: {cause}. Ask for that privilege, or use a --schema that your role owns.")
    if state == "2BP01" or "used by a view" in cause:
        return DatabaseError(f"This build changes a column, and PostgreSQL says: {cause}. Drop the view that uses it.")
    return DatabaseError(f"PostgreSQL: {cause}.")

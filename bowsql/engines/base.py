"""What the pipeline asks of a database. Each engine answers in its own way, so nothing else needs to know which."""

import math
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, ClassVar, Literal, TypeVar

import pyarrow as pa

from bowsql.engines import scripts
from bowsql.engines.dialect import Dialect
from bowsql.engines.resources import Resources
from bowsql.errors import DatabaseError, InterruptedAfterCommit, UsageError
from bowsql.text import Analyzer

T = TypeVar("T")

NEEDS_WRITE = "This statement may change something. Add --write to allow it."
LOAD_BYTES = 32 * 2**20
Kind = Literal["integer", "number", "text", "other"]
BlockFunction = Callable[[Sequence[Callable[[], pa.Table]], int, Callable[[float], None]], pa.Table]
"""Takes a function that fetches each block (one, if it meets itself), threads and a progress callback."""


class ReadOnlyError(DatabaseError):
    """A command had to write where it may not: a read-only file or connection, a standby, or a missing privilege."""


@dataclass(frozen=True)
class BlockJob:
    """Kernel work. Document `d` is in block `d % blocks`, and every left block must meet every right block."""

    function: BlockFunction
    # The SELECT for the weights of one block, or of all blocks. No `right` means pairs within `left`.
    left: Callable[[int | None], str]
    right: Callable[[int | None], str] | None
    blocks: int

    def block_pairs(self) -> list[tuple[int, int]]:
        return pair_blocks(self.blocks, within_one_set=self.right is None)


def pair_blocks(blocks: int, within_one_set: bool) -> list[tuple[int, int]]:
    return [(i, j) for i in range(blocks) for j in range(i + 1 if within_one_set else blocks)]


@dataclass(frozen=True)
class Layout:
    """How a table's rows are looked up, for an engine that has indexes."""

    key: tuple[str, ...] = ()
    indexes: tuple[tuple[str, ...], ...] = ()
    # Columns of text that may be too long for a sorted index.
    hashed: tuple[str, ...] = ()


NO_LAYOUT = Layout()


@dataclass(frozen=True)
class Rows:
    """Some columns of a table, or of a subquery in parentheses."""

    relation: str
    columns: tuple[str, ...]


@dataclass
class Publication:
    """What other clients are shown together with the tables that a command has produced and edited."""

    # Each view's SELECT, which names tables by `Engine.qualified`.
    views: dict[str, str] = field(default_factory=dict)
    comments: dict[str, str] = field(default_factory=dict)


class Engine(ABC):
    dialect: Dialect
    # Whether a relation that users look rows up in must be a table with an index, and not a view.
    stores_lookups: ClassVar[bool] = False
    # `auto` prefers the plain self-join up to this many rows, and runs it in blocks of that many.
    plain_join_rows: ClassVar[int]
    block_join_rows: ClassVar[float] = math.inf
    # How much text is counted at a time, and how many weights the self-join looks candidates up in at a time.
    block_text_bytes: ClassVar[float] = math.inf
    block_weights: ClassVar[float] = math.inf
    has_information_schema: ClassVar[bool] = True

    def __init__(self, resources: Resources) -> None:
        self.resources = resources
        self._scratch: list[str] = []
        self._names_given = 0
        self._catalog: str | None = None
        self._process: int | None = None
        # Whether the last transaction's work has been committed.
        self.is_saved = False

    @property
    @abstractmethod
    def schema(self) -> str:
        """The schema that the corpus lives in. Known once a transaction has begun."""

    @contextmanager
    def transaction(self, write: bool) -> Iterator[None]:
        """One command's work: all or nothing, with scratch tables dropped at the end."""
        self._process = self._process or os.getpid()
        if self._process != os.getpid():
            raise UsageError("This corpus was used before the process forked. Call bowsql.connect() after the fork.")
        self.is_saved = False
        try:
            with self._transaction(write):
                yield
        except KeyboardInterrupt:
            if self.is_saved:
                raise InterruptedAfterCommit from None
            raise
        finally:
            self._scratch.clear()

    def remembered(self, name: str, read: Callable[[], T]) -> T:
        """What `read` finds in the database. It is read afresh, unless nobody can have changed it since."""
        return read()

    def close(self) -> None:
        """A forked process leaves the connection to its parent."""
        if self._process in (None, os.getpid()):
            self._close()

    def commit(self, work: Callable[[], object]) -> None:
        """Run the step that saves a command's work to its end, whatever Ctrl-C says, so that the outcome is known."""
        interrupt = None
        with ThreadPoolExecutor(1) as thread:
            future = thread.submit(work)
            while not future.done():
                try:
                    wait([future])
                except KeyboardInterrupt as error:
                    interrupt = error
            future.result()
            self.is_saved = True
        if interrupt:
            raise interrupt

    @abstractmethod
    def _transaction(self, write: bool) -> AbstractContextManager[None]: ...

    @abstractmethod
    def execute(self, sql: str) -> None: ...

    @abstractmethod
    def fetch(self, sql: str) -> pa.Table: ...

    @abstractmethod
    def stream(self, select: str, rows: int) -> Generator[pa.RecordBatch, None, None]:
        """A SELECT's rows, about `rows` at a time. Nothing else may run until the last has been read."""

    @abstractmethod
    def run_user_sql(self, sql: str, write: bool, limit: int | None) -> pa.Table:
        """A user's statement, which may change nothing unless `write` is set."""

    @abstractmethod
    def columns(self, relation: str) -> dict[str, str]:
        """Each column's type, as this engine spells it."""

    @abstractmethod
    def stage(self, name: str, select: str) -> str:
        """Store a SELECT's rows in a scratch table, and return how SQL refers to it."""

    @abstractmethod
    def load(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        """Store rows from the client in a scratch table."""

    @abstractmethod
    def produce(self, name: str, select: str, layout: Layout = NO_LAYOUT) -> str:
        """Store a table anew, keeping its comment. Other clients see it only after `publish`."""

    @abstractmethod
    def publish(self, publication: Publication) -> None:
        """Show other clients all that this command has stored. It comes once, last."""

    @abstractmethod
    def _close(self) -> None: ...

    @abstractmethod
    def functions(self, analyzer: Analyzer) -> AbstractContextManager[None]:
        """Make the analyser's functions callable from SQL, if the engine can call Python."""

    def current(self, name: str) -> str:
        """How SQL refers to one of the corpus's tables, as this command has left it so far."""
        return self.qualified(name)

    def edit(
        self,
        name: str,
        key: Sequence[str],
        *,
        deleted: Rows | None = None,
        updated: Rows | None = None,
        inserted: Rows | None = None,
    ) -> None:
        """Change some rows of a table, in this order. Each relation sees the table as it was before all three.

        A row goes if it equals a `deleted` row in all its columns, so no columns delete all. A row that equals an
        `updated` row in `key` takes its other columns. Columns that `inserted` lacks are null. Null equals nothing.
        """
        if updated and set(updated.columns) <= set(key):
            updated = None
        changes = {"delete": deleted, "update": updated, "insert": inserted}
        if given := {action: rows for action, rows in changes.items() if rows}:
            self._edit(name, tuple(key), given)

    def add_columns(self, name: str, rows: Rows) -> None:
        """Give a table these columns of the relation, with its types. They hold null.

        It comes before any edit of the table, which DuckDB before 2.0 could not commit together with it.
        """
        types = self.columns(rows.relation)
        for column in rows.columns:
            self.execute(f"alter table {self.current(name)} add column {self.quote(column)} {types[column]}")

    def drop_table(self, name: str) -> None:
        self.execute(f"drop table if exists {self.qualified(name)}")

    def as_caller(self) -> AbstractContextManager[object]:
        """While a user's own query or view is read, the settings of their connection apply."""
        return nullcontext()

    def sparing(self, room: int | None) -> AbstractContextManager[object]:
        """For large statements that can spill to disk: hold no more than they need, which is about `room` bytes."""
        return nullcontext()

    def load_briefly(self, name: str, schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> str:
        """As `load`, for rows that are only checked and copied, so the planner need know nothing about them."""
        return self.load(name, schema, batches)

    def run_with_functions(
        self, analyzer: Analyzer, given: Mapping[str, str], steps: "FunctionSteps"
    ) -> dict[str, str]:
        """Run scripts where they can call Python. `steps` takes that engine and its relations, and returns others."""
        with self.functions(analyzer):
            return steps(self, given)

    def run_kernel(self, job: BlockJob, progress: Callable[[float], None]) -> str:
        """The kernel's pairs in a scratch table. The weights come to the client, two blocks at a time."""

        def results() -> Iterator[pa.RecordBatch]:
            pairs = job.block_pairs()
            for done, (i, j) in enumerate(pairs):

                def report(share: float, done: int = done) -> None:
                    progress((done + share) / len(pairs))

                right = job.right or (job.left if i != j else None)
                selects = [job.left(i), right(j)] if right else [job.left(i)]
                sides = [partial(self.fetch_weights, select) for select in selects]
                yield from job.function(sides, self.resources.threads, report).to_batches()

        return self.load("nominated", PAIR_SCHEMA, results())

    def fetch_weights(self, select: str) -> pa.Table:
        return self.fetch(select)

    def kernel_blocks(self, weights: int, pairs: int) -> int:
        """Into how many blocks the documents must be cut for two of them to fit the kernel's memory."""
        return self.resources.kernel_blocks(weights, pairs)

    def own_source(self, source: object) -> str | None:
        """How SQL refers to a source object that already lives in this database, or None for any other."""
        return None

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return list(zip(*(column.to_pylist() for column in self.fetch(sql).columns), strict=True))

    def append(self, relation: str, select: str) -> str:
        """Add rows to a scratch table, and return how SQL now refers to it."""
        self.execute(f"insert into {relation}\n{select}")
        return relation

    def drop(self, relation: str) -> None:
        """Free a scratch table early. Anything else is left alone."""
        if relation in self._scratch:
            self._scratch.remove(relation)
            self.execute(f"drop table {relation}")

    def objects(self) -> Mapping[str, str | None]:
        """The tables and views in the schema, with their comments."""
        listed = self.rows(self.own_sql("objects", catalog=self._catalog, schema=self.schema))
        return {name.lower(): comment for name, comment in listed}

    def create_schema(self) -> None:
        self.execute(f"create schema if not exists {self.qualified_schema}")

    @property
    def qualified_schema(self) -> str:
        return ".".join(map(self.quote, filter(None, (self._catalog, self.schema))))

    def qualified(self, name: str) -> str:
        return f"{self.qualified_schema}.{self.quote(name)}"

    def user_table(self, name: str) -> str:
        """A table name as a user typed it, each part quoted so that it stays a name."""
        return ".".join(map(self.quote, scripts.name_parts(name, self.dialect.fold)))

    def quote(self, name: str) -> str:
        return self.dialect.quote(name)

    def literal(self, value: str) -> str:
        return self.dialect.literal(value)

    def own_sql(self, script: str, **values: object) -> str:
        """One of the few scripts, in sql/engines, that speak to this engine alone."""
        return self.dialect.render(f"engines/{self.dialect.name}/{script}", values)

    def editing(self, action: str, table: str, key: Collection[str], rows: Rows) -> str:
        """The statement that will delete, update or insert these rows."""
        return self.dialect.render(f"engines/{action}", {"table": table, "key": key, "rows": rows})

    def _parse_schema(self, requested: str | None) -> tuple[str | None, str | None]:
        """The catalog and the schema in `--schema`."""
        parts = scripts.name_parts(requested or "", self.dialect.fold)
        if len(parts) > 2 or (requested and not (parts and all(parts))):
            raise UsageError(f"--schema takes NAME or CATALOG.NAME, not {requested!r}. Quote a name that holds a dot.")
        catalog, schema = [None, None, *parts][-2:]
        return catalog, schema

    def _scratch_name(self, name: str) -> str:
        self._names_given += 1
        return self.quote(f"bowsql_{self._names_given}_{name.encode('ascii', 'ignore').decode()[:40]}")

    def _edit(self, name: str, key: tuple[str, ...], changes: dict[str, Rows]) -> None:
        table = self.current(name)
        for action, rows in list(changes.items())[1:]:
            if table in rows.relation:
                changes[action] = Rows(self.stage(action, f"select * from {rows.relation} r"), rows.columns)
        for action, rows in changes.items():
            self.execute(self.editing(action, table, key, rows))

    def _drop_scratch(self) -> None:
        for relation in list(self._scratch):
            self.drop(relation)


FunctionSteps = Callable[[Engine, Mapping[str, str]], dict[str, str]]
PAIR_SCHEMA = pa.schema([("adoc", pa.int32()), ("bdoc", pa.int32()), ("similarity", pa.float64())])


def kind_of(type_name: str) -> Kind:
    """The broad kind of a type, in any engine's spelling."""
    name = type_name.lower()
    if re.fullmatch(r"u?(tiny|small|big|huge)?int(eger)?|(decimal|numeric)\(\d+, ?0\)", name):
        return "integer"
    if re.fullmatch(r"double( precision)?|real|float|(decimal|numeric)(\(.*\))?", name):
        return "number"
    return "text" if re.fullmatch(r"text|string|(varchar|character( varying)?)(\(\d+\))?", name) else "other"


def in_bounded_tables(schema: pa.Schema, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """The batches as tables of about `LOAD_BYTES`; at least one, even if it is empty."""
    group: list[pa.RecordBatch] = []
    size = 0
    for batch in batches:
        if size >= LOAD_BYTES:
            yield pa.Table.from_batches(group, schema)
            group, size = [], 0
        group.append(batch)
        size += batch.nbytes
    yield pa.Table.from_batches(group, schema)


def on_arrow(function: Callable[[Sequence[str]], list[Any]], result_type: str) -> Callable[[pa.Array], pa.Array]:
    """One of the analyser's functions, taking and giving Arrow arrays. Null gives null."""

    def call(texts: pa.Array) -> pa.Array:
        found = function((texts.fill_null("") if texts.null_count else texts).to_pylist())
        nulls = texts.is_null().to_pylist() if texts.null_count else None
        return pa.array(found, pa.bool_() if result_type == "boolean" else pa.string(), mask=nulls)

    return call

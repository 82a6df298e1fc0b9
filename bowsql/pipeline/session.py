"""One command's view of a corpus. It renders scripts and runs them."""

from collections import namedtuple
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any, Self

import pyarrow as pa

from bowsql.engines.base import Engine, Rows
from bowsql.engines.dialect import Dialect
from bowsql.pipeline.registry import TABLES, Column
from bowsql.pipeline.state import State
from bowsql.settings import Settings

Progress = Callable[[str, float | None], None]
"""Hears what is being done and, where that is known, what share of it is finished."""


class Relation(str):
    """How SQL refers to some rows: a table's name, or a subquery that needs an alias. Scripts know it by `name`."""

    name: str

    def __new__(cls, name: str, sql: str) -> Self:
        relation = super().__new__(cls, sql)
        relation.name = name
        return relation

    def called(self, name: str) -> "Relation":
        return Relation(name, self)


class Stored:
    """The corpus's tables as this command has left them so far, as in `stored.vocabulary`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def __getitem__(self, name: str) -> Relation:
        return Relation(name, self._engine.current(name))

    def __getattr__(self, name: str) -> Relation:
        return self[name]


def render(dialect: Dialect, settings: Settings, script: str, /, *relations: Relation, **values: object) -> str:
    """A script sees the settings, each relation under its name, the values, and nothing else."""
    return dialect.render(script, {"settings": settings} | {each.name: each for each in relations} | values)


def made_by(script: str) -> str:
    """What a script's rows are called: `build/50_counts` makes `counts`."""
    return script.rpartition("/")[2].lstrip("0123456789_")


def timestamp(moment: datetime | None = None) -> str:
    return f"{moment or datetime.now(UTC):%Y-%m-%d %H:%M:%S}"


@dataclass(frozen=True)
class Session:
    engine: Engine
    state: State
    progress: Progress
    # The name of a command that writes.
    command: str | None = None
    started: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def settings(self) -> Settings:
        return self.state.settings

    @property
    def stored(self) -> Stored:
        return Stored(self.engine)

    def under(self, **changes: Any) -> "Session":
        """The same session, with these fields of its state changed."""
        return replace(self, state=replace(self.state, **changes))

    def sql(self, script: str, /, *relations: Relation, **values: object) -> str:
        return render(self.engine.dialect, self.settings, script, *relations, **values)

    def fetch(self, script: str, /, *relations: Relation, **values: object) -> pa.Table:
        return self.engine.fetch(self.sql(script, *relations, **values))

    def rows(self, script: str, /, *relations: Relation, **values: object) -> list[Any]:
        """A few rows, as named tuples."""
        table = self.fetch(script, *relations, **values)
        row = namedtuple("row", table.column_names, rename=True)  # type: ignore[misc]
        return [row(*record.values()) for record in table.to_pylist()]

    def first(self, script: str, /, *relations: Relation, **values: object) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(script, *relations, **values)), None)

    def count(self, rows: str) -> int:
        return int(self.first("state/count", rows=rows).total)

    def read(self, rows: str, order: str | None = None, n: int | None = None) -> pa.Table:
        return self.fetch("state/all_rows", rows=rows, order=order, n=n)

    def inline(self, script: str, /, *relations: Relation, **values: object) -> Relation:
        """A script as a subquery, which runs wherever it is used."""
        return Relation(made_by(script), f"(\n{self.sql(script, *relations, **values)}\n)")

    def stage(self, script: str, /, *relations: Relation, **values: object) -> Relation:
        """Run a script into a scratch table, which lasts until it is dropped or the command ends."""
        name = made_by(script)
        return Relation(name, self.engine.stage(name, self.sql(script, *relations, **values)))

    def append(self, rows: Relation | None, script: str, /, *relations: Relation, **values: object) -> Relation:
        """Add a script's rows to a scratch table, or start one with them."""
        if rows is None:
            return self.stage(script, *relations, **values)
        return Relation(rows.name, self.engine.append(rows, self.sql(script, *relations, **values)))

    def copy(self, rows: Relation) -> Relation:
        """The rows as they are now, in a scratch table."""
        return self.stage("state/all_rows", rows=rows, order=None, n=None).called(rows.name)

    def load(self, name: str, table: pa.Table) -> Relation:
        """Send rows to a scratch table."""
        return Relation(name, self.engine.load(name, table.schema, table.to_batches()))

    def drop(self, *relations: str) -> None:
        """Free scratch tables early."""
        for relation in relations:
            self.engine.drop(relation)

    def matching(self, rows: Relation, keys: str, /, *, negated: bool = False, **column: str) -> Relation:
        """The rows whose value is among the keys. With `bowsql_doc="doc"`, their `bowsql_doc` is a key's `doc`."""
        ((own, key),) = column.items()
        return self.inline("state/matching", rows=rows, keys=keys, column=own, key=key, negated=negated).called(
            rows.name
        )

    def union(self, columns: str, first: Relation, *others: Relation | None, distinct: bool = False) -> Relation:
        tables = [first, *filter(None, others)]
        return self.inline("state/union", tables=tables, columns=columns, distinct=distinct).called(first.name)

    def produce(self, name: str, rows: str | None, kind: str | None = None) -> Relation:
        """Store a table anew, or with None an empty one, in the columns that the registry gives it or its `kind`."""
        table = TABLES[kind or name]
        select = self.sql("state/declared", rows=rows, columns=self._columns(table.name, rows))
        return Relation(name, self.engine.produce(name, select, table.layout))

    def insert(self, name: str, rows: str, kind: str | None = None) -> None:
        self.engine.edit(name, (), inserted=self._as_rows(rows, self._columns(kind or name, rows)))

    def update(self, name: str, rows: str, kind: str | None = None, key: Sequence[str] | None = None) -> None:
        """Give the stored rows the values of those with the same key, in whichever columns `rows` has."""
        present = self.engine.columns(rows)
        columns = [column for column in self._columns(kind or name, rows) if column.source in present]
        self.engine.edit(name, key or TABLES[kind or name].layout.key, updated=self._as_rows(rows, columns))

    def delete(self, name: str, keys: str = "", /, **columns: str) -> None:
        """Delete the rows that equal a key. With `aid="id"`, their `aid` is a key's `id`. With no keys, all go."""
        matched = [Column(own, "given", key) for own, key in columns.items()]
        self.engine.edit(name, (), deleted=self._as_rows(keys, matched) if keys else Rows("", ()))

    def _columns(self, kind: str, rows: str | None) -> list[Column]:
        table = TABLES[kind]
        return table.columns_under(self.settings, self.engine.columns(rows) if rows and table.is_open else ())

    def _as_rows(self, rows: str, columns: Sequence[Column]) -> Rows:
        return Rows(self.inline("state/declared", rows=rows, columns=columns), tuple(each.name for each in columns))

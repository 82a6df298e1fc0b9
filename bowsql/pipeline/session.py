"""One command's view of a corpus: it renders scripts, runs them, and remembers the tables that they make."""

from collections import namedtuple
from collections.abc import Callable, Mapping
from typing import Any

import pyarrow as pa

from bowsql.engines.base import Engine
from bowsql.pipeline.state import State
from bowsql.settings import Settings
from bowsql.settings.checks import document_bound

Progress = Callable[[str, float | None], None]
"""Hears what is being done and, where that is known, what share of it is finished."""


class Session:
    """A script refers to a table by its plain name, as in `{{ vocabulary }}`.

    A script's own table is named after its file: `build/50_counts` makes `counts`.
    """

    def __init__(self, engine: Engine, state: State, tables: Mapping[str, str], progress: Progress) -> None:
        self.engine = engine
        self.state = state
        self.tables = dict(tables)
        self.produced: dict[str, str] = {}
        self.progress = progress

    @property
    def settings(self) -> Settings:
        return self.state.settings

    def sql(self, script: str, /, **values: object) -> str:
        settings = self.settings
        shared = {
            "settings": settings,
            "min_df": settings.min_df and document_bound(settings.min_df),
            "max_df": settings.max_df and document_bound(settings.max_df),
            "longest_synonym": self.state.longest_synonym,
            "in_order": self.state.needs_word_order,
        }
        return self.engine.dialect.render(script, self.tables | shared | values)

    def fetch(self, script: str, /, **values: object) -> pa.Table:
        return self.engine.fetch(self.sql(script, **values))

    def rows(self, script: str, /, **values: object) -> list[Any]:
        """A few rows, as named tuples."""
        table = self.fetch(script, **values)
        row = namedtuple("row", table.column_names, rename=True)  # type: ignore[misc]
        return [row(*record.values()) for record in table.to_pylist()]

    def first(self, script: str, /, **values: object) -> Any:
        """The first row, or None."""
        return next(iter(self.rows(script, **values)), None)

    def count(self, relation: str) -> int:
        return int(self.first("questions/count", rows=relation).total)

    def all_of(self, relation: str, order: str | None = None, n: int | None = None) -> str:
        """The SELECT for a table's rows."""
        return self.sql("questions/all_rows", rows=relation, order=order, n=n)

    def inline(self, script: str, name: str | None = None, /, **values: object) -> str:
        """Let later scripts use this one as a subquery. They must give it an alias."""
        subquery = self.engine.inline(_table_name(script), self.sql(script, **values))
        return self._remember(name or _table_name(script), subquery)

    def stage(self, script: str, name: str | None = None, /, **values: object) -> str:
        """Run a script into a scratch table, which lasts until the command ends."""
        name = name or _table_name(script)
        return self._remember(name, self.engine.stage(name, self.sql(script, **values)))

    def append(self, script: str, name: str | None = None, /, **values: object) -> str:
        """Add a script's rows to a scratch table."""
        name = name or _table_name(script)
        return self._remember(name, self.engine.append(self.tables[name], self.sql(script, **values)))

    def load(self, name: str, table: pa.Table) -> str:
        """Send rows to a scratch table."""
        return self._remember(name, self.engine.load(name, table.schema, table.to_batches()))

    def produce(self, script: str, name: str | None = None, /, **values: object) -> str:
        """Run a script into the next version of one of the corpus's tables."""
        name = name or _table_name(script)
        self.produced[name] = self.engine.produce(name, self.sql(script, **values))
        return self._remember(name, self.produced[name])

    def produce_from(self, name: str, relation: str) -> str:
        return self.produce("questions/all_rows", name, rows=relation, order=None, n=None)

    def drop(self, *names: str) -> None:
        """Free scratch tables that no later script needs."""
        for name in names:
            if name in self.tables:
                self.engine.drop(self.tables.pop(name))

    def _remember(self, name: str, relation: str) -> str:
        self.tables[name] = relation
        return relation


def _table_name(script: str) -> str:
    *folders, name = script.split("/")
    prefix = {"clusters": "cluster"}.get(folders[1], folders[1]) + "_" if folders[0] == "mining" and folders[1:] else ""
    return prefix + name.lstrip("0123456789_")

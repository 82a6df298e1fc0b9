"""The corpus's views on PostgreSQL."""

from collections.abc import Mapping

from bowsql.engines.base import Engine
from bowsql.engines.postgres.layout import stored_columns

_DRAFT = "pg_temp.bowsql_draft"


class Views:
    def __init__(self, engine: Engine, selects: Mapping[str, str]) -> None:
        self._engine, self._selects = engine, selects
        # The statements that give back the privileges on views that were dropped.
        self.grants: list[str] = []

    def define(self, options: str) -> None:
        """Replacing a view waits for everyone who is reading it, so an unchanged one is left alone."""
        engine = self._engine
        for name, select in self._selects.items():
            view = engine.qualified(name)
            engine.execute(f"create view {_DRAFT} {options} as\n{select}")
            if engine.rows(engine.own_sql("same_view", view=view, draft=_DRAFT)) != [(True,)]:
                old, new = (list(stored_columns(engine, relation).items()) for relation in (view, _DRAFT))
                if old != new[: len(old)]:
                    self._drop(view)
                engine.execute(f"create or replace view {view} {options} as\n{select}")
            engine.execute(f"drop view {_DRAFT}")

    def drop(self) -> None:
        """A view stops a change to any column that it uses."""
        for name in reversed(list(self._selects)):
            self._drop(self._engine.qualified(name))

    def _drop(self, view: str) -> None:
        engine = self._engine
        self.grants += [statement for (statement,) in engine.rows(engine.own_sql("grants", relation=view))]
        engine.execute(f"drop view if exists {view}")

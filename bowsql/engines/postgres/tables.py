"""The corpus's tables on PostgreSQL. Only their rows change, so readers, users' views and grants are undisturbed.

Renaming a table would leave users' views on the old one, and TRUNCATE would show readers nothing.
"""

from collections.abc import Callable, Collection, Mapping

from bowsql.engines.base import NO_LAYOUT, Engine, Layout, Publication, Rows
from bowsql.engines.postgres.layout import OWN_INDEX, lay_out, storage, stored_columns
from bowsql.engines.postgres.views import Views
from bowsql.errors import RefusedError


class Tables:
    """They last for one command. What would shut readers out waits for `publish`, and comes last there."""

    def __init__(self, engine: Engine, count_changed: Callable[[str], int], write: bool) -> None:
        self._engine, self._count_changed = engine, count_changed
        self._before = self._relations() if write else {}
        # The next version of each existing table that was produced, in a scratch table.
        self._staged: dict[str, str] = {}
        self._layouts: dict[str, Layout] = {}
        self.dropped: set[str] = set()

    def current(self, name: str) -> str:
        return self._staged.get(name) or self._engine.qualified(name)

    def produce(self, name: str, select: str, layout: Layout) -> None:
        """A new table is made in place, as nobody sees it before the commit."""
        engine, table = self._engine, self._engine.qualified(name)
        self.dropped.discard(name)
        if name in self._relations():
            # Edits by other clients wait, rather than being lost when the rows are replaced. Reads go on.
            engine.execute(f"lock table {table} in share row exclusive mode")
            self._staged[name] = engine.stage(name, select)
            self._layouts[name] = self._layouts.get(name, layout) if layout == NO_LAYOUT else layout
            return
        engine.execute(f"create table {table} {storage(name)} as\n{select}")
        identity = [] if layout.key else [f"alter table {table} replica identity full"]
        for statement in [*lay_out(engine, name, layout), *identity, f"analyze {table}"]:
            engine.execute(statement)

    def edit(self, name: str, key: Collection[str], changes: Mapping[str, Rows]) -> None:
        engine, table = self._engine, self.current(name)
        cascades_to = None
        if name not in self._staged and changes.keys() - {"insert"}:
            found = engine.rows(engine.own_sql("before_change", schema=engine.schema, relation=table))
            cascades_to, needs_replica_identity = found[0]
            if needs_replica_identity:
                engine.execute(f"alter table {table} replica identity full")
        for action, rows in changes.items():
            changed = self._count_changed(engine.editing(action, table, key, rows))
            if changed and cascades_to and action == "delete":
                raise RefusedError(f"Deleting rows of `{name}` would cascade to {cascades_to}. Drop that foreign key.")

    def add_columns(self, name: str, rows: Rows) -> None:
        engine = self._engine
        if name in self._before and name not in self._staged:
            self.produce(name, f"select * from {engine.qualified(name)}", NO_LAYOUT)
        types = stored_columns(engine, engine.stage("types", f"select * from {rows.relation} r limit 0"))
        for column in rows.columns:
            engine.execute(f"alter table {self.current(name)} add column {engine.quote(column)} {types[column]}")

    def drop(self, name: str) -> None:
        self._staged.pop(name, None)
        self.dropped.add(name)

    def publish(self, publication: Publication, view_options: str) -> None:
        engine, views = self._engine, Views(self._engine, publication.views)
        staged, self._staged = self._staged, {}
        last: dict[str, list[str]] = {}
        reshapings = {}
        for name, relation in staged.items():
            if reshaping := self._take_rows(name, relation, views):
                reshapings[name] = reshaping
            else:
                last[name] = lay_out(engine, name, self._layouts[name])
        for name in self.dropped & self._relations().keys():
            last[name] = [f"drop table {engine.qualified(name)}"]

        if altered := [*reshapings, *(name for name, statements in last.items() if statements)]:
            engine.execute(engine.own_sql("lock", tables=list(map(engine.qualified, sorted(altered)))))
        for name, reshape in reshapings.items():
            reshape()
            last[name] = lay_out(engine, name, self._layouts[name])
        views.define(view_options)
        for statements in last.values():
            for statement in statements:
                engine.execute(statement)
        for statement in self._revokes() + views.grants:
            engine.execute(statement)
        for name, comment in publication.comments.items():
            kind = "view" if name in publication.views else "table"
            engine.execute(f"comment on {kind} {engine.qualified(name)} is {engine.literal(comment)}")

    def _take_rows(self, name: str, relation: str, views: Views) -> Callable[[], None] | None:
        """Give a table the rows of its next version. If their columns differ, returns the rest of the work."""
        engine, table, quote = self._engine, self._engine.qualified(name), self._engine.quote
        old, new = stored_columns(engine, table), stored_columns(engine, relation)
        gone = [column for column in old if column not in new]
        added = [column for column in new if column not in old]
        retyped = [column for column in new if old.get(column, new[column]) != new[column]]
        key = [column for (column,) in engine.rows(engine.own_sql("key", relation=table))]
        # A table of the first format gets its key afterwards.
        key = key or list(self._layouts[name].key * (old == new))
        is_merged = bool(key) and not retyped and new.keys() >= set(key)
        if gone:
            self._check_nothing_is_lost_with(name, gone)
        if is_merged:
            self._merge(name, relation, key, [column for column in new if column in old])
        else:
            self.edit(name, (), {"delete": Rows("", ())})

        def finish() -> None:
            if gone or retyped:
                views.drop()
            changes = [f"drop column {quote(column)}" for column in gone]
            changes += [f"alter column {quote(column)} type {new[column]} using null" for column in retyped]
            changes += [f"add column {quote(column)} {new[column]}" for column in added]
            if changes:
                engine.execute(f"alter table {table} {', '.join(changes)}")
            if not is_merged:
                self.edit(name, (), {"insert": Rows(relation, tuple(new))})
                engine.execute(f"analyze {table}")
            elif added:
                filled = f"(select * from {relation} where num_nonnulls({', '.join(map(quote, added))}) > 0)"
                self.edit(name, key, {"update": Rows(filled, (*key, *added))})

        if old != new:
            return finish
        finish()
        return None

    def _check_nothing_is_lost_with(self, name: str, columns: list[str]) -> None:
        engine = self._engine
        select = engine.own_sql("on_columns", relation=engine.qualified(name), columns=columns, own_prefix=OWN_INDEX)
        for column, lost in engine.rows(select):
            raise RefusedError(f"`{name}` would lose its column {column!r}, and your {lost}. Drop that first.")

    def _merge(self, name: str, relation: str, key: list[str], columns: list[str]) -> None:
        """Write only the rows that differ."""
        engine, table = self._engine, self._engine.qualified(name)
        select = engine.own_sql("differences", table=table, next=relation, key=key, columns=columns)
        found = engine.stage("differences", select)
        actions = {action for (action,) in engine.rows(f"select distinct bowsql_action from {found}")}
        changes = {
            action: Rows(f"(select * from {found} where bowsql_action = '{action}')", tuple(listed))
            for action, listed in {"delete": key, "update": columns, "insert": columns}.items()
            if action in actions
        }
        if changes:
            self.edit(name, key, changes)
            engine.execute(f"analyze {table}")
        engine.drop(found)

    def _revokes(self) -> list[str]:
        engine = self._engine
        if created := sorted(set(self._relations().values()) - set(self._before.values())):
            values = {"created": created, "documents": engine.qualified("documents")}
            return [statement for (statement,) in engine.rows(engine.own_sql("revokes", **values))]
        return []

    def _relations(self) -> dict[str, int]:
        return dict(self._engine.rows(self._engine.own_sql("relations", schema=self._engine.schema)))

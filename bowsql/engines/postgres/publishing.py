"""Publishing on PostgreSQL: rows are deleted and inserted, so readers, users' views and grants are undisturbed.

Renaming a table would leave users' views on the old one, and TRUNCATE would show readers nothing.
"""

from bowsql.engines.base import NO_LAYOUT, Engine, Layout, Publication, Rows
from bowsql.engines.postgres.layout import lay_out
from bowsql.errors import RefusedError

_LAYOUTS = {
    "documents": Layout(("id",)),
    "documents_terms": Layout(indexes=(("id",), ("bowsql_term",))),
    "vocabulary": Layout(indexes=(("bowsql_term",),), hashed=("term",)),
    "similarity": Layout(indexes=(("aid",), ("bid",), ("similarity",))),
    "bowsql_documents": Layout(indexes=(("id",), ("doc",))),
}


class Tables:
    """The corpus's tables during one command. What would shut readers out waits for `publish`."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._created: set[str] = set()
        self._staged: dict[str, str] = {}
        self._layouts: dict[str, Layout] = {}
        self._views: list[str] = []
        self._grants: list[str] = []
        self.dropped: set[str] = set()

    def current(self, name: str) -> str:
        return self._staged.get(name) or self._engine.qualified(name)

    def produce(self, name: str, select: str, layout: Layout) -> None:
        """A new table is made in place, as nobody sees it before the commit."""
        engine, target = self._engine, self._engine.qualified(name)
        self.dropped.discard(name)
        if name in engine.objects():
            # Edits by other clients wait, rather than being lost when the rows are replaced. Reads go on.
            engine.execute(f"lock table {target} in share row exclusive mode")
            self._staged[name] = engine.stage(name, select)
            self._layouts[name] = self._layouts.get(name, layout) if layout == NO_LAYOUT else layout
            return
        engine.execute(f"create table {target} as\n{select}")
        self._created.add(name)
        for statement in [*lay_out(engine, name, layout), f"analyze {target}"]:
            engine.execute(statement)

    def add_columns(self, name: str, rows: Rows) -> None:
        engine = self._engine
        if name not in self._created and name not in self._staged:
            self.produce(name, f"select * from {engine.qualified(name)}", NO_LAYOUT)
        types = self._columns(engine.stage("types", f"select * from {rows.relation} r limit 0"))
        for column in rows.columns:
            engine.execute(f"alter table {self.current(name)} add column {engine.quote(column)} {types[column]}")

    def drop(self, name: str) -> None:
        self._staged.pop(name, None)
        self.dropped.add(name)

    def publish(self, publication: Publication) -> None:
        engine, self._views = self._engine, list(publication.views)
        exclusive = []
        for name in list(self._staged):
            self.replace_rows(name, self._staged.pop(name))
            exclusive += lay_out(engine, name, self._layouts[name])
        for name in publication.tables.keys() & _LAYOUTS.keys():
            exclusive += lay_out(engine, name, _LAYOUTS[name])
        for name, select in publication.views.items():
            self.define_view(name, select)
        exclusive += [f"drop table if exists {engine.qualified(name)}" for name in sorted(self.dropped)]
        for statement in self._grants + exclusive:
            engine.execute(statement)
        for name, comment in publication.comments.items():
            kind = "view" if name in publication.views else "table"
            engine.execute(f"comment on {kind} {engine.qualified(name)} is {engine.literal(comment)}")

    def replace_rows(self, name: str, relation: str) -> None:
        engine, target = self._engine, self._engine.qualified(name)
        self.delete_rows(name)
        columns = self._columns(relation)
        self._reshape(target, columns)
        listed = ", ".join(map(engine.quote, columns))
        engine.execute(f"insert into {target} ({listed}) select {listed} from {relation}")
        engine.execute(f"analyze {target}")

    def delete_rows(self, name: str) -> None:
        engine, target = self._engine, self._engine.qualified(name)
        if cascading := engine.rows(engine.own_sql("cascades", relation=target)):
            raise RefusedError(f"Rewriting `{name}` would cascade to {cascading[0][0]}. Drop that foreign key.")
        engine.execute(f"delete from {target}")

    def define_view(self, name: str, select: str) -> None:
        """Replacing a view waits for everyone who is reading it, so an unchanged one is left alone."""
        engine, target = self._engine, self._engine.qualified(name)
        engine.execute(f"create view pg_temp.bowsql_draft as\n{select}")
        old, new = (f"pg_get_viewdef(to_regclass({engine.literal(view)}))" for view in (target, "pg_temp.bowsql_draft"))
        is_current = engine.rows(f"select {old} = {new}")[0][0]
        engine.execute("drop view pg_temp.bowsql_draft")
        if not is_current:
            draft = self._columns(engine.stage("draft", f"select * from (\n{select}\n) draft limit 0"))
            present = self._columns(target)
            if list(present.items()) != list(draft.items())[: len(present)]:
                self._drop_view(name)
            engine.execute(f"create or replace view {target} as\n{select}")

    def _reshape(self, target: str, wanted: dict[str, str]) -> None:
        """Give the emptied table these columns, as when the id type or the kept columns have changed."""
        quote, present = self._engine.quote, self._columns(target)
        changes = [f"drop column {quote(name)}" for name in present if name not in wanted]
        changes += [
            f"alter column {quote(name)} type {kind} using null"
            for name, kind in wanted.items()
            if present.get(name, kind) != kind
        ]
        if changes:
            self._drop_own_views()
        changes += [f"add column {quote(name)} {kind}" for name, kind in wanted.items() if name not in present]
        if changes:
            self._engine.execute(f"alter table {target} {', '.join(changes)}")

    def _drop_own_views(self) -> None:
        while self._views:
            self._drop_view(self._views.pop())

    def _drop_view(self, name: str) -> None:
        engine, view = self._engine, self._engine.qualified(name)
        self._grants += [statement for (statement,) in engine.rows(engine.own_sql("grants", relation=view))]
        engine.execute(f"drop view if exists {view}")

    def _columns(self, relation: str) -> dict[str, str]:
        return dict(self._engine.rows(self._engine.own_sql("columns", relation=relation)))

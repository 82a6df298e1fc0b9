"""Publishing on PostgreSQL: rows are deleted and inserted, so readers, users' views and grants are undisturbed.

Renaming a table would leave users' views on the old one, and TRUNCATE would show readers nothing.
"""

from bowsql.engines.base import Engine, Publication
from bowsql.errors import RefusedError

# Terms get a hash index, because a B-tree refuses long text.
_INDEXES = {
    "documents": ["(id)"],
    "documents_terms": ["(id)", "(bowsql_term)"],
    "vocabulary": ["using hash (term)", "(bowsql_term)"],
    "similarity": ["(aid)", "(bid)", "(similarity)"],
    "neighbors": ["(id)"],
    "bowsql_documents": ["(id)", "(doc)"],
}


def publish(engine: Engine, publication: Publication) -> None:
    views = {name: derived.select for name, derived in publication.derived.items() if not derived.looked_up}
    publisher = _Publisher(engine, list(views))
    for name, relation in publication.tables.items():
        publisher.replace_rows(name, relation)
    for name in publication.derived.keys() - views.keys():
        publisher.replace_rows(name, engine.produce(name, publication.derived[name].select))
    for name, select in views.items():
        publisher.define_view(name, select)
    for statement in publisher.grants:
        engine.execute(statement)
    for name in publication.emptied:
        publisher.delete_rows(name)
    for name, comment in publication.comments.items():
        kind = "view" if name in views else "table"
        engine.execute(f"comment on {kind} {engine.qualified(name)} is {engine.literal(comment)}")


class _Publisher:
    def __init__(self, engine: Engine, views: list[str]) -> None:
        self._engine = engine
        self._views = views
        self.grants: list[str] = []

    def replace_rows(self, name: str, relation: str) -> None:
        engine, target = self._engine, self._engine.qualified(name)
        if relation == target:
            for index in _INDEXES.get(name, ()):
                engine.execute(f"create index on {target} {index}")
            return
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
        engine = self._engine
        while self._views:
            view = engine.qualified(self._views.pop())
            self.grants += [statement for (statement,) in engine.rows(engine.own_sql("grants", relation=view))]
            engine.execute(f"drop view if exists {view}")

    def _columns(self, relation: str) -> dict[str, str]:
        return dict(self._engine.rows(self._engine.own_sql("columns", relation=relation)))

"""Publishing on Spark, which has no transactions.

Every build writes tables under new names. One view, the manifest, says which of them make up the corpus, and
replacing it is the commit: bowsql reads through it, and so never sees half a build. The public names are views that
are moved afterwards, `bowsql_status` last.
"""

import json
import re
import uuid
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from typing import Any

from bowsql.engines.base import Engine, Publication
from bowsql.errors import BusyError

MANIFEST = "bowsql_manifest"
_VERSIONED = re.compile(r"bowsql_v[0-9a-f]{12}_.+")

Manifest = dict[str, tuple[str, str | None]]
"""For each name, the object that holds its rows and, if the name is public, its comment."""


class _Comments(Mapping[str, str | None]):
    """Each comment takes a call to the catalog, so it is fetched only when it is asked for."""

    def __init__(self, names: set[str], comment_of: Callable[[str], str | None]) -> None:
        self._names, self._comment_of = names, comment_of

    def __getitem__(self, name: str) -> str | None:
        if name not in self._names:
            raise KeyError(name)
        return self._comment_of(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._names))

    def __len__(self) -> int:
        return len(self._names)


class Versions:
    def __init__(self, engine: Engine, spark: Any) -> None:
        self._engine, self._spark = engine, spark
        self._manifest = self._read_manifest()
        # The manifest as this command has left it so far.
        self._next = dict(self._manifest)
        self._unpublished: list[str] = []
        self._removed: set[str] = set()
        # The public names change only when views are moved.
        self._known_names, self._known_comment = cache(self._names), cache(self._comment)

    def current(self, name: str) -> str:
        return self._engine.qualified(self._next[name][0] if name in self._next else name)

    def objects(self) -> Mapping[str, str | None]:
        # A public name that the user has dropped is gone, unless this command has made it again.
        unnamed = {name for name, listed in self._next.items() if not listed[1] or listed[0] in self._unpublished}
        named = {name for name in self._known_names() if not _VERSIONED.fullmatch(name)}
        return _Comments(unnamed | (named - self._removed), self._known_comment)

    def create(self, name: str, select: str, kind: str = "table") -> str:
        version = f"bowsql_v{uuid.uuid4().hex[:12]}_{name}"
        self._unpublished.append(version)
        self._engine.execute(f"create {kind} {self._engine.qualified(version)} as\n{select}")
        self._next[name] = version, self._manifest.get(name, (None, None))[1]
        self._removed.discard(name)
        return self.current(name)

    def remove(self, name: str) -> None:
        self._next.pop(name, None)
        self._removed.add(name)

    def publish(self, publication: Publication) -> None:
        engine = self._engine
        for name in publication.comments.keys() - self._next.keys() - publication.views.keys():
            self.create(name, f"select * from {engine.qualified(name)}")
        self._renew_views(publication.views)
        self._next |= {name: (self._next[name][0], comment) for name, comment in publication.comments.items()}
        if self._read_manifest() != self._manifest:
            raise BusyError("Another writer changed this corpus meanwhile. Spark allows one at a time; run it again.")
        moved = {name for name, listed in self._next.items() if listed != self._manifest.get(name)}
        engine.commit(lambda: self._commit(moved))

    def _commit(self, moved: set[str]) -> None:
        engine = self._engine
        # A table that a migration made under a public name gives way to the view.
        replaced = {name for name in moved if self._next[name][1] and not self._manifest.get(name, (None, None))[1]}
        # From here on a failure must not drop them, as the commit may have happened.
        self._unpublished.clear()
        select = f"select {engine.literal(json.dumps(self._next))} as manifest"
        engine.execute(f"create or replace view {engine.qualified(MANIFEST)} as {select}")
        self._manifest = dict(self._next)
        names = self._names()
        self._drop((replaced | self._removed) & set(names))
        self._move_views(moved)
        self._drop(self._unlisted(names))

    def finish_interrupted_publication(self) -> None:
        """Unlisted versions or missing views mean that a writer died, perhaps before it had moved every view."""
        names = self._names()
        unlisted = {name.split("_", 2)[2] for name in self._unlisted(names)}
        missing = {name for name, (_, comment) in self._manifest.items() if comment and name not in names}
        if unlisted & {"bowsql_corpus", "bowsql_runs"} or "bowsql_status" in missing:
            self._move_views(unlisted | missing)

    def drop_unpublished(self) -> None:
        unpublished, self._unpublished = self._unpublished, []
        self._drop(unpublished)

    def _renew_views(self, given: dict[str, str]) -> None:
        """Define the given views, and again every other whose tables have new versions."""
        engine = self._engine
        views = self._views()
        kept = [name for name, (version, _) in self._next.items() if version in views and name not in given]
        for name, select in (given | {name: self._definition(name) for name in kept}).items():
            moved = select
            for table in self._next:
                for spelling in {table, self._manifest.get(table, (table,))[0]}:
                    moved = moved.replace(engine.qualified(spelling), self.current(table))
            if name in given or moved != select:
                self.create(name, moved, "view")

    def _definition(self, view: str) -> str:
        described = self._spark.sql(f"describe table extended {self.current(view)}").collect()
        return str(next(row.data_type for row in reversed(described) if row.col_name == "View Text"))

    def _comment(self, name: str) -> str | None:
        """Only where bowsql once left one."""
        if self._manifest.get(name, (None, None))[1] and name in self._known_names():
            return self._spark.catalog.getTable(self._engine.qualified(name)).description  # type: ignore[no-any-return]
        return None

    def _move_views(self, names: set[str]) -> None:
        engine = self._engine
        self._known_names.cache_clear()
        self._known_comment.cache_clear()
        for name in sorted(names & self._manifest.keys(), key=lambda name: name == "bowsql_status"):
            if comment := self._manifest[name][1]:
                view = f"{engine.qualified(name)} comment {engine.literal(comment)}"
                engine.execute(f"create or replace view {view} as select * from {self.current(name)}")

    def _unlisted(self, names: list[str]) -> list[str]:
        listed = {version for version, _ in self._manifest.values()}
        return [name for name in names if _VERSIONED.fullmatch(name) and name not in listed]

    def _drop(self, names: Collection[str]) -> None:
        views = self._views() if names else set()
        for name in names:
            self._engine.execute(
                f"drop {'view' if name in views else 'table'} if exists {self._engine.qualified(name)}"
            )

    def _views(self) -> set[str]:
        listed = self._spark.sql(f"show views in {self._engine.qualified_schema}").collect()
        return {row.viewName.lower() for row in listed}

    def _names(self) -> list[str]:
        engine = self._engine
        if not self._spark.catalog.databaseExists(engine.qualified_schema):
            return []
        listed = self._spark.sql(f"show tables in {engine.qualified_schema}").collect()
        return [row.tableName.lower() for row in listed if not row.isTemporary]

    def _read_manifest(self) -> Manifest:
        spark, name = self._spark, self._engine.qualified(MANIFEST)
        if not spark.catalog.tableExists(name):
            return {}
        stored = json.loads(spark.table(name).collect()[0].manifest)
        return {name: (version, comment) for name, (version, comment) in stored.items()}

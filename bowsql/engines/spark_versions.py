"""Publishing on Spark, which has no transactions.

Every build writes tables under new names. One view, the manifest, says which of them make up the corpus, and
replacing it is the commit: bowsql reads through it, and so never sees half a build. The public names are views that
are moved afterwards, `bowsql_status` last.
"""

import json
import re
import uuid
from typing import TYPE_CHECKING

from bowsql.engines.base import Publication
from bowsql.errors import BusyError

if TYPE_CHECKING:
    from bowsql.engines.spark import SparkEngine

MANIFEST = "bowsql_manifest"
_VERSIONED = re.compile(r"bowsql_v[0-9a-f]{12}_.+")

Manifest = dict[str, tuple[str, str | None]]
"""For each name, the object that holds its rows and, if the name is public, its comment."""


class Versions:
    def __init__(self, engine: "SparkEngine") -> None:
        self._engine = engine
        self._unpublished: dict[str, str] = {}
        self._manifest = self._read_manifest()

    def current(self, name: str) -> str:
        return self._engine.qualified(self._manifest[name][0] if name in self._manifest else name)

    def objects(self) -> dict[str, str | None]:
        """Comments are looked up only where bowsql once left one, since each takes a call."""
        table = self._engine.spark.catalog.getTable
        commented = {name for name, (_, comment) in self._manifest.items() if comment}
        return {
            name: table(self._engine.qualified(name)).description if name in commented else None
            for name in self._names()
        }

    def create(self, name: str, select: str, kind: str = "table") -> str:
        version = f"bowsql_v{uuid.uuid4().hex[:12]}_{name}"
        self._unpublished[version] = name
        self._engine.execute(f"create {kind} {self._engine.qualified(version)} as\n{select}")
        return self._engine.qualified(version)

    def publish(self, publication: Publication) -> None:
        engine = self._engine
        if publication.record:
            self.create("bowsql_corpus", publication.record)
        for name in publication.emptied:
            self.create(name, f"select * from {self.current(name)} limit 0")
        for name, derived in publication.derived.items():
            select = derived.select
            for table, (version, _) in self._next_manifest(publication).items():
                select = select.replace(engine.qualified(table), engine.qualified(version))
            self.create(name, select, "view")

        manifest = self._next_manifest(publication)
        if self._read_manifest() != self._manifest:
            raise BusyError("Another writer changed this corpus meanwhile. Spark allows one at a time; run it again.")
        moved = set(self._unpublished.values())
        # From here on a failure must not drop them, as the commit may have happened.
        self._unpublished.clear()
        select = f"select {engine.literal(json.dumps(manifest))} as manifest"
        engine.execute(f"create or replace view {engine.qualified(MANIFEST)} as {select}")
        self._manifest = manifest
        self._move_views(moved)
        for version in self._unlisted(self._names()):
            self._drop(version)

    def finish_interrupted_publication(self) -> None:
        """Unlisted versions or missing views mean that a writer died, perhaps before it had moved every view."""
        names = self._names()
        unlisted = {name.split("_", 2)[2] for name in self._unlisted(names)}
        missing = {name for name, (_, comment) in self._manifest.items() if comment and name not in names}
        if "bowsql_corpus" in unlisted or "bowsql_status" in missing:
            self._move_views(unlisted | missing)

    def drop_unpublished(self) -> None:
        while self._unpublished:
            self._drop(self._unpublished.popitem()[0])

    def _next_manifest(self, publication: Publication) -> Manifest:
        comments = {name: comment for name, (_, comment) in self._manifest.items()} | publication.comments
        return self._manifest | {name: (version, comments.get(name)) for version, name in self._unpublished.items()}

    def _move_views(self, names: set[str]) -> None:
        engine = self._engine
        for name in sorted(names & self._manifest.keys(), key=lambda name: name == "bowsql_status"):
            if comment := self._manifest[name][1]:
                view = f"{engine.qualified(name)} comment {engine.literal(comment)}"
                engine.execute(f"create or replace view {view} as select * from {self.current(name)}")

    def _unlisted(self, names: list[str]) -> list[str]:
        listed = {version for version, _ in self._manifest.values()}
        return [name for name in names if _VERSIONED.fullmatch(name) and name not in listed]

    def _drop(self, version: str) -> None:
        catalog, name = self._engine.spark.catalog, self._engine.qualified(version)
        if catalog.tableExists(name):
            self._engine.execute(f"drop {'view' if catalog.getTable(name).tableType == 'VIEW' else 'table'} {name}")

    def _names(self) -> list[str]:
        engine = self._engine
        if not engine.spark.catalog.databaseExists(engine.qualified_schema):
            return []
        listed = engine.spark.sql(f"show tables in {engine.qualified_schema}").collect()
        return [row.tableName.lower() for row in listed if not row.isTemporary]

    def _read_manifest(self) -> Manifest:
        spark, name = self._engine.spark, self._engine.qualified(MANIFEST)
        if not spark.catalog.tableExists(name):
            return {}
        stored = json.loads(spark.table(name).collect()[0].manifest)
        return {name: (version, comment) for name, (version, comment) in stored.items()}

"""Every table that bowsql stores, as the migrations in sql/migrations declare it. A later declaration wins."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from bowsql.engines.base import Layout
from bowsql.engines.scripts import bundled
from bowsql.settings import Settings

PARTITION, FIELDS, OTHERS = "partition", "field_freqs", "*"


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    # Its name in the rows that are stored.
    source: str


@dataclass(frozen=True)
class Table:
    name: str
    types: Mapping[str, str]
    layout: Layout
    # Only the public tables of every corpus have one here. A result gets its own when it is saved.
    comment: str | None
    # The script in sql/views that gives its rows, if they follow from other tables.
    view: str | None
    # For a result that follows changes, its folder in bowsql/mining.
    feature: str | None

    @classmethod
    def declared(cls, name: str, entry: Mapping[str, Any]) -> "Table":
        types = dict(map(str.split, _listed(entry.get("columns", ""))))
        indexes = tuple(map(_listed, entry.get("indexes", ())))
        layout = Layout(_listed(entry.get("key", "")), indexes, _listed(entry.get("hashed", "")))
        return cls(name, types, layout, entry.get("comment"), entry.get("view"), entry.get("feature"))

    @property
    def is_open(self) -> bool:
        """Whether it also takes columns that are not declared."""
        return OTHERS in self.types

    def columns_under(self, settings: Settings, present: Iterable[str] = ()) -> list[Column]:
        """Its columns in a corpus with these settings. An open table has those that are `present`."""
        columns, given = [], dict.fromkeys(present)
        for name, kind in self.types.items():
            if name == OTHERS:
                columns += [Column(other, kind, other) for other in given if other not in self.types]
            elif name == FIELDS:
                columns += [Column(own, kind, own) for own in settings.field_freqs]
            elif name != PARTITION:
                columns += [Column(name, kind, name)] * (name in given or not given)
            elif own := partition_column(settings) if self.feature else settings.partition_by:
                columns.append(Column(own, kind, own if self.view else "part_value"))
        return columns


def partition_column(settings: Settings) -> str | None:
    """What results call the partition: its own name, unless one has such a column, as `topic` or `label` may be."""
    name = settings.partition_by
    return f"partition_{name}" if name and name.lower() in _column_names(of_results=True) else name


def clashes_as_partition(name: str) -> bool:
    return name.lower() in _column_names(of_results=False)


def _column_names(of_results: bool) -> set[str]:
    partitioned = (table for table in TABLES.values() if PARTITION in table.types or (of_results and table.feature))
    return {name for table in partitioned if bool(table.feature) == of_results for name in table.types} - {PARTITION}


def _listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


_FILES = sorted((bundled("sql") / "migrations").glob("*/*.toml"))
FORMAT = int(_FILES[-1].parent.name)
TABLES = {
    name: Table.declared(name, entry)
    for path in _FILES
    for name, entry in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
PUBLIC = {name: table.comment for name, table in TABLES.items() if table.comment}

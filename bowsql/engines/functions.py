"""Functions that are stored in the database, for clients that have no Python. An engine may go without them."""

import hashlib
import uuid
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache

from bowsql.engines import scripts
from bowsql.engines.base import Engine

MARK, HOME = "bowsql: ", "bowsql_home_"


@dataclass(frozen=True)
class Function:
    name: str
    comment: str
    # Names with their types. A function with one column gives a value, and the others give rows.
    parameters: Mapping[str, str]
    columns: Mapping[str, str]
    select: str = ""
    # What every call fails with, in place of a `select`.
    refusal: str | None = None


def has_functions(engine: Engine) -> bool:
    return _has_script(engine.dialect.name)


class StoredFunctions:
    """Those of one schema. A comment marks each as ours, and ends in digests of its shape and its text."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._stored = engine.rows(engine.own_sql("functions", qualified_schema=engine.qualified_schema))
        # DuckDB's macros find their database by a name that no other corpus has.
        homes = (name for name, _, _ in self._stored if name.startswith(HOME))
        self._home = next(homes, HOME + uuid.uuid4().hex[:12])

    @property
    def hold_unicode(self) -> bool:
        return bool(self._engine.rows(self._engine.own_sql("holds_unicode"))[0][0])

    def table(self, name: str) -> str:
        """How a function refers to a table of the corpus."""
        return self._engine.own_sql("function_table", schema=self._engine.schema, table=name, home=self._home)

    def define(self, functions: Iterable[Function]) -> list[str]:
        """Store those that differ. Returns the names that were left alone, as the user has a function of that name."""
        engine, taken = self._engine, []
        for function in functions:
            namesakes = [(comment or "", drop) for name, comment, drop in self._stored if name == function.name]
            if not all(comment.startswith(MARK) for comment, _ in namesakes):
                taken.append(function.name)
                continue
            shape = _digest(function.parameters, function.columns)
            comment = f"{MARK}{function.comment} ({shape} {_digest(self._definition(function, ''))})"
            if [stored for stored, _ in namesakes] != [comment]:
                # Replacing a function keeps its grants, but cannot change its shape.
                for drop in (drop for stored, drop in namesakes if shape not in stored):
                    engine.execute(drop)
                engine.execute(self._definition(function, comment))
        return taken

    def _definition(self, function: Function, comment: str) -> str:
        engine = self._engine
        names = {"name": engine.qualified(function.name), "home": engine.qualified(self._home), "comment": comment}
        listed = {name: list(getattr(function, name).items()) for name in ("parameters", "columns")}
        return engine.own_sql("function", **vars(function) | names | listed)


@cache
def _has_script(dialect: str) -> bool:
    return (scripts.bundled("sql") / "engines" / dialect / "function.sql").is_file()


def _digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:8]

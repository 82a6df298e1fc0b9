"""How each engine spells names, values and scripts. Nothing here connects to a database or imports a driver."""

from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

import minijinja

from bowsql.engines import scripts
from bowsql.errors import RefusedError

LONGEST_POSTGRES_NAME = 63


class Dialect:
    name: ClassVar[str]
    default_schema: ClassVar[str]
    # For a printed script: what follows `create` for a scratch table, and the comments that it carries.
    scratch_table: ClassVar[str] = "temporary table"
    publishing_note: ClassVar[str]
    functions_note: ClassVar[str] = "bow_words, bow_is_stopword and bow_stem are Python functions."
    # The scripts that this engine runs in a form of its own, which gives the same rows sooner.
    _tuned: ClassVar[Mapping[str, str]] = {}
    _quote_mark: ClassVar[str] = '"'

    def quote(self, name: str) -> str:
        mark = self._quote_mark
        return mark + name.replace(mark, mark * 2) + mark

    def fold(self, name: str) -> str:
        """What an unquoted name means."""
        return name

    def literal(self, value: str | float | None) -> str:
        if value is None:
            return "null"
        if isinstance(value, float):
            # Written with an exponent, a number is a double (or, in PostgreSQL, exact) and never a short decimal.
            return repr(float(value)) + ("" if "e" in repr(float(value)) else "e0")
        return str(value).lower() if isinstance(value, int) else self._string(value.replace("\0", " "))

    def render(self, script: str, values: Mapping[str, object]) -> str:
        """A script such as `views/neighbors` as SQL. Pass users' text through its `name` or `literal` filter."""
        return self._environment.render_template(script, **values).strip()

    def _source(self, script: str) -> str:
        return "".join(map(scripts.source, (f"dialects/{self.name}", "macros", self._tuned.get(script, script))))

    def _string(self, text: str) -> str:
        return "'" + text.replace("'", "''") + "'"

    @cached_property
    def _environment(self) -> minijinja.Environment:
        return minijinja.Environment(
            loader=self._source,
            filters={"name": self.quote, "literal": self.literal},
            undefined_behavior="strict",
            trim_blocks=True,
            lstrip_blocks=True,
            auto_escape_callback=lambda _: False,
        )


class DuckDBDialect(Dialect):
    name = "duckdb"
    default_schema = "main"
    publishing_note = "All of this is one transaction."


class PostgresDialect(Dialect):
    name = "postgres"
    default_schema = "public"
    publishing_note = "All of this is one transaction. A rebuild fills temporary tables, then writes what differs."
    functions_note = Dialect.functions_note + " The steps from the texts to their counts run on the client."
    _tuned: ClassVar[Mapping[str, str]] = {"build/81_candidate_scores": "engines/postgres/81_candidate_scores"}

    def quote(self, name: str) -> str:
        # The server would cut it short in silence.
        if len(name.encode()) > LONGEST_POSTGRES_NAME:
            raise RefusedError(f"PostgreSQL allows a name {LONGEST_POSTGRES_NAME} bytes. Shorten {name!r}.")
        return super().quote(name)

    def fold(self, name: str) -> str:
        return name.lower()

    def _string(self, text: str) -> str:
        quoted = super()._string(text)
        return "e" + quoted.replace("\\", "\\\\") if "\\" in text else quoted


class SparkDialect(Dialect):
    name = "spark"
    default_schema = "default"
    scratch_table = "table"
    publishing_note = "Each table is written under a new name, and views are moved onto them when all are written."
    _quote_mark = "`"

    def _string(self, text: str) -> str:
        # Spark expands ${...} even inside a string.
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("${", "\\u0024{") + "'"


DIALECTS: dict[str, Dialect] = {kind.name: kind() for kind in (DuckDBDialect, PostgresDialect, SparkDialect)}

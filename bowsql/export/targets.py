"""Replacing tables in another database so that its readers see the old rows or the new, and a failure leaves the old.

A table whose columns are unchanged gets its new rows in a transaction, and so keeps its grants, indexes and views.
"""

import hashlib
import re
import secrets
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from typing import Any, ClassVar

import pyarrow as pa
import sqlalchemy as sa

from bowsql.errors import RefusedError, UsageError
from bowsql.export.tables import MOST_DIGITS, Outgoing

# A table carries its own mark: a digest of its name and its columns' names, and one of their types.
MARK = re.compile(r"bowsql_export_([0-9a-f]{12})_([0-9a-f]{12})")
DRAFT = "bowsql_new_"


class Target:
    """Any database. The rows go to a draft first, so that the table itself changes only in one short last step."""

    has_indexes: ClassVar[bool] = False
    exact_digits: ClassVar[int] = MOST_DIGITS
    table_options: ClassVar[dict[str, Any]] = {}

    def __init__(self, connection: sa.Connection, schema: str | None) -> None:
        self.connection, self.schema = connection, schema

    def begin(self) -> bool:
        """Set the connection up and keep other exports out. False if one is under way."""
        return True

    def replace(self, tables: Sequence[Outgoing]) -> None:
        if self.schema and not sa.inspect(self.connection).has_schema(self.schema):
            self.connection.execute(sa.schema.CreateSchema(self.schema))
        fitting = [self._fits(table) for table in tables]
        self._replace(
            refilled=[table for table, fits in zip(tables, fitting, strict=True) if fits],
            remade=[table for table, fits in zip(tables, fitting, strict=True) if not fits],
        )
        self.connection.commit()

    def _replace(self, refilled: list[Outgoing], remade: list[Outgoing]) -> None:
        with self._drafts([*refilled, *remade]) as drafts:
            for table in remade:
                self._create(table, table.name)
            for table, draft in zip([*refilled, *remade], drafts, strict=True):
                self.connection.execute(self._emptied(table).insert().from_select(draft.c.keys(), draft.select()))

    def _load(self, into: sa.Table, batch: pa.RecordBatch) -> None:
        """SQLAlchemy hands a list of rows to the driver's own bulk path."""
        self.connection.execute(into.insert(), batch.to_pylist())

    def _refill(self, table: Outgoing) -> None:
        self._fill(self._emptied(table), table)

    def _remake(self, table: Outgoing, name: str) -> sa.Table:
        made = self._create(table, name)
        self._fill(made, table)
        for column in made.c if self.has_indexes else ():
            if column.name in table.indexed:
                sa.Index(f"bowsql_{secrets.token_hex(8)}", column).create(self.connection)
        return made

    @contextmanager
    def _drafts(self, tables: Sequence[Outgoing]) -> Iterator[list[sa.Table]]:
        """Filled tables under private names. Any that a killed export left are replaced."""
        names = [DRAFT + table.name for table in tables]
        try:
            drafts = list(map(self._remake, tables, names))
            self.connection.commit()
            yield drafts
            self.connection.commit()
        finally:
            with suppress(sa.exc.SQLAlchemyError):
                self.connection.rollback()
                self._drop(*names)
                self.connection.commit()

    def _fits(self, table: Outgoing) -> bool:
        """Whether the table is there with these very columns. One that is not ours, or was altered, is refused."""
        inspector = sa.inspect(self.connection)
        longest = self.connection.dialect.max_identifier_length
        if too_long := [name for name in table.types if len(name.encode()) > longest]:
            raise RefusedError(f"The database at --to allows a name {longest} bytes. Shorten {too_long[0]!r}.")
        if not inspector.has_table(table.name, self.schema):
            return False
        if self.connection.dialect.supports_comments:
            mark = MARK.search(inspector.get_table_comment(table.name, self.schema)["text"] or "")
        else:
            mark = MARK.search(str([each["name"] for each in inspector.get_check_constraints(table.name, self.schema)]))
        remedy = "Rename or drop it, or give another --to-schema."
        if not mark:
            raise RefusedError(f"The database at --to has a `{table.name}` that `export` did not create. {remedy}")
        with self.connection.execute(sa.select(sa.text("*")).select_from(self._table(table)).where(sa.false())) as rows:
            if mark[1] != _digest(table.name, *rows.keys()):
                raise RefusedError(f"`{table.name}` at --to was renamed or altered after its export. {remedy}")
        return mark[0] == self._mark(table)

    def _mark(self, table: Outgoing) -> str:
        types = (kind.compile(self.connection.dialect) for kind in table.types.values())
        return f"bowsql_export_{_digest(table.name, *table.types)}_{_digest(*types)}"

    def _table(self, table: Outgoing, name: str | None = None) -> sa.Table:
        # The keys are the batches' names for the columns, which any driver accepts as parameters.
        columns = (sa.Column(own, kind, key=f"column_{n}") for n, (own, kind) in enumerate(table.types.items()))
        return sa.Table(name or table.name, sa.MetaData(), *columns, schema=self.schema, **self.table_options)

    def _create(self, table: Outgoing, name: str) -> sa.Table:
        made = self._table(table, name)
        if self.connection.dialect.supports_comments:
            made.comment = f"Replaced by every export while this comment stands: {self._mark(table)}"
        else:
            made.append_constraint(sa.CheckConstraint("1 = 1", self._mark(table)))
        self._drop(name)
        made.create(self.connection)
        return made

    def _emptied(self, table: Outgoing) -> sa.Table:
        stored = self._table(table)
        self.connection.execute(stored.delete().where(sa.true()))
        return stored

    def _fill(self, into: sa.Table, table: Outgoing) -> None:
        with closing(table.batches()) as batches:
            for batch in batches:
                self._load(into, batch)

    def _drop(self, *names: str) -> None:
        for name in names:
            sa.Table(name, sa.MetaData(), schema=self.schema).drop(self.connection, checkfirst=True)

    def _quoted(self, name: str) -> str:
        return self.connection.dialect.identifier_preparer.format_table(sa.table(name, schema=self.schema))


class Transactional(Target):
    """A database that can undo CREATE and DROP too. All is one transaction."""

    has_indexes = True

    def _replace(self, refilled: list[Outgoing], remade: list[Outgoing]) -> None:
        for table in refilled:
            self._refill(table)
        for table in remade:
            self._remake(table, table.name)


class SQLite(Transactional):
    # It keeps a decimal as a double.
    exact_digits = 15

    def begin(self) -> bool:
        if self.schema not in (None, "main"):
            raise UsageError("SQLite has no schemas. Leave out --to-schema, or give --to another file.")
        # The driver would begin only at the first insert, after the tables have been dropped.
        try:
            self.connection.exec_driver_sql("begin immediate")
        except sa.exc.OperationalError as error:
            if "locked" not in str(error.orig):
                raise
            return False
        return True


class Postgres(Transactional):
    def begin(self) -> bool:
        # Were two exports to overlap, neither would delete the other's rows.
        self.connection.exec_driver_sql("set transaction isolation level read committed")
        schema = sa.func.hashtext(sa.func.coalesce(self.schema, sa.func.current_schema(), ""))
        return bool(self.connection.scalar(sa.func.pg_try_advisory_xact_lock(sa.func.hashtext("export"), schema)))

    def _replace(self, refilled: list[Outgoing], remade: list[Outgoing]) -> None:
        # A dropped table makes its readers wait, so its successor is filled under another name.
        drafts = [self._remake(table, DRAFT + table.name) for table in remade]
        super()._replace(refilled, [])
        for draft, table in zip(drafts, remade, strict=True):
            self._drop(table.name)
            name = self.connection.dialect.identifier_preparer.quote(table.name)
            self.connection.exec_driver_sql(f"alter table {self._quoted(draft.name)} rename to {name}")

    def _load(self, into: sa.Table, batch: pa.RecordBatch) -> None:
        if self.connection.dialect.driver != "psycopg":
            return super()._load(into, batch)
        from bowsql.engines.dialect import DIALECTS
        from bowsql.engines.postgres.copying import copy_in

        name = ".".join(map(DIALECTS["postgres"].quote, filter(None, (into.schema, into.name))))
        return copy_in(self.connection.connection.driver_connection, name, batch)  # type: ignore[arg-type]


class MySQL(Target):
    """CREATE and DROP cannot be undone, but one RENAME swaps any number of tables at once."""

    has_indexes = True
    # Text is compared exactly, as the ids `a` and `A` differ.
    table_options: ClassVar[dict[str, Any]] = {
        f"{dialect}_{option}": value
        for dialect in ("mysql", "mariadb")
        for option, value in {"engine": "InnoDB", "charset": "utf8mb4", "collate": "utf8mb4_bin"}.items()
    }

    def begin(self) -> bool:
        # Otherwise the server may cut a value short in silence.
        self.connection.exec_driver_sql("set session sql_mode = concat(@@sql_mode, ',STRICT_ALL_TABLES')")
        if not (schema := self.schema or self.connection.dialect.default_schema_name):
            raise UsageError("--to names no database. End the URL in /NAME, or give --to-schema.")
        return bool(self.connection.scalar(sa.func.get_lock(f"bowsql_export_{_digest(schema)}", 0)))

    def _replace(self, refilled: list[Outgoing], remade: list[Outgoing]) -> None:
        # The server would only hang up.
        packet = self.connection.scalar(sa.text("select @@max_allowed_packet"))
        if large := [table for table in (*refilled, *remade) if table.longest_value >= packet]:
            raise RefusedError(
                f"`{large[0].name}` has a value of {large[0].longest_value:,} bytes. "
                f"Raise max_allowed_packet, now {packet:,}, on the server at --to."
            )
        inspector = sa.inspect(self.connection)
        old = {each.name: f"bowsql_old_{each.name}" for each in remade if inspector.has_table(each.name, self.schema)}
        self._drop(*old.values())
        with self._drafts(remade) as drafts:
            for table in refilled:
                self._refill(table)
            moves = [*old.items(), *((draft.name, table.name) for draft, table in zip(drafts, remade, strict=True))]
            if listed := ", ".join(f"{self._quoted(before)} to {self._quoted(after)}" for before, after in moves):
                self.connection.exec_driver_sql(f"rename table {listed}")
        self._drop(*old.values())

    def _load(self, into: sa.Table, batch: pa.RecordBatch) -> None:
        """Plain tuples, which cost less than named parameters."""
        insert = f"insert into {self._quoted(into.name)} values ({', '.join(['%s'] * len(into.c))})"
        self.connection.exec_driver_sql(insert, list(zip(*batch.to_pydict().values(), strict=True)))


TARGETS: dict[str, type[Target]] = {
    "sqlite": SQLite,
    "postgresql": Postgres,
    "mssql": Transactional,
    "mysql": MySQL,
    "mariadb": MySQL,
}


def _digest(*words: str) -> str:
    return hashlib.sha256(repr([word.lower() for word in words]).encode()).hexdigest()[:12]

"""Bringing a command's sources into a scratch table, and checking their ids."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import pyarrow as pa

from bowsql import sources
from bowsql.engines.base import kind_of
from bowsql.errors import DatabaseError, RefusedError, SourceError
from bowsql.pipeline.session import Session
from bowsql.sources import Columns
from bowsql.sources.source import Source

LONGEST_DOCUMENT = 100_000_000


@dataclass
class Incoming:
    """The scratch table `incoming`: `id` or `bowsql_row` or both, `title`, `body`, and the kept columns."""

    columns: Columns
    untyped_ids: bool = False
    notes: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    size: int = 0

    @property
    def has_ids(self) -> bool:
        return "id" in self.types


def stage_incoming(session: Session, source: Source) -> Incoming:
    session.progress("Loading", None)
    relation = _own_relation(session, source)
    incoming = _stage_table(session, source, relation) if relation else _stage_stream(session, source)
    rows = session.tables["incoming"]
    incoming.types = session.engine.columns(rows)
    extent = session.first("load/extent")
    incoming.size = extent.documents
    if extent.longest > LONGEST_DOCUMENT:
        raise RefusedError(
            f"A document has {extent.longest:,} bytes; the limit is {LONGEST_DOCUMENT:,}. "
            "Split it, for example with --lines."
        )
    if incoming.has_ids:
        check_ids(session, rows, "the source", has_positions=not relation)
    else:
        session.stage("load/numbered")
    return incoming


def has_integer_ids(session: Session, incoming: Incoming) -> bool:
    """Whether these documents, taken alone, call for BIGINT ids."""
    if not incoming.has_ids or kind_of(incoming.types["id"]) == "integer":
        return True
    if not incoming.untyped_ids:
        return False
    odd = session.first("load/not_integer", column="id", or_fraction=False)
    # A footer below numbered rows would otherwise change every id's type unseen.
    if odd and 2 * session.first("load/integer_ids").total > incoming.size:
        incoming.notes.append(f"The ids are text because of {odd.value[:40]!r}. If that row is no document, delete it.")
    return odd is None


def check_ids(session: Session, rows: str, where: str, has_positions: bool = False) -> None:
    fault = session.first("load/id_faults", rows=rows, has_positions=has_positions)
    if fault is None:
        return
    first = f", first in document {fault.first_row + 1:,}" if has_positions else ""
    problem = "The id is missing" if fault.id is None else f"The id {fault.id!r} occurs"
    times = "once" if fault.copies == 1 else f"{fault.copies:,} times"
    raise SourceError(f"{problem} {times} in {where}{first}. Give each document its own id, or choose another --id.")


def _own_relation(session: Session, source: Source) -> str | None:
    """How SQL refers to the source, if that is in the corpus's own database."""
    if source.url:
        return None
    if source.table:
        return session.engine.user_table(source.table)
    if source.query:
        return f"(\n{source.query.strip().rstrip(';')}\n)"
    return session.engine.own_source(source.items[0]) if len(source.items) == 1 else None


def _stage_table(session: Session, source: Source, relation: str) -> Incoming:
    name = f"table {source.table}" if source.table else "the query"
    try:
        types = session.engine.columns(relation)
    except DatabaseError as error:
        raise SourceError(f"Cannot read {name}: {error} Check {'--table' if source.table else '--query'}.") from error
    columns = sources.choose_columns(list(types), source.options, name)
    session.stage(
        "load/table_source",
        "incoming",
        source=relation,
        columns=columns,
        integer_ids=columns.id is not None and kind_of(types[columns.id]) == "integer",
        numeric=[column for column, type_name in types.items() if kind_of(type_name) == "number"],
    )
    return Incoming(columns)


def _stage_stream(session: Session, source: Source) -> Incoming:
    if source.url:
        documents = sources.read_database(source.url, source.table, source.query, source.options)
    else:
        documents = sources.read(source.items, source.options)
    position = pa.field("bowsql_row", pa.int64())

    def numbered() -> Iterator[pa.RecordBatch]:
        rows = 0
        for batch in documents.batches():
            yield batch.append_column(position, pa.arange(rows, rows + len(batch)))
            rows += len(batch)
            session.progress(f"Loading ({rows:,} documents)", None)

    session.tables["incoming"] = session.engine.load_briefly("incoming", documents.schema.append(position), numbered())
    return Incoming(documents.columns, documents.untyped_ids, documents.notes)

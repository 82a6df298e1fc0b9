"""Bringing a command's sources into a scratch table, checking their ids, and giving them their stored types."""

import hashlib
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

import pyarrow as pa

from bowsql import sources
from bowsql.engines.base import kind_of
from bowsql.errors import DatabaseError, RefusedError, SourceError
from bowsql.output.result import counted
from bowsql.pipeline.loading.kept_types import conversion
from bowsql.pipeline.session import Relation, Session
from bowsql.sources import Columns, Documents
from bowsql.sources.columns import fold
from bowsql.sources.options import LONGEST_DOCUMENT
from bowsql.sources.source import Source

# With more ids than this to read from another database, it is read whole.
MOST_IDS_ASKED_FOR = 10_000


@dataclass(frozen=True)
class Incoming:
    # `id` or `bowsql_row` or both, `title`, `body`, and the kept columns.
    rows: Relation
    columns: Columns
    untyped_ids: bool = False
    notes: list[str] = field(default_factory=list)
    # The `path` of each file that was read, with the `id` of its document if it is one.
    files: Relation | None = None
    # Of rows without ids: a digest of all their columns, and their numbers from 1.
    fingerprint: str = ""
    row_numbers: Relation | None = None
    types: dict[str, str] = field(default_factory=dict)
    size: int = 0

    @property
    def has_ids(self) -> bool:
        return "id" in self.types

    @property
    def described(self) -> list[str]:
        columns = self.columns
        roles = {"id": columns.id or "numbered", "title": columns.title, "body": " + ".join(columns.body)}
        roles["kept"] = ", ".join(columns.keep)
        named = "; ".join(f"{role}: {names}" for role, names in roles.items() if names).replace("\n", " ")
        return [f"Read {counted(self.size, 'document')} ({named}).", *self.notes]


def stage_incoming(session: Session, source: Source, only: Relation | None = None) -> Incoming:
    """Rows whose id is not among the `only` ones may be left unread."""
    session.progress("Loading", None)
    relation = _own_relation(session, source)
    in_place = bool(relation) and not source.options.needs_client
    # A user's query means what it would under their own settings.
    with session.engine.as_caller() if relation else nullcontext():
        if relation and in_place:
            incoming = _stage_table(session, source, relation, only)
        else:
            incoming = _stage_stream(session, source, relation, only)
    types = session.engine.columns(incoming.rows)
    if "id" in types:
        incoming = _without_repeats(session, incoming, list(types), has_positions=not in_place)
    else:
        incoming = replace(incoming, row_numbers=session.stage("load/row_numbers", incoming.rows))
    extent = session.first("load/extent", incoming.rows, has_body="body" in types)
    if extent.longest > LONGEST_DOCUMENT:
        raise RefusedError(
            f"A document has {extent.longest:,} bytes; the limit is {LONGEST_DOCUMENT:,}. "
            "Split it, for example with --lines."
        )
    return replace(incoming, types=types, size=extent.documents)


def stage_for_corpus(
    session: Session, source: Source, stored: dict[str, str], is_partial: bool = False, only: Relation | None = None
) -> Incoming:
    """As `stage_incoming`, for rows that join the corpus. Its usual columns need not be named again."""
    # A kept column keeps its stored spelling, however it is typed this time.
    spelling, usual = {fold(name): name for name in stored}, session.state.loading.columns
    if not (is_partial and session.settings.partition_by in stored):
        source = source.keeping(session.settings.partition_by)
    for name in session.settings.kept_fields:
        source = source if is_partial and name in stored else source.keeping(name)
    options = replace(
        source.options,
        keep=tuple(spelling.get(fold(name), name) for name in source.options.keep),
        usual=replace(usual, keep=tuple(stored), folder=usual.folder if is_partial else None),
        fingerprinted=True,
        body_optional=is_partial,
    )
    incoming = stage_incoming(session, replace(source, options=options), only)
    # Row numbers in place of ticket numbers would look right and be wrong.
    if incoming.size and not (incoming.has_ids or options.id) and fold(usual.id or "id") != "id":
        raise SourceError(
            f"The corpus's ids came from the column {usual.id!r}, which this source lacks. "
            "Name the column with --id, or number the rows with --id none."
        )
    partition = session.settings.partition_by
    if partition and incoming.columns.body and fold(partition) not in map(fold, incoming.columns.kept_as):
        raise SourceError(f"The source has no column {partition!r}, which the corpus is partitioned by. Add it.")
    return incoming


def conform(
    session: Session,
    incoming: Incoming,
    integer_ids: bool,
    first_id: int,
    stored: dict[str, str],
    with_title: bool = True,
) -> Relation:
    """The incoming rows in the types that they are stored in. Rows without ids are numbered from `first_id`."""
    for name, kind, _ in incoming.columns.types:
        if any(fold(each) == fold(name) and kind_of(stored[each]) == "text" for each in stored):
            raise SourceError(f"The stored {name} is text. To make it a {kind}, load it with `build --replace`.")
    keep = [
        (name, conversion(session, incoming.rows, name, incoming.types[name], stored.get(name)))
        for name in incoming.columns.kept_as
    ]
    return session.inline(
        "load/conformed",
        incoming.rows,
        row_numbers=incoming.row_numbers,
        first_id=first_id,
        integer_ids=integer_ids,
        texts=["title"] * with_title + ["body"] * ("body" in incoming.types),
        keep=keep,
    )


def has_integer_ids(session: Session, incoming: Incoming) -> bool:
    """Whether these documents, taken alone, call for BIGINT ids."""
    if not incoming.has_ids or kind_of(incoming.types["id"]) == "integer":
        return True
    if not incoming.untyped_ids:
        return False
    odd = session.first("load/not_integer", incoming.rows, column="id", or_fraction=False)
    # A footer below numbered rows would otherwise change every id's type unseen.
    if odd and 2 * session.first("load/integer_ids", incoming.rows).total > incoming.size:
        incoming.notes.append(f"The ids are text because of {odd.value[:40]!r}. If that row is no document, delete it.")
    return odd is None


def keeps_integer_ids(session: Session, incoming: Incoming) -> bool:
    """Whether the stored ids are integers, having checked that the incoming ones convert."""
    integer_ids = session.state.loading.integer_ids
    if integer_ids and incoming.has_ids and kind_of(incoming.types["id"]) != "integer":
        if odd := session.first("load/not_integer", incoming.rows, column="id", or_fraction=False):
            raise SourceError(
                f"The corpus has integer ids, and {odd.value!r} is not one. "
                "Correct that row, or make all ids text with `build --replace`."
            )
    elif not integer_ids and not incoming.has_ids:
        raise SourceError("The corpus has text ids, and the source has none. Name them with --id, or use --replace.")
    return integer_ids


def check_ids(session: Session, rows: str, where: str, has_positions: bool = False) -> None:
    fault = session.first("load/id_faults", rows=rows, has_positions=has_positions)
    if fault is None:
        return
    first = f", first in document {fault.first_row + 1:,}" if has_positions else ""
    problem = "The id is missing" if fault.id is None else f"The id {fault.id!r} occurs"
    times = "once" if fault.copies == 1 else f"{fault.copies:,} times"
    raise SourceError(f"{problem} {times} in {where}{first}. Give each document its own id, or choose another --id.")


def _without_repeats(session: Session, incoming: Incoming, columns: list[str], has_positions: bool) -> Incoming:
    """A row that is given twice, the same in every column that is read, is one document."""
    if session.first("load/id_faults", rows=incoming.rows, has_positions=False) is None:
        return incoming
    compared = [name for name in columns if name != "bowsql_row"]
    rows = session.stage("load/distinct_rows", incoming.rows, columns=compared, has_positions=has_positions)
    check_ids(session, rows, "the source", has_positions)
    repeats = session.count(incoming.rows) - session.count(rows)
    session.drop(incoming.rows)
    note = f"Left out {counted(repeats, 'row')} that repeated an earlier one."
    return replace(incoming, rows=rows.called("incoming"), notes=[*incoming.notes, note])


def _own_relation(session: Session, source: Source) -> str | None:
    """How SQL refers to the source, if that is in the corpus's own database."""
    if source.url:
        return None
    if source.table:
        return session.engine.user_table(source.table)
    if source.query:
        return f"(\n{source.query.strip().rstrip(';')}\n)"
    return session.engine.own_source(source.items[0]) if len(source.items) == 1 else None


def _source_columns(session: Session, source: Source, relation: str) -> tuple[str, dict[str, str]]:
    name = f"table {source.table}" if source.table else "the query"
    try:
        return name, session.engine.columns(relation)
    except DatabaseError as error:
        raise SourceError(f"Cannot read {name}: {error} Check {'--table' if source.table else '--query'}.") from error


def _stage_table(session: Session, source: Source, relation: str, only: Relation | None) -> Incoming:
    name, types = _source_columns(session, source, relation)
    columns = sources.choose_columns(list(types), source.options, name)
    if only and columns.id:
        relation = session.inline("load/only_ids", source=relation, column=columns.id, ids=only)
    rows = session.stage(
        "load/table_source",
        source=relation,
        columns=columns,
        integer_ids=columns.id is not None and kind_of(types[columns.id]) == "integer",
        numeric=[column for column, type_name in types.items() if kind_of(type_name) == "number"],
    )
    fingerprint = ""
    if source.options.fingerprinted and not columns.id:
        digests = session.fetch("load/row_digests", source=relation, columns=list(types))["digest"]
        fingerprint = hashlib.sha256("".join(digests.to_pylist()).encode()).hexdigest()
    return Incoming(rows.called("incoming"), columns, fingerprint=fingerprint)


def _stage_stream(session: Session, source: Source, relation: str | None, only: Relation | None) -> Incoming:
    if relation:
        name, _ = _source_columns(session, source, relation)
        documents = sources.read_arrow(session.read(relation), source.options, name)
    elif source.url:
        ids = session.read(only, n=MOST_IDS_ASKED_FOR + 1)["id"].to_pylist() if only else []
        options = replace(source.options, only_ids=tuple(ids)) if 0 < len(ids) <= MOST_IDS_ASKED_FOR else source.options
        documents = sources.read_database(source.url, source.table, source.query, options)
    else:
        documents = sources.read(source.items, source.options)
    position = pa.field("bowsql_row", pa.int64())

    def numbered() -> Iterator[pa.RecordBatch]:
        rows = 0
        for batch in documents.batches():
            yield batch.append_column(position, pa.arange(rows, rows + len(batch)))
            rows += len(batch)
            session.progress(f"Loading ({rows:,} documents)", None)

    rows = Relation("incoming", session.engine.load_briefly("incoming", documents.schema.append(position), numbered()))
    files = _files(session, documents) if documents.files and source.options.fingerprinted else None
    return Incoming(rows, documents.columns, documents.untyped_ids, documents.notes, files, documents.fingerprint)


def _files(session: Session, documents: Documents) -> Relation:
    origins = documents.origins
    of_tables = sorted(set(documents.files) - set(origins.values()))
    paths = [path.encode(errors="replace").decode() for path in (*origins.values(), *of_tables)]
    ids = pa.array([*origins, *[None] * len(of_tables)], pa.string())
    return session.load("files", pa.table({"path": pa.array(paths, pa.string()), "id": ids}))

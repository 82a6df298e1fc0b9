"""Changing the `documents` table: making it equal to a source, adding to it, or removing from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from bowsql.engines.base import kind_of
from bowsql.errors import NotFoundError, RefusedError, SourceError
from bowsql.output.result import counted
from bowsql.pipeline.incoming import Incoming, has_integer_ids, stage_incoming
from bowsql.pipeline.kept_types import conversion
from bowsql.pipeline.lookup import as_id
from bowsql.pipeline.session import Session
from bowsql.settings.checks import document_bound
from bowsql.sources import UsualColumns
from bowsql.sources.columns import fold
from bowsql.sources.source import Source

REMEMBERED_BATCHES = 100


@dataclass
class Change:
    added: int = 0
    changed: int = 0
    removed: int = 0
    notes: list[str] = field(default_factory=list)


def kept_columns(session: Session) -> dict[str, str]:
    """The stored columns after `id`, `title` and `body`, with their types."""
    if not session.state.build and "documents" not in session.produced:
        return {}
    columns = session.engine.columns(session.tables["documents"])
    return {name: type_name for name, type_name in columns.items() if name not in ("id", "title", "body")}


def set_documents(session: Session, source: Source, may_replace: bool, max_removed: str | None) -> Change:
    """Make the documents equal to the source."""
    stored = kept_columns(session)
    incoming = _stage(session, source, stored, folder=None)
    if not incoming.size:
        raise SourceError("The source holds no documents. Check the file, or the options that say how to read it.")
    is_new = not session.state.build
    integer_ids = has_integer_ids(session, incoming) if is_new or may_replace else _keeps_integer_ids(session, incoming)
    keep = _conform(session, incoming, integer_ids, 1, {} if may_replace else stored)
    change = Change(added=incoming.size, notes=_load_notes(incoming))
    if not is_new:
        found = session.first("load/changes", compared=_compared(incoming, stored, with_title=True))
        change.added, change.changed, change.removed = found.added, found.changed, found.absent
        if not may_replace:
            _refuse_loss(change, found.example, [name for name in stored if name not in keep])
        if max_removed is not None:
            _refuse_mass_removal(change.removed, incoming.size - change.added + change.removed, max_removed)
    columns, tables = session.engine.columns, session.tables
    if change.added or change.changed or change.removed or columns(tables["conformed"]) != columns(tables["documents"]):
        session.produce("load/documents", rows=session.tables["conformed"], keep=keep, without=None)
        _remember_load(session, incoming, integer_ids, 1)
    session.drop("incoming")
    return change


def add_documents(session: Session, source: Source) -> Change:
    """Add the source's documents; one whose id is known is updated."""
    stored = kept_columns(session)
    incoming = _stage(session, source, stored, session.state.loading.columns.folder)
    change = Change(notes=_load_notes(incoming))
    if not incoming.size:
        return change
    integer_ids = _keeps_integer_ids(session, incoming)
    first_id = 1 if incoming.has_ids else _first_id_for(session, incoming, stored)
    given = _conform(session, incoming, integer_ids, first_id, stored)
    titled = ["title"] * bool(incoming.columns.title)
    found = session.first("load/changes", compared=_compared(incoming, stored, bool(titled)))
    change.added, change.changed = found.added, found.changed
    if not incoming.has_ids and not change.added:
        change.notes.append(f"An earlier load held just these rows, from id {first_id}, so this counts as a retry.")
    if change.added or change.changed or set(given) - set(stored):
        keep = list(dict.fromkeys([*stored, *given]))
        session.produce("load/merged", "documents", keep=keep, stored=list(stored), given=titled + given)
        _remember_load(session, incoming, integer_ids, first_id)
    session.drop("incoming")
    return change


def remove_documents(session: Session, ids: Sequence[object]) -> Change:
    typed = {as_id(session, value): value for value in ids}
    unknown = [typed[None]] if None in typed else []
    if not unknown:
        id_type = pa.int64() if session.state.loading.integer_ids else pa.string()
        listed = session.load("listed", pa.table({"id": pa.array(list(typed), id_type)}))
        unknown = [row.id for row in session.rows("load/unknown_ids")]
    if unknown:
        raise NotFoundError(f"No document has the id {', '.join(map(repr, unknown))}; nothing was removed. Check it.")
    if typed:
        session.produce(
            "load/documents", rows=session.tables["documents"], keep=list(kept_columns(session)), without=listed
        )
    return Change(removed=len(typed))


def _stage(session: Session, source: Source, stored: dict[str, str], folder: str | None) -> Incoming:
    # A kept column keeps its stored spelling, however it is typed this time.
    spelling = {fold(name): name for name in stored}
    source = source.keeping(session.settings.partition_by)
    options = replace(
        source.options,
        keep=tuple(spelling.get(fold(name), name) for name in source.options.keep),
        usual=replace(session.state.loading.columns, keep=tuple(stored), folder=folder),
    )
    incoming = stage_incoming(session, replace(source, options=options))
    # Row numbers in place of ticket numbers would look right and be wrong.
    if incoming.size and not (incoming.has_ids or options.id) and fold(usual := options.usual.id or "id") != "id":
        raise SourceError(
            f"The corpus's ids came from the column {usual!r}, which this source lacks. "
            "Name the column with --id, or number the rows with --id none."
        )
    return incoming


def _keeps_integer_ids(session: Session, incoming: Incoming) -> bool:
    """Whether the stored ids are integers, having checked that the incoming ones convert."""
    integer_ids = session.state.loading.integer_ids
    if integer_ids and incoming.has_ids and kind_of(incoming.types["id"]) != "integer":
        if odd := session.first("load/not_integer", column="id", or_fraction=False):
            raise SourceError(
                f"The corpus has integer ids, and {odd.value!r} is not one. "
                "Correct that row, or make all ids text with `build --replace`."
            )
    elif not integer_ids and not incoming.has_ids:
        raise SourceError("The corpus has text ids, and the source has none. Name them with --id, or use --replace.")
    return integer_ids


def _first_id_for(session: Session, incoming: Incoming, stored: dict[str, str]) -> int:
    """Rows without ids go on past the highest id ever given, unless they are an earlier load sent again."""
    loading = session.state.loading
    if first_ids := [first_id for first_id, size in loading.batches if size == incoming.size]:
        keep = [name for name in incoming.columns.kept_as if name in stored]
        if earlier := session.first("load/earlier_batch", first_ids=first_ids, keep=keep, size=incoming.size):
            return int(earlier.first_id)
    return max(loading.highest_id, _highest_id(session)) + 1


def _conform(
    session: Session, incoming: Incoming, integer_ids: bool, first_id: int, stored: dict[str, str]
) -> list[str]:
    """Define `conformed`, the incoming rows in their stored types, and return its kept columns."""
    keep = list(incoming.columns.kept_as)
    types = [conversion(session, name, incoming.types[name], stored.get(name)) for name in keep]
    session.inline(
        "load/conformed",
        integer_ids=integer_ids,
        first_id=None if incoming.has_ids else first_id,
        keep=list(zip(keep, types, strict=True)),
    )
    return keep


def _compared(incoming: Incoming, stored: dict[str, str], with_title: bool) -> list[tuple[str, bool]]:
    """The columns on both sides besides the body, each with whether it holds numbers: 1.0 is no change from 1."""
    numbers = ("integer", "number")
    shared = (name for name in incoming.columns.kept_as if name in stored)
    kept = [(name, kind_of(stored[name]) in numbers and kind_of(incoming.types[name]) in numbers) for name in shared]
    return [("title", False)] * with_title + kept


def _refuse_loss(change: Change, example: str | None, lost_columns: list[str]) -> None:
    if change.changed or change.removed:
        loss = f"drop {change.removed:,} and change {change.changed:,} stored documents (such as id {example!r})"
    elif lost_columns:
        loss = f"drop the kept column {lost_columns[0]!r}"
    else:
        return
    raise RefusedError(f"This build would {loss}. Use --replace to allow it, or `add` to keep what is stored.")


def _refuse_mass_removal(removed: int, stored: int, max_removed: str) -> None:
    bound = document_bound(max_removed)
    if removed > (bound if isinstance(bound, int) else stored * bound[0] // bound[1]):
        raise RefusedError(
            f"This build would remove {removed:,} of {stored:,} documents, more than --max-removed {max_removed}. "
            "Check the source, or raise the limit."
        )


def _remember_load(session: Session, incoming: Incoming, integer_ids: bool, first_id: int) -> None:
    before, columns = session.state.loading, incoming.columns
    id_column = columns.id or (before.columns.id if first_id > 1 else None)
    batch = () if incoming.has_ids else ((first_id, incoming.size),)
    loading = replace(
        before,
        columns=UsualColumns(id_column, columns.title, columns.body, folder=columns.folder or before.columns.folder),
        integer_ids=integer_ids,
        highest_id=max(before.highest_id, _highest_id(session) if integer_ids else 0),
        batches=tuple(dict.fromkeys(before.batches + batch))[-REMEMBERED_BATCHES:],
    )
    session.state = replace(session.state, loading=loading)


def _highest_id(session: Session) -> int:
    return int(session.first("load/highest_id").highest or 0)


def _load_notes(incoming: Incoming) -> list[str]:
    columns = incoming.columns
    roles = {"id": columns.id or "numbered", "title": columns.title, "body": " + ".join(columns.body)}
    roles["kept"] = ", ".join(columns.keep)
    described = "; ".join(f"{role}: {names}" for role, names in roles.items() if names).replace("\n", " ")
    return [f"Read {counted(incoming.size, 'document')} ({described}).", *incoming.notes]

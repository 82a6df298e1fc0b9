"""Changing the `documents` table: making it equal to a source, adding to it, or removing from it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from bowsql.checks import document_bound
from bowsql.engines.base import kind_of
from bowsql.errors import NotFoundError, RefusedError, SourceError
from bowsql.options import Source
from bowsql.pipeline.incoming import Incoming, has_integer_ids, stage_incoming
from bowsql.pipeline.lookup import as_id
from bowsql.pipeline.nominating import expect_text
from bowsql.pipeline.session import Session
from bowsql.sources import UsualColumns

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
    incoming = _stage(session, source, stored)
    if not incoming.size:
        raise SourceError("The source holds no documents. Check the file, or the options that say how to read it.")
    is_new = not session.state.build
    integer_ids = has_integer_ids(session, incoming) if is_new or may_replace else _stored_id_type(session, incoming)
    keep = _conform(session, incoming, integer_ids, 1, {} if may_replace else stored)
    change = Change(added=incoming.size, notes=_load_notes(incoming))
    if not is_new:
        found = session.first("load/changes", compared=[name for name in keep if name in stored])
        change.added, change.changed, change.removed = found.added, found.changed, found.absent
        if not may_replace:
            _refuse_loss(change, found.example, [name for name in stored if name not in keep])
        if max_removed is not None:
            _refuse_mass_removal(change.removed, incoming.size - change.added + change.removed, max_removed)
    same_shape = set(keep) == set(stored) and integer_ids == session.state.loading.integer_ids
    if change.added or change.changed or change.removed or not same_shape:
        session.produce("load/documents", rows=session.tables["conformed"], keep=keep, without=None)
        _remember_load(session, incoming, integer_ids, 1)
    session.drop("incoming")
    return change


def add_documents(session: Session, source: Source) -> Change:
    """Add the source's documents; one whose id is known is updated."""
    stored = kept_columns(session)
    incoming = _stage(session, source, stored)
    change = Change(notes=_load_notes(incoming))
    if not incoming.size:
        return change
    integer_ids = _stored_id_type(session, incoming)
    first_id = 1 if incoming.has_ids else _first_id_for(session, incoming, stored)
    given = _conform(session, incoming, integer_ids, first_id, stored)
    found = session.first("load/changes", compared=[name for name in given if name in stored])
    change.added, change.changed = found.added, found.changed
    if change.added or change.changed or set(given) - set(stored):
        keep = list(dict.fromkeys([*stored, *given]))
        session.produce("load/merged", "documents", keep=keep, stored=list(stored), given=given)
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


def _stage(session: Session, source: Source, stored: dict[str, str]) -> Incoming:
    # A kept column keeps its stored spelling, however it is typed this time.
    spelling = {name.lower(): name for name in stored}
    source = source.keeping(session.settings.partition_by)
    options = replace(
        source.options,
        keep=tuple(spelling.get(name.lower(), name) for name in source.options.keep),
        usual=replace(session.state.loading.columns, keep=tuple(stored)),
    )
    is_new = not session.state.build
    return stage_incoming(session, replace(source, options=options), lambda size: expect_text(session, size * is_new))


def _stored_id_type(session: Session, incoming: Incoming) -> bool:
    """Whether the stored ids are integers, having checked that the incoming ones convert."""
    integer_ids = session.state.loading.integer_ids
    if integer_ids and incoming.has_ids and kind_of(incoming.types["id"]) != "integer":
        if odd := session.first("load/not_integer", column="id"):
            raise SourceError(
                f"The corpus has integer ids, and {odd.id!r} is not one. Only `build --replace` changes that."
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
    types = [_conversion(session, name, incoming.types[name], stored.get(name)) for name in keep]
    session.inline(
        "load/conformed",
        integer_ids=integer_ids,
        first_id=None if incoming.has_ids else first_id,
        keep=list(zip(keep, types, strict=True)),
    )
    return keep


def _conversion(session: Session, column: str, given: str, stored: str | None) -> str | None:
    """The type to cast a kept column to, if any. A cast must never round."""
    if stored is None or stored == given:
        return None
    if kind_of(stored) not in ("integer", "number"):
        return stored
    if kind_of(given) != "text":
        return None
    is_whole = kind_of(stored) == "integer" and session.first("load/not_integer", column=column) is None
    return "bigint" if is_whole else "double"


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
    batch = () if incoming.has_ids else ((first_id, incoming.size),)
    loading = replace(
        before,
        columns=UsualColumns(columns.id, columns.title, columns.body),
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
    described = "; ".join(f"{role}: {names}" for role, names in roles.items() if names)
    return [f"Read {incoming.size:,} document{'s' * (incoming.size != 1)} ({described}).", *incoming.notes]

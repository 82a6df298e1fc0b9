"""Fitting a source's kept columns to the stored ones, without losing part of any value."""

import re

from bowsql.engines.base import kind_of
from bowsql.errors import SourceError
from bowsql.pipeline.session import Relation, Session

_NESTED = re.compile(r"^(struct|array|map)\b|]$", re.IGNORECASE)


def conversion(session: Session, incoming: Relation, column: str, given: str, stored: str | None) -> str | None:
    """What to cast an incoming column to, if anything: `text`, `double`, or a type as the engine spells it."""
    if kind_of(stored or given) == "text":
        # Never the stored type itself, which may have a length that cuts.
        return "text"
    if stored is None or stored == given:
        return None
    if _NESTED.search(stored) and _NESTED.search(given):
        # A cast would drop new fields and round items. The stored column widens to hold both,
        # but not for empty lists, whose items are only taken to be text.
        return None if session.first("load/filled_list", column=column, rows=incoming) else stored
    if kind_of(stored) == "other":
        if stored.lower() == "date":
            _refuse_lossy(session, column, incoming, "date")
        return stored
    if kind_of(stored) == "integer" and _odd_value(session, incoming, column, given, or_fraction=False) is None:
        return "bigint"
    may_widen = column.lower() != (session.settings.partition_by or "").lower()
    if (odd := _odd_value(session, incoming, column, given, may_widen)) is not None:
        raise SourceError(
            f"The stored {column} holds {'numbers' if may_widen else 'integers'}, and {odd!r} is not one. "
            "Correct it, or change the column's type with `build --replace`."
        )
    if kind_of(stored) == "integer":
        _refuse_lossy(session, column, session.stored.documents, "double")
    return "double" if kind_of(given) == "text" else None


def _odd_value(session: Session, incoming: Relation, column: str, given: str, or_fraction: bool) -> str | None:
    if kind_of(given) == "integer" or (or_fraction and kind_of(given) == "number"):
        return None
    odd = session.first("load/not_integer", incoming, column=column, or_fraction=or_fraction)
    return None if odd is None else str(odd.value)


def _refuse_lossy(session: Session, column: str, rows: Relation, to: str) -> None:
    if lossy := session.first("load/lossy_value", column=column, rows=rows, to=to):
        raise SourceError(
            f"The source's {column} has another type than the stored one, and {lossy.value!r} would not survive as a "
            f"{to}. Convert the column, or use `build --replace`."
        )

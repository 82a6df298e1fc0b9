"""The tables that commands leave beside a corpus. `bowsql_results` lists them, and a comment marks each as ours."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from bowsql.engines.base import Publication
from bowsql.errors import RefusedError, UsageError
from bowsql.pipeline import store
from bowsql.pipeline.registry import PUBLIC, TABLES
from bowsql.pipeline.session import Session, timestamp
from bowsql.pipeline.state import State

MARK = "bowsql "


@dataclass(frozen=True)
class NewResult:
    rows: str
    comment: str
    # Its entry in the registry, if that is not its name.
    kind: str | None = None
    # What it takes to keep the result current. It must survive JSON.
    options: Mapping[str, Any] = field(default_factory=dict)
    # A stored result that this is a copy of, and so was learned with.
    copy_of: "StoredResult | None" = None


@dataclass(frozen=True)
class StoredResult:
    name: str
    kind: str
    # None once a change of the text settings has emptied it.
    learned_at: datetime | None
    documents: int
    options: Mapping[str, Any]
    columns: list[str]

    @property
    def feature(self) -> str | None:
        return TABLES[self.kind].feature


def stored_results(session: Session, emptied_too: bool = False) -> dict[str, StoredResult]:
    """The results by name. One that a user has renamed, or given another comment, is theirs from then on."""
    rows = session.read(session.stored.bowsql_results, "name").to_pylist()
    existing = session.engine.objects() if rows else {}
    return {
        row["name"]: StoredResult(**row | {name: json.loads(row[name]) for name in ("options", "columns")})
        for row in rows
        if (emptied_too or row["learned_at"])
        and (_is_private(row["name"]) or (existing.get(row["name"]) or "").startswith(MARK))
    }


def table_name(name: str, kind: str) -> str:
    """The name that --into gives a result of this kind."""
    if not re.fullmatch(r"[^\W\d]\w{0,47}", name) or _is_private(name.lower()):
        raise UsageError(f"--into takes a plain table name, to be made in the corpus's schema, not {name!r}.")
    if name.lower() != kind and name.lower() in TABLES and TABLES[name.lower()].feature:
        raise UsageError(f"--into {name} would take the name of another command's table. Choose another.")
    return name.lower()


def check_result_names(session: Session, names: Iterable[str], kind: str | None = None) -> None:
    """Refuse to replace a table that the same kind of command did not create, or that a user has added to."""
    existing, ours = session.engine.objects(), stored_results(session, emptied_too=True)
    for name in names:
        if name in ours and ours[name].kind == (kind or name):
            _refuse_added_columns(session, name, ours[name].columns)
        elif name in existing and not _is_private(name):
            remedy = "Give --into another name" if kind else "Rename it, or build in another --schema"
            raise RefusedError(f"There is already a `{name}` that this command did not create. {remedy}.")


def check_no_added_columns(session: Session, before: State) -> None:
    """Before the corpus's own tables are stored anew."""
    for name in ("documents_terms", "vocabulary", "vocabulary_words", "similarity", "neighbors"):
        if not TABLES[name].view or session.engine.stores_lookups:
            _refuse_added_columns(session, name, [each.name for each in TABLES[name].columns_under(before.settings)])


def save_results(session: Session, results: Mapping[str, NewResult]) -> None:
    """Store results in place of an earlier run's, and publish the command."""
    comments = {}
    for name, result in results.items():
        check_result_names(session, [name], result.kind)
        session.produce(name, result.rows, result.kind)
        if not _is_private(name):
            comments[name] = f"{MARK}{result.kind or name}: {result.comment}"
    listed = {name: (result.kind or name, result.options) for name, result in results.items()}
    record_results(session, listed, {name: result.copy_of for name, result in results.items() if result.copy_of})
    store.publish(session, Publication(comments=comments))


def record_results(
    session: Session,
    results: Mapping[str, tuple[str, Mapping[str, Any]]],
    originals: Mapping[str, StoredResult] | None = None,
) -> None:
    """List tables that have been produced, each with its kind and options, as learned now or with its original."""
    learned = {name: (each.learned_at, each.documents) for name, each in (originals or {}).items()}
    rows = [
        store.one_row(
            session,
            name=name,
            kind=kind,
            learned_at=timestamp(learned_at),
            documents=documents,
            options=json.dumps(options),
            columns=json.dumps(list(session.engine.columns(session.stored[name]))),
        )
        for name, (kind, options) in results.items()
        for learned_at, documents in [learned.get(name, (None, session.state.documents))]
    ]
    listed = session.union("*", *rows)
    session.delete("bowsql_results", listed, name="name")
    session.insert("bowsql_results", listed)


def forget_results(session: Session) -> list[str]:
    """Empty what was learned from terms that the corpus no longer has. Returns what to tell the user."""
    names = [name for name, result in stored_results(session).items() if result.feature]
    for name in names:
        session.delete(name)
    if not names:
        return []
    mark_emptied(session, names)
    public = ", ".join(name for name in names if not _is_private(name))
    return [f"Emptied {public}, which described the old terms. Run those commands again."]


def mark_emptied(session: Session, names: Iterable[str]) -> None:
    rows = (store.one_row(session, name=name, learned_at=None) for name in names)
    session.update("bowsql_results", session.union("*", *rows))


def public_names(session: Session) -> list[str]:
    return [*PUBLIC, *(name for name in stored_results(session, emptied_too=True) if not _is_private(name))]


def _is_private(name: str) -> bool:
    return name.startswith("bowsql_")


def _refuse_added_columns(session: Session, name: str, ours: Iterable[str]) -> None:
    if added := sorted(session.engine.columns(session.stored[name]).keys() - set(ours)):
        raise RefusedError(
            f"`{name}` has a column {added[0]!r} that bowsql did not add, and this would drop it. "
            "Copy it to a table of your own, then drop it."
        )

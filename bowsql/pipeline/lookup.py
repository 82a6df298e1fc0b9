"""Finding the documents, columns and partitions that a user names."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePath
from typing import NamedTuple

from bowsql.errors import NotFoundError, UsageError
from bowsql.pipeline.session import Session


class Document(NamedTuple):
    doc: int
    id: int | str
    title: str | None
    part: int
    length: int

    def __str__(self) -> str:
        return f"{self.title} ({self.id})" if self.title else f"Document {self.id}"


def as_id(session: Session, value: object) -> int | str | None:
    """The value in the type of the corpus's ids, or None if no id can equal it."""
    if not session.state.loading.integer_ids:
        return str(value)
    whole = re.fullmatch(r"(-?[0-9]{1,19})(\.0)?", str(value).strip())
    return int(whole[1]) if whole and -(2**63) <= int(whole[1]) < 2**63 else None


def find_documents(session: Session, values: Sequence[object]) -> list[Document]:
    """The documents with these ids, in the order given."""
    ids, documents = [as_id(session, value) for value in values], session.stored.bowsql_documents
    found = {row.id: Document(*row) for row in session.rows("lookup/document", documents, ids=ids)}
    for value, wanted in zip(values, ids, strict=True):
        if wanted not in found:
            parts = PurePath(str(value).lower()).parts
            paths = ["/".join(parts[first:]) for first in range(len(parts))] or [""]
            titled = session.first("lookup/titled", documents, title=str(value), paths=paths)
            remedy = f"Did you mean {titled.id!r}?" if titled else "Find one with `bowsql search TEXT`."
            raise NotFoundError(f"No document has the id {value!r}. {remedy}")
    return [found[wanted] for wanted in ids]


def find_partition(session: Session, value: object, required: bool = False) -> int | None:
    """The number of the partition with this value. Without a value: 0 if there are no partitions, else None."""
    column = session.settings.partition_by
    if value is None:
        if column and required:
            raise UsageError(f"The corpus is partitioned by {column}. Name one value with --partition.")
        return None if column else 0
    if not column:
        raise UsageError("The corpus has no partitions, so --partition does not apply. Build with --partition-by COL.")
    text = str(value).lower() if isinstance(value, bool) else str(value)
    if (found := session.first("lookup/partition", session.stored.bowsql_parts, value=text)) is None:
        raise NotFoundError(f"No document has {column} = {text!r}. Check --partition.")
    return int(found.part)


def kept_columns(session: Session) -> dict[str, str]:
    """The stored columns after `id`, `title` and `body`, with their types."""
    columns = session.engine.columns(session.stored.documents)
    return {name: type_name for name, type_name in columns.items() if name not in ("id", "title", "body")}


def find_column(columns: Collection[str], option: str, name: object) -> str:
    """The one of these columns of `documents` that a user means, in any letter case."""
    for column in columns:
        if column.lower() == str(name).lower():
            return column
    choices = f"The choices are {', '.join(columns)}" if columns else "The corpus keeps none"
    raise UsageError(f"{option} takes a kept column, not {name!r}. {choices}; `build SOURCE --keep COL` adds one.")


def find_document_column(session: Session, columns: Collection[str], option: str, name: object) -> str:
    """As `find_column`, but the id and the title may also go by the names that they had in the source."""
    usual = session.state.loading.columns
    aliases = {given.lower(): own for given, own in ((usual.id, "id"), (usual.title, "title")) if given}
    is_stored = str(name).lower() in map(str.lower, columns)
    return find_column(columns, option, name if is_stored else aliases.get(str(name).lower(), name))

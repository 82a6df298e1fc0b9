"""The documents that an answer may name. One that SQL has deleted, or moved to another partition, is not among them."""

from collections.abc import Sequence

import pyarrow as pa

from bowsql.errors import DatabaseError, NotFoundError, RefusedError, UsageError
from bowsql.pipeline.lookup import Document, as_id, find_documents, kept_columns
from bowsql.pipeline.session import Relation, Session


def served(session: Session, where: str | None = None) -> Relation:
    """Their `doc`, `id`, `title` and `part`. `where` is the caller's condition on the columns of `documents`."""
    stored = session.stored
    rows = session.inline("questions/served", stored.bowsql_documents, stored.documents)
    if where is None:
        return rows
    ids = read_within(session, session.sql("state/all_rows", rows=_meeting(session, where), order=None, n=None), where)
    return session.matching(rows, session.load("meeting", ids), id="id")


def find_served(session: Session, values: Sequence[object]) -> list[Document]:
    """The documents with these ids, in the order given."""
    ids = [as_id(session, value) for value in values]
    found = served_among(session, ids)
    if gone := [value for value, id in zip(values, ids, strict=True) if id not in found]:
        document = find_documents(session, gone)[0]
        raise NotFoundError(f"Document {document.id!r} was deleted or moved by SQL. Run `bowsql build` to index that.")
    return [found[id] for id in ids]


def served_among(session: Session, ids: Sequence[object]) -> dict[object, Document]:
    rows = session.rows("questions/served_among", served(session), ids=ids) if ids else []
    return {row.id: Document(*row) for row in rows}


def as_rows(session: Session, documents: Sequence[Document]) -> Relation:
    """Their `doc` and `id`, each once."""
    return session.inline("questions/named_documents", named=[each._asdict() for each in dict.fromkeys(documents)])


def served_within(session: Session, where: str | None) -> Relation:
    """As `served`, but with no scratch table. The condition is inside, so only `read_within` may run it."""
    return served(session) if where is None else session.matching(served(session), _meeting(session, where), id="id")


def read_within(session: Session, select: str, where: str | None) -> pa.Table:
    """A statement that holds a condition runs as any statement of the caller's does, so that it can only read."""
    if where is None:
        return session.engine.fetch(select)
    # A failure may end the transaction, so the names for its message are read first.
    names = ["id", "title", "body", *kept_columns(session)]
    try:
        return session.engine.run_user_sql(select, write=False, limit=None)
    except RefusedError:
        raise RefusedError("--where takes one condition, which can only read.") from None
    except DatabaseError as error:
        columns = ", ".join(name if name.isidentifier() else session.engine.quote(name) for name in names)
        raise UsageError(f"--where failed. {error} The columns are {columns}.") from None


def _meeting(session: Session, where: str) -> Relation:
    if not isinstance(where, str) or not where.strip():
        raise UsageError(f'--where takes a condition in SQL, such as "year > 2020", not {where!r}.')
    return session.inline("questions/meeting", session.stored.documents, condition=where)

"""The documents that an answer may name. One that SQL has deleted, or moved to another partition, is not among them."""

from collections.abc import Sequence

from bowsql.errors import DatabaseError, NotFoundError, RefusedError, UsageError
from bowsql.pipeline.lookup import Document, find_documents
from bowsql.pipeline.session import Relation, Session


def served(session: Session, where: str | None = None) -> Relation:
    """Their `doc`, `id`, `title` and `part`. `where` is the caller's condition on the columns of `documents`."""
    stored = session.stored
    rows = session.inline("questions/served", stored.bowsql_documents, stored.documents)
    return rows if where is None else session.matching(rows, _meeting(session, where), id="id")


def find_served(session: Session, values: Sequence[object]) -> list[Document]:
    """The documents with these ids, in the order given."""
    documents = find_documents(session, values)
    ids = [document.id for document in documents]
    present = {row.id for row in session.rows("questions/served_among", served(session), ids=ids)}
    if gone := [id for id in ids if id not in present]:
        raise NotFoundError(
            f"Document {gone[0]!r} was deleted or moved by SQL. Run `bowsql build` to index the change."
        )
    return documents


def _meeting(session: Session, where: str) -> Relation:
    """The condition runs by itself, as any statement of the caller's does, so that it can only read."""
    if not isinstance(where, str) or not where.strip():
        raise UsageError(f'--where takes a condition in SQL, such as "year > 2020", not {where!r}.')
    select = session.sql("questions/meeting", session.stored.documents, condition=where)
    try:
        ids = session.engine.run_user_sql(select, write=False, limit=None)
    except RefusedError:
        raise RefusedError("--where takes one condition, which can only read.") from None
    except DatabaseError as error:
        columns = ", ".join(session.state.loading.columns.keep)
        raise UsageError(
            f"--where failed. {error} It may use id, title, body{', ' * bool(columns)}{columns}."
        ) from None
    return session.load("meeting", ids)

"""From scores to the best documents."""

import pyarrow as pa

from bowsql.pipeline.session import Relation, Session
from bowsql.questions.served import read_within

# DuckDB plans a statement twice to answer it in Arrow, which costs more than converting this many rows.
MOST_FETCHED_AS_ROWS = 200


def named(session: Session, scores: Relation, offered: Relation) -> Relation:
    """The scores against one vector of the documents that are `offered`, by id."""
    return session.inline("questions/named", scores=scores, served=offered)


def ranked(
    session: Session, scores: Relation, measure: str, n: int | None, where: str | None = None, with_body: bool = False
) -> pa.Table:
    """`where` is the caller's condition, if the scores hold one."""
    documents = session.stored.documents
    select = session.sql("questions/ranked", documents, scores=scores, measure=measure, n=n, with_body=with_body)
    if where is not None or n is None or n > MOST_FETCHED_AS_ROWS:
        return read_within(session, select, where)
    id_type = pa.int64() if session.state.loading.integer_ids else pa.string()
    types = {"rank": pa.int32(), "id": id_type, "title": pa.string(), measure: pa.float64()}
    schema = pa.schema(types | ({"body": pa.string()} if with_body else {}))
    return pa.Table.from_struct_array(pa.array(session.engine.rows(select), pa.struct(schema)))

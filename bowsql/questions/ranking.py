"""From scores to the best documents."""

import pyarrow as pa

from bowsql.pipeline.session import Relation, Session
from bowsql.questions.served import read_within


def named(session: Session, scores: Relation, offered: Relation) -> Relation:
    """The scores against one vector of the documents that are `offered`, by id."""
    return session.inline("questions/named", scores=scores, served=offered)


def ranked(
    session: Session, scores: Relation, measure: str, n: int | None, where: str | None = None, with_body: bool = False
) -> pa.Table:
    """`where` is the caller's condition, if the scores hold one."""
    documents = session.stored.documents
    select = session.sql("questions/ranked", documents, scores=scores, measure=measure, n=n, with_body=with_body)
    return read_within(session, select, where)

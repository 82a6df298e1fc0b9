"""From scores to the best documents."""

import pyarrow as pa

from bowsql.pipeline.session import Relation, Session


def named(session: Session, scores: Relation, offered: Relation) -> Relation:
    """The scores against one vector of the documents that are `offered`, by id."""
    return session.inline("questions/named", scores=scores, served=offered)


def ranked(session: Session, scores: Relation, measure: str, n: int | None, with_body: bool = False) -> pa.Table:
    documents = session.stored.documents
    return session.fetch("questions/ranked", documents, scores=scores, measure=measure, n=n, with_body=with_body)

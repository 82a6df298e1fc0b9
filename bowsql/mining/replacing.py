"""Replacing some rows of a result that has one row for each document."""

from bowsql.pipeline.session import Relation, Session


def replace_rows(session: Session, name: str, kind: str, old: Relation, new: Relation) -> None:
    """A document that is in both keeps its row, and with it any column that a user has added."""
    session.delete(name, session.matching(old, new, negated=True, id="id"), id="id")
    session.update(name, new, kind)
    session.insert(name, session.matching(new, session.stored[name], negated=True, id="id"), kind)

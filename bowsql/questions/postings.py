"""The documents of each term, where a search finds them quickly."""

from bowsql.engines.functions import has_functions
from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import room_for


def postings(session: Session) -> Relation:
    """Rows with `bowsql_term`, `bowsql_doc` and `freq`."""
    return session.stored[postings_table(session)].called("postings")


def postings_table(session: Session) -> str:
    return "bowsql_postings" if _is_kept(session) else "documents_terms"


def store_postings(session: Session) -> None:
    if _is_kept(session):
        terms = session.stored.documents_terms
        with session.engine.sparing(room_for(session.count(terms), 24)):
            session.produce("bowsql_postings", session.inline("questions/postings", terms))


def edit_postings(session: Session, change: Change) -> None:
    """New rows go to the end, out of order, until the whole corpus is next weighed."""
    if not _is_kept(session):
        return
    if change.departed:
        session.delete("bowsql_postings", change.departed, bowsql_doc="doc")
    if change.arrived:
        arrived = session.matching(session.stored.documents_terms, change.arrived, id="id")
        session.insert("bowsql_postings", session.inline("questions/postings", arrived))


def _is_kept(session: Session) -> bool:
    """It serves an engine that answers in milliseconds and has no indexes."""
    return has_functions(session.engine) and not session.engine.stores_lookups

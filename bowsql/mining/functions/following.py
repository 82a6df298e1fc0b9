"""Keeping the functions, and the tables that only lookups read, in line with the corpus."""

from bowsql.engines.functions import has_functions
from bowsql.mining.functions.defining import define_functions
from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.session import Session
from bowsql.pipeline.store import read_state
from bowsql.questions.postings import edit_postings, store_postings


def follow(session: Session, change: Change) -> list[str]:
    if not has_functions(session.engine):
        return []
    stored, reweighed = session.stored, change.reweighed
    if change.starts_afresh or (reweighed and session.count(reweighed) >= session.count(stored.bowsql_parts)):
        _store_tables(session)
    else:
        edit_postings(session, change)
        if reweighed:
            words = session.matching(stored.vocabulary_words, reweighed, bowsql_part="part")
            session.delete("bowsql_endings", reweighed, part="part")
            session.insert("bowsql_endings", session.inline("functions/endings", words))
    # The stored state is still that from before the change.
    if change.starts_afresh or session.command == "build" or read_state(session, False).settings != session.settings:
        return define_functions(session)
    return []


def upgrade(session: Session) -> None:
    if has_functions(session.engine):
        _store_tables(session)
        define_functions(session)


def _store_tables(session: Session) -> None:
    store_postings(session)
    session.produce("bowsql_endings", session.inline("functions/endings", session.stored.vocabulary_words))

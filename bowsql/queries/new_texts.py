"""Texts from outside the corpus, sent through the corpus's own scripts."""

import pyarrow as pa

from bowsql.errors import RefusedError, UsageError
from bowsql.pipeline import indexing
from bowsql.pipeline.session import Session
from bowsql.text import analysis_version


def use_text(session: Session, text: str, part: int) -> None:
    """Make one text the session's `texts`."""
    if not isinstance(text, str):
        raise UsageError(f"The text must be a string, not {type(text).__name__}. For many texts, use match().")
    body = text.replace("\0", " ").encode(errors="replace").decode()
    query = session.load("queries", pa.table({"id": [1], "title": [""], "body": [body]}))
    use_texts(session, query, session.inline("queries/query_roster", part=part))


def use_texts(session: Session, documents: str, roster: str) -> None:
    stored, installed = session.state.analysis_version, analysis_version(session.settings.analysis)
    if stored != installed:
        raise RefusedError(f"The corpus's terms come from {stored}, and this is {installed}. Run `bowsql build` first.")
    session.inline("build/05_texts", documents=documents, roster=roster, reuse=False)


def weigh_texts(session: Session) -> str:
    """From `texts` to `query_weights`, which has the columns that the self-join needs."""
    indexing.count_terms(session)
    return session.stage("queries/query_weights")

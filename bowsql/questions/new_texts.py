"""Texts from outside the corpus, sent through the corpus's own scripts."""

import pyarrow as pa

from bowsql.errors import RefusedError, UsageError
from bowsql.pipeline import indexing
from bowsql.pipeline.session import Session
from bowsql.pipeline.texts import Texts
from bowsql.text import analysis_version


def one_text(session: Session, text: str, part: int) -> Texts:
    if not isinstance(text, str):
        raise UsageError(f"The text must be a string, not {type(text).__name__}. For many texts, use match().")
    body = text.replace("\0", " ").encode(errors="replace").decode()
    row = {"doc": pa.array([0], pa.int32()), "id": [1], "part": [part], "body": [body]}
    check_analysis(session)
    return Texts(session, session.load("roster", pa.table(row)))


def check_analysis(session: Session) -> None:
    stored, installed = session.state.analysis_version, analysis_version(session.settings.analysis)
    if stored != installed:
        raise RefusedError(f"The corpus's terms come from {stored}, and this is {installed}. Run `bowsql build` first.")


def weigh_texts(session: Session, texts: Texts) -> str:
    """Stage `query_weights`, which has the columns that the self-join needs."""
    indexing.count_terms(session, texts)
    return session.stage("questions/query_weights")

"""The solvers see only one partition and, in a very large one, only a sample. That bounds their time and memory."""

from collections.abc import Sequence
from dataclasses import replace

from bowsql.pipeline.session import Session
from bowsql.report.documents import load_documents

MOST_SOLVED = 30_000


def as_corpus(session: Session, docs: Sequence[int], is_sample: bool) -> Session:
    """A session whose document number `i` is `docs[i]`. Ids and weights stay as they are."""
    if len(docs) == session.state.documents:
        return session
    load_documents(session, "subset", docs)
    tables = {
        "bowsql_documents": session.stage("report/subset_documents"),
        "documents_terms": session.stage("report/subset_terms"),
    }
    # Few stored pairs lie within a sample. Told that the build kept too few, the solvers score their own.
    settings = replace(session.settings, top_k=1) if is_sample else session.settings
    state = replace(session.state, documents=len(docs), settings=settings)
    return Session(session.engine, state, session.tables | tables, session.progress)

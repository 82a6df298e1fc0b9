"""Ranking the corpus for one new text."""

from bowsql.output.result import Result
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.session import Session
from bowsql.questions.new_texts import given_texts, weigh_texts
from bowsql.questions.pairs import rank_corpus, ranked
from bowsql.settings.checks import one_of


def search(session: Session, text: str, n: int | None, by: str, partition: object) -> Result:
    by, stored = one_of(("bm25", "cosine"))("--by", by), session.stored
    vectors = weigh_texts(session, given_texts(session, [text], find_partition(session, partition, required=True) or 0))
    if by == "cosine":
        found = rank_corpus(session, vectors, n)
    else:
        tables = stored.vocabulary, stored.bowsql_parts, stored.documents_terms, stored.bowsql_documents
        found = ranked(session, session.inline("questions/bm25", vectors, *tables), "score", n)
    if not len(found):
        found.notes.append("No document shares a weighted term with this text. `bowsql analyze TEXT` shows why.")
    return found

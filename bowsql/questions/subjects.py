"""What `--by subject` needs. The subjects are mined, so whoever asks a question hands them in."""

from typing import Protocol

import pyarrow as pa

from bowsql.kernel import Keep
from bowsql.pipeline.lookup import Document
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.new_texts import NewTexts


class Subjects(Protocol):
    def corpus_vectors(self, session: Session, documents: Relation | None = None) -> Relation: ...

    def text_scores(
        self, session: Session, texts: NewTexts, vectors: Relation, keep: Keep, offered: Relation | None, method: str
    ) -> Relation: ...

    def search_scores(self, session: Session, vectors: Relation, bm25: Relation) -> Relation: ...

    def explain(self, session: Session, first: Document, second: Document) -> pa.Table: ...


def vectors_of(session: Session, subjects: Subjects | None, documents: Relation | None = None) -> Relation:
    """The vectors, by words or by subject, of all documents or of those with these `doc` and `id`."""
    if subjects:
        return subjects.corpus_vectors(session, documents)
    terms = session.stored.documents_terms
    return session.matching(terms, documents, id="id") if documents else terms

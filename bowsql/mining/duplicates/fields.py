"""The vectors in which near-copies must be close: those of the body, and of each --also-similar column."""

from dataclasses import replace

from bowsql.pipeline.recipe.counting import count_terms
from bowsql.pipeline.recipe.weighing import weigh
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.new_texts import check_analysis

VECTOR = "bowsql_doc, bowsql_term, freq_norm"


def twins(session: Session, documents: Relation) -> Relation:
    """Vectors for those of the documents that have no weighted terms, but the very body of another, not blank."""
    written = session.inline("mining/duplicates/written", session.stored.documents, bowsql_documents=documents)
    return session.inline("mining/duplicates/termless", session.stored.vocabulary, bowsql_documents=written)


def column_vectors(session: Session, column: str, documents: Relation) -> Relation:
    """A column's values, weighted by their own statistics. One with no terms is similar only to an equal value."""
    check_analysis(session)
    unpruned = replace(session.settings, weighting="log-tfidf", min_df=None, max_df=None, max_terms=None, weight=())
    session = session.under(settings=unpruned)
    values = session.stage(
        "mining/duplicates/values", session.stored.documents, bowsql_documents=documents, column=column
    )
    counted = count_terms(session, values, values)
    weighed = weigh(session, values, counted, stored=False)
    termless = session.inline("mining/duplicates/termless", weighed["vocabulary"], weighed["bowsql_documents"])
    vectors = session.copy(session.union(VECTOR, weighed["documents_terms"], termless))
    session.drop(values, *counted, *weighed.values())
    return vectors

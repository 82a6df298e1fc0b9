"""Vectors by subject: a text's words and its coordinates on the subjects, in one relation that the self-join takes."""

from dataclasses import replace

from bowsql.kernel import Keep
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Relation, Session

# Partition p has the subjects from p * MOST_SUBJECTS + 1.
MOST_SUBJECTS = 48
# The part of a score that shared words give. Subjects give the rest.
WORDS_SHARE = 0.3
NEIGHBORS = 10
NEGLIGIBLE_LENGTH = 1e-4


def stored_vectors(session: Session, by: str, documents: Relation | None = None) -> Relation:
    """By `subject` or by `words`: of all documents, or of those with these `doc` and `id`."""
    weights, coordinates = (
        session.stored.documents_terms,
        session.stored.bowsql_coordinates if by == "subject" else None,
    )
    if documents:
        weights = session.matching(weights, documents, id="id")
        coordinates = session.matching(coordinates, documents, bowsql_doc="doc") if coordinates else None
    return blended(session, weights, coordinates) if coordinates else weights


def blended(session: Session, weights: Relation, coordinates: Relation) -> Relation:
    values = {"words_share": WORDS_SHARE, "most_subjects": MOST_SUBJECTS}
    return session.inline("mining/subjects/vectors", weights=weights, coordinates=coordinates, **values)


def folded_in(session: Session, weights: Relation, size: int, are_stored: bool) -> Relation:
    """The coordinates of so many new texts, or of documents that have just arrived, from their words' weights."""
    job = replace(Job.against_corpus(session, weights, size, Keep(NEIGHBORS + are_stored)), new_left=not are_stored)
    return coordinates_beside(session, weights, score_pairs(session, job, session.settings.method))


def coordinates_beside(session: Session, weights: Relation, neighbors: Relation) -> Relation:
    """`neighbors` has `adoc` for a text, `bdoc` for a document, and in `similarity` how hard that one pulls."""
    tables = session.stored.bowsql_loadings, session.stored.bowsql_coordinates
    return session.stage(
        "mining/subjects/coordinates", *tables, weights=weights, scores=neighbors, negligible=NEGLIGIBLE_LENGTH
    )

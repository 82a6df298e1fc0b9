"""Documents for someone who liked some and disliked others: Rocchio's method, all in SQL."""

from collections.abc import Sequence

from bowsql.errors import UsageError
from bowsql.output.result import Result
from bowsql.pipeline.lookup import Document
from bowsql.pipeline.scoring import cosines
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.openings import with_openings
from bowsql.questions.served import as_rows, find_served, served
from bowsql.questions.subjects import Subjects, vectors_of

# A dislike says less about what is wanted than a like does.
UNLIKE_WEIGHT = 0.5
WORDS_SHOWN = 5


def recommend(
    session: Session,
    like: Sequence[object],
    unlike: Sequence[object],
    n: int | None,
    where: str | None,
    subjects: Subjects | None,
) -> Result:
    if not like:
        raise UsageError("`recommend` needs the id of at least one liked document.")
    named = find_served(session, [*like, *unlike])
    liked, unliked = named[: len(like)], named[len(like) :]
    _check_choice(session, liked, unliked)

    liked_weights = session.copy(vectors_of(session, subjects, as_rows(session, liked)))
    towards = centroid(session, liked_weights)
    away = centroid(session, vectors_of(session, subjects, as_rows(session, unliked))) if unliked else None
    corpus = vectors_of(session, subjects)
    best = session.stage(
        "mining/recommend/best",
        session.inline("questions/others", served(session, where), own=as_rows(session, named)).called("served"),
        towards=cosines(session, towards, corpus),
        against=away and cosines(session, away, corpus),
        unlike_weight=UNLIKE_WEIGHT,
        n=n,
    )
    best_weights = session.copy(vectors_of(session, subjects, best)).called("best_weights")
    found = session.fetch(
        "mining/recommend/explained",
        best,
        best_weights,
        session.stored.vocabulary,
        session.stored.bowsql_documents,
        liked_scores=cosines(session, liked_weights, best_weights),
        liked=towards,
        unliked=away,
        unlike_weight=UNLIKE_WEIGHT,
        words=WORDS_SHOWN,
    )
    notes = [f"Document {each.id} has no terms, so it counts for nothing." for each in named if not each.length]
    if not len(found) and n != 0:
        reason = " and is not outweighed by --unlike" * bool(unliked)
        notes.append(f"No other document shares a weighted term with the liked ones{reason}.")
    return with_openings(session, Result(found, notes=notes, unshown=["closest_to"] * (len(set(liked)) == 1)))


def centroid(session: Session, vectors: str) -> Relation:
    """A scratch table of the one unit-length vector that stands for these."""
    return session.stage("mining/recommend/centroid", vectors=vectors)


def _check_choice(session: Session, liked: Sequence[Document], unliked: Sequence[Document]) -> None:
    if both := set(liked) & set(unliked):
        raise UsageError(f"Document {min(both).id} is both liked and in --unlike. Leave it out of one.")
    for document in (*liked, *unliked):
        if document.part != liked[0].part:
            raise UsageError(
                f"Documents {liked[0].id} and {document.id} differ in {session.settings.partition_by}, and partitions "
                "are never compared. Name documents of one partition."
            )

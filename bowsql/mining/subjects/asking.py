"""What `similar`, `search`, `match`, `recommend`, `explain` and `vocabulary` ask of the learned subjects."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bowsql.errors import NotFoundError, RefusedError, require
from bowsql.kernel import Keep, TooManyPairsError
from bowsql.mining.groups import joined_words
from bowsql.mining.subjects import scoring
from bowsql.mining.subjects.candidates import Pairs
from bowsql.mining.subjects.vectors import blended, coordinates_beside, folded_in, stored_vectors
from bowsql.output.result import Result
from bowsql.pipeline.lookup import Document
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.scoring import MOST_PAIRS, Job, choose_method, score_pairs
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.store import one_row
from bowsql.questions.new_texts import NewTexts, given_texts, weigh_texts

WORDS_FOR_A_SUBJECT = 4


def corpus_vectors(session: Session, documents: Relation | None = None) -> Relation:
    """The vectors by subject of all documents, or of those with these `doc` and `id`."""
    _check_learned(session)
    return stored_vectors(session, "subject", documents)


def text_scores(
    session: Session,
    texts: NewTexts,
    vectors: Relation,
    keep: Keep,
    offered: Relation | None = None,
    method: str = "auto",
) -> Relation:
    """As `score_pairs` by subject, for new texts with these words' weights against the `offered` documents."""
    right = corpus_vectors(session, offered)
    left = session.copy(blended(session, vectors, folded_in(session, vectors, texts.size, are_stored=False)))
    job = replace(
        scoring.sized_job(session, vectors, texts.size, keep, "subject"), left=left, right=right, new_left=True
    )
    if choose_method(session, job, method) == "sql" or job.best_pairs > MOST_PAIRS:
        return score_pairs(session, job, "sql")
    try:
        pairs = _candidates(session, job, texts.numbered, offered or session.stored.bowsql_documents)
    except TooManyPairsError:
        raise RefusedError(f"This would keep over {MOST_PAIRS:,} pairs. Use a higher --min-similarity.") from None
    return scoring.score_candidates(session, job, pairs)


def search_scores(session: Session, vectors: Relation, bm25: Relation) -> Relation:
    """Each document's `bdoc` and `similarity` for one text, from the text's weights and the documents' BM25 scores."""
    _check_learned(session)
    stored, bm25 = session.stored, session.copy(bm25).called("bm25")
    leaders = session.stage("mining/subjects/leaders", bm25, stored.bowsql_documents)
    tables = stored.bowsql_coordinates, stored.bowsql_documents, stored.similarity
    coordinates = coordinates_beside(session, vectors, leaders)
    return session.inline("mining/subjects/search", bm25, leaders, coordinates, *tables).called("scores")


def explain(session: Session, first: Document, second: Document) -> pa.Table:
    """The words that two documents share and all their subjects, each with its part of the score."""
    both = session.union("*", *(one_row(session, doc=each.doc, id=each.id) for each in (first, second)))
    vectors, stored = session.copy(corpus_vectors(session, both)), session.stored
    parts = session.fetch("mining/subjects/explain", vectors, stored.vocabulary, adoc=first.doc, bdoc=second.doc)
    heaviest = session.fetch(
        "mining/subjects/subject_words",
        stored.bowsql_loadings,
        stored.vocabulary,
        part=first.part,
        words=WORDS_FOR_A_SUBJECT,
    )
    shown = pc.coalesce(parts["word"], joined_words(parts["bowsql_subject"], heaviest))
    return parts.set_column(1, "word", shown).drop_columns("bowsql_subject")


def terms_like(session: Session, word: str, part: int, n: int | None) -> Result:
    _check_learned(session)
    vectors, stored = weigh_texts(session, given_texts(session, [word], part)), session.stored
    found = Result(session.fetch("mining/subjects/like", vectors, stored.bowsql_loadings, stored.vocabulary, n=n))
    if not len(found) and n != 0:
        found.notes.append(
            f"The subjects know nothing of {word!r}: it is a stop word, too rare, or newer than they are."
        )
    return found


def _check_learned(session: Session) -> None:
    if "bowsql_coordinates" not in stored_results(session):
        raise NotFoundError("No subjects have been learned from this corpus. Run `bowsql related` first.")


def _candidates(session: Session, job: Job, numbered: Relation, offered: Relation) -> Pairs:
    """The texts and the documents go in one matrix, the texts first."""
    assert job.right
    sides = [session.read(session.union("doc, id, part", each), "id") for each in (numbered, offered)]
    docs, parts = ([side[name].to_numpy() for side in sides] for name in ("doc", "part"))
    matrices = [scoring.read_vectors(session, *each) for each in zip((job.left, job.right), docs, strict=True)]
    search = scoring.search_among(session, require("scipy.sparse", "mining").vstack(matrices, "csr"), job.keep, {})
    groups = np.concatenate(parts)
    text_rows, document_rows = np.split(np.arange(len(groups)), [len(docs[0])])
    pairs = search.best_pairs(text_rows, document_rows, groups)
    if job.keep.both_sides:
        pairs = np.concatenate([pairs, search.best_pairs(document_rows, text_rows, groups)])
    return np.asarray(np.concatenate(docs)[scoring.distinct(pairs)])

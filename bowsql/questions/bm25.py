"""BM25 for many texts at once. It is the same self-join, on vectors that are not scaled to length 1."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from importlib import import_module

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.engines.base import PAIR_SCHEMA
from bowsql.kernel import Keep
from bowsql.pipeline.scoring import MOST_PAIRS, Job, choose_method, cosines, score_pairs
from bowsql.pipeline.scoring.nominating import as_arrays, run_on_weights
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.new_texts import NewTexts
from bowsql.questions.postings import postings
from bowsql.questions.reader import looked_up, within_pairs
from bowsql.text import is_lone_character

# The kernel keeps each text's best in a sorted list, which suits a short one.
MOST_KEPT_BY_KERNEL = 2000


def load_kernel() -> None:
    import_module("bowsql.kernel.postings").load()


def bm25_scores(
    session: Session, texts: NewTexts, vectors: Relation, best: int, offered: Relation, method: str
) -> Relation:
    """`adoc`, `bdoc` and `similarity` of at least each text's `best` documents."""
    stored = session.stored
    asked = looked_up(session, session.inline("questions/asked", vectors, texts.numbered))
    if any(is_lone_character(row.term) for row in session.rows("questions/single_characters", vectors)):
        asked = within_pairs(session, asked)
    left = session.stage("questions/bm25_weights", asked, stored.bowsql_parts)
    right = session.inline("questions/bm25_factors", left, postings(session), offered)
    job = replace(Job.against_corpus(session, left, texts.size, Keep(best)), right=right, new_left=True)
    if choose_method(session, job, method) == "sql" or best > MOST_KEPT_BY_KERNEL or job.best_pairs > MOST_PAIRS:
        return score_pairs(session, job, "sql")

    blocks = session.engine.kernel_blocks(job.weights, job.best_pairs)
    candidates = run_on_weights(session, job, "scoring/weights", blocks, partial(_nominate, best, _places(session)))
    return session.copy(cosines(session, left, right, candidates=candidates))


def _places(session: Session) -> NDArray[np.int32] | None:
    """Each document's place in id order, by its number, where the two differ."""
    if session.state.numbering.in_id_order:
        return None
    rows = session.fetch("scoring/places", session.stored.bowsql_documents)
    places = np.zeros(session.state.numbering.next_doc, np.int32)
    places[rows["doc"].to_numpy()] = rows["place"].to_numpy()
    return places


def _nominate(
    best: int,
    places: NDArray[np.int32] | None,
    sides: Sequence[Callable[[], pa.Table]],
    threads: int,
    progress: Callable[[float], None],
) -> pa.Table:
    """Runs wherever the engine runs Python."""
    from bowsql.kernel.postings import best_documents

    texts, documents = map(as_arrays, sides)
    pairs = best_documents(texts, documents, best, places, threads, progress)
    return pa.table([*pairs, np.zeros(len(pairs[0]))], schema=PAIR_SCHEMA)

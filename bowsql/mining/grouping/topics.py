"""Topics by non-negative matrix factorisation: each document is about a sum of a few word lists."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError, require
from bowsql.mining.grouping.common import WORDS_SHOWN, numbers_by_size, with_words
from bowsql.mining.grouping.plan import check_enough_documents
from bowsql.mining.partitions import partition_column
from bowsql.mining.weights import Weights, for_products, read_weights, solver_threads
from bowsql.output.result import Result, counted
from bowsql.pipeline import store
from bowsql.pipeline.session import Session
from bowsql.settings.checks import optional_count, parse_seed, whole_number

USUAL_TOPICS = 10
MOST_TOPICS = 500
MOST_TERMS = 20_000
MOST_FACTOR_CELLS = 200_000_000
MOST_ROUNDS = 200
TOLERANCE = 0.005
# A weight that rounds to 0 here is the solver's noise, and is not stored.
DECIMALS = 6
COMMENTS = {
    "topics": "One row is a term of a topic, with its weight in the topic's unit-length vector.",
    "document_topics": "One row is a topic of a document, with its weight there.",
}


class Factor(NamedTuple):
    """A column for each topic, and a row for each of `items`: the numbers of documents or of terms."""

    items: NDArray[np.int32]
    weights: NDArray[np.float64]


def topics(session: Session, k: object, words: object, seed: object, n: int | None) -> Result:
    wanted = optional_count("-k", k, most=MOST_TOPICS)
    shown, start = whole_number("--words", words), parse_seed(seed)
    store.check_result_names(session, list(COMMENTS))
    parts = read_weights(session)
    check_enough_documents(session, parts, wanted)

    relations = _stage_topics(session, parts, wanted, start)
    described = describe_topics(session, *relations, words=shown)
    store.save_results(session, {name: (rows, COMMENTS[name]) for name, rows in zip(COMMENTS, relations, strict=True)})

    notes = [f"Found {counted(len(described), 'topic')}. They are in the tables topics and document_topics."]
    if wanted is None:
        notes.append("Ask for another number with -k.")
    elif len(described) < wanted * len(parts):
        where = "A partition" if session.settings.partition_by else "The corpus"
        notes.append(f"{where} has too few different documents or terms for {wanted:,}.")
    if without := session.state.documents - sum(described["documents"].to_pylist()):
        notes.append(f"No topic for {counted(without, 'document')} without any of the topics' terms.")
    return Result(described.slice(0, n), notes=notes)


def find_topics(session: Session, k: int | None, seed: int) -> tuple[str, str]:
    """Scratch tables like `topics` and `document_topics`, with up to `k` topics a partition. Nothing is saved."""
    return _stage_topics(session, read_weights(session), k, seed)


def describe_topics(session: Session, topics: str, document_topics: str, words: int = WORDS_SHOWN) -> pa.Table:
    """`topic`, `documents` (those in which it is the strongest) and `words`, then the partition if there are any."""
    partition = partition_column(session)
    sizes = session.fetch(
        "mining/topics/sizes", topics=topics, document_topics=document_topics, partition_column=partition
    )
    return with_words(sizes, session.fetch("mining/topics/words", topics=topics, words=words))


def _stage_topics(session: Session, parts: Mapping[int, Weights], k: int | None, seed: int) -> tuple[str, str]:
    documents, terms = [], []
    with solver_threads(session, "sklearn.decomposition"):
        for done, weights in enumerate(parts.values()):
            session.progress("Finding topics", done / len(parts) or None)
            by_document, by_term = _factorise(weights, k, seed, session.engine.resources.threads)
            documents.append(by_document)
            terms.append(by_term)
    sizes = [_strongest_counts(factor.weights) for factor in documents]
    numbers = numbers_by_size(np.concatenate([np.empty(0, int), *sizes]))
    session.load("term_factors", _cells(terms, numbers))
    session.load("document_factors", _cells(documents, numbers))
    topic_terms = session.stage("mining/topics/terms", partition_column=partition_column(session))
    return topic_terms, session.stage("mining/topics/documents")


def _factorise(weights: Weights, k: int | None, seed: int, threads: int) -> tuple[Factor, Factor]:
    # Terms are numbered from the most widespread down.
    matrix = weights.matrix[:, :MOST_TERMS]
    documents = matrix.shape[0]
    k = min(k or min(USUAL_TOPICS, round(documents**0.5)), *matrix.shape)
    if documents * k > MOST_FACTOR_CELLS:
        raise RefusedError(
            f"{k} topics for {documents:,} documents pass the limit of {MOST_FACTOR_CELLS:,} weights. "
            f"Give -k {MOST_FACTOR_CELLS // documents} or less."
        )
    by_document, by_term = _solve(for_products(matrix, threads), k, seed)
    lengths = np.linalg.norm(by_term, axis=0)
    by_document = (by_document * lengths).round(DECIMALS)
    used = by_document.any(axis=0)
    by_term = (by_term[:, used] / lengths[used]).round(DECIMALS)
    return Factor(weights.docs, by_document[:, used]), Factor(weights.terms[:MOST_TERMS], by_term)


def _solve(matrix: Any, k: int, seed: int) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    factorise = require("sklearn.decomposition", "mining").non_negative_factorization
    with warnings.catch_warnings():
        # The last rounds barely move the factors, so stopping at the limit is no fault.
        warnings.simplefilter("ignore", require("sklearn.exceptions", "mining").ConvergenceWarning)
        w, h, _ = factorise(
            matrix, n_components=k, init="nndsvd", tol=TOLERANCE, max_iter=MOST_ROUNDS, random_state=seed
        )
    return w.astype(np.float64), h.T.astype(np.float64)


def _strongest_counts(by_document: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.bincount(by_document[by_document.any(axis=1)].argmax(axis=1), minlength=by_document.shape[1])


def _cells(factors: list[Factor], numbers: NDArray[np.int32]) -> pa.Table:
    """The weights above 0. `numbers` has a topic's number for every column of every factor in turn."""
    schema = pa.schema([("item", pa.int32()), ("topic", pa.int32()), ("weight", pa.float64())])
    batches, first = [], 0
    for items, weights in factors:
        rows, columns = weights.nonzero()
        batches.append(pa.record_batch([items[rows], numbers[first + columns], weights[rows, columns]], schema=schema))
        first += weights.shape[1]
    return pa.Table.from_batches(batches, schema)

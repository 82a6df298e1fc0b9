"""Topics by non-negative matrix factorisation: each document is about a sum of a few word lists."""

import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError, require
from bowsql.mining.groups import WORDS_SHOWN, check_enough_documents, joined_words, number_groups
from bowsql.mining.topics.following import DECIMALS, stored_topic_terms
from bowsql.mining.weights import Weights, for_products, read_weights, solver_threads
from bowsql.output.result import Result, counted
from bowsql.pipeline.registry import partition_column
from bowsql.pipeline.results import NewResult, check_result_names, save_results, stored_results
from bowsql.pipeline.session import Relation, Session
from bowsql.settings.checks import optional_count, parse_seed, whole_number

USUAL_TOPICS = 10
MOST_TOPICS = 500
MOST_TERMS = 20_000
MOST_FACTOR_CELLS = 200_000_000
MOST_ROUNDS = 200
TOLERANCE = 0.005
COMMENTS = {
    "topics": "One row is a term of a topic, with its weight in the topic's unit-length vector.",
    "document_topics": "One row is a topic of a document, with its weight there.",
}


class Factor(NamedTuple):
    """A column for each topic, and a row for each of `items`: the numbers of documents or of terms."""

    items: NDArray[np.int32]
    weights: NDArray[np.float64]


def topics(session: Session, k: object, words: object, seed: object, afresh: bool, n: int | None) -> Result:
    wanted = optional_count("-k", k, most=MOST_TOPICS)
    shown, start = whole_number("--words", words), parse_seed(seed)
    check_result_names(session, list(COMMENTS))
    parts = read_weights(session)
    check_enough_documents(session, parts, wanted)

    is_rerun = "topics" in stored_results(session) and not afresh
    terms, documents = find_topics(session, parts, wanted, start, is_rerun)
    described = describe_topics(session, terms, documents, shown)
    results = {rows.name: NewResult(rows, COMMENTS[rows.name]) for rows in (terms, documents)}
    overlaps = session.inline("mining/topics/overlaps", left=terms, right=terms)
    save_results(session, results | {"bowsql_overlaps": NewResult(overlaps, "")})

    notes = [f"Found {counted(len(described), 'topic')}. They are in the tables topics and document_topics."]
    if wanted is None:
        notes.append("Ask for another number with -k.")
    elif len(described) < wanted * len(parts):
        where = "A partition" if session.settings.partition_by else "The corpus"
        notes.append(f"{where} has too few different documents or terms for {wanted:,}.")
    if without := session.state.documents - sum(described["documents"].to_pylist()):
        notes.append(f"No topic for {counted(without, 'document')} without any of the topics' terms.")
    return Result(described.slice(0, n), notes=notes)


def find_topics(
    session: Session, parts: Mapping[int, Weights], k: int | None, seed: int, is_rerun: bool = False
) -> tuple[Relation, Relation]:
    """Scratch tables like `topics` and `document_topics`, with up to `k` topics a partition. Nothing is saved."""
    documents, terms, stored = [], [], session.stored
    with solver_threads(session, "sklearn.decomposition"):
        for done, weights in enumerate(parts.values()):
            session.progress("Finding topics", done / len(parts) or None)
            by_document, by_term = _factorise(weights, k, seed, session.engine.resources.threads)
            documents.append(by_document)
            terms.append(by_term)
    sizes = np.concatenate([np.empty(0, int), *(_strongest_counts(factor.weights) for factor in documents)])
    numbers = _inherited_numbers(session, terms, sizes) if is_rerun else number_groups(sizes)
    term_factors = session.load("term_factors", _cells(terms, numbers))
    document_factors = session.load("document_factors", _cells(documents, numbers))
    return (
        session.stage("mining/topics/topics", term_factors, stored.vocabulary, stored.bowsql_parts),
        session.stage("mining/topics/document_topics", document_factors, stored.bowsql_documents),
    )


def describe_topics(
    session: Session, topics: Relation, document_topics: Relation, words: int = WORDS_SHOWN
) -> pa.Table:
    """`topic`, `documents` (those in which it is the strongest), `words` and any partition, the largest first."""
    sizes = session.fetch(
        "mining/topics/sizes",
        session.inline("questions/analysis/strongest_topics", document_topics=document_topics),
        session.stored.bowsql_documents,
        document_topics=document_topics,
        partition_column=partition_column(session.settings),
    )
    heaviest = session.fetch("mining/topics/words", topics=topics, words=words)
    return sizes.add_column(2, "words", joined_words(sizes["topic"], heaviest))


def _inherited_numbers(session: Session, terms: list[Factor], sizes: NDArray[np.intp]) -> NDArray[np.int32]:
    """A new topic resembles an earlier one by the cosine of their terms."""
    cells = _cells(terms, np.arange(len(sizes), dtype=np.int32)).rename_columns({"item": "bowsql_term"})
    new, old = session.load("topic_terms", cells), stored_topic_terms(session)
    resemblances = session.rows("mining/topics/overlaps", left=new, right=old)
    taken = session.read(session.union("topic", session.stored.topics))["topic"].unique().to_pylist()
    return number_groups(sizes, resemblances, taken)


def _factorise(weights: Weights, k: int | None, seed: int, threads: int) -> tuple[Factor, Factor]:
    # The most widespread terms come first.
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

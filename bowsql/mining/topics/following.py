"""The topics outlive changes to the corpus: a later document gets the mixture of them that fits it best."""

from collections.abc import Mapping

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.registry import partition_column
from bowsql.pipeline.results import StoredResult, record_results
from bowsql.pipeline.session import Relation, Session

# A weight that rounds to 0 here is the solver's noise, and is not stored.
DECIMALS = 6
MOST_ROUNDS = 200
SETTLED = 1e-7


def follow(session: Session, results: Mapping[str, StoredResult], change: Change) -> list[str]:
    if "document_topics" not in results:
        return []
    if change.departed:
        session.delete("document_topics", change.departed, id="id")
    if change.arrived and {"topics", "bowsql_overlaps"} <= results.keys():
        vectors = session.matching(session.stored.documents_terms, change.arrived, id="id")
        products = session.fetch("mining/topics/products", stored_topic_terms(session), vectors=vectors)
        if len(products):
            factors = session.load(
                "document_factors", _mixtures(products, session.read(session.stored.bowsql_overlaps))
            )
            rows = session.inline("mining/topics/document_topics", factors, bowsql_documents=change.arrived)
            session.insert("document_topics", rows)
    return []


def upgrade(session: Session, results: Mapping[str, StoredResult]) -> None:
    """Format 1 stored no overlaps."""
    if "topics" in results and session.count(session.stored.topics):
        terms = stored_topic_terms(session)
        session.produce("bowsql_overlaps", session.inline("mining/topics/overlaps", left=terms, right=terms))
        record_results(session, {"bowsql_overlaps": ("bowsql_overlaps", {})})


def stored_topic_terms(session: Session) -> Relation:
    tables = session.stored.topics, session.stored.vocabulary
    return session.inline("mining/topics/topic_terms", *tables, partition_column=partition_column(session.settings))


def _mixtures(products: pa.Table, overlaps: pa.Table) -> pa.Table:
    """A topic that shares no term with a document can only worsen the fit, so only the others take part."""
    docs, rows = np.unique(products["doc"].to_numpy(), return_inverse=True)
    topics, columns = np.unique(products["topic"].to_numpy(), return_inverse=True)
    cosines, between = np.zeros((len(topics), len(docs))), np.eye(len(topics))
    cosines[columns, rows] = products["weight"].to_numpy()
    a, b, weights = (column.to_numpy() for column in overlaps.columns)
    is_used = np.isin(a, topics) & np.isin(b, topics)
    between[np.searchsorted(topics, a[is_used]), np.searchsorted(topics, b[is_used])] = weights[is_used]
    fitted = _least_squares(cosines, between).round(DECIMALS)
    columns, rows = fitted.nonzero()
    return pa.table({"item": docs[rows], "topic": topics[columns], "weight": fitted[columns, rows]})


def _least_squares(cosines: NDArray[np.float64], between: NDArray[np.float64]) -> NDArray[np.float64]:
    """The best weights of 0 or more, a topic at a time. To import SciPy's solver takes longer than a whole `add`."""
    weights = np.zeros_like(cosines)
    for _ in range(MOST_ROUNDS):
        before = weights.copy()
        for topic, overlap in enumerate(between):
            others = np.flatnonzero(overlap)
            step = (cosines[topic] - overlap[others] @ weights[others]) / overlap[topic]
            weights[topic] = np.maximum(0, weights[topic] + step)
        if np.abs(weights - before).max() < SETTLED:
            break
    return weights

"""The neighbour graph: every document joined to its ten most similar by words, whichever pairs the build kept."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bowsql.errors import require
from bowsql.kernel import Keep
from bowsql.mining.subjects.vectors import NEIGHBORS
from bowsql.mining.weights import Weights, diagonal_blocks, positions
from bowsql.pipeline.changes.pairs import neighbors
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Relation, Session


def neighbor_graphs(session: Session, parts: Mapping[int, Weights], sample: Relation | None = None) -> dict[int, Any]:
    """For each partition, a symmetric CSR array of cosines, with the rows of its weights and an empty diagonal.

    Few stored pairs lie within a `sample` of documents, so its pairs are scored afresh.
    """
    if not parts:
        return {}
    docs = np.concatenate([weights.docs for weights in parts.values()])
    row_of = positions(docs, session.state.numbering.next_doc)
    pairs = session.read(_best_pairs(session, sample))
    a, b = (row_of[pairs[name].to_numpy()] for name in ("adoc", "bdoc"))
    is_read = (a >= 0) & (b >= 0)
    sparse, shape = require("scipy.sparse", "mining"), (len(docs), len(docs))
    half = sparse.csr_array((pairs["similarity"].to_numpy()[is_read], (a[is_read], b[is_read])), shape=shape)
    sizes = [len(weights.docs) for weights in parts.values()]
    return dict(zip(parts, diagonal_blocks(half + half.T, sizes, sizes), strict=True))


def _best_pairs(session: Session, sample: Relation | None) -> Relation:
    stored = session.stored
    if not sample and session.settings.keeps_best(NEIGHBORS):
        tables = stored.similarity, neighbors(session), stored.bowsql_documents
        return session.inline("mining/subjects/graph", *tables, best=NEIGHBORS)
    job = Job.within_corpus(session, Keep.of(NEIGHBORS, None))
    if sample:
        job = replace(job, left=session.copy(session.matching(stored.documents_terms, sample, bowsql_doc="doc")))
    return score_pairs(session, job, session.settings.method)

"""The neighbour graph: every document joined to its ten most similar, whichever pairs the build kept."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from bowsql.errors import require
from bowsql.kernel import Keep
from bowsql.mining.weights import Weights
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Session

NEIGHBORS = 10

# All partitions' graphs come from one query.
_graphs: WeakKeyDictionary[Session, Any] = WeakKeyDictionary()


def neighbor_graph(session: Session, weights: Weights) -> Any:
    """A symmetric CSR array of cosines, with the rows of `weights` and nothing on its diagonal."""
    if session not in _graphs:
        _graphs[session] = _read_graph(session)
    return _graphs[session][weights.docs][:, weights.docs]


def _read_graph(session: Session) -> Any:
    sparse = require("scipy.sparse", "mining")
    pairs = session.engine.fetch(session.all_of(_best_pairs(session)))
    a, b, scores = (pairs[name].to_numpy() for name in ("adoc", "bdoc", "similarity"))
    size = session.state.documents
    return sparse.csr_array((np.r_[scores, scores], (np.r_[a, b], np.r_[b, a])), shape=(size, size))


def _best_pairs(session: Session) -> str:
    settings, keep = session.settings, Keep.of(NEIGHBORS, None)
    if not settings.keeps_best(NEIGHBORS):
        return score_pairs(session, Job.within_corpus(session, keep, session.state.documents), settings.method)
    stored = session.inline("mining/graph_stored")
    if settings.top_k == NEIGHBORS:
        return stored
    return session.inline("build/81_best", "graph_best", pairs=stored, keep=keep, within_one_set=True)

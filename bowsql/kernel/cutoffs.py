"""A first cutoff for each document, before any pair is compared.

If `best` other documents weigh a term at `w` or more, they all score at least `w` times the document's own weight
for it. Short documents mostly share a single term with their neighbours, so for them that is close to the final cutoff.
"""

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled
from bowsql.kernel.heaps import offer
from bowsql.kernel.rule import BILLION
from bowsql.kernel.vectors import Singles, Vectors

# Covers float32's error, and the rounding of scores.
MARGIN = 1e-6
# Past this mean number of terms, one term says too little about a score to repay the work.
MOST_TERMS = 32


def first_cutoffs(own: Vectors, others: Vectors, terms: int, best: int, floor: float) -> Singles:
    """For each of the `own` rows, a score that its `best` pairs with the `others` all reach, or else `floor`."""
    cutoffs = np.full(len(own.docs), floor, np.float32)
    if best and len(own.terms) <= MOST_TERMS * len(own.docs):
        # The commonest terms come first, and only so many can be in more than `best` documents.
        terms = min(terms, len(others.terms) // (best + 1))
        # One more than `best`, as a document may be among the others.
        _raise_cutoffs(own, others, np.zeros((terms, best + 1), np.int64), np.zeros(terms, np.float32), cutoffs)
    return cutoffs


@compiled
def _raise_cutoffs(
    own: Vectors, others: Vectors, heaviest: NDArray[np.int64], least: Singles, cutoffs: Singles
) -> None:
    for p in range(len(others.terms)):
        term = others.terms[p]
        if term < len(least) and others.weights[p] > least[term]:
            offer(heaviest, least, term, int(others.weights[p] * BILLION), 0)
    for row in range(len(cutoffs)):
        for p in range(own.starts[row], own.starts[row + 1]):
            if own.terms[p] < len(least):
                cutoffs[row] = max(cutoffs[row], own.weights[p] * least[own.terms[p]] - MARGIN)

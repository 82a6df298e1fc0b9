"""Ridge regression on sparse weights, and the held-out scores by which linear models are blended and judged."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.errors import require

Array = NDArray[Any]
Solver = Callable[[Any, Array], list[Array]]
"""Takes documents by terms and their known answers; gives several models, each an array of terms by outputs."""

FOLDS = 5
# From this many documents on, one fold is a large enough sample, and the others would only cost time.
ONE_FOLD_FROM = 5_000
TOLERANCE = 3e-3


def ridge(matrix: Any, targets: Array, penalty: float) -> Array:
    """The weights that best give each column of targets, less its mean.

    Solved for documents, which are fewer than terms, and for all columns at once, so a step reads the matrix twice.
    """
    linalg = require("scipy.sparse.linalg", "mining")
    centred = (targets - targets.mean(axis=0)).astype(np.float32)

    def step(flat: Array) -> Array:
        duals = flat.reshape(centred.shape)
        return np.ravel(matrix @ (matrix.T @ duals) + np.float32(penalty) * duals)

    system = linalg.LinearOperator((centred.size, centred.size), step, dtype=np.float32)
    duals, _ = linalg.cg(system, centred.ravel(), rtol=TOLERANCE)
    return np.asarray(matrix.T @ duals.reshape(centred.shape))


def held_out_scores(matrix: Any, answers: Array, strata: Array, solve: Solver, seed: int) -> tuple[Array, Array]:
    """Rows, and their scores (rows by outputs by models) under models that never saw them."""
    count = len(answers)
    folds = np.empty(count, int)
    folds[np.lexsort((np.random.default_rng(seed).random(count), strata))] = np.arange(count) % FOLDS
    rows, scores = [], []
    for fold in range(1 if count >= ONE_FOLD_FROM else min(FOLDS, count)):
        held = folds == fold
        unseen = matrix[held]
        rows.append(np.flatnonzero(held))
        scores.append(np.stack([unseen @ model for model in solve(matrix[~held], answers[~held])], axis=-1))
    return np.concatenate(rows), np.concatenate(scores).astype(np.float64)


def blended_by_the_other_half(scores: Array, fit_blend: Callable[[Array], Array]) -> Array:
    """Each row's blended scores. `fit_blend` takes a mask of rows, and is never shown the rows that it will blend."""
    blended = np.empty(scores.shape[:2])
    even = np.arange(len(scores)) % 2 == 0
    for half in (even, ~even):
        blended[half] = scores[half] @ fit_blend(~half)
    return blended

"""Learning a number: two ridge regressions, blended into one table of term weights."""

import re
from typing import Any

import numpy as np

from bowsql.errors import UsageError, require
from bowsql.mining.learning.linear import Array, blended_by_the_other_half, held_out_scores, ridge
from bowsql.mining.learning.task import Fit, Measure, Task, UnlearnableError

NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*", re.IGNORECASE)
# Past this, squares overflow.
LARGEST = 1e100
# One model follows the targets closely; the other is cautious, and favours terms that lean one way on their own.
CLOSE_PENALTY, CAUTIOUS_PENALTY = 0.5, 4.0
USUAL_BLEND = np.array([0.5, 0.5])
# A term's lean is taken as if this many more documents, all average, held it; and none counts for less than the floor.
LEAN_DOCUMENTS, LEAN_FLOOR = 50, 0.05


class Predict(Task):
    command = "predict"

    def answers(self, column: str, values: Array, ids: Array) -> Array:
        for id, value in zip(ids.tolist(), values, strict=True):
            if not NUMBER.fullmatch(value):
                raise UsageError(
                    f"{column} is not a number in document {id!r}: {value[:40]!r}. "
                    "Correct or empty that value, or use `classify --label` for categories."
                )
            if abs(float(value)) > LARGEST:
                raise UsageError(f"{column} is beyond {LARGEST:g} in document {id!r}. Correct or rescale it.")
        return values.astype(np.float64)

    def fit(self, column: str, matrix: Any, answers: Array) -> Fit:
        low, high, mean, spread = answers.min(), answers.max(), answers.mean(), answers.std()
        if low == high or not spread:
            raise UnlearnableError(f"Every filled {column} is {low:g}. Fill in some with another value.")
        targets = (answers - mean) / spread
        rows, scores = held_out_scores(matrix, targets, np.zeros(len(targets)), _solve, self.seed)
        blended = blended_by_the_other_half(scores, lambda use: _blend(scores[use, 0], targets[rows][use]))
        blend = _blend(scores[:, 0], targets[rows])

        sums = mean + spread * blended[:, 0]
        guessed = sums.clip(low, high)
        errors = answers[rows] - guessed, answers[rows] - mean
        rmse = Measure("rmse", *(np.sqrt(np.mean(each**2)) for each in errors))
        mae = Measure("mae", *(np.mean(np.abs(each)) for each in errors))
        r2 = Measure("r2", 1 - (rmse.model / rmse.baseline) ** 2 if rmse.baseline else np.nan, 0.0)
        output = {"intercept": mean, "documents": len(answers), "held_out": len(rows), "lowest": low, "highest": high}
        return Fit(
            weights=np.stack(_solve(matrix, targets), axis=-1) @ blend * spread,
            outputs={name: np.array([value]) for name, value in output.items()},
            examples=np.zeros(1, int),
            held_rows=rows,
            held_out={"output": np.zeros_like(rows), "prediction": guessed, "score": sums, "actual": answers[rows]},
            measures=[rmse, mae, r2],
            verdict=f"RMSE {rmse.model:.4g}, against {rmse.baseline:.4g} for always giving the mean "
            f"(mean absolute error {mae.model:.4g} against {mae.baseline:.4g}; R² {r2.model:.2f})",
            # A smaller gain is what noise gives.
            beats_baseline=r2.model > 2 / len(rows),
        )


def _solve(matrix: Any, targets: Array) -> list[Array]:
    lean = np.abs(matrix.T @ (targets - targets.mean())) / (matrix.sum(axis=0) + LEAN_DOCUMENTS * matrix.data.mean())
    scale = np.sqrt(lean + LEAN_FLOOR).astype(np.float32)
    scaled = matrix.copy()
    scaled.data *= scale[scaled.indices]
    # Back to unit length on average, which is what the penalty assumes.
    length = np.linalg.norm(scaled.data) / np.float32(np.sqrt(len(targets)))
    scaled.data /= length
    cautious = ridge(scaled, targets[:, None], CAUTIOUS_PENALTY) * (scale / length)[:, None]
    return [ridge(matrix, targets[:, None], CLOSE_PENALTY), cautious]


def _blend(scores: Array, actual: Array) -> Array:
    """The blend with the least squared error, the usual one counting as one more observation of each part."""
    nnls = require("scipy.optimize", "mining").nnls
    return np.asarray(nnls(np.vstack([scores, np.eye(len(USUAL_BLEND))]), np.concatenate([actual, USUAL_BLEND]))[0])

"""Learning labels: ridge regression and complement naive Bayes, blended into one table of term weights."""

from typing import Any

import numpy as np

from bowsql.errors import RefusedError, require
from bowsql.mining.learning.linear import Array, blended_by_the_other_half, held_out_scores, ridge
from bowsql.mining.learning.task import Fit, Measure, Task, UnlearnableError
from bowsql.mining.weights import for_products

MOST_LABELS = 1_000
MOST_CELLS = 50_000_000
BYTES_PER_CELL = 40
PENALTY = 1.0
SMOOTHING = 0.3
# The parts of ridge, naive Bayes and the labels' log shares, until held-out documents say otherwise.
USUAL_BLEND = np.array([5.0, 1.0, 0.5])
# In log-odds. Smaller weights are most of the table, and hardly ever change a prediction.
SMALLEST_WEIGHT = 0.05
# In log-likelihood, over guessing by the labels' shares.
CLEAR_GAIN = 2


class Classify(Task):
    command = "classify"

    def answers(self, column: str, values: Array, ids: Array) -> Array:
        """Each label's place in text order."""
        places = {label: place for place, label in enumerate(sorted(set(values)))}
        return np.array([places[label] for label in values])

    def fit(self, column: str, matrix: Any, answers: Array) -> Fit:
        labels, examples, counts = _commonest_first(answers)
        self._check_size(column, len(counts), matrix.shape)
        log_shares = np.log(counts) - np.log(counts).mean()

        def solve(matrix: Any, labels: Array) -> list[Array]:
            members = (labels[:, None] == np.arange(len(counts))).astype(np.float32)
            matrix = for_products(matrix, self.resources.threads)
            return [ridge(matrix, members, PENALTY), _complement_bayes(matrix, members)]

        rows, scores = held_out_scores(matrix, labels, labels, solve, self.seed)
        scores = np.dstack([scores, np.broadcast_to(log_shares, scores.shape[:2])])
        actual = labels[rows]
        # A label's only document cannot be recognised once it is held out, and so says nothing about the blend.
        telling = counts[actual] > 1
        odds = blended_by_the_other_half(scores, lambda use: _blend(scores[use & telling], actual[use & telling]))
        *parts, prior = _blend(scores[telling], actual[telling])

        by_ridge, by_bayes = solve(matrix, labels)
        weights = np.float32(parts[0]) * by_ridge + np.float32(parts[1]) * by_bayes
        # Only differences between labels matter, so a term's middle weight may as well be 0.
        weights -= np.median(weights, axis=1, keepdims=True)
        weights[np.abs(weights) < SMALLEST_WEIGHT] = 0

        guessed, logs = odds.argmax(axis=1), _log_probabilities(odds)
        gain = logs[np.arange(len(rows)), actual] - np.log(counts / len(labels))[actual]
        per_label = _per_label(actual, guessed, len(counts))
        accuracy = Measure("accuracy", np.mean(guessed == actual), np.mean(actual == 0))
        f1_of_baseline = _per_label(actual, np.zeros_like(actual), len(counts))["f1"]
        tested = np.unique(actual)
        f1 = Measure("macro_f1", per_label["f1"][tested].mean(), f1_of_baseline[tested].mean())
        return Fit(
            weights=weights,
            outputs={
                "intercept": prior * log_shares if prior else np.zeros(len(counts)),
                "documents": counts,
                **per_label,
            },
            examples=examples,
            held_rows=rows,
            held_out={"output": guessed, "score": np.exp(logs.max(axis=1))},
            measures=[accuracy, f1],
            verdict=f"accuracy {accuracy.model:.1%}, against {accuracy.baseline:.1%} for always giving the commonest "
            f"label (macro F1 {f1.model:.2f} against {f1.baseline:.2f})",
            # Lucky guesses can raise either measure, but rarely make the actual labels this much likelier.
            beats_baseline=f1.model > f1.baseline and gain[telling].sum() > CLEAR_GAIN,
        )

    def _check_size(self, column: str, labels: int, shape: tuple[int, int]) -> None:
        if labels < 2:
            raise UnlearnableError(f"Every labelled document has the same {column}. Label some with a second value.")
        if labels > MOST_LABELS:
            raise RefusedError(
                f"{column} has {labels:,} different values, and `classify` takes up to {MOST_LABELS:,}. "
                "Merge rare labels, or use `predict --target` for a number."
            )
        limit = self.resources.memory_limit
        most = min(MOST_CELLS, limit // BYTES_PER_CELL) if limit else MOST_CELLS
        if labels * sum(shape) > most:
            raise RefusedError(
                f"{labels:,} labels for {shape[0]:,} documents and {shape[1]:,} terms need more than {most:,} cells. "
                f"Merge rare labels or build with --min-df 2{', or raise --memory-limit' * (most < MOST_CELLS)}."
            )


def _commonest_first(answers: Array) -> tuple[Array, Array, Array]:
    """Labels numbered so that a tie goes to the commoner one; a row that has each; and how many rows do."""
    _, examples, labels, counts = np.unique(answers, return_index=True, return_inverse=True, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return np.argsort(order)[labels], examples[order], counts[order]


def _complement_bayes(matrix: Any, members: Array) -> Array:
    """A term speaks for a label as far as it is rare among the other labels' documents."""
    inside = matrix.T @ members
    total = inside.sum(axis=1, keepdims=True)
    outside = total - inside + SMOOTHING
    seen = total > 0
    weights = np.log(outside.sum(axis=0, where=seen) / outside)
    return np.asarray((weights - weights.mean(axis=1, keepdims=True)) * seen)


def _log_probabilities(odds: Array) -> Array:
    return np.asarray(require("scipy.special", "mining").log_softmax(odds, axis=1))


def _blend(scores: Array, actual: Array) -> Array:
    """The blend that makes the actual labels likeliest. With few documents it stays near the usual one."""
    of_actual = scores[np.arange(len(actual)), actual].sum(axis=0)
    flat = scores.reshape(-1, len(USUAL_BLEND))

    def loss_and_slope(blend: Array) -> tuple[float, Array]:
        logs = _log_probabilities((flat @ blend).reshape(scores.shape[:2]))
        strayed = blend / USUAL_BLEND - 1
        loss = strayed @ strayed / 2 - logs[np.arange(len(actual)), actual].sum()
        return loss, strayed / USUAL_BLEND + np.exp(logs).ravel() @ flat - of_actual

    if not len(actual):
        return USUAL_BLEND
    minimize = require("scipy.optimize", "mining").minimize
    return np.asarray(minimize(loss_and_slope, USUAL_BLEND, jac=True, bounds=[(0, None)] * len(USUAL_BLEND)).x)


def _per_label(actual: Array, guessed: Array, labels: int) -> dict[str, Array]:
    """NaN where nothing was there to count."""
    right, has, given = (np.bincount(each, minlength=labels) for each in (actual[actual == guessed], actual, guessed))
    with np.errstate(invalid="ignore"):
        return {"held_out": has, "precision": right / given, "recall": right / has, "f1": 2 * right / (has + given)}

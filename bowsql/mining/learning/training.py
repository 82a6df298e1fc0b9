"""The steps that `classify` and `predict` share: read the filled values, fit each partition, publish and apply."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from bowsql.engines.base import kind_of
from bowsql.errors import UsageError
from bowsql.mining.learning.linear import Array
from bowsql.mining.learning.model import TABLES, apply_model, script_values
from bowsql.mining.learning.task import Fit, Task, UnlearnableError
from bowsql.mining.weights import read_weights, solver_threads
from bowsql.output.result import counted
from bowsql.pipeline import store
from bowsql.pipeline.documents import kept_columns
from bowsql.pipeline.lookup import find_column
from bowsql.pipeline.session import Session

# With fewer held-out documents, the quality figures are called rough.
ENOUGH_HELD_OUT = 100
MOST_PARTITIONS_TOLD = 10


@dataclass(frozen=True)
class Learned:
    """A partition's fit, with the document number of each row and the term number of each column."""

    part: int
    docs: Array
    terms: Array
    fit: Fit


def learn(session: Session, task: Task, name: str) -> list[str]:
    """Publish the model's tables and the predictions. Returns what to tell the user."""
    types = kept_columns(session)
    column = find_column(types, task.option, name)
    store.check_result_names(session, list(TABLES))
    session.stage("mining/learning/values", "known", column=column, is_number=kind_of(types[column]) == "number")
    filled = session.fetch("mining/learning/filled")
    if not len(filled):
        raise UsageError(f"No document has a value in {column}, so there is nothing to learn from. Fill in some.")
    docs, values, ids = (filled[name].to_numpy() for name in ("doc", "value", "id"))
    with solver_threads(session, "scipy.sparse.linalg"):
        outcomes = dict(_fit_partitions(session, task, column, docs, task.answers(column, values, ids)))
    learned = [each for each in outcomes.values() if isinstance(each, Learned)]
    if not learned:
        reason = next(iter(outcomes.values()), f"No document with a value in {column} has any terms. Check --body.")
        raise UsageError(f"{'No partition can be learned from. ' * bool(session.settings.partition_by)}{reason}")

    session.progress("Applying the model", None)
    _stage_model(session, task, column, learned)
    apply_model(session, task.command, session.inline("mining/learning/asked", doc=None))
    session.stage(f"mining/learning/{task.command}_predictions", "predictions", **script_values(session, task.command))
    notes = [*_quality_notes(session, column, outcomes), *_prediction_notes(session, column)]
    store.save_results(session, {name: (session.tables[name], comment) for name, comment in TABLES.items()})
    return notes


def _fit_partitions(
    session: Session, task: Task, column: str, docs: Array, answers: Array
) -> Iterator[tuple[int, Learned | UnlearnableError]]:
    """Partitions with no filled document that has terms are left out."""
    session.progress("Reading the weights", None)
    partitions = read_weights(session)
    row_of = np.full(session.state.documents, -1)
    row_of[docs] = np.arange(len(docs))
    for done, (part, weights) in enumerate(partitions.items()):
        session.progress("Learning", done / len(partitions) if len(partitions) > 1 else None)
        rows = row_of[weights.docs]
        if (has_value := rows >= 0).any():
            matrix = weights.matrix[has_value]
            used = np.flatnonzero(np.bincount(matrix.indices))
            try:
                fit = task.fit(column, matrix[:, used], answers[rows[has_value]])
                yield part, Learned(part, weights.docs[has_value], weights.terms[used], fit)
            except UnlearnableError as error:
                yield part, error


def _stage_model(session: Session, task: Task, column: str, learned: list[Learned]) -> None:
    """Send the fits to the database, with outputs numbered across partitions, and give them users' names."""
    tables: dict[str, list[pa.Table]] = {}
    first = 0
    for each in learned:
        for name, columns in _columns(each, first).items():
            arrays = {key: pa.array(values, from_pandas=True) for key, values in columns.items()}
            tables.setdefault(name, []).append(pa.table(arrays))
        first += len(each.fit.examples)
    for name, pieces in tables.items():
        session.load(f"fitted_{name}", pa.concat_tables(pieces))
    for name in tables:
        session.stage(f"mining/learning/{name}", f"model_{name}", **script_values(session, task.command, column))


def _columns(learned: Learned, first: int) -> dict[str, Mapping[str, Any]]:
    fit = learned.fit
    terms, outputs = np.nonzero(fit.weights)
    names, of_model, of_baseline = map(list, zip(*fit.measures, strict=True))
    return {
        "labels": {
            "output": first + np.arange(len(fit.examples)),
            "example": learned.docs[fit.examples],
            **fit.outputs,
        },
        "terms": {"output": first + outputs, "term": learned.terms[terms], "weight": fit.weights[terms, outputs]},
        "held_out": {**fit.held_out, "doc": learned.docs[fit.held_rows], "output": first + fit.held_out["output"]},
        "quality": {
            "part": [learned.part] * len(names),
            "measure": names,
            "model": np.array(of_model),
            "baseline": np.array(of_baseline),
            "held_out": [len(fit.held_rows)] * len(names),
        },
    }


def _quality_notes(session: Session, column: str, outcomes: Mapping[int, Learned | UnlearnableError]) -> list[str]:
    by = session.settings.partition_by
    parts = session.rows("mining/learning/parts", n=MOST_PARTITIONS_TOLD + 1)
    notes = []
    for part, value in parts[:MOST_PARTITIONS_TOLD]:
        outcome = outcomes.get(part, f"No document with terms has a value in {column}.")
        told = _quality(column, outcome) if isinstance(outcome, Learned) else [f"Nothing was learned. {outcome}"]
        notes += [f"{by} {value}: {' '.join(told)}"] if by else told
    return notes + [f"`--show quality` has the figures for every {by}."] * (len(parts) > MOST_PARTITIONS_TOLD)


def _quality(column: str, learned: Learned) -> list[str]:
    fit, held = learned.fit, len(learned.fit.held_rows)
    return [
        f"Learned {column} from {counted(len(learned.docs), 'document')}. On {held:,} held out: {fit.verdict}.",
        *["The model is not clearly better than that baseline, so do not rely on it."] * (not fit.beats_baseline),
        *["With so few documents, these figures are rough."] * (held < ENOUGH_HELD_OUT),
    ]


def _prediction_notes(session: Session, column: str) -> list[str]:
    tally = session.first("mining/learning/tally")
    if tally.asked:
        notes = [f"Predicted {column} for {counted(tally.predicted, 'document')}, in the table predictions."]
    else:
        notes = [f"Every document has a value in {column}, so none was predicted. Try --show terms or --explain ID."]
    exceptions = {
        "Filled but without terms, and so not learned from": tally.filled_but_empty,
        "Without terms or without a model, and so given a null prediction": tally.asked - tally.predicted,
        "With no term that the model weighs, and so given the baseline's answer": tally.guessed,
    }
    return notes + [f"{what}: {counted(number, 'document')}." for what, number in exceptions.items() if number]

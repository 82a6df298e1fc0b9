"""The steps that `classify` and `predict` share: read the filled values, fit each partition, publish and apply."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from bowsql.errors import RefusedError, UsageError
from bowsql.mining.learning.linear import Array
from bowsql.mining.learning.model import OPTIONS, TABLES, Weights, column_values, prediction_notes, save_model
from bowsql.mining.learning.task import Fit, Task, UnlearnableError
from bowsql.mining.weights import read_weights, solver_threads
from bowsql.output.result import counted
from bowsql.pipeline.lookup import find_column, kept_columns
from bowsql.pipeline.results import check_result_names
from bowsql.pipeline.session import Relation, Session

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


def learn(session: Session, task: Task, name: str, part: int | None) -> list[str]:
    """Publish the model's tables and the predictions. Returns what to tell the user, of `part` alone if it is given."""
    types = kept_columns(session)
    column = find_column(types, OPTIONS[task.command], name)
    check_result_names(session, TABLES)
    values = session.copy(column_values(session, column, types))
    with solver_threads(session, "scipy.sparse.linalg"):
        outcomes = dict(_fit_partitions(session, task, column, session.inline("mining/learning/filled", values), part))
    learned = [each for each in outcomes.values() if isinstance(each, Learned)]
    if not learned:
        reasons = (reason for number, reason in outcomes.items() if part in (None, number))
        reason = next(reasons, f"No document with a value in {column} has any terms. Check --body.")
        raise UsageError(f"{'No partition can be learned from. ' * (part is None)}{reason}")

    session.progress("Applying the model", None)
    tables = _stage_model(session, task, column, learned)
    weights = Weights(task.command, tables["model_terms"], tables["model_labels"])
    asked = session.inline("mining/learning/unfilled", values)
    predictions = weights.predictions(session, asked, session.stored.documents_terms)
    notes = _quality_notes(session, column, outcomes, part)
    notes += prediction_notes(session, predictions, column, "predictions", part) or [
        f"Every document has a value in {column}, so none was predicted. Try --show terms or --explain ID."
    ]
    if unlearned := session.count(session.inline("mining/learning/unlearned", values, part=part)):
        notes.append(f"Filled but without terms, and so not learned from: {counted(unlearned, 'document')}.")
    return notes + save_model(session, task.command, column, tables | {"predictions": predictions})


def _fit_partitions(
    session: Session, task: Task, column: str, filled: Relation, told_part: int | None
) -> Iterator[tuple[int, Learned | UnlearnableError]]:
    """Partitions with no filled document that has terms are left out."""
    known = session.read(filled)
    if not len(known):
        raise UsageError(f"No document has a value in {column}, so there is nothing to learn from. Fill in some.")
    docs, values, ids = (known[name].to_numpy() for name in ("doc", "value", "id"))
    row_of = np.zeros(session.state.numbering.next_doc, int)
    row_of[docs] = np.arange(len(docs))
    session.progress("Reading the weights", None)
    partitions = read_weights(session, filled)
    for done, (part, weights) in enumerate(partitions.items()):
        session.progress("Learning", done / len(partitions) if len(partitions) > 1 else None)
        rows = row_of[weights.docs]
        try:
            fit = task.fit(column, weights.matrix, task.answers(column, values[rows], ids[rows]))
            yield part, Learned(part, weights.docs, weights.terms, fit)
        except UnlearnableError as error:
            yield part, error
        except (UsageError, RefusedError) as error:
            if told_part in (None, part):
                raise
            message = (
                f"Every partition is learned, and another's {column} cannot be. Without --partition, this says why."
            )
            raise type(error)(message) from None


def _stage_model(session: Session, task: Task, column: str, learned: list[Learned]) -> dict[str, Relation]:
    """Send the fits to the database, with outputs numbered across partitions, and give them users' names."""
    pieces: dict[str, list[pa.Table]] = {}
    first = 0
    for each in learned:
        for name, columns in _columns(each, first).items():
            arrays = {key: pa.array(values, from_pandas=True) for key, values in columns.items()}
            pieces.setdefault(name, []).append(pa.table(arrays))
        first += len(each.fit.examples)
    stored, staged = session.stored, dict[str, Relation]()
    corpus = stored.bowsql_documents, stored.documents, stored.vocabulary, stored.bowsql_parts
    values = {"column": column, "command": task.command, "by_label": task.command == "classify"}
    for name, tables in pieces.items():
        fitted = session.load("fitted", pa.concat_tables(tables))
        staged[f"model_{name}"] = session.stage(f"mining/learning/{name}", fitted, *corpus, *staged.values(), **values)
    return staged


def _columns(learned: Learned, first: int) -> dict[str, Mapping[str, Any]]:
    fit = learned.fit
    terms, outputs = np.nonzero(fit.weights)
    names, of_model, of_baseline = map(list, zip(*fit.measures, strict=True))
    return {
        "labels": {
            "output": first + np.arange(len(fit.examples)),
            "example": learned.docs[fit.examples],
            **dict.fromkeys(("precision", "recall", "f1", "lowest", "highest"), np.full(len(fit.examples), np.nan)),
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


def _quality_notes(
    session: Session, column: str, outcomes: Mapping[int, Learned | UnlearnableError], told_part: int | None
) -> list[str]:
    by = session.settings.partition_by
    parts = session.rows(
        "mining/learning/parts", session.stored.bowsql_parts, part=told_part, n=MOST_PARTITIONS_TOLD + 1
    )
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

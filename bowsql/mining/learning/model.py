"""The stored models: which there are, what their tables are called, and applying one."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from bowsql.engines.base import kind_of
from bowsql.errors import NotFoundError
from bowsql.mining.functions import define_functions
from bowsql.output.result import counted
from bowsql.pipeline.registry import partition_column
from bowsql.pipeline.results import NewResult, StoredResult, save_results, stored_results
from bowsql.pipeline.session import Relation, Session

TABLES = {
    "predictions": "One row is a document that has no {column}, with what the model gives it.",
    "model_terms": "One row is a term's weight for a label, or for the target, of {column}. Multiply it by freq_norm.",
    "model_labels": "One row is a label, or the target, of {column}, with the intercept that its sum starts from.",
    "model_quality": "One row is a measure of how well {column} was predicted when held out, beside a baseline's.",
    "model_held_out": "One row is a document with its {column}, and what a model that never saw it predicted.",
}
OPTIONS = {"classify": "--label", "predict": "--target"}
LONGEST_SUFFIX = 30


@dataclass(frozen=True)
class Model:
    """Five tables. Those with no suffix hold the model that was learned last."""

    command: str
    column: str
    suffix: str
    # By kind. A user may have dropped or renamed some.
    results: Mapping[str, StoredResult]

    @property
    def can_predict(self) -> bool:
        return {"model_terms", "model_labels"} <= self.results.keys()

    def table(self, session: Session, kind: str) -> Relation:
        if kind not in self.results:
            raise NotFoundError(
                f"The model of {self.column} has lost its table {kind}{self.suffix}. "
                f"Run `bowsql {self.command} {OPTIONS[self.command]} {self.column}` again."
            )
        return session.stored[kind + self.suffix].called(kind)

    def weights(self, session: Session) -> "Weights":
        return Weights(self.command, self.table(session, "model_terms"), self.table(session, "model_labels"))


@dataclass(frozen=True)
class Weights:
    """What it takes to apply a model, stored or not."""

    command: str
    terms: Relation
    labels: Relation

    def sums(self, session: Session, asked: Relation, vectors: Relation) -> Relation:
        tables = {"asked": asked, "vectors": vectors, "model_terms": self.terms, "model_labels": self.labels}
        return session.inline("mining/learning/sums", **tables, by_label=self.command == "classify")

    def predictions(self, session: Session, asked: Relation, vectors: Relation) -> Relation:
        return session.stage("mining/learning/predictions", self.sums(session, asked, vectors), asked=asked)


def models_among(results: Mapping[str, StoredResult]) -> list[Model]:
    """The last learned first."""
    tables: dict[tuple[str, str, str], dict[str, StoredResult]] = {}
    for name, result in results.items():
        if result.kind in TABLES and result.options:
            key = result.options["command"], result.options["column"], name.removeprefix(result.kind)
            tables.setdefault(key, {})[result.kind] = result
    models = [Model(*key, own) for key, own in tables.items()]
    return sorted(models, key=lambda model: (not model.suffix, _turn(model)), reverse=True)


def open_model(session: Session, command: str, column: object) -> Model:
    """The model of this column, or else the last one that this command learned."""
    models = [model for model in models_among(stored_results(session)) if model.can_predict]
    named = [model for model in models if column is None or model.column.lower() == str(column).lower()]
    if own := [model for model in named if model.command == command]:
        return own[0]
    if named:
        raise NotFoundError(
            f"The model of {named[0].column} comes from `{named[0].command}`. Ask that command, "
            f"or give {OPTIONS[command]} COL."
        )
    if models:
        columns = ", ".join(sorted({model.column for model in models}))
        raise NotFoundError(f"There is no model of {column!r}. The corpus has one of {columns}.")
    raise NotFoundError(f"There is no model. Run `bowsql {command} {OPTIONS[command]} COL` first.")


def save_model(session: Session, command: str, column: str, rows: Mapping[str, Relation]) -> list[str]:
    """Store the tables of each kind, and publish. Returns what to tell the user."""
    models = models_among(stored_results(session))
    # A column keeps its names even when a change of the text settings has emptied its tables.
    suffixes = {
        each.column: each.suffix for each in models_among(stored_results(session, emptied_too=True)) if each.suffix
    }
    results, notes = {}, []
    for last in models:
        if not last.suffix and last.can_predict and last.column not in (column, *suffixes):
            suffix = suffixes[last.column] = _free_suffix(session, last.column, suffixes)
            for kind, stored in last.results.items():
                kept = session.inline(
                    "mining/learning/with_part_value",
                    rows=last.table(session, kind),
                    partition=partition_column(session.settings),
                )
                comment = TABLES[kind].format(column=last.column)
                results[kind + suffix] = NewResult(kept, comment, kind, stored.options, copy_of=stored)
            notes.append(f"The model of {last.column} stays, with its predictions in predictions{suffix}.")
    if suffixes.keys() - {column}:
        suffixes.setdefault(column, _free_suffix(session, column, suffixes))
        notes.append(
            f"The same rows are in predictions{suffixes[column]}, which a model of another column leaves alone."
        )
    options = {"command": command, "column": column, "turn": max(map(_turn, models), default=0) + 1}
    for suffix in {"", suffixes.get(column, "")}:
        for kind, comment in TABLES.items():
            results[kind + suffix] = NewResult(rows[kind], comment.format(column=column), kind, options)
    save_results(session, results)
    return notes + define_functions(session)


def column_values(session: Session, column: str, types: Mapping[str, str], ids: Relation | None = None) -> Relation:
    """The value of every document, or of those with these ids. A column that has gone is empty throughout."""
    tables = [session.stored.bowsql_documents, session.stored.documents]
    return session.inline(
        "mining/learning/values",
        *(session.matching(table, ids, id="id") if ids else table for table in tables),
        column=column if column in types else None,
        is_number=kind_of(types.get(column, "")) == "number",
    )


def prediction_notes(
    session: Session, predictions: Relation, column: str, table: str | None, part: int | None = None
) -> list[str]:
    """Nothing, if nothing was asked. Predictions that go to no `table` are those of new texts."""
    noun, where = ("document", f", in the table {table}") if table else ("text", "")
    tally = session.first("mining/learning/tally", predictions, part=part)
    exceptions = {
        "Without terms or without a model, and so given a null prediction": tally.asked - tally.predicted,
        "With no term that the model weighs, and so given the baseline's answer": tally.guessed,
    }
    notes = [f"Predicted {column} for {counted(tally.predicted, noun)}{where}."] * bool(tally.asked)
    return notes + [f"{which}: {counted(number, noun)}." for which, number in exceptions.items() if number]


def _turn(model: Model) -> int:
    """Two models may be learned within one second, so they are counted."""
    return max(int(result.options.get("turn", 0)) for result in model.results.values())


def _free_suffix(session: Session, column: str, in_use: Mapping[str, str]) -> str:
    """The column's name as every engine takes it, with a number if that is taken."""
    taken = session.engine.objects().keys()
    plain = "_" + (re.sub("[^a-z0-9]+", "_", column.lower())[:LONGEST_SUFFIX].strip("_") or "model")
    suffixes = (plain if number == 1 else f"{plain}_{number}" for number in count(1))
    return next(each for each in suffixes if each not in in_use.values() and taken.isdisjoint(k + each for k in TABLES))

"""Models outlive changes to the corpus: whichever documents have no value have a prediction."""

from collections.abc import Mapping
from itertools import groupby
from operator import attrgetter

from bowsql.mining.learning.model import OPTIONS, Model, column_values, models_among, prediction_notes
from bowsql.mining.replacing import replace_rows
from bowsql.pipeline import registry
from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.lookup import kept_columns
from bowsql.pipeline.results import StoredResult, mark_emptied, record_results
from bowsql.pipeline.session import Relation, Session

PARTS_TABLES = ("model_terms", "model_labels", "model_quality")


def follow(session: Session, results: Mapping[str, StoredResult], change: Change) -> list[str]:
    types, notes, by_column = kept_columns(session), [], attrgetter("column")
    # The model that was learned last may be stored twice, and is applied once.
    for _, group in groupby(sorted(models_among(results), key=by_column), by_column):
        copies = list(group)
        for model in copies:
            _forget(session, model, types, change)
        if predicting := [model for model in copies if "predictions" in model.results]:
            notes += _predict(session, predicting, types, change)
    return notes


def upgrade(session: Session, results: Mapping[str, StoredResult]) -> None:
    """Format 1 had one model, whose tables had only its own command's columns, and emptied them at any change."""
    stored = session.stored
    maker = "model_labels" in results and session.first("migrations/0002/model_maker", stored.model_labels)
    corpus = stored.bowsql_documents, stored.bowsql_parts, stored.vocabulary
    for kind, result in results.items():
        lacking = registry.TABLES[kind].types.keys() - {registry.PARTITION, *result.columns}
        rows = session.stage(
            "migrations/0002/model_rows", *corpus, rows=stored[kind], kind=kind, lacking=sorted(lacking)
        )
        session.produce(kind, rows)
    options = {}
    if maker:
        column = maker.label if maker.command == "predict" else _learned_column(session, results)
        options = {"command": maker.command, "column": column}
    record_results(session, {kind: (kind, options) for kind in results})
    if not maker:
        mark_emptied(session, results)


def _forget(session: Session, model: Model, types: Mapping[str, str], change: Change) -> None:
    """Delete what a model says of texts and values that are gone, and of a partition that is."""
    if "model_held_out" in model.results:
        name = f"model_held_out{model.suffix}"
        if change.departed:
            session.delete(name, change.departed, id="id")
        if change.updated:
            values = column_values(session, model.column, types, change.updated)
            session.delete(
                name, _corrected(session, model.table(session, "model_held_out"), values, model.command), id="id"
            )
    if change.departed and session.settings.partition_by:
        gone = session.copy(session.matching(change.departed, session.stored.bowsql_parts, negated=True, part="part"))
        for kind in model.results.keys() & PARTS_TABLES if session.count(gone) else ():
            session.delete(kind + model.suffix, gone, bowsql_part="part")


def _predict(session: Session, copies: list[Model], types: Mapping[str, str], change: Change) -> list[str]:
    first, stored = copies[0], session.stored
    changed = [ids for ids in (change.arrived, change.departed, change.updated) if ids]
    if change.reweighed:
        changed.append(session.matching(stored.bowsql_documents, change.reweighed, part="part"))
    if session.command == "build" or not changed:
        # The column itself may have come or gone, or been filled by SQL.
        values = column_values(session, first.column, types)
        changed.append(session.inline("mining/learning/misfiled", values, first.table(session, "predictions")))
    ids = session.copy(session.union("id", *changed, distinct=True))
    if not (whole := [model for model in copies if model.can_predict]):
        if change.departed:
            for model in copies:
                session.delete(f"predictions{model.suffix}", change.departed, id="id")
        again = f"bowsql {first.command} {OPTIONS[first.command]} {first.column}"
        return [f"Predicted no {first.column}, as a table of its model is gone. Run `{again}` again."]
    asked = session.stage("mining/learning/unfilled", column_values(session, first.column, types, ids))
    predictions = whole[0].weights(session).predictions(session, asked, stored.documents_terms)
    for model in copies:
        replace_rows(session, f"predictions{model.suffix}", "predictions", ids, predictions)
    return prediction_notes(session, predictions, first.column, f"predictions{first.suffix}")


def _corrected(session: Session, held_out: Relation, values: Relation, command: str) -> Relation:
    return session.stage("mining/learning/corrected", held_out, values, by_label=command == "classify")


def _learned_column(session: Session, results: Mapping[str, StoredResult]) -> str:
    """The column that holds the held-out labels, and is empty just where there are predictions."""
    types, stored = kept_columns(session), session.stored
    label_type = session.engine.columns(stored.model_labels)["label"]

    def disagreements(column: str) -> int:
        values, found = column_values(session, column, types), 0
        if "model_held_out" in results:
            found += session.count(_corrected(session, stored.model_held_out, values, "classify"))
        if "predictions" in results:
            found += session.count(session.inline("mining/learning/misfiled", values, stored.predictions))
        return found

    return min([name for name in types if types[name] == label_type] or types, key=disagreements, default="label")

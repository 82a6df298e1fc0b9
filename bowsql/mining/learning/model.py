"""The stored model of `classify` or `predict`: applying it, showing its tables, and explaining one prediction."""

from typing import Any

from bowsql.errors import NotFoundError, UsageError
from bowsql.mining.partitions import partition_column
from bowsql.output.result import Result, counted
from bowsql.pipeline import store
from bowsql.pipeline.lookup import Document
from bowsql.pipeline.session import Session

TABLES = {
    "predictions": "One row is a document that had no label or target, with what the model gives it.",
    "model_terms": "One row is a term's weight for a label, or for the target. Multiply it by freq_norm.",
    "model_labels": "One row is a label, or the target, with the intercept that its sum starts from.",
    "model_quality": "One row is a measure of quality on held-out documents, beside a trivial baseline's.",
    "model_held_out": "One row is a filled document, with what a model that never saw it predicted.",
}
VIEWS = ("predictions", "quality", "labels", "terms", "mistakes")


def script_values(session: Session, command: str, column: str | None = None) -> dict[str, Any]:
    return {
        "by_label": command == "classify",
        "command": command,
        "column": column,
        "partition_column": partition_column(session),
    }


def apply_model(session: Session, command: str, asked: str) -> None:
    """Let scripts use `sums`: what the model adds up for each asked document and output."""
    session.inline("mining/learning/sums", "sums", asked=asked, **script_values(session, command))


def open_model(session: Session, command: str, option: str) -> None:
    """Let scripts use the tables that an earlier run of this command left."""
    store.check_result_names(session, list(TABLES))
    if not store.has_results(session, "model_labels") or TABLES.keys() - session.engine.objects().keys():
        raise NotFoundError(
            f"There is no model, or the corpus has changed since. Run `bowsql {command} {option} COL` first."
        )
    session.tables |= {name: session.engine.published(name) for name in TABLES}
    if (maker := session.first("mining/learning/maker").command) != command:
        raise NotFoundError(f"The stored model comes from `{maker}`. Ask that command, or give {option} COL.")


def show_model(session: Session, command: str, view: str, part: int | None, n: int | None) -> Result:
    rows = session.fetch(f"mining/learning/show_{view}", part=part, n=n, **script_values(session, command))
    return Result(rows, unshown=["term", "has_evidence"])


def explain_prediction(session: Session, command: str, document: Document, against: object, n: int | None) -> Result:
    """Each term's part of a number, or of the winning label's lead over another."""
    apply_model(session, command, session.inline("mining/learning/asked", doc=document.doc))
    outputs = session.rows("mining/learning/outputs", **script_values(session, command))
    if not outputs:
        why = "is in a partition that has no model, or has no weighted terms" if document.length else "has no terms"
        raise NotFoundError(f"{document} {why}, so it has no prediction. `bowsql terms ID` shows a document's terms.")
    best = outputs[0]
    rival = _rival(outputs, against) if command == "classify" else None
    terms = session.fetch("mining/learning/explain", id=document.id, output=best.output, rival=rival and rival.output)
    from_terms = f"{sum(terms['contribution'].to_pylist()):+.4g} from {counted(len(terms), 'term')}"
    if rival:
        note = (
            f"{document}: {best.label} ({best.probability:.1%}) rather than {rival.label} ({rival.probability:.1%}). "
            f"The lead in log-odds is {best.intercept - rival.intercept:+.4g} before any term, and {from_terms}."
        )
    else:
        note = (
            f"{document}: {best.label} {best.prediction:.7g}. That is the mean, {best.intercept:.7g}, and {from_terms}"
        )
        note += "." if best.prediction == best.total else ", held to the range of the filled values."
    return Result(terms.slice(0, n), notes=[note], unshown=["term"])


def _rival(outputs: list[Any], against: object) -> Any:
    if against is None:
        return outputs[1]
    wanted = str(against).lower() if isinstance(against, bool) else str(against)
    if wanted == outputs[0].label:
        raise UsageError(f"{wanted!r} is the prediction itself. Give --against another label.")
    for output in outputs:
        if output.label == wanted:
            return output
    raise NotFoundError(f"The model has no label {wanted!r}. `bowsql classify --show labels` lists them.")

"""Asking a stored model: for its tables, for new texts' predictions, or why it predicts what it does."""

from typing import Any

from bowsql.errors import NotFoundError, UsageError
from bowsql.mining.learning.model import Model, prediction_notes
from bowsql.output.result import Result, counted
from bowsql.pipeline.lookup import Document
from bowsql.pipeline.registry import partition_column
from bowsql.pipeline.session import Session, timestamp
from bowsql.pipeline.store import one_row
from bowsql.questions.new_texts import NewTexts, weigh_texts
from bowsql.questions.openings import with_openings
from bowsql.questions.served import served

# What --show takes, and the table that each reads.
VIEWS = {
    "predictions": "predictions",
    "quality": "model_quality",
    "labels": "model_labels",
    "terms": "model_terms",
    "mistakes": "model_held_out",
}


def origin(session: Session, model: Model, part: int | None) -> str:
    size = session.first("mining/learning/size", model.table(session, "model_labels"), part=part).documents
    when = timestamp(model.results["model_labels"].learned_at)
    return f"The model of {model.column} was learned at {when} UTC, from {counted(size, 'document')}."


def show_model(session: Session, model: Model, view: str, part: int | None, n: int | None) -> Result:
    rows = session.fetch(
        f"mining/learning/show_{view}",
        model.table(session, VIEWS[view]),
        served=served(session),
        by_label=model.command == "classify",
        partition=partition_column(session.settings),
        part=part,
        n=n,
    )
    result = Result(rows, unshown=["term", "has_evidence"])
    return with_openings(session, result) if "title" in rows.column_names else result


def predict_texts(session: Session, model: Model, texts: NewTexts, n: int | None) -> Result:
    vectors = weigh_texts(session, texts)
    asked = session.stage("mining/learning/asked", numbered=texts.numbered, vectors=vectors)
    predictions = model.weights(session).predictions(session, asked, vectors)
    rows = session.fetch("mining/learning/show_new", predictions, partition=partition_column(session.settings), n=n)
    notes = [*texts.notes, *prediction_notes(session, predictions, model.column, None)]
    return with_openings(session, Result(rows, notes=notes, unshown=["has_evidence"]), texts.documents)


def explain_prediction(session: Session, model: Model, document: Document, against: object, n: int | None) -> Result:
    """Each term's part of a number, or of the winning label's lead over another."""
    stored, weights, key = session.stored, model.weights(session), one_row(session, id=document.id)
    numbered, vectors = (
        session.matching(rows, key, id="id") for rows in (stored.bowsql_documents, stored.documents_terms)
    )
    asked = session.inline("mining/learning/asked", numbered=numbered, vectors=vectors)
    outputs = session.rows("mining/learning/outputs", weights.sums(session, asked, vectors))
    if not outputs:
        why = "is in a partition that has no model, or has no weighted terms" if document.length else "has no terms"
        raise NotFoundError(f"{document} {why}, so it has no prediction. `bowsql terms ID` shows a document's terms.")
    best = outputs[0]
    rival = _rival(outputs, against) if model.command == "classify" else None
    terms = session.fetch(
        "mining/learning/explain", weights.terms, vectors=vectors, output=best.output, rival=rival and rival.output
    )
    from_terms = f"{sum(terms['contribution'].to_pylist()):+.4g} from {counted(len(terms), 'term')}"
    if rival:
        note = (
            f"{document}: {best.label} ({best.score:.1%}) rather than {rival.label} ({rival.score:.1%}). "
            f"The lead in log-odds is {best.intercept - rival.intercept:+.4g} before any term, and {from_terms}."
        )
    else:
        note = (
            f"{document}: {best.label} {best.prediction:.7g}. That is the mean, {best.intercept:.7g}, and {from_terms}"
        )
        note += "." if best.prediction == best.score else ", held to the range of the filled values."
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

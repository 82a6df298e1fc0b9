"""One run of `classify` or `predict`: learn a model or open a stored one, then answer from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bowsql.errors import NotFoundError, UsageError
from bowsql.mining.learning import answers
from bowsql.mining.learning.model import OPTIONS, open_model
from bowsql.mining.learning.task import Task
from bowsql.mining.learning.training import learn
from bowsql.output.result import Result
from bowsql.pipeline.lookup import Document, find_partition
from bowsql.pipeline.session import Session
from bowsql.questions.new_texts import given_texts, read_texts
from bowsql.questions.served import find_served
from bowsql.settings.checks import parse_seed
from bowsql.sources.source import Source


@dataclass(frozen=True)
class Request:
    # The column to learn, or the one whose stored model answers.
    column: str | None
    model: str | None
    source: Source
    texts: Sequence[str]
    show: str | None
    explain: object
    against: object
    partition: object
    seed: object
    n: int | None


def run(session: Session, kind: type[Task], request: Request) -> Result:
    _check(kind, request)
    part = find_partition(session, request.partition, required=bool(request.texts))
    document = _document(session, request, part) if request.explain is not None else None
    notes = []
    if request.column is not None:
        notes = learn(session, kind(parse_seed(request.seed), session.engine.resources), request.column, part)
    model = open_model(session, kind.command, request.model)
    if document:
        result = answers.explain_prediction(session, model, document, request.against, request.n)
    elif request.source:
        result = answers.predict_texts(session, model, read_texts(session, request.source, part), request.n)
    elif request.texts:
        result = answers.predict_texts(session, model, given_texts(session, request.texts, part or 0), request.n)
    else:
        result = answers.show_model(session, model, request.show or "predictions", part, request.n)
    result.notes[:0] = notes
    if request.column is None:
        result.notes.append(answers.origin(session, model, part))
    return result


def _document(session: Session, request: Request, part: int | None) -> Document:
    """Within a partition, another's document gets the same answer as one that does not exist."""
    if request.partition is None:
        return find_served(session, [request.explain])[0]
    with suppress(NotFoundError):
        if (document := find_served(session, [request.explain])[0]).part == part:
            return document
    raise NotFoundError(
        f"No document of {session.settings.partition_by} {request.partition} has the id {request.explain!r}."
    )


def _check(kind: type[Task], request: Request) -> None:
    option, explains = OPTIONS[kind.command], request.explain is not None
    questions = {
        "--show": request.show is not None,
        "--explain": explains,
        "--text": request.texts,
        "a source": request.source,
    }
    asked = [name for name, is_given in questions.items() if is_given]
    if request.column is None and request.model is None and not asked:
        raise UsageError(
            f"Give {option} COL to learn a kept column, or --show, --explain, --text or a source for the stored model."
        )
    if request.show not in (None, *answers.VIEWS):
        raise UsageError(f"--show takes one of {', '.join(answers.VIEWS)}, not {request.show!r}.")
    if len(asked) > 1:
        raise UsageError(f"Give {asked[0]} or {asked[1]}, but not both.")
    if request.column is not None and request.model is not None:
        raise UsageError(f"{option} learns a model and --model asks a stored one. Give one of them.")
    if request.column is not None and (request.source or request.texts):
        raise UsageError(f"{option} learns anew. Learn first, then give {asked[0]} alone, or with --model COL.")
    if request.against is not None and not explains:
        raise UsageError("--against goes with --explain ID.")

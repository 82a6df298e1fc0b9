"""One run of `classify` or `predict`: learn a model or open the stored one, then answer from it."""

from dataclasses import dataclass

from bowsql.errors import UsageError
from bowsql.mining.learning import model
from bowsql.mining.learning.task import Task
from bowsql.mining.learning.training import learn
from bowsql.output.result import Result
from bowsql.pipeline.lookup import find_documents, find_partition
from bowsql.pipeline.session import Session
from bowsql.settings.checks import parse_seed


@dataclass(frozen=True)
class Request:
    column: str | None
    show: str | None
    explain: object
    against: object
    partition: object
    seed: object
    n: int | None


def run(session: Session, kind: type[Task], request: Request) -> Result:
    _check(kind, request)
    part = find_partition(session, request.partition)
    documents = find_documents(session, [request.explain]) if request.explain is not None else []
    notes = []
    if request.column is None:
        model.open_model(session, kind.command, kind.option)
    else:
        notes = learn(session, kind(parse_seed(request.seed), session.engine.resources), request.column)
    if documents:
        result = model.explain_prediction(session, kind.command, documents[0], request.against, request.n)
    else:
        result = model.show_model(session, kind.command, request.show or "predictions", part, request.n)
    result.notes[:0] = notes
    return result


def _check(kind: type[Task], request: Request) -> None:
    explains = request.explain is not None
    if request.column is None and request.show is None and not explains:
        raise UsageError(f"Give {kind.option} COL to learn a kept column, or --show or --explain for the stored model.")
    if request.show not in (None, *model.VIEWS):
        raise UsageError(f"--show takes one of {', '.join(model.VIEWS)}, not {request.show!r}.")
    if explains and request.show:
        raise UsageError("Give --show or --explain, but not both.")
    if request.against is not None and not explains:
        raise UsageError("--against goes with --explain ID.")

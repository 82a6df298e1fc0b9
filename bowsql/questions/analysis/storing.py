"""`--into`: an answer's rows as a table beside the corpus."""

from collections.abc import Callable

from bowsql.output.result import Result
from bowsql.pipeline.results import NewResult, check_result_names, save_results, table_name
from bowsql.pipeline.session import Session

COMMENTS = {
    "keywords": "One row is a term that marks a group off from the other documents.",
    "trends": "One row is a word, cluster or topic in a period.",
    "context": "One row is an occurrence of a word, between the text before and after it.",
    "phrases": "One row is two adjacent words that occur together more than by chance.",
}


def answered(session: Session, kind: str, into: str | None, ask: Callable[[], Result]) -> Result:
    if into is None:
        return ask()
    check_result_names(session, [name := table_name(into, kind)], kind)
    result = ask()
    save_results(session, {name: NewResult(session.load(kind, result.to_arrow()), COMMENTS[kind], kind)})
    result.notes.append(f"The rows are in the table {name}.")
    return result

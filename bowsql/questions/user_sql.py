"""Running a user's own SQL beside the corpus."""

import re
from contextlib import nullcontext

from bowsql.output.result import Result
from bowsql.pipeline.session import Session


def run_sql(session: Session, query: str, write: bool, n: int | None) -> Result:
    functions = nullcontext()
    if re.search("bow_(words|is_stopword|stem)", query, re.IGNORECASE):
        state = session.state if session.state.build else session.state.with_options({})
        functions = session.engine.functions(state.analyzer())  # type: ignore[assignment]
    with functions:
        return Result(session.engine.run_user_sql(query, write, n))

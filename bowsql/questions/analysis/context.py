"""`context`: each occurrence of a word, between the words around it."""

import pyarrow as pa

from bowsql.output.result import Result
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import Rows, Step, run_steps
from bowsql.questions.analysis.asked import read_asked, token_steps
from bowsql.questions.analysis.scope import Scope
from bowsql.settings.checks import whole_number

WIDEST = 2_000


def context(scope: Scope, word: str, width: object, n: int | None) -> Result:
    session, width = scope.session, whole_number("--width", width, 0, WIDEST)
    asked = read_asked(scope, [word])
    keys = session.fetch("questions/analysis/asked_keys", asked.tokens)["meaning"].to_pylist()
    holders = session.inline("questions/analysis/holders", session.stored.documents_terms, wanted=asked.terms)
    # Only the texts that fill the rows are read. One that holds a phrase's words may not hold the phrase.
    most = n
    while True:
        chosen = session.stage("questions/analysis/first_holders", scope.documents, holders, n=most)
        table = _occurrences(session, chosen, keys, width, n)
        if most is None or len(table) == n or session.count(chosen) < most:
            break
        most *= 8
    notes = asked.notes or [f"No body holds {word!r}."] * (n != 0 and not len(table))
    return Result(table, notes, unshown=["title"])


def _occurrences(session: Session, chosen: Relation, keys: list[str], width: int, n: int | None) -> pa.Table:
    texts, *to_tokens = token_steps(session.state)
    steps = [
        texts,
        Step("questions/analysis/single_spaced", "texts", result="texts"),
        *to_tokens,
        Step("questions/analysis/hits", "tokens", Rows.INLINE, values={"keys": keys}),
        Step("questions/analysis/passages", "hits texts", values={"width": width}),
    ]
    given = [chosen.called("numbered"), session.stored.documents, session.stored.bowsql_synonyms]
    passages = run_steps(session, steps, given, "passages")["passages"]
    return session.fetch("questions/analysis/context", passages, chosen, width=width, n=n)

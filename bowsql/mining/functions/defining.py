"""Which functions a corpus has, and why one may have to refuse every call."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from bowsql.engines.functions import Function, StoredFunctions, has_functions
from bowsql.mining.functions import selects
from bowsql.mining.functions.composing import Composing
from bowsql.mining.functions.rules import unfollowed_setting
from bowsql.pipeline.results import stored_results
from bowsql.pipeline.session import Relation, Session

Compose = Callable[[Composing, Relation], str]
DOUBLE = "double precision"


def define_functions(session: Session) -> list[str]:
    """Store the functions that are missing or out of date. Returns what to tell the user."""
    if not has_functions(session.engine):
        return []
    stored = StoredFunctions(session.engine)

    def composed(function: Function, compose: Compose | str) -> Function:
        if isinstance(compose, str):
            return replace(function, refusal=f"{function.name} {compose}")
        composing = Composing(session.engine, session.state, session.progress, functions=stored)
        given = [pair for pair in function.parameters.items() if pair[0] != "max_rows"]
        return replace(function, select=compose(composing, composing.stage("functions/arguments", parameters=given)))

    taken = stored.define(composed(*each) for each in _functions(session, stored.hold_unicode))
    return [f"The schema has a function {name} of yours, so bowsql's is not stored." for name in taken]


def _functions(session: Session, holds_unicode: bool) -> Iterator[tuple[Function, Compose | str]]:
    """Each with what composes it, or with why it cannot answer."""
    types, results = session.engine.columns(session.stored.bowsql_documents), stored_results(session)
    part = {"partition_value": types["part_value"]} if session.settings.partition_by else {}
    text, rows, id = {"query_text": "text"}, {"max_rows": "bigint"}, types["id"]
    ranked = {"rank": "integer", "id": id, "title": "text"}

    def unreadable(for_one_word: bool = False) -> str | None:
        if not holds_unicode:
            return "needs a database whose encoding is UTF8."
        option = unfollowed_setting(session.state, for_one_word)
        return option and f"cannot read text as this corpus does, under {option}. Use the bowsql command."

    term = Function("bow_term", "A word's term, or null.", text | part, {"term": "text"})
    search = Function("bow_search", "The best documents for a text.", text | rows | part, ranked | {"score": DOUBLE})
    similar = Function(
        "bow_similar", "A document's closest others.", {"document_id": id} | rows, ranked | {"similarity": DOUBLE}
    )
    yield term, unreadable(for_one_word=True) or selects.term
    yield search, unreadable() or selects.search
    yield similar, selects.similar
    liked = {"document_ids": f"{id}[]"} | rows
    yield Function("bow_recommend", "The closest others to some documents.", liked, similar.columns), selects.recommend

    for function, compose, reason in ((search, selects.search, unreadable()), (similar, selects.similar, None)):
        function = replace(function, name=f"{function.name}_by_subject", comment=f"By subject: {function.comment}")
        if "bowsql_coordinates" in results:
            from bowsql.mining.subjects import asking

            yield function, reason or partial(compose, subjects=asking)
        else:
            yield function, "has no subjects to go by. Run `bowsql related` first."

    columns = {"prediction": "text", "score": DOUBLE}
    function = Function("bow_classify", "What the model learned last gives a text.", text | part, columns)
    if "model_labels" not in results:
        yield function, "has no model to apply. Run `bowsql classify` or `bowsql predict` first."
        return
    labels = session.stored.model_labels
    by_label = session.read(labels, n=1)["bowsql_command"].to_pylist() != ["predict"]
    columns = columns | {"prediction": session.engine.columns(labels)["label"] if by_label else DOUBLE}
    comment = f"The {'label' if by_label else 'number'} that the model learned last gives a text."
    yield (
        replace(function, columns=columns, comment=comment),
        unreadable() or partial(selects.classify, by_label=by_label),
    )

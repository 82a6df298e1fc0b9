"""What becomes of each word of a text, and why."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from bowsql.output.result import Result
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.recipe.counting import load_synonyms, order_steps, word_steps
from bowsql.pipeline.recipe.weighing import bounds
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import run_steps
from bowsql.questions.new_texts import check_analysis, typed_documents


def analyze(session: Session, text: str, partition: object) -> Result:
    check_analysis(session)
    part = find_partition(session, partition) if session.state.documents else None
    return _analyzed(
        session, text, session.stored.bowsql_synonyms, part, session.stored.vocabulary, session.stored.bowsql_parts
    )


def analyze_under(session: Session, text: str, options: Mapping[str, Any]) -> Result:
    """The same under other settings, in an empty scratch database that was given the corpus's state."""
    session, synonyms = load_synonyms(replace(session, state=session.state.with_options(options)))
    return _analyzed(session, text, synonyms, None)


def _analyzed(session: Session, text: str, synonyms: Relation, part: int | None, *corpus: Relation) -> Result:
    documents, state = typed_documents(session, [text]), session.state
    given = [documents, session.inline("questions/one_text", documents).called("numbered"), synonyms]
    made = run_steps(session, [*word_steps(state), *order_steps(state)], given, "tokens lexicon")
    return Result(session.fetch("questions/analyze", *made.values(), *corpus, part=part, **bounds(session.settings)))

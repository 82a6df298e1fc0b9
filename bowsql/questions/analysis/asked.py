"""The words that a user asks about, read as the corpus's documents were."""

from collections.abc import Sequence
from dataclasses import dataclass

from bowsql.errors import UsageError
from bowsql.pipeline.recipe.counting import order_steps, word_steps
from bowsql.pipeline.session import Relation
from bowsql.pipeline.state import State
from bowsql.pipeline.steps import Step, run_steps
from bowsql.questions.analysis.scope import Scope
from bowsql.questions.new_texts import check_analysis, given_texts
from bowsql.text import is_lone_character


@dataclass(frozen=True)
class Asked:
    """The words are items, numbered from 0."""

    tokens: Relation
    # Each item's terms, as `questions/analysis/holders` wants them.
    terms: Relation
    notes: list[str]


def read_asked(scope: Scope, words: Sequence[str]) -> Asked:
    session, stored = scope.session, scope.session.stored
    check_analysis(session)
    if lone := next((word for word in words if is_lone_character(str(word))), None):
        raise UsageError(f"Terms in this script are pairs, so {lone!r} cannot be counted. Give two or more characters.")
    texts = given_texts(session, words, scope.part)
    given = [texts.numbered, texts.documents, stored.bowsql_synonyms]
    tokens = run_steps(session, token_steps(session.state), given, "tokens")["tokens"]
    terms = session.stage("questions/analysis/asked_terms", tokens, stored.vocabulary, part=scope.part)
    found = session.read(terms).to_pylist()
    if termless := set(range(len(words))) - {row["item"] for row in found}:
        raise UsageError(
            f"{words[min(termless)]!r} gives no term, as with a stop word. `bowsql analyze TEXT` shows why."
        )
    unknown = sorted({row["item"] for row in found if row["bowsql_term"] is None})
    return Asked(tokens, terms, [f"No document holds {words[item]!r}." for item in unknown])


def token_steps(state: State) -> list[Step]:
    """The build's own steps, as far as `tokens`."""
    return [*word_steps(state), *(step for step in order_steps(state) if step.makes in ("units", "tokens"))]

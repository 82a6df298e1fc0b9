"""`phrases`: pairs of words that stand side by side more often than chance would put them."""

from dataclasses import replace
from functools import partial

import pyarrow as pa

from bowsql.output.result import Result
from bowsql.pipeline.recipe.counting import in_blocks, word_steps
from bowsql.pipeline.steps import Rows, Step, run_steps
from bowsql.questions.analysis.scope import Scope


def phrases(scope: Scope, n: int | None) -> Result:
    table = find_phrases(scope, n)
    nothing = "No two words, with a space between them, are adjacent in several documents more often than by chance."
    return Result(table, [nothing] * (n != 0 and not len(table)), bars="score")


def find_phrases(scope: Scope, n: int | None) -> pa.Table:
    # A phrase is made of words, even where the terms are runs of characters.
    session = scope.session.under(settings=replace(scope.session.settings, chars=None))
    stored = session.stored
    numbered = session.stage("questions/analysis/sized", scope.documents, stored.documents).called("numbered")
    chunks = session.rows("text/chunks", numbered)
    steps = [
        *word_steps(session.state, chunks),
        Step("questions/analysis/lone_words", "words lexicon"),
        Step("questions/analysis/adjacent", "texts lone_words", run=partial(in_blocks, chunks)),
        Step("questions/analysis/pair_tallies", "adjacent", Rows.INLINE, "tallies", doing="Scoring phrases"),
        Step("questions/analysis/surprise", "tallies", Rows.INLINE),
    ]
    made = run_steps(
        session, steps, [numbered, stored.documents, stored.bowsql_synonyms], "surprise adjacent lone_words"
    )
    table = session.fetch("questions/analysis/phrases", *made.values(), n=n)
    session.drop(*made.values())
    return table

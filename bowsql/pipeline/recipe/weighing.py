"""From counts to unit-length vectors: under fresh weights, or under those that stand."""

from dataclasses import replace

from bowsql.pipeline.recipe.counting import Counted
from bowsql.pipeline.session import Relation, Session, timestamp
from bowsql.pipeline.steps import Relations, Rows, Step, not_stored, room_for, run_steps
from bowsql.settings import Settings
from bowsql.settings.checks import document_bound

WEIGHED = "vocabulary bowsql_parts vocabulary_words bowsql_documents documents_terms"


def bounds(settings: Settings) -> dict[str, object]:
    """--min-df and --max-df, as scripts take them."""
    return {name: text and document_bound(text) for name in ("min_df", "max_df") for text in [getattr(settings, name)]}


def weigh(session: Session, numbered: Relation, counted: Counted, stored: bool) -> Relations:
    """Weigh these documents as a corpus of their own. Gives the `WEIGHED` tables, stored or as scratch tables."""
    *steps, vectors = weighing_steps(session.settings, timestamp())
    steps.append(replace(vectors, room=room_for(session.count(counted.counts), 20)))
    return run_steps(session, steps if stored else not_stored(steps), [numbered.called("numbered"), *counted], WEIGHED)


def weigh_as_stands(session: Session, numbered: Relation, counted: Counted, joins_corpus: bool) -> Relations:
    """New texts' `vocabulary`, `bowsql_documents` and `documents_terms` under the corpus's weights, as scratch tables.

    In a text that only asks a question, a term that the corpus lacks is never pruned.
    """
    values = {"prunes_new_terms": joins_corpus}
    steps = [
        Step("build/60_frequencies", "counts forms", Rows.INLINE),
        Step("change/standing_vocabulary", "frequencies vocabulary bowsql_parts", result="vocabulary", values=values),
        *not_stored(_vector_steps(session.settings)),
    ]
    given = [numbered.called("numbered"), *counted, session.stored.vocabulary, session.stored.bowsql_parts]
    return run_steps(session, steps, given, "vocabulary bowsql_documents documents_terms")


def in_corpus_numbers(session: Session, counted: Counted) -> tuple[Counted, Relation]:
    """The counts under the corpus's numbers for forms and terms, and the forms that are new to it."""
    stored, numbering = session.stored, session.state.numbering
    forms = session.stage(
        "change/known_forms",
        counted.forms,
        stored.vocabulary,
        stored.vocabulary_words,
        next_form=numbering.next_form,
        next_term=numbering.next_term,
    )
    counts = session.inline("change/known_counts", counted.counts, forms)
    return Counted(forms.called("forms"), counts.called("counts")), session.inline("change/new_forms", forms)


def weighing_steps(settings: Settings, now: str) -> list[Step]:
    is_capped, limits = bool(settings.max_terms), bounds(settings)
    return [
        Step("text/part_sizes", "numbered", doing="Weighting terms"),
        Step("build/60_frequencies", "counts forms", Rows.INLINE),
        Step("build/61_vocabulary", "frequencies part_sizes", Rows.INLINE if is_capped else Rows.STORED, values=limits),
        *[Step("text/max_terms", "vocabulary", Rows.STORED, "vocabulary")] * is_capped,
        Step("state/bowsql_parts", "vocabulary part_sizes", Rows.STORED, values=limits | {"now": now}),
        Step("state/vocabulary_words", "forms vocabulary bowsql_parts", Rows.STORED),
        *_vector_steps(settings),
    ]


def _vector_steps(settings: Settings) -> list[Step]:
    by_length = settings.weighting == "bm25"
    reads = "numbered counts vocabulary bowsql_parts" + " relative_lengths" * by_length
    return [
        *[Step("text/relative_lengths", "counts vocabulary bowsql_parts", Rows.INLINE)] * by_length,
        Step("build/70_bowsql_documents", reads, Rows.STORED),
        Step("build/71_documents_terms", "counts vocabulary bowsql_documents", Rows.STORED),
    ]

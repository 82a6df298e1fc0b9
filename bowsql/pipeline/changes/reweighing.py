"""Renewing the weights, and so every score, of the whole corpus or of some partitions. No text is read again."""

from contextlib import AbstractContextManager

from bowsql.errors import SourceError, UsageError
from bowsql.pipeline.changes import pairs
from bowsql.pipeline.changes.standing import Arrivals
from bowsql.pipeline.meanwhile import meanwhile
from bowsql.pipeline.recipe.counting import Counted
from bowsql.pipeline.recipe.weighing import weigh
from bowsql.pipeline.scoring.nominating import load_kernel
from bowsql.pipeline.session import Relation, Session

# From about this many documents, the kernel scores a corpus.
KERNEL_LIKELY_FROM = 1000
_PART_COLUMNS = {
    "vocabulary": "bowsql_part",
    "vocabulary_words": "bowsql_part",
    "bowsql_documents": "part",
    "bowsql_parts": "part",
}


def loading_kernel(session: Session, documents: int) -> AbstractContextManager[None]:
    """If so many documents are likely to need the kernel, load it during the block."""
    return meanwhile(load_kernel if documents >= KERNEL_LIKELY_FROM and session.settings.method != "sql" else None)


def weigh_corpus(session: Session, numbered: Relation, counted: Counted, needs_terms: bool) -> str:
    """Store every table anew. Returns how the pairs were found."""
    documents = session.count(numbered)
    weigh(session, numbered, counted, stored=True)
    session.drop(numbered, *counted)
    if needs_terms and documents:
        _check_terms_remain(session)
    return pairs.score_corpus(session)


def weigh_parts(session: Session, parts: Relation, arrivals: Arrivals | None, departures: Relation | None) -> str:
    """Replace the rows of these partitions, and leave the others' alone."""
    weighed = weigh(session, *gathered(session, arrivals, departures, parts), stored=False)
    former = session.copy(session.matching(session.stored.bowsql_documents, parts, part="part"))
    session.delete("documents_terms", former, id="id")
    for name, column in _PART_COLUMNS.items():
        session.delete(name, parts, **{column: "part"})
    for name, rows in weighed.items():
        session.insert(name, rows)
    return pairs.score_parts(session, weighed, former)


def gathered(
    session: Session, arrivals: Arrivals | None, departures: Relation | None, parts: Relation | None = None
) -> tuple[Relation, Counted]:
    """The documents of these partitions, or all, as a change leaves them, with their counts."""
    stored = session.stored
    staying, terms, words = stored.bowsql_documents, stored.documents_terms, stored.vocabulary_words
    if parts:
        staying = session.matching(staying, parts, part="part")
        words = session.matching(words, parts, bowsql_part="part")
    if departures:
        staying = session.matching(staying, departures, negated=True, doc="doc")
    if parts or departures:
        terms = session.matching(terms, staying, id="id")

    def joined(columns: str, old: Relation, new: Relation | None, name: str) -> Relation:
        return session.copy(session.union(columns, old, new)).called(name)

    numbered, counts, forms = (
        (arrivals.numbered, arrivals.counted.counts, arrivals.new_forms) if arrivals else [None] * 3
    )
    count_columns = ", ".join(["doc, term_number, form, freq", *session.settings.field_freqs])
    return joined("doc, id, title, digest, part, part_value", staying, numbered, "numbered"), Counted(
        joined(
            "part, word, shown, term, form, term_number", session.inline("change/stored_forms", words), forms, "forms"
        ),
        joined(count_columns, session.inline("change/stored_counts", terms), counts, "counts"),
    )


def _check_terms_remain(session: Session) -> None:
    found, settings = session.first("state/term_totals", session.stored.vocabulary), session.settings
    if not found.terms:
        raise SourceError(
            "The documents hold no terms: they are empty, or all stop words. Check --body, or try --stop-words none."
        )
    if not found.included_terms:
        raise UsageError(
            f"No term is left between --min-df {settings.min_df or 'none'} and --max-df {settings.max_df or 'none'}: "
            f"terms here are in {found.rarest:,} to {found.commonest:,} documents. Widen the bounds."
        )

"""Documents leaving and joining while the weights stand. Only their own rows, and their terms' counts, are written."""

from typing import NamedTuple

from bowsql.pipeline.changes.pairs import refresh_lists, with_partners
from bowsql.pipeline.recipe.counting import Counted
from bowsql.pipeline.recipe.weighing import weigh_as_stands
from bowsql.pipeline.session import Relation, Session


class Arrivals(NamedTuple):
    """Documents with new text, counted under the corpus's numbers."""

    numbered: Relation
    counted: Counted
    new_forms: Relation

    def within(self, session: Session, parts: Relation) -> "Arrivals":
        numbered, forms, new_forms = (
            session.matching(rows, parts, part="part") for rows in (self.numbered, self.counted.forms, self.new_forms)
        )
        return Arrivals(numbered, Counted(forms, session.matching(self.counted.counts, numbered, doc="doc")), new_forms)


def withdraw(session: Session, departures: Relation) -> None:
    stored = session.stored
    terms = session.matching(stored.documents_terms, departures, id="id")
    lowered = session.stage("change/lowered_frequencies", terms, stored.vocabulary)
    session.update("vocabulary", lowered)
    session.delete("documents_terms", departures, id="id")
    session.delete("bowsql_documents", departures, doc="doc")
    _choose_words(session, lowered)


def admit(session: Session, arrivals: Arrivals) -> None:
    session.progress("Weighting terms", None)
    weighed = weigh_as_stands(session, arrivals.numbered, arrivals.counted, joins_corpus=True)
    vocabulary = weighed["vocabulary"]
    known = session.inline("change/terms_where", vocabulary, new=False)
    session.update("vocabulary", known)
    session.insert("vocabulary", session.inline("change/terms_where", vocabulary, new=True))
    words = session.inline("state/vocabulary_words", vocabulary, session.stored.bowsql_parts, forms=arrivals.new_forms)
    session.insert("vocabulary_words", words)
    for name in ("bowsql_documents", "documents_terms"):
        session.insert(name, weighed[name])
    _choose_words(session, known)


def retitle(session: Session, differences: Relation, in_pairs: bool) -> Relation:
    """Store the new titles of documents whose text is the same. Returns their ids."""
    titles = session.inline("change/retitled", differences, side="")
    session.update("bowsql_documents", titles, key=["id"])
    if in_pairs:
        for side in "ab":
            session.update("similarity", session.inline("change/retitled", differences, side=side), key=[f"{side}id"])
        refresh_lists(session, with_partners(session, titles))
    return titles


def _choose_words(session: Session, terms: Relation) -> None:
    """A term that no weighing has seen is shown as most documents write it now, in whatever order they came."""
    stored = session.stored
    unweighed = session.stage("change/unweighed_terms", stored.vocabulary, stored.bowsql_parts, terms=terms)
    if session.count(unweighed):
        uses, words = (
            session.matching(rows, unweighed, bowsql_term="bowsql_term")
            for rows in (stored.documents_terms, stored.vocabulary_words)
        )
        counts, forms = session.inline("change/stored_counts", uses), session.inline("change/stored_forms", words)
        frequencies = session.inline("build/60_frequencies", counts=counts, forms=forms)
        session.update("vocabulary", session.stage("change/words", frequencies))

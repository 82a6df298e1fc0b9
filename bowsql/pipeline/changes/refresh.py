"""Deciding what a change costs: reading everything, reweighing some partitions, or leaving the weights to stand."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from bowsql.errors import SourceError
from bowsql.pipeline.changes import pairs, reweighing, standing
from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.loading.incoming import check_ids
from bowsql.pipeline.recipe.counting import count_terms, load_synonyms
from bowsql.pipeline.recipe.script import NUMBERING
from bowsql.pipeline.recipe.weighing import in_corpus_numbers
from bowsql.pipeline.results import check_no_added_columns
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.state import Numbering, State
from bowsql.pipeline.steps import run_steps
from bowsql.settings.checks import document_bound

Reweigh = Literal["all", "changed", "due"]
# A smaller corpus or partition is reweighed by every change to it.
FEWEST_STANDING = 1000
# Private numbers are never given twice, so after very many the corpus is numbered afresh.
MOST_NUMBERS = 2**30


@dataclass(frozen=True)
class Refreshed:
    # With the state that the change leads to, apart from its totals.
    session: Session
    change: Change
    tokenised: int = 0
    # How the pairs were found, if any were scored.
    method: str | None = None
    # Whether whole tables were stored anew, which may have changed their columns.
    is_whole: bool = False

    @property
    def did_work(self) -> bool:
        return self.change != Change() or self.is_whole


class _Plan(NamedTuple):
    differences: Relation
    parts: Relation
    # The row of change/tally.
    tally: Any

    @property
    def is_whole(self) -> bool:
        return bool(self.tally.due_parts == self.tally.parts > 0)


def refresh(session: Session, before: State, ids: Relation | None, is_build: bool) -> Refreshed:
    """Index the documents with these ids, or all, as `documents` now has them. A build leaves no weights standing."""
    if not _can_reuse(session, before):
        return _start_afresh(session, before, is_build)
    same_weights = session.settings.weighs_like(before.settings)
    plan = _plan(session, ids, "all" if not same_weights else "changed" if is_build else "due")
    if plan.is_whole and ids:
        # All will be weighed anyway, so edits that SQL clients made are taken in too.
        plan = _plan(session, None, "all")
    in_id_order = before.numbering.in_id_order and not plan.tally.out_of_order
    session = session.under(numbering=replace(before.numbering, in_id_order=in_id_order))
    same_pairs = replace(session.settings, reweigh_after=before.settings.reweigh_after) == before.settings
    if plan.is_whole or not same_pairs:
        check_no_added_columns(session, before)
    done = _apply(session, plan, is_build)
    if not (same_pairs or plan.is_whole):
        return replace(done, method=pairs.score_corpus(session), is_whole=True)
    return done


def _can_reuse(session: Session, before: State) -> bool:
    numbering = before.numbering
    if not (before.build and session.state.analyses_like(before)):
        return False
    new, old = map(
        session.engine.columns, (_digests(session, session.stored.documents), session.stored.bowsql_documents)
    )
    same_types = all(new[name] == old[name] for name in ("id", "part_value"))
    return same_types and max(numbering.next_doc, numbering.next_form) < MOST_NUMBERS


def _start_afresh(session: Session, before: State, needs_terms: bool) -> Refreshed:
    if before.build:
        check_no_added_columns(session, before)
    documents = _checked(session, None, may_be_edited=bool(before.build))
    session, synonyms = load_synonyms(session.under(numbering=Numbering()))
    session.produce("bowsql_synonyms", synonyms)
    # This lets go of what loading held, before the texts are read again.
    with session.engine.sparing(0):
        size = session.count(documents)
    numbered = run_steps(session, NUMBERING, [documents], "numbered")["numbered"]
    with reweighing.loading_kernel(session, size):
        method = reweighing.weigh_corpus(session, numbered, count_terms(session, numbered, documents), needs_terms)
    return Refreshed(session, Change(starts_afresh=True), size, method, is_whole=True)


def _plan(session: Session, ids: Relation | None, reweigh: Reweigh) -> _Plan:
    session.progress("Finding what has changed", None)
    stored, settings = session.stored, session.settings
    digests = _digests(session, _checked(session, ids, may_be_edited=True), are_many=ids is None)
    indexed = session.matching(stored.bowsql_documents, ids, id="id") if ids else stored.bowsql_documents
    differences = session.stage("change/differences", digests, indexed)
    parts = session.stage(
        "change/parts",
        differences,
        stored.bowsql_parts,
        next_part=session.state.numbering.next_part if settings.partition_by else 0,
        reweigh=reweigh,
        fewest_standing=FEWEST_STANDING,
        most_changed=settings.reweigh_after and document_bound(settings.reweigh_after),
    )
    return _Plan(differences, parts, session.first("change/tally", differences, parts, stored.bowsql_documents))


def _apply(session: Session, plan: _Plan, needs_terms: bool) -> Refreshed:
    differences, parts, tally = plan
    departures = session.inline("change/departures", differences) if tally.departures else None
    arrivals = None
    if tally.arrivals:
        numbered = session.stage("change/arrivals", differences, parts, next_doc=session.state.numbering.next_doc)
        counted = count_terms(session, numbered, session.stored.documents)
        arrivals = standing.Arrivals(numbered, *in_corpus_numbers(session, counted))
    retitled = standing.retitle(session, differences, in_pairs=not plan.is_whole) if tally.retitled else None
    due = session.inline("change/parts_where", parts, due=True) if tally.due_parts else None
    change = Change(False, arrivals.numbered if arrivals else None, departures, retitled, due)
    method: str | None = None
    if plan.is_whole:
        with reweighing.loading_kernel(session, session.state.documents + tally.arrivals):
            method = reweighing.weigh_corpus(session, *reweighing.gathered(session, arrivals, departures), needs_terms)
        return Refreshed(session, change, tally.arrivals, method, is_whole=True)

    # A document may move between the two kinds of partition, so all leave before any arrives.
    stands = session.inline("change/parts_where", parts, due=False) if tally.standing_parts else None
    gaps = None
    if stands:
        leaving = session.matching(departures, stands, part="part") if departures else None
        gaps = pairs.open_gaps(session, leaving)
        if leaving:
            standing.withdraw(session, leaving)
    if due:
        method = reweighing.weigh_parts(session, due, arrivals and arrivals.within(session, due), departures)
    if stands and gaps:
        joining = arrivals.within(session, stands) if arrivals and due else arrivals
        if joining:
            standing.admit(session, joining)
        session.update("bowsql_parts", stands)
        method = pairs.mend(session, gaps, joining.numbered if joining else None) or method
    return Refreshed(session, change, tally.arrivals, method)


def _digests(session: Session, documents: Relation, are_many: bool = False) -> Relation:
    return session.inline("load/digests", documents, are_many=are_many)


def _checked(session: Session, ids: Relation | None, may_be_edited: bool) -> Relation:
    """The documents with these ids, or all, having made sure that they can be indexed."""
    if (
        may_be_edited
        and not ids
        and session.count(null_bodies := session.inline("load/null_bodies", session.stored.documents))
    ):
        session.update("documents", session.copy(null_bodies))
    documents = session.matching(session.stored.documents, ids, id="id") if ids else session.stored.documents
    if may_be_edited:
        check_ids(session, documents, "the `documents` table")
    column = session.settings.partition_by
    if column and (lacking := session.first("load/missing_value", rows=documents, column=column)):
        raise SourceError(f"Document {lacking.id!r} has no {column}. Every document needs one for --partition-by.")
    return documents

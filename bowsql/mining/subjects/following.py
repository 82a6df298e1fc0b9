"""The subjects and the lists outlive changes to the corpus. Only the lists that a change alters are written again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from bowsql.errors import UsageError
from bowsql.mining.subjects.lists import Listing
from bowsql.mining.subjects.rule import ListRule
from bowsql.mining.subjects.vectors import folded_in
from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.results import StoredResult
from bowsql.pipeline.session import Relation, Session

KIND = "related"
_PAIR_COLUMNS = "id, neighbor_id, similarity, title, neighbor_title, part_value"


def follow(session: Session, results: Mapping[str, StoredResult], change: Change) -> list[str]:
    if "bowsql_coordinates" in results:
        _place(session, change)
    for name, rule in stored_lists(results).items():
        with naming_the_list(name):
            _mend(session, name, rule, change)
    return []


def upgrade(session: Session, results: Mapping[str, StoredResult]) -> None:
    """Format 1 had neither subjects nor lists."""


def stored_lists(results: Mapping[str, StoredResult]) -> dict[str, ListRule]:
    return {name: ListRule(**result.options) for name, result in results.items() if result.kind == KIND}


@contextmanager
def naming_the_list(name: str) -> Iterator[None]:
    """A stored condition may name a column or a table that has since gone."""
    try:
        yield
    except UsageError as error:
        raise UsageError(
            f"The list `{name}` cannot be kept current: {error} You can drop its table, or run `related` again."
        ) from None


def _place(session: Session, change: Change) -> None:
    if change.departed:
        session.delete("bowsql_coordinates", change.departed, bowsql_doc="doc")
    if change.arrived:
        weights = session.copy(session.matching(session.stored.documents_terms, change.arrived, id="id"))
        coordinates = folded_in(session, weights, session.count(change.arrived), are_stored=True)
        session.insert("bowsql_coordinates", coordinates)


def _mend(session: Session, name: str, rule: ListRule, change: Change) -> None:
    """Changed documents and those that listed one choose afresh. The others only consider the changed ones."""
    changed = [change.arrived, change.departed, change.updated if rule.has_conditions else None]
    if change.reweighed:
        changed.append(session.matching(session.stored.bowsql_documents, change.reweighed, part="part"))
    if rule.has_conditions or any(changed):
        listing = Listing.of(session, rule)
    if any(changed):
        ids = session.copy(session.union("id", *filter(None, changed), distinct=True))
        listed_one = session.matching(session.stored[name], ids, neighbor_id="id")
        afresh = session.copy(session.union("id", ids, listed_one, distinct=True))
        rows = listing.rows(session.matching(listing.members, afresh, id="id"), listing.offered)
        if (entered := _with_newcomers(listing, session.stored[name], ids, afresh, change.reweighed)) is not None:
            afresh, rows = session.union("id", afresh, entered, distinct=True), session.union("*", rows, entered)
        session.delete(name, afresh, id="id")
        session.insert(name, rows, KIND)
    if change.updated and not rule.has_conditions:
        titles = session.stage(
            "mining/subjects/retitled",
            session.stored.bowsql_documents,
            stored=session.stored[name],
            updated=change.updated,
        )
        if session.count(titles):
            session.update(name, titles, KIND)


def _with_newcomers(
    listing: Listing, stored: Relation, ids: Relation, afresh: Relation, reweighed: Relation | None
) -> Relation | None:
    """The whole lists of the documents, other than those that choose `afresh`, to which one of these `ids` is close."""
    session = listing.session
    newcomers = session.matching(listing.offered, ids, id="id")
    if reweighed:
        newcomers = session.matching(newcomers, reweighed, negated=True, part="part")
    if not session.count(newcomers := session.copy(newcomers)):
        return None
    entering = listing.rows(session.matching(listing.members, afresh, negated=True, id="id"), newcomers, stored)
    kept = session.inline("mining/subjects/listed", listing.members, stored=session.matching(stored, entering, id="id"))
    return session.copy(listing.ranked(session.union(_PAIR_COLUMNS, entering, kept)))

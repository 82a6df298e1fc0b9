"""Groups of near-copies, each around a representative that every member is close to."""

from collections.abc import Sequence

import pyarrow as pa

from bowsql.engines.base import kind_of
from bowsql.errors import RefusedError, UsageError
from bowsql.mining.duplicates.grouping import find_copies
from bowsql.mining.duplicates.pairs import NearCopies
from bowsql.mining.partitions import partition_column
from bowsql.output.result import Result, counted
from bowsql.pipeline import store
from bowsql.pipeline.lookup import find_document_column
from bowsql.pipeline.session import Session
from bowsql.settings import parse_option

COMMENT = (
    "One row is a member of a group of near-copies, scoring {threshold:g} or more against the representative, "
    "whose id is group_id. The copies are the rows where id <> group_id."
)


def duplicates(
    session: Session,
    min_similarity: object,
    prefer: str | None,
    lowest: bool,
    same: Sequence[object],
    also_similar: Sequence[object],
    method: str,
    n: int | None,
) -> Result:
    threshold, method = _threshold(min_similarity), parse_option("method", method)
    if lowest and prefer is None:
        raise UsageError("--lowest needs a column to compare. Name it with --prefer COL.")
    store.check_result_names(session, ["duplicates"])
    types = session.engine.columns(session.tables["documents"])
    equal = [find_document_column(session, types, "--same", name) for name in same]
    similar = [find_document_column(session, types, "--also-similar", name) for name in also_similar]
    column, kind = _preference(session, types, prefer)

    order = session.fetch("mining/duplicates/order", same=equal, prefer=column, kind=kind, lowest=lowest)
    docs, blocks = order["doc"].to_numpy(), order["block"].to_numpy()
    copies = find_copies(NearCopies(session, docs, blocks, threshold, bool(equal), similar, method))
    found = {"doc": docs[copies.later], "representative": docs[copies.earlier], "similarity": copies.score}
    session.load("copies", pa.table(found))

    groups = session.stage("mining/duplicates/groups")
    totals = session.first("mining/duplicates/totals")
    if totals.stale:
        raise RefusedError(
            f"{counted(totals.stale, 'near-duplicate')} changed in `documents` after the last build. "
            "Run `bowsql build` first."
        )
    shown = session.fetch("mining/duplicates/shown", n=n, partition_column=partition_column(session))
    store.save_results(session, {"duplicates": (groups, COMMENT.format(threshold=threshold))})
    notes = _findings(len(copies.later), totals.group_count, totals.flagged, len(shown), threshold)
    return Result(shown, notes=notes + _cautions(session, compared=len(docs), grouped=len(copies.later)))


def _threshold(value: object) -> float:
    try:
        if threshold := parse_option("min_similarity", value):
            return float(threshold)
    except UsageError:
        pass
    raise UsageError(f"--min-similarity takes a number above 0 and up to 1, such as 0.9, not {value!r}.")


def _preference(session: Session, types: dict[str, str], prefer: str | None) -> tuple[str | None, str | None]:
    """The column to order by, and its kind. A kept column named `length` goes before the number of terms."""
    if prefer is None:
        return None, None
    if str(prefer).lower() == "length" and "length" not in map(str.lower, types):
        return None, "length"
    column = find_document_column(session, types, "--prefer", prefer)
    kind = kind_of(types[column])
    if kind == "text" and (odd := session.first("mining/duplicates/preference", prefer=column)):
        raise UsageError(
            f"--prefer {column} cannot be put in order, because of {odd.value[:40]!r}. "
            "Write plain numbers, or dates with the year first, and leave missing values empty."
        )
    return column, kind


def _findings(copies: int, groups: int, flagged: int, shown: int, threshold: float) -> list[str]:
    if not groups:
        return [
            f"Found no near-copies at {threshold:g} or more. A lower --min-similarity finds looser ones. "
            "If copies differ in ticket numbers or dates, build with --no-numbers."
        ]
    members = copies + groups
    notes = [
        f"Found {counted(groups, 'group')} of {members:,} documents at {threshold:g} or more; "
        f"keeping one of each would drop {copies:,}. Nothing was deleted.",
        f"The table duplicates has all {members:,} rows. The copies are those where id <> group_id."
        + " -n none shows them all." * (shown < members),
    ]
    if flagged:
        notes.append(
            f"Titles differ in {counted(flagged, 'group')}, shown first: check that these are not different records "
            "with the same boilerplate. --same title or --also-similar title keeps them apart."
        )
    return notes


def _cautions(session: Session, compared: int, grouped: int) -> list[str]:
    state, notes = session.state, []
    if left_out := state.documents - compared:
        notes.append(f"Left out {counted(left_out, 'document')} with no weighted terms.")
    if grouped and (pruned := state.terms - state.included_terms):
        notes.append(
            f"The build pruned {counted(pruned, 'term')}, so documents that differ only in those score 1. Before "
            "deleting, build with --min-df none --max-df none --max-terms none."
        )
    return notes

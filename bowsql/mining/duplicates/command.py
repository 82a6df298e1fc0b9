"""Groups of near-copies, each around a representative that every member is close to."""

from dataclasses import asdict

from bowsql.errors import RefusedError
from bowsql.mining.duplicates.grouping import Found, find
from bowsql.mining.duplicates.rules import Rules
from bowsql.output.result import Result, counted
from bowsql.pipeline.registry import partition_column
from bowsql.pipeline.results import NewResult, check_result_names, save_results
from bowsql.pipeline.session import Session
from bowsql.questions.openings import with_openings

COMMENT = (
    "One row is a member of a group of near-copies, scoring {threshold:g} or more against the representative, "
    "whose id is group_id. The copies are the rows where id <> group_id."
)


def duplicates(session: Session, rules: Rules, n: int | None) -> Result:
    check_result_names(session, ["duplicates"])
    found, indexed = find(session, rules), session.stored.bowsql_documents
    groups = session.stage("mining/duplicates/groups", found.copies(session), indexed)
    totals = session.first("mining/duplicates/totals", groups, indexed, session.stored.documents)
    if totals.stale:
        raise RefusedError(
            f"{counted(totals.stale, 'near-duplicate')} changed in `documents` after the last build. "
            "Run `bowsql build` first."
        )
    shown = session.fetch("mining/duplicates/shown", groups, indexed, n=n, partition=partition_column(session.settings))
    comment = COMMENT.format(threshold=rules.threshold)
    save_results(session, {"duplicates": NewResult(groups, comment, options=asdict(rules))})
    notes = _findings(len(found.members), totals.group_count, totals.flagged, len(shown), rules)
    return with_openings(session, Result(shown, notes=notes + _cautions(session, rules, found)))


def _findings(copies: int, groups: int, flagged: int, shown: int, rules: Rules) -> list[str]:
    how = "by their spelling" if rules.by_spelling else f"at {rules.threshold:g} or more"
    if not groups and rules.by_spelling:
        return [f"Found no near-copies {how}."]
    if not groups:
        return [
            f"Found no near-copies {how}. A lower --min-similarity finds looser ones. "
            "If copies differ in ticket numbers or dates, build with --no-numbers."
        ]
    members = copies + groups
    notes = [
        f"Found {counted(groups, 'group')} of {members:,} documents {how}; "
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


def _cautions(session: Session, rules: Rules, found: Found) -> list[str]:
    state, notes = session.state, []
    if rules.by_spelling:
        notes.append(
            "Only case, punctuation, spaces and small typos may differ. "
            "--min-similarity 0.8 also groups names that differ in a word or a number, so read those groups."
        )
    elif found.near.reworded:
        notes.append(
            "Kept apart some documents that reach the threshold but differ as written. --no-as-written groups them."
        )
    if left_out := state.documents - len(found.near.docs):
        notes.append(f"Left out {counted(left_out, 'document')} with no weighted terms.")
    if len(found.members) and not rules.as_written and (pruned := state.terms - state.included_terms):
        notes.append(
            f"The build pruned {counted(pruned, 'term')}, so documents that differ only in those score 1. Before "
            "deleting, build with --min-df none --max-df none --max-terms none."
        )
    return notes

"""The best documents of the corpus for every row of a second set."""

from dataclasses import dataclass, replace

from bowsql.engines.base import Publication, kind_of
from bowsql.errors import RefusedError, UsageError
from bowsql.kernel import Keep
from bowsql.output.result import Result, counted
from bowsql.pipeline import store
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.meanwhile import meanwhile
from bowsql.pipeline.results import (
    NewResult,
    check_result_names,
    record_results,
    save_results,
    stored_results,
    table_name,
)
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.bm25 import bm25_scores, load_kernel
from bowsql.questions.new_texts import NewTexts, read_texts, weigh_texts
from bowsql.questions.openings import with_openings
from bowsql.questions.served import served
from bowsql.questions.subjects import Subjects, vectors_of
from bowsql.settings import Settings, parse_option
from bowsql.sources.columns import fold
from bowsql.sources.source import Source

COMMENT = "One row is a match; a source row with none has one row with a null id."
# From about this many texts times documents, BM25 asks the kernel.
KERNEL_LIKELY_FROM = 10**7


@dataclass(frozen=True)
class Rule:
    """How rows are scored, and which of their matches are kept."""

    by: str
    top_k: int | None
    min_similarity: float | None
    mutual: bool
    exclude_self: bool
    where: str | None
    method: str

    @classmethod
    def of(
        cls, by: str, top_k: object, least: object, mutual: bool, exclude_self: bool, where: str | None, method: object
    ) -> "Rule":
        threshold = parse_option("min_similarity", least)
        if by == "bm25" and (mutual or threshold is not None):
            raise UsageError(
                "BM25 scores of different rows cannot be compared, so --by bm25 takes neither --mutual nor "
                "--min-similarity. Use --top-k, or --by cosine."
            )
        best = parse_option("top_k", top_k) or (Settings.top_k if threshold is None else None)
        return cls(by, best, threshold, mutual, exclude_self, where, parse_option("method", method))

    @property
    def keep(self) -> Keep:
        """A margin needs the runner-up, whatever it scores, and a row's own document takes a place."""
        spare = 1 + self.exclude_self
        if self.mutual:
            return Keep(1 + spare, both_sides=True)
        return Keep(self.top_k + spare) if self.top_k else Keep(spare, all_from=self.min_similarity)


def match(
    session: Session,
    source: Source,
    rule: Rule,
    subjects: Subjects | None,
    into: str | None,
    append: bool,
    partition: object,
    n: int | None,
) -> Result:
    if not source:
        raise UsageError("`match` needs a source: files, --table or --query.")
    if into is not None:
        check_result_names(session, [into := table_name(into, "matches")], "matches")
    elif append:
        raise UsageError("--append adds to a table. Name one with --into.")
    earlier = _table_to_extend(session, into, rule) if into and append else None

    first_id = session.first("questions/last_source", matches=earlier).source_id if earlier else 0
    part = find_partition(session, partition)
    texts = read_texts(session, source, part, first_id + 1 if isinstance(first_id, int) else 1)
    if rule.exclude_self and texts.size and not texts.has_ids:
        raise UsageError("--exclude-self compares ids, and these rows have none. Name their column with --id.")
    matches = session.stage(
        "questions/matches",
        _scores(session, texts, rule, subjects).called("scores"),
        texts.numbered,
        session.stored.bowsql_documents,
        **vars(rule) | {"min_similarity": rule.min_similarity or 0.0},
    )
    if kept := _kept(session, source, texts):
        matches = session.stage("questions/matches_with_kept", matches, texts.documents, columns=kept).called("matches")
    matched = session.first("questions/matched_rows", matches).matched
    notes = [*texts.notes, f"Found a match for {matched:,} of {counted(texts.size, 'row')}."]
    notes += [f"The matches are in the table {into}."] * (into is not None)
    found = with_openings(session, Result(session.read(matches, "source_id, rank", n), notes=notes))
    found = with_openings(session, found, texts.documents, source_title="source_id")
    if earlier and texts.size:
        _extend(session, earlier, matches, texts.numbered, rule)
    elif into is not None and not earlier:
        save_results(session, {into: NewResult(matches, COMMENT, "matches", {"by": rule.by})})
    return found


def _kept(session: Session, source: Source, texts: NewTexts) -> list[str]:
    """The columns that --keep and --type name. Those that are read only for scoring stay out."""
    asked = set(map(fold, (*source.options.keep, *dict(source.options.type))))
    return [name for name in session.engine.columns(texts.documents) if fold(name) in asked] if asked else []


def _scores(session: Session, texts: NewTexts, rule: Rule, subjects: Subjects | None) -> Relation:
    offered = session.copy(served(session, rule.where))
    if rule.by == "bm25":
        is_large = texts.size * session.state.documents >= KERNEL_LIKELY_FROM and rule.method != "sql"
        with meanwhile(load_kernel if is_large else None):
            return bm25_scores(session, texts, weigh_texts(session, texts), rule.keep.best, offered, rule.method)
    some = None if session.count(offered) == session.state.documents else offered
    vectors = weigh_texts(session, texts)
    if subjects:
        return subjects.text_scores(session, texts, vectors, rule.keep, some, rule.method)
    job = Job.against_corpus(session, vectors, texts.size, rule.keep)
    return score_pairs(session, replace(job, right=vectors_of(session, None, some), new_left=True), rule.method)


def _table_to_extend(session: Session, name: str, rule: Rule) -> Relation | None:
    if (stored := stored_results(session).get(name)) is None:
        return None
    if (by := stored.options.get("by", "cosine")) != rule.by:
        raise RefusedError(f"`{name}` holds matches by {by}, and these are by {rule.by}. Give --into another table.")
    # An empty day does not settle the types of the columns.
    return session.stored[name] if session.count(session.stored[name]) else None


def _extend(session: Session, table: Relation, matches: Relation, numbered: Relation, rule: Rule) -> None:
    """A row that was matched before gets its new matches in place of the old, so a retry adds nothing."""
    old, new = (session.engine.columns(rows) for rows in (table, matches))
    if uneven := [name for name in old.keys() ^ new.keys() if name.startswith("source_")]:
        raise RefusedError(
            f"Only one of `{table.name}` and these matches has {min(uneven)}. Give the same --keep, or another --into."
        )
    for column in filter(old.__contains__, new):
        kinds = kind_of(old[column]), kind_of(new[column])
        if kinds[0] != kinds[1] and kinds != ("number", "integer"):
            raise RefusedError(
                f"The {column} of `{table.name}` is {kinds[0]}, and that of these matches is {kinds[1]}. "
                "Give --into another table."
            )
    session.delete(table.name, numbered, source_id="id")
    session.insert(table.name, matches, "matches")
    record_results(session, {table.name: ("matches", {"by": rule.by})})
    store.publish(session, Publication())

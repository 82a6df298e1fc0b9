"""The best documents of the corpus for every row of a second set."""

import re
from dataclasses import replace

from bowsql.errors import UsageError
from bowsql.kernel import Keep
from bowsql.output.result import Result, counted
from bowsql.pipeline import store
from bowsql.pipeline.incoming import Incoming, has_integer_ids, stage_incoming
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Session
from bowsql.pipeline.texts import Texts
from bowsql.questions.new_texts import check_analysis, weigh_texts
from bowsql.settings import Settings, parse_option
from bowsql.sources.source import Source


def match(
    session: Session,
    source: Source,
    top_k: object,
    min_similarity: object,
    mutual: bool,
    into: str | None,
    partition: object,
    method: str,
    n: int | None,
) -> Result:
    if not source:
        raise UsageError("`match` needs a source: files, --table or --query.")
    threshold = parse_option("min_similarity", min_similarity)
    best = parse_option("top_k", top_k) or (Settings.top_k if threshold is None else None)
    if into is not None:
        into = _table_name(into)
        store.check_result_names(session, [into], store.MATCH_MARK)

    incoming = _weigh_source(session, source, find_partition(session, partition))
    rows = incoming.size
    cost, documents = session.first("questions/query_cost"), session.state.documents
    # A margin needs the runner-up, whatever it scores.
    keep = Keep(2, both_sides=True) if mutual else Keep(best + 1) if best else Keep(1, all_from=threshold)
    sides = session.tables["query_weights"], session.tables["documents_terms"]
    job = Job(*sides, keep, rows + documents * mutual, cost.weights, cost.join_rows, rows * documents)
    score_pairs(session, job, parse_option("method", method))

    matches = session.stage("questions/matches", top_k=best, min_similarity=threshold or 0.0, mutual=mutual)
    matched = session.first("questions/matched_rows").matched
    notes = [*incoming.notes, f"Found a match for {matched:,} of {counted(rows, 'row')}."]
    found = session.engine.fetch(session.all_of(matches, "source_id, rank", n))
    if into is not None:
        comment = "One row is a match; a source row with none has one row with a null id."
        store.save_results(session, {into: (matches, comment)}, store.MATCH_MARK)
        notes.append(f"The matches are in the table {into}.")
    return Result(found, notes=notes)


def _weigh_source(session: Session, source: Source, part: int | None) -> Incoming:
    """Stage `roster` and `query_weights`. With no partition named, each row brings its own."""
    check_analysis(session)
    source = replace(source, options=replace(source.options, usual=session.state.loading.columns))
    if part is None:
        source = source.keeping(session.settings.partition_by)
    incoming = stage_incoming(session, source)
    queries = session.stage(
        "load/conformed",
        "queries",
        integer_ids=has_integer_ids(session, incoming),
        first_id=None if incoming.has_ids else 1,
        keep=[(name, None) for name in incoming.columns.kept_as],
    )
    session.stage("questions/query_roster", "roster", part=part)
    weigh_texts(session, Texts.measured(session, queries))
    return incoming


def _table_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w{0,47}", name) or name.lower().startswith("bowsql_"):
        raise UsageError(f"--into takes a plain table name, to be made in the corpus's schema, not {name!r}.")
    if name.lower() in store.MINED:
        raise UsageError(f"--into {name} would take the name of another command's table. Choose another.")
    return name.lower()

"""The best documents of the corpus for every row of a second set."""

from dataclasses import replace

from bowsql.errors import UsageError
from bowsql.kernel import Keep
from bowsql.output.result import Result, counted
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.results import NewResult, check_result_names, save_results, table_name
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Session
from bowsql.questions.new_texts import read_texts, weigh_texts
from bowsql.settings import Settings, parse_option
from bowsql.sources.source import Source

COMMENT = "One row is a match; a source row with none has one row with a null id."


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
        check_result_names(session, [into := table_name(into, "matches")], "matches")

    texts = read_texts(session, source, find_partition(session, partition))
    # A margin needs the runner-up, whatever it scores.
    keep = Keep(2, both_sides=True) if mutual else Keep(best + 1) if best else Keep(1, all_from=threshold)
    job = replace(Job.against_corpus(session, weigh_texts(session, texts), texts.size, keep), new_left=True)
    matches = session.stage(
        "questions/matches",
        score_pairs(session, job, parse_option("method", method)),
        texts.numbered,
        session.stored.bowsql_documents,
        top_k=best,
        min_similarity=threshold or 0.0,
        mutual=mutual,
    )
    matched = session.first("questions/matched_rows", matches).matched
    notes = [*texts.notes, f"Found a match for {matched:,} of {counted(texts.size, 'row')}."]
    found = session.read(matches, "source_id, rank", n)
    if into is not None:
        save_results(session, {into: NewResult(matches, COMMENT, "matches")})
        notes.append(f"The matches are in the table {into}.")
    return Result(found, notes=notes)

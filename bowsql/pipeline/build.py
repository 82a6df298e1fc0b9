"""`build`, `add` and `remove`: change the documents or the settings, then redo only the steps that this affects."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bowsql.engines.base import kind_of
from bowsql.errors import NotFoundError, SourceError, UsageError
from bowsql.kernel import Keep
from bowsql.output.result import Result
from bowsql.pipeline import indexing, store
from bowsql.pipeline.documents import Change, add_documents, kept_columns, remove_documents, set_documents
from bowsql.pipeline.incoming import check_ids
from bowsql.pipeline.lookup import find_column
from bowsql.pipeline.meanwhile import meanwhile
from bowsql.pipeline.nominating import load_kernel
from bowsql.pipeline.scoring import Job, choose_method, score_pairs
from bowsql.pipeline.session import Session
from bowsql.pipeline.state import State
from bowsql.pipeline.summary import Work, summarise
from bowsql.pipeline.texts import Texts
from bowsql.settings.checks import count_or_share, or_none
from bowsql.sources.source import Source

# Names that a partition's column would clash with in vocabulary, similarity or neighbors.
_RESERVED = "term word doc_freq term_freq idf included aid bid atitle btitle similarity rank neighbor_id neighbor_title"
# Every change numbers its forms past the last, so after very many the text is read afresh.
MOST_FORMS = 2**30
# From about this many documents, the kernel scores a corpus.
KERNEL_LIKELY_FROM = 1000


def build(
    session: Session, source: Source, options: Mapping[str, Any], may_replace: bool, max_removed: object
) -> Result:
    before = session.state
    if not before.build and not source:
        raise NotFoundError("There are no stored documents to build from. Give a source: `bowsql build FILE`.")
    session.state = indexing.with_options(before, options)
    limit = or_none(count_or_share)("--max-removed", max_removed)
    if not before.build:
        store.claim_schema(session)
    change = set_documents(session, source, may_replace, limit) if source else Change()
    return _refresh(session, before, change, needs_terms=True)


def add(session: Session, source: Source) -> Result:
    if not source:
        raise UsageError("`add` needs a source: files, --table or --query.")
    if not session.state.build:
        return build(session, source, {}, may_replace=False, max_removed=None)
    before = session.state
    session.state = indexing.with_options(before, {})
    return _refresh(session, before, add_documents(session, source))


def remove(session: Session, ids: Sequence[object]) -> Result:
    before = session.state
    session.state = indexing.with_options(before, {})
    return _refresh(session, before, remove_documents(session, ids))


def _refresh(session: Session, before: State, change: Change, needs_terms: bool = False) -> Result:
    _settle_partition_column(session)
    if before.build:
        check_ids(session, session.tables["documents"], "the `documents` table")
    work = _index(session, before, needs_terms)
    if "documents_terms" in session.produced or session.settings != before.settings:
        work.method = _score(session, work.documents)
    if session.produced:
        session.progress("Saving", None)
        session.inline("state/term_totals")
        session.state = replace(session.state, build=before.build + 1, **session.first("state/totals")._asdict())
        work.emptied = store.publish_build(session)
    return summarise(session, change, work)


def _index(session: Session, before: State, needs_terms: bool) -> Work:
    """Bring `vocabulary` and `documents_terms` in line with `documents`, reading only text that is new or changed."""
    session.stage("build/00_roster")
    reuse = bool(before.build) and session.state.analyses_like(before)
    work, last_form = Work(), 0
    if before.build:
        session.stage("build/reuse/unchanged")
        held = session.first("build/reuse/still_valid")
        if held.null_bodies:
            session.produce(
                "load/documents", rows=session.tables["documents"], keep=list(kept_columns(session)), without=None
            )
            return _index(session, before, needs_terms)
        work.documents = work.tokenised = held.documents
        reuse = reuse and held.last_form < MOST_FORMS
        if reuse:
            work.tokenised, last_form = held.documents - held.unchanged, held.last_form
            same_documents = held.identical == held.documents == before.documents
            if same_documents and _same_label_types(session) and session.settings.weighs_like(before.settings):
                return work
    else:
        work.documents = work.tokenised = session.count(session.tables["roster"])

    if not reuse:
        session.produce_from("bowsql_synonyms", indexing.load_synonyms(session))
    indexing.count_terms(session, Texts.measured(session, session.tables["documents"], reuse), last_form)
    needs_kernel = work.documents >= KERNEL_LIKELY_FROM and session.settings.method != "sql"
    with meanwhile(load_kernel if needs_kernel else None):
        indexing.weigh_terms(session, reuse)
    if needs_terms and work.documents:
        _check_terms_remain(session)
    return work


def _same_label_types(session: Session) -> bool:
    """Ids and partitions are compared as text, which does not show a change of their type."""
    new, old = (session.engine.columns(session.tables[name]) for name in ("roster", "bowsql_documents"))
    return all(new[name] == old[name] for name in ("id", "part_value"))


def _score(session: Session, documents: int) -> str:
    settings = session.settings
    job = Job.within_corpus(session, Keep.of(settings.top_k, settings.min_similarity), documents)
    score_pairs(session, job, settings.method)
    session.produce("build/90_similarity")
    session.drop("scores")
    return choose_method(session, job, settings.method)


def _settle_partition_column(session: Session) -> None:
    if (wanted := session.settings.partition_by) is None:
        return
    kept = kept_columns(session)
    column = find_column(kept, "--partition-by", wanted)
    if kind_of(kept[column]) == "number":
        raise UsageError(f"--partition-by needs text, integers or dates, and {column} is {kept[column]}. Convert it.")
    if column.lower() in _RESERVED.split():
        raise UsageError(f"--partition-by {column} would clash with a column of bowsql's tables. Rename it.")
    if lacking := session.first("load/missing_value", rows=session.tables["documents"], column=column):
        raise SourceError(f"Document {lacking.id!r} has no {column}. Every document needs one for --partition-by.")
    session.state = replace(session.state, settings=replace(session.settings, partition_by=column))


def _check_terms_remain(session: Session) -> None:
    found, settings = session.first("state/term_totals"), session.settings
    if not found.terms:
        raise SourceError(
            "The documents hold no terms: they are empty, or all stop words. Check --body, or try --stop-words none."
        )
    if not found.included_terms:
        raise UsageError(
            f"No term is left between --min-df {settings.min_df or 'none'} and --max-df {settings.max_df or 'none'}: "
            f"terms here are in {found.rarest:,} to {found.commonest:,} documents. Widen the bounds."
        )

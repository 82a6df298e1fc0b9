"""Keeping `similarity` equal to the self-join: scoring all pairs, or only those that a change can let in or out."""

from dataclasses import replace
from typing import NamedTuple

from bowsql.errors import RefusedError
from bowsql.kernel import Keep
from bowsql.pipeline.scoring import SIMILARITY, Job, choose_method, score_pairs
from bowsql.pipeline.scoring import job as limits
from bowsql.pipeline.session import Relation, Session
from bowsql.pipeline.steps import Relations, run_steps


class Gaps(NamedTuple):
    """What departing documents leave behind."""

    # The ids of the documents that have to look for their next best.
    bereft: Relation | None
    # The ids of the departed, and of every document that was paired with one.
    unpaired: Relation | None


def neighbors(session: Session) -> Relation:
    """The view is spelled out, as a temporary table of the caller's may hide a table that it names."""
    if session.engine.stores_lookups:
        return session.stored.neighbors
    return session.inline("views/neighbors", session.stored.similarity)


def score_corpus(session: Session) -> str:
    """Store all kept pairs anew. Returns how they were found."""
    job = Job.within_corpus(session, _keep(session))
    scores = score_pairs(session, job, session.settings.method)
    similarity = run_steps(session, [SIMILARITY], [scores, session.stored.bowsql_documents], "similarity")["similarity"]
    session.drop(scores)
    if session.engine.stores_lookups:
        session.produce("neighbors", session.inline("views/neighbors", similarity))
    clear_floors(session)
    return choose_method(session, job, session.settings.method)


def score_parts(session: Session, weighed: Relations, former: Relation) -> str:
    """Replace the pairs of some partitions' `former` documents by those of the ones just weighed."""
    job = Job.within_corpus(session, _keep(session), weighed)
    scores = score_pairs(session, job, session.settings.method)
    session.delete("similarity", former, aid="id")
    _insert(session, scores)
    refresh_lists(session, session.union("id", former, weighed["bowsql_documents"], distinct=True))
    return choose_method(session, job, session.settings.method)


def open_gaps(session: Session, departures: Relation | None) -> Gaps:
    """Delete the pairs of departing documents. It comes before anything else of theirs goes."""
    if session.settings.top_k and not _has_floors(session):
        session.insert(
            "bowsql_floors", session.inline("change/floors", neighbors(session), session.stored.bowsql_documents)
        )
    if not departures:
        return Gaps(None, None)
    lost = session.stage("change/pairs_of", session.stored.similarity, ids=departures)
    session.delete("similarity", lost, aid="aid", bid="bid")
    bereft = session.stage("change/bereft", lost, session.stored.bowsql_floors) if session.settings.top_k else None
    return Gaps(bereft, session.inline("change/both_ends", pairs=lost))


def mend(session: Session, gaps: Gaps, arrivals: Relation | None) -> str | None:
    """Score the arrivals and the bereft against the corpus, and store what that changes."""
    settings, stored = session.settings, session.stored
    affected, method = [gaps.unpaired], None
    if asking := [ids for ids in (arrivals, gaps.bereft) if ids]:
        seekers = session.copy(session.union("id", *asking, distinct=True))
        if size := session.count(seekers):
            vectors = session.copy(session.matching(stored.documents_terms, seekers, id="id"))
            # One more is asked for, since a document finds itself.
            keep = Keep.of(settings.top_k and settings.top_k + 1, settings.min_similarity)
            keep = replace(keep, both_sides=keep.both_sides and arrivals is not None)
            job = replace(Job.against_corpus(session, vectors, size, keep), floors=stored.bowsql_floors)
            scores, method = score_pairs(session, job, settings.method), choose_method(session, job, settings.method)
            found = session.stage("change/found", scores, stored.bowsql_documents)
            affected.append(ends := session.stage("change/both_ends", pairs=found))
            _insert(session, _contest(session, found, ends) if settings.top_k else found)
    if listed := [ids for ids in affected if ids]:
        refresh_lists(session, session.union("id", *listed, distinct=True))
    return method


def with_partners(session: Session, ids: Relation) -> Relation:
    """These ids, and those of the documents that they are paired with."""
    pairs = session.inline("change/pairs_of", session.stored.similarity, ids=ids)
    return session.union("id", ids, session.inline("change/both_ends", pairs=pairs), distinct=True)


def refresh_lists(session: Session, ids: Relation) -> None:
    """Rank these documents' pairs again, for the tables that depend on ranks."""
    has_floors, stored = _has_floors(session), session.stored
    if not (has_floors or session.engine.stores_lookups):
        return
    ids = session.copy(ids)
    theirs = session.inline("change/similarity_of", stored.similarity, ids=ids)
    ranked = session.copy(session.matching(session.inline("views/neighbors", similarity=theirs), ids, id="id"))
    tables = {"neighbors": ranked} if session.engine.stores_lookups else {}
    if has_floors:
        tables["bowsql_floors"] = session.inline("change/floors", ranked, stored.bowsql_documents)
    for name, rows in tables.items():
        session.delete(name, ids, id="id")
        session.insert(name, rows)


def clear_floors(session: Session) -> None:
    session.produce("bowsql_floors", session.inline("change/no_floors", session.stored.bowsql_documents))


def _has_floors(session: Session) -> bool:
    return bool(session.settings.top_k and len(session.read(session.stored.bowsql_floors, n=1)))


def _contest(session: Session, found: Relation, affected: Relation) -> Relation:
    """Delete the stored pairs that the found ones push out, and return those of the found that get in.

    Only the lists of the `affected` documents can change. But a pair stays while either document wants it, so the
    lists of their partners are ranked too.
    """
    similarity = session.stored.similarity
    circle = session.copy(with_partners(session, affected))
    contenders = session.stage("change/contenders", session.inline("change/pairs_of", similarity, ids=circle), found)
    best = session.stage("scoring/best", scores=contenders, keep=_keep(session), one_set=True, floors=None)
    leaving = session.stage("change/leaving", session.inline("change/pairs_of", similarity, ids=affected), best)
    session.delete("similarity", leaving, aid="aid", bid="bid")
    return session.inline("change/entering", found, best, contenders)


def _insert(session: Session, scores: Relation) -> None:
    if not session.settings.top_k and (total := session.state.pairs + session.count(scores)) > limits.MOST_PAIRS:
        raise RefusedError(
            f"This would keep {total:,} pairs; the limit is {limits.MOST_PAIRS:,}. "
            "Build with a small --top-k, or a higher --min-similarity."
        )
    session.insert("similarity", session.inline(SIMILARITY.script, session.stored.bowsql_documents, scores=scores))


def _keep(session: Session) -> Keep:
    return Keep.of(session.settings.top_k, session.settings.min_similarity)

"""The groups outlive changes to the corpus, and stay what a new run under the same options would find."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from itertools import compress
from typing import Any

import numpy as np

from bowsql.errors import RefusedError
from bowsql.kernel import Keep
from bowsql.mining.duplicates.grouping import Found, find
from bowsql.mining.duplicates.pairs import stored_pairs
from bowsql.mining.duplicates.rules import Rules
from bowsql.mining.duplicates.texts import Texts
from bowsql.mining.replacing import replace_rows
from bowsql.output.result import counted
from bowsql.pipeline.changes.change import Change
from bowsql.pipeline.results import StoredResult, mark_emptied, record_results
from bowsql.pipeline.scoring import Job, score_pairs
from bowsql.pipeline.session import Relation, Session

# When more documents than this are in question, it is quicker to group their partitions anew.
MOST_MENDED = 100
COPY = "doc, representative, similarity, extra_words, missing_words"
Regrouped = tuple[Relation, Found]
"""Rows of `bowsql_documents`, and the copies among them."""


def follow(session: Session, results: Mapping[str, StoredResult], change: Change) -> list[str]:
    changed = [ids for ids in (change.arrived, change.departed, change.updated) if ids]
    if not (changed or change.reweighed):
        return []
    try:
        regrouped, notes = _regroup(session, _stored_rules(session, results["duplicates"]), change, changed), []
    except RefusedError as error:
        regrouped, notes = [], [f"The table duplicates only lost the rows of changed documents. {error}"]
    _store(session, changed, change.departed, regrouped)
    if change.arrived and any(len(found.members) for _, found in regrouped):
        grouped = session.count(session.matching(session.stored.duplicates, change.arrived, id="id"))
        notes += [f"Grouped {counted(grouped, 'new or edited document')} in the table duplicates."] * bool(grouped)
    return notes


def upgrade(session: Session, results: Mapping[str, StoredResult]) -> None:
    """Format 1 recorded only the threshold. The default options are taken on if they give the stored groups."""
    indexed = session.stored.bowsql_documents
    copies = session.stage("migrations/0002/copies", session.stored.duplicates, indexed)
    links = {(row["doc"], row["representative"]) for row in session.read(copies).to_pylist()}
    threshold, options = re.search(r"scoring (\S+) or more", session.engine.objects()["duplicates"] or ""), {}
    for rules in (Rules(float(threshold[1])), Rules(float(threshold[1]), as_written=False)) if threshold else ():
        with suppress(RefusedError):
            found = find(session, rules)
            if links == set(zip(found.members.tolist(), found.representatives.tolist(), strict=True)):
                copies, options = found.copies(session), asdict(rules)
                break
    session.produce("duplicates", session.inline("mining/duplicates/groups", copies, indexed))
    record_results(session, {"duplicates": ("duplicates", options)})
    if not (links or options):
        mark_emptied(session, ["duplicates"])


def _stored_rules(session: Session, result: StoredResult) -> Rules:
    if not result.options:
        raise RefusedError("An earlier bowsql made it, and did not record its options. Run `bowsql duplicates` again.")
    rules = Rules(**result.options)
    if rules.columns and (gone := set(rules.columns) - session.engine.columns(session.stored.documents).keys()):
        raise RefusedError(f"It goes by the column {min(gone)}, which is gone. Run `bowsql duplicates` again.")
    return rules


def _regroup(session: Session, rules: Rules, change: Change, changed: list[Relation]) -> list[Regrouped]:
    indexed, regrouped, parts = session.stored.bowsql_documents, [], [change.reweighed] if change.reweighed else []
    if changed:
        standing = (
            session.matching(indexed, change.reweighed, negated=True, part="part") if change.reweighed else indexed
        )
        seekers = session.inline(
            "mining/duplicates/seekers",
            session.stored.duplicates,
            bowsql_documents=standing,
            ids=session.union("id", *changed),
        )
        docs = session.read(seekers, n=MOST_MENDED + 1)["doc"].to_pylist()
        if (mended := _mend(session, rules, set(docs))) is None:
            parts.append(seekers)
        regrouped += mended or []
    if parts:
        regrouped.append(_found(session, rules, session.matching(indexed, session.union("part", *parts), part="part")))
    return regrouped


def _mend(session: Session, rules: Rules, seekers: set[int]) -> list[Regrouped] | None:
    """Group the seekers with the kept documents near them, or give None if that spreads to too many.

    Only a kept document bears on others. So the circle widens to the members of one that is kept no more, and to the
    copies near one that is newly kept, until neither is left outside.
    """
    circle, asked, asking, near, mended = set[int](), set[int](), seekers, list[Any](), list[Regrouped]()
    while asking:
        if len(asked := asked | asking) > MOST_MENDED:
            return None
        close = _near(session, rules, _listed(session, asking))
        near += _spelled_alike(session, close) if rules.by_spelling and close else close
        if not near:
            break
        circle |= asking | {pair.other for pair in near if not pair.is_copy}
        _, found = regrouped = _found(session, rules, _listed(session, circle))
        mended = [regrouped]
        kept = set(found.near.docs.tolist()) - set(found.members.tolist())
        asking = {pair.other for pair in near if pair.doc in kept}
        if displaced := circle - asked - kept:
            ids = _listed(session, displaced)
            members = session.fetch(
                "mining/duplicates/seekers", session.stored.duplicates, session.stored.bowsql_documents, ids=ids
            )
            asking |= set(members["doc"].to_pylist())
        asking -= circle
    return mended


def _near(session: Session, rules: Rules, documents: Relation) -> list[Any]:
    """Rows of mining/duplicates/near: all that may be a copy of these documents, whatever the other rules say."""
    stored, settings = session.stored, session.settings

    def rows(scores: Relation) -> list[Any]:
        tables = stored.bowsql_documents, stored.duplicates
        return session.rows("mining/duplicates/near", *tables, scores=scores, seekers=documents, twins=rules.as_written)

    if rules.threshold >= (settings.min_similarity or 0):
        near = rows(stored_pairs(session, documents, rules.threshold))
        if not (settings.top_k and max(Counter(pair.doc for pair in near).values(), default=0) >= settings.top_k):
            return near
    vectors = session.copy(session.matching(stored.documents_terms, documents, id="id"))
    job = Job.against_corpus(session, vectors, session.count(documents), Keep.of(None, rules.threshold))
    return rows(score_pairs(session, job, rules.method))


def _spelled_alike(session: Session, near: list[Any]) -> list[Any]:
    """The low threshold of names lets in so many others that most changes would regroup the whole partition."""
    pairs = np.array([(pair.doc, pair.other) for pair in near], np.int32)
    current = session.read(_current(session, _listed(session, np.unique(pairs).tolist())))["doc"].to_numpy()
    # A document that SQL has edited or deleted has no text to go by, so its pairs stay.
    stays = ~(np.isin(pairs[:, 0], current) & np.isin(pairs[:, 1], current))
    docs, others = pairs[~stays].T
    stays[~stays] = Texts(session, by_spelling=True).agree(docs, others, np.zeros(len(docs)))
    return list(compress(near, stays))


def _current(session: Session, documents: Relation) -> Relation:
    return session.stage("mining/duplicates/current", session.stored.documents, bowsql_documents=documents)


def _listed(session: Session, docs: Iterable[int]) -> Relation:
    return session.stage("mining/duplicates/listed", session.stored.bowsql_documents, docs=sorted(docs))


def _found(session: Session, rules: Rules, documents: Relation) -> Regrouped:
    """A document that SQL has edited or deleted neither is a copy nor stands for one."""
    return documents, find(session, rules, _current(session, documents))


def _store(session: Session, changed: list[Relation], departed: Relation | None, regrouped: list[Regrouped]) -> None:
    """Replace the groups that hold a changed or regrouped document."""
    stored, decided = session.stored, [documents for documents, _ in regrouped]
    if not (changed or decided):
        return
    ids = session.union("id", *changed, *decided)
    affected = session.stage("mining/duplicates/affected", stored.duplicates, ids=ids)
    if not (regrouped or session.count(affected)):
        return
    void = [*decided, *filter(None, [departed])]
    staying = session.inline(
        "mining/duplicates/staying",
        affected,
        stored.duplicates,
        stored.bowsql_documents,
        void=session.union("id", *void) if void else None,
        departed=departed,
    )
    copies = session.union(COPY, staying, *(found.copies(session) for _, found in regrouped))
    groups = session.stage("mining/duplicates/groups", stored.bowsql_documents, copies=copies)
    replace_rows(
        session, "duplicates", "duplicates", session.matching(stored.duplicates, affected, group_id="group_id"), groups
    )

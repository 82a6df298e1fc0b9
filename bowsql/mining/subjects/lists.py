"""The rows of a list of related documents: all of them, or those of some documents."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from bowsql.engines.base import kind_of
from bowsql.errors import RefusedError, UsageError
from bowsql.kernel import TooManyPairsError
from bowsql.kernel.rule import BILLION
from bowsql.mining.subjects import scoring
from bowsql.mining.subjects.candidates import Pairs
from bowsql.mining.subjects.rule import ListRule
from bowsql.mining.subjects.vectors import stored_vectors
from bowsql.pipeline.lookup import find_document_column
from bowsql.pipeline.scoring import MOST_PAIRS, Job, choose_method, cosines
from bowsql.pipeline.session import Relation, Session
from bowsql.questions.served import served


@dataclass(frozen=True)
class Listing:
    """A rule, and the documents that it applies to: `members` have lists, and those `offered` may be in one."""

    session: Session
    rule: ListRule
    members: Relation
    offered: Relation

    @classmethod
    def of(cls, session: Session, rule: ListRule) -> Self:
        documents = session.stored.documents
        known = {name: kind for name, kind in session.engine.columns(documents).items() if name != "body"}
        columns = {name: find_document_column(session, known, f"--{name}", each) for name, each in rule.columns.items()}
        if (ordered := columns.get("before")) and kind_of(known[ordered]) == "text":
            _check_sorts_by_time(session, ordered)
        members = session.stage("mining/subjects/members", documents, served=served(session), columns=columns)
        offered = members if rule.where is None else session.matching(members, served(session, rule.where), doc="doc")
        return cls(session, rule, members, offered)

    def rows(self, members: Relation, offered: Relation, stored: Relation | None = None) -> Relation:
        """The best of those offered for each of these members; only pairs that could enter a `stored` list."""
        session, top_k = self.session, self.rule.top_k
        choosers = session.stage("mining/subjects/choosers", members=members, stored=top_k and stored, top_k=top_k)
        sizes = session.count(choosers), session.count(offered)
        few = choosers if sizes[0] <= sizes[1] else offered
        words = stored_vectors(session, "words", few)
        job = scoring.sized_job(session, words, min(sizes), self.rule.keep, self.rule.by)
        try:
            if (pairs := min(top_k or 0, sizes[1]) * sizes[0]) > MOST_PAIRS:
                raise TooManyPairsError(pairs)
            # Even if all pairs are kept, the kernel is asked first, as it soon finds out whether they are too many.
            if (
                choose_method(session, replace(job, keep=replace(job.keep, all_from=None)), session.settings.method)
                == "sql"
            ):
                return self._from_all_pairs(job, choosers, offered, few is choosers)
            return self._from_candidates(job, choosers, offered)
        except TooManyPairsError:
            raise RefusedError(
                f"This would pass the limit of {MOST_PAIRS:,} rows. Use a small --top-k or a higher --min-similarity."
            ) from None

    def ranked(self, allowed: Relation) -> Relation:
        return self.session.inline("mining/subjects/related", allowed=allowed, top_k=self.rule.top_k)

    def _best(self, scores: Relation, choosers: Relation, offered: Relation) -> Relation:
        values = {"scores": scores, "offered": offered, "columns": self.rule.columns}
        return self.ranked(self.session.inline("mining/subjects/allowed", choosers, **values))

    def _from_all_pairs(self, job: Job, choosers: Relation, offered: Relation, few_choose: bool) -> Relation:
        session, by = self.session, self.rule.by
        few = session.copy(stored_vectors(session, by, choosers if few_choose else offered))
        left, right = (few, stored_vectors(session, by))[:: 1 if few_choose else -1]
        blocks, rows = max(1, math.ceil(job.join_rows / session.engine.block_join_rows)), None
        for block in range(blocks):
            session.progress("Scoring pairs", block / blocks)
            some = session.inline("scoring/block", rows=left, column="bowsql_doc", blocks=blocks, block=block)
            best = self._best(cosines(session, some, right, job.keep.floor), choosers, offered)
            rows = session.append(rows, "state/all_rows", rows=best, order=None, n=None)
            if blocks > 1 and (estimate := session.count(rows) * blocks // (block + 1)) > MOST_PAIRS:
                raise TooManyPairsError(estimate)
        assert rows
        return rows

    def _from_candidates(self, job: Job, choosers: Relation, offered: Relation) -> Relation:
        session, vectors = self.session, stored_vectors(self.session, self.rule.by)
        pairs = self._candidates(choosers, offered)
        scores = scoring.score_candidates(session, replace(job, left=vectors, right=vectors), pairs)
        return session.copy(self._best(session.inline("mining/subjects/both_ways", scores), choosers, offered))

    def _candidates(self, choosers: Relation, offered: Relation) -> Pairs:
        """Each pair once, with the shorter document first, as the self-join looks up every term of the first."""
        session, rule = self.session, self.rule
        table = session.fetch("mining/subjects/roles", self.members, choosers, offered=offered, columns=rule.columns)
        roles = {name: table[name].to_numpy() for name in table.column_names}
        vectors = stored_vectors(session, rule.by)
        if len(table) < session.state.documents:
            vectors = session.matching(vectors, session.load("docs", table.select(["doc"])), bowsql_doc="doc")
        matrix = scoring.read_vectors(session, vectors, roles["doc"])
        conditions = {name: roles[f"{name}_place"] for name in rule.columns if name != "same"}
        search = scoring.search_among(session, matrix, rule.keep, conditions)
        best = search.best_pairs(
            np.flatnonzero(roles["chooses"]), np.flatnonzero(roles["is_offered"]), roles["grouped"]
        )
        pairs = scoring.distinct(best[best[:, 2] / BILLION >= roles["floor"][best[:, 0]]])
        lengths = np.diff(matrix.indptr)[pairs]
        return np.asarray(roles["doc"][np.where(lengths[:, :1] <= lengths[:, 1:], pairs, pairs[:, ::-1])])


def _check_sorts_by_time(session: Session, column: str) -> None:
    """As texts, 10/03/2021 comes before 9/01/2020, and T-10 before T-9."""
    if odd := session.first("mining/subjects/unordered", session.stored.documents, column=column):
        raise UsageError(
            f"--before compares numbers or dates, and {column} is text, such as {odd.value!r}. "
            f"Build with --type {column}=date or number."
        )

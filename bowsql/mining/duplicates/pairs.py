"""Which documents are near-copies of which: from the stored pairs where those are complete, else by scoring."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.engines.base import PAIR_SCHEMA
from bowsql.errors import RefusedError
from bowsql.kernel import Keep
from bowsql.pipeline import indexing
from bowsql.pipeline.scoring import MOST_PAIRS, Job, cosines, score_pairs, self_join
from bowsql.pipeline.session import Session
from bowsql.pipeline.texts import Texts
from bowsql.questions.new_texts import check_analysis

Mask = NDArray[np.bool_]
"""A set of documents: one flag for each, the most preferred first."""

MOST_STORED_PAIRS_PER_DOCUMENT = 32
# A mean of cosines is rounded once, and each cosine by itself.
ROUNDING = 2e-9
SMALLEST_SAMPLE = 32


class Pairs(NamedTuple):
    """Near-copies, each known by its place in the order of preference."""

    earlier: NDArray[np.int32]
    later: NDArray[np.int32]
    score: NDArray[np.float64]

    @classmethod
    def joined(cls, *parts: Self) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Mask | NDArray[np.intp]) -> Self:
        return type(self)(self.earlier[which], self.later[which], self.score[which])


NO_PAIRS = Pairs(np.empty(0, np.int32), np.empty(0, np.int32), np.empty(0))


class NearCopies:
    """The pairs that reach the threshold and pass the rules, among `docs` in their order of preference.

    Only pairs of two `unsettled` documents have to be scored. The build stored all the others.
    """

    def __init__(
        self,
        session: Session,
        docs: NDArray[np.int32],
        blocks: NDArray[np.int32],
        threshold: float,
        has_same: bool,
        also_similar: Sequence[str],
        method: str,
    ) -> None:
        self._session, self._docs, self._blocks = session, docs, blocks
        self._threshold, self._has_same, self._method = threshold, has_same, method
        self._floor = max(threshold - ROUNDING, ROUNDING / 2) if also_similar else threshold
        self._places = np.zeros(session.state.documents, np.int32)
        self._places[docs] = np.arange(len(docs))
        self._columns = [self._weigh_column(column) for column in also_similar]
        self._stored, self.unsettled = self._read_stored()

    def within(self, documents: Mask) -> Pairs:
        stored = self._stored
        return Pairs.joined(stored.take(documents[stored.earlier] & documents[stored.later]), self.scored(documents))

    def between(self, some: Mask, others: Mask) -> Pairs:
        """The pairs with a document from each of two sets that do not overlap."""
        a, b, _ = self._stored
        return Pairs.joined(self._stored.take(some[a] & others[b] | others[a] & some[b]), self.scored(some, others))

    def scored(self, *sets: Mask) -> Pairs:
        """The pairs of unsettled documents within one set, or between two."""
        session = self._session
        sides = [self._docs[documents & self.unsettled] for documents in sets]
        possible = len(sides[0]) * (len(sides[1]) if len(sides) == 2 else (len(sides[0]) - 1) / 2)
        if not possible:
            return NO_PAIRS
        left = self._side("left_docs", sides[0])
        right = self._side("right_docs", sides[1]) if len(sides) == 2 else None
        cost = session.first("mining/duplicates/cost", left=left, right=right)
        job = Job(left, right, Keep.of(None, self._floor), len(sides[0]), cost.weights, cost.join_rows, possible)
        try:
            scores = score_pairs(session, job, self._method)
        except RefusedError:
            raise RefusedError(
                f"Over {MOST_PAIRS:,} pairs would have to be listed at {self._threshold:g}. "
                "Raise --min-similarity, or narrow the search with --same COL."
            ) from None
        found = self._passing(scores)
        session.drop("scores", "left_docs", "right_docs")
        return found

    def _read_stored(self) -> tuple[Pairs, Mask]:
        """A build misses a pair only if both documents filled their --top-k with pairs that score as much."""
        session, settings, size = self._session, self._session.settings, len(self._docs)
        if self._threshold < (settings.min_similarity or 0):
            return NO_PAIRS, np.ones(size, bool)
        most = MOST_STORED_PAIRS_PER_DOCUMENT * size
        stored = session.stage("mining/duplicates/stored", threshold=self._threshold, n=most + 1)
        pairs = self._fetch(stored)
        if len(pairs.score) > most:
            return NO_PAIRS, np.ones(size, bool)
        partners = np.bincount(np.concatenate([pairs.earlier, pairs.later]), minlength=size)
        unsettled = partners >= (settings.top_k or size)
        if self._columns:
            pairs = self._passing(stored)
        a, b, _ = pairs
        return pairs.take((self._blocks[a] == self._blocks[b]) & ~(unsettled[a] & unsettled[b])), unsettled

    def _passing(self, pairs: str) -> Pairs:
        """Those of the pairs that reach the threshold in every field. The body comes last, to give the score."""
        session = self._session
        for field in self._fields if self._columns else ():
            select = self_join(session, field, None, self._threshold, candidates=pairs)
            pairs = session.engine.stage("passing", select)
        return self._fetch(pairs)

    def _fetch(self, pairs: str) -> Pairs:
        table = self._session.engine.fetch(self._session.all_of(pairs))
        a, b, scores = (table[name].to_numpy() for name in PAIR_SCHEMA.names)
        a, b = self._places[a], self._places[b]
        return Pairs(np.minimum(a, b), np.maximum(a, b), scores)

    def _side(self, name: str, docs: NDArray[np.int32]) -> str:
        listed = self._session.load(name, pa.table({"doc": np.sort(docs)}))
        return self._session.inline("mining/duplicates/side", vectors=self._vectors, listed=listed)

    @property
    def _fields(self) -> list[str]:
        return [*self._columns, self._session.tables["documents_terms"]]

    @cached_property
    def _vectors(self) -> str:
        """The rules are part of the vectors, so that shared boilerplate does not list pairs only to reject them."""
        if not (self._has_same or self._columns):
            return self._session.tables["documents_terms"]
        places = np.flatnonzero(self.unsettled)
        return self._combined(self._most_selective(places) if self._columns else self._fields, places)

    def _most_selective(self, places: NDArray[np.intp]) -> list[str]:
        """A passing pair reaches the threshold in each field and in their mean. Search by whichever finds least."""
        session, size = self._session, 2 * math.isqrt(len(places))
        if size < SMALLEST_SAMPLE:
            return self._fields
        sample = np.random.default_rng(0).choice(places, size, replace=False)

        def found(fields: list[str]) -> int:
            return session.count(cosines(session, self._combined(fields, sample), None, self._floor))

        return min([self._fields, *([field] for field in self._fields)], key=found)

    def _combined(self, fields: list[str], places: NDArray[np.intp]) -> str:
        self._session.load("blocks", pa.table({"doc": self._docs[places], "block": self._blocks[places]}))
        return self._session.stage("mining/duplicates/vectors", fields=fields)

    def _weigh_column(self, column: str) -> str:
        session = self._session
        check_analysis(session)
        values = session.stage("mining/duplicates/values", "roster", column=column)
        indexing.count_terms(session, Texts.measured(session, values))
        weights = session.stage("mining/duplicates/value_weights")
        session.drop("roster", "counts", "forms")
        return weights

"""Which documents are near-copies of which: from the stored pairs where those are complete, else by scoring."""

import math
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.engines.base import PAIR_SCHEMA, kind_of
from bowsql.errors import RefusedError
from bowsql.kernel import Keep
from bowsql.mining.duplicates import fields, spelling
from bowsql.mining.duplicates.rules import Rules
from bowsql.mining.duplicates.texts import Texts
from bowsql.pipeline.scoring import MOST_PAIRS, Job, cosines, score_pairs
from bowsql.pipeline.session import Relation, Session

Mask = NDArray[np.bool_]
"""A set of documents: one flag for each, the most preferred first."""

MOST_STORED_PAIRS_PER_DOCUMENT = 32
# A mean of cosines is rounded once, and each cosine by itself.
ROUNDING = 2e-9
SMALLEST_SAMPLE = 32
# Where the cosine names so many pairs that differ as written, the search goes by the wording instead.
MOST_REWORDED_PER_DOCUMENT = 20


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
    """The pairs that reach the threshold and pass the rules, among all documents or some rows of `bowsql_documents`.

    `docs` are those that can have a copy, in their order of preference. Only pairs of two `unsettled` documents have
    to be scored. The build stored all the others.
    """

    def __init__(self, session: Session, rules: Rules, among: Relation | None) -> None:
        self._session, self._rules, self._among, stored = session, rules, among, session.stored
        self._floor = max(rules.threshold - ROUNDING, ROUNDING / 2) if rules.also_similar else rules.threshold
        self.texts = Texts(session, rules.by_spelling)
        # How many pairs the cosines have named so far, and how many of those differed as written.
        self.listed = self.reworded = 0
        self._by_wording = False

        partitions = session.matching(stored.bowsql_documents, among, part="part") if among else stored.bowsql_documents
        twins = session.copy(fields.twins(session, among or partitions)) if rules.as_written else None
        order = self._order(partitions, twins)
        self.docs, self._blocks = order["doc"].to_numpy(), order["block"].to_numpy()
        self._places = np.full(session.state.numbering.next_doc, -1, np.int32)
        self._places[self.docs] = np.arange(len(self.docs))

        is_twin = ~order["has_terms"].to_numpy(zero_copy_only=False)
        body = session.matching(stored.documents_terms, among, id="id") if among else stored.documents_terms
        self._body = session.union(fields.VECTOR, body, twins) if is_twin.any() else body
        self._columns = [fields.column_vectors(session, column, partitions) for column in rules.also_similar]
        self._stored, self.unsettled = self._read_stored()
        self.unsettled |= is_twin
        if rules.by_spelling and len(self.docs):
            self._search_by_spelling()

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
        sides = [self.docs[documents & self.unsettled] for documents in sets]
        possible = len(sides[0]) * (len(sides[1]) if len(sides) == 2 else (len(sides[0]) - 1) / 2)
        if not possible:
            return NO_PAIRS
        listed = [session.load("listed", pa.table({"doc": np.sort(docs)})) for docs in sides]
        left, *others = (session.inline("mining/duplicates/side", docs, vectors=self._vectors) for docs in listed)
        right = others[0] if others else None
        cost = session.first("mining/duplicates/cost", left=left, right=right)
        job = Job(left, right, Keep.of(None, self._floor), len(sides[0]), cost.weights, cost.join_rows, possible)
        try:
            scores = score_pairs(session, job, self._rules.method)
        except RefusedError:
            raise RefusedError(
                f"Over {MOST_PAIRS:,} pairs would have to be listed at {self._rules.threshold:g}. "
                "Raise --min-similarity, or narrow the search with --same COL."
            ) from None
        found = self._placed(*self._fetch(self._passing(scores)))
        session.drop(scores, *listed)
        self.listed += len(found.score)
        agreeing, unsettled = self._as_written(found), int(self.unsettled.sum())
        reworded = len(found.score) - len(agreeing.score)
        is_costly = reworded / possible * unsettled / 2 > MOST_REWORDED_PER_DOCUMENT and reworded > SMALLEST_SAMPLE
        if is_costly and reworded > 10 * len(agreeing.score):
            self._search_by_wording()
        return agreeing

    def _search_by_wording(self) -> None:
        if not self._by_wording:
            places = np.flatnonzero(self.unsettled)
            self._vectors = self._combined([self.texts.vectors(self.docs[places])], places)
            self._by_wording, self._floor = True, max(self._rules.threshold**2 - ROUNDING, ROUNDING / 2)

    def _search_by_spelling(self) -> None:
        """Names meet only if they are equal without their spaces, or have one outline and reach the threshold."""
        session, places = self._session, np.arange(len(self.docs))
        together, outlines = self.texts.classes(self.docs, spelling.run_together, spelling.outline)
        blocks = session.load("blocks", pa.table({"doc": self.docs, "block": outlines}))
        outlined = session.stage("mining/duplicates/vectors", blocks, fields=[self._body])
        cells = {"bowsql_doc": self.docs, "bowsql_term": together, "freq_norm": np.ones(len(places))}
        self._vectors = self._combined([outlined, session.load("vectors", pa.table(cells))], places)
        self._by_wording, self._floor = True, self._rules.threshold / 2 - ROUNDING

    def _order(self, partitions: Relation, twins: Relation | None) -> pa.Table:
        session, rules = self._session, self._rules
        kind = kind_of(session.engine.columns(session.stored.documents)[rules.prefer]) if rules.prefer else None
        return session.fetch(
            "mining/duplicates/order",
            session.stored.documents,
            # Whether a text column holds numbers is settled by the whole partition.
            bowsql_documents=partitions if kind == "text" else self._among or partitions,
            among=self._among,
            termless=twins,
            same=rules.same,
            prefer=rules.prefer,
            kind="length" if rules.prefers_length else kind,
            lowest=rules.lowest,
        )

    def _read_stored(self) -> tuple[Pairs, Mask]:
        """A build misses a pair only if both documents filled their --top-k with pairs that score as much."""
        session, settings, size = self._session, self._session.settings, len(self.docs)
        if self._rules.by_spelling or self._rules.threshold < (settings.min_similarity or 0):
            return NO_PAIRS, np.ones(size, bool)
        most = MOST_STORED_PAIRS_PER_DOCUMENT * size
        stored = session.copy(stored_pairs(session, self._among, self._rules.threshold, most + 1))
        found = self._fetch(stored)
        if len(found[0]) > most:
            return NO_PAIRS, np.ones(size, bool)
        partners = np.bincount(np.concatenate(found[:2]), minlength=len(self._places))[self.docs]
        unsettled = partners >= (settings.top_k or math.inf)
        a, b, _ = pairs = self._placed(*(self._fetch(self._passing(stored)) if self._columns else found))
        return self._as_written(
            pairs.take((self._blocks[a] == self._blocks[b]) & ~(unsettled[a] & unsettled[b]))
        ), unsettled

    def _passing(self, pairs: Relation) -> Relation:
        """Those of the pairs that reach the threshold in every field. The body comes last, to give the score."""
        session, rules = self._session, self._rules
        for field in self._fields if self._columns or self._by_wording else ():
            threshold = rules.threshold if field is self._body else rules.column_threshold
            pairs = session.copy(cosines(session, field, None, threshold, candidates=pairs))
        return pairs

    def _as_written(self, pairs: Pairs) -> Pairs:
        """A changed term has already lowered the cosine, so the share that is asked for falls with the cosine."""
        if not self._rules.as_written:
            return pairs
        agree = self.texts.agree(self.docs[pairs.earlier], self.docs[pairs.later], self._rules.threshold * pairs.score)
        self.reworded += int((~agree).sum())
        return pairs.take(agree)

    def _fetch(self, pairs: Relation) -> list[NDArray[Any]]:
        table = self._session.read(pairs)
        return [table[name].to_numpy() for name in PAIR_SCHEMA.names]

    def _placed(self, adocs: NDArray[np.int32], bdocs: NDArray[np.int32], scores: NDArray[np.float64]) -> Pairs:
        a, b = self._places[adocs], self._places[bdocs]
        return Pairs(np.minimum(a, b), np.maximum(a, b), scores).take((a >= 0) & (b >= 0))

    @property
    def _fields(self) -> list[Relation]:
        return [*self._columns, self._body]

    @cached_property
    def _vectors(self) -> Relation:
        """The rules are part of the vectors, so that shared boilerplate does not list pairs only to reject them."""
        if not (self._rules.same or self._columns):
            return self._body
        places = np.flatnonzero(self.unsettled)
        return self._combined(self._most_selective(places) if self._columns else self._fields, places)

    def _most_selective(self, places: NDArray[np.intp]) -> list[Relation]:
        """A passing pair reaches the threshold in each field and in their mean. Search by whichever finds least."""
        session, size = self._session, 2 * math.isqrt(len(places))
        if size < SMALLEST_SAMPLE:
            return self._fields
        sample = np.random.default_rng(0).choice(places, size, replace=False)

        def found(vectors: list[Relation]) -> int:
            return session.count(cosines(session, self._combined(vectors, sample), None, self._floor))

        return min([self._fields, *([field] for field in self._fields)], key=found)

    def _combined(self, vectors: list[Relation], places: NDArray[np.intp]) -> Relation:
        blocks = self._session.load("blocks", pa.table({"doc": self.docs[places], "block": self._blocks[places]}))
        return self._session.stage("mining/duplicates/vectors", blocks, fields=vectors)


def stored_pairs(session: Session, ids: Relation | None, threshold: float, n: int | None = None) -> Relation:
    """The kept pairs that reach the threshold, of all documents or of those with these ids."""
    stored = session.stored
    similarity = session.inline("change/similarity_of", stored.similarity, ids=ids) if ids else stored.similarity
    return session.inline(
        "mining/duplicates/stored", stored.bowsql_documents, similarity=similarity, threshold=threshold, n=n
    )

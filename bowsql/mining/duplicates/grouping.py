"""Choosing representatives without listing every pair of a large group.

Going through the documents in order of preference, one is kept unless it is a near-copy of one kept before it. That
rule has a single outcome, so chance in the rounds below changes only how soon it is reached.
"""

import math
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.mining.duplicates.pairs import Mask, NearCopies, Pairs
from bowsql.mining.duplicates.rules import Rules
from bowsql.pipeline.session import Relation, Session

# All remaining pairs are listed at once when a sample expects no more than this.
PAIRS_PER_DOCUMENT = 4
FEW_PAIRS = 20_000


class Found(NamedTuple):
    near: NearCopies
    # By document number.
    members: NDArray[np.int32]
    representatives: NDArray[np.int32]
    scores: NDArray[np.float64]

    def copies(self, session: Session) -> Relation:
        """A scratch table of the members that are not representatives, with the words in which they differ."""
        links = {"doc": self.members, "representative": self.representatives, "similarity": self.scores}
        return session.load("copies", pa.table(links | self.near.texts.differences(self.members, self.representatives)))


def find(session: Session, rules: Rules, among: Relation | None = None) -> Found:
    """Group all documents, or these rows of `bowsql_documents` as if there were no others."""
    near = NearCopies(session, rules, among)
    pairs = _find_copies(near)
    return Found(near, near.docs[pairs.later], near.docs[pairs.earlier], pairs.score)


def _find_copies(near: NearCopies) -> Pairs:
    """Each document that is not kept (`later`), with the closest kept one that is preferred to it (`earlier`)."""
    size = len(near.unsettled)
    kept, undecided = np.zeros(size, bool), np.ones(size, bool)
    _thin_out(near, kept, undecided)
    claimed = ~kept & ~undecided
    pairs = near.within(undecided)
    kept |= _kept_among(undecided, pairs)
    pairs = Pairs.joined(pairs, near.between(kept, claimed))
    pairs = pairs.take(kept[pairs.earlier])
    return _first_of_each(pairs.take(np.lexsort((pairs.earlier, -pairs.score))))


def _thin_out(near: NearCopies, kept: Mask, undecided: Mask) -> None:
    """Decide documents in rounds, until those left have few pairs. Changes `kept` and `undecided`.

    A batch proposes documents that are not copies of each other, and only those are compared with all the rest. Its
    random part finds the large groups. Its most preferred part is always decided, so the rounds end.
    """
    random, size = np.random.default_rng(0), len(kept)
    unsettled = int(near.unsettled.sum())
    affordable = max(PAIRS_PER_DOCUMENT * unsettled, FEW_PAIRS)
    batch_size = math.isqrt(unsettled) + 2
    rivals = np.zeros(size, bool)
    while math.comb(len(pool := np.flatnonzero(undecided & near.unsettled)), 2) > affordable:
        batch = np.zeros(size, bool)
        batch[random.choice(pool, min(batch_size, len(pool)), replace=False)] = True
        listed = near.listed
        near.scored(batch)
        if (near.listed - listed) * math.comb(len(pool), 2) <= affordable * math.comb(int(batch.sum()), 2):
            return
        batch[np.flatnonzero(undecided)[:batch_size]] = True
        batch |= rivals & undecided
        pairs = near.within(batch)
        proposed = _kept_among(batch, pairs)
        rivals = _confirm(proposed, near.between(proposed, undecided & ~proposed), kept, undecided)
        if len(pairs.score) < affordable / 16:
            batch_size *= 2


def _kept_among(documents: Mask, pairs: Pairs) -> Mask:
    """The documents that would be kept if there were no others."""
    kept = documents.copy()
    earlier, later, _ = pairs.take(np.argsort(pairs.earlier))
    firsts, starts = np.unique(earlier, return_index=True)
    for document, copies in zip(firsts, np.split(later, starts[1:]), strict=False):
        if kept[document]:
            kept[copies] = False
    return kept


def _confirm(proposed: Mask, pairs: Pairs, kept: Mask, undecided: Mask) -> Mask:
    """Keep each proposed document that no undecided near-copy is preferred to. Returns the best rivals of the rest."""
    is_first = proposed[pairs.earlier]
    own, other = np.where(is_first, pairs.earlier, pairs.later), np.where(is_first, pairs.later, pairs.earlier)
    order = np.argsort(own)
    documents, rivals = np.flatnonzero(proposed), np.zeros_like(proposed)
    for document, copies in zip(
        documents, np.split(other[order], np.searchsorted(own[order], documents[1:])), strict=True
    ):
        best = copies[undecided[copies]].min(initial=document)
        if best < document:
            rivals[best] = True
        else:
            kept[document] = True
            undecided[document] = undecided[copies] = False
    return rivals


def _first_of_each(pairs: Pairs) -> Pairs:
    return pairs.take(np.unique(pairs.later, return_index=True)[1])

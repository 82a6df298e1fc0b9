"""The bodies of the documents that turn up in pairs, fetched once each and compared as they are written."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError
from bowsql.mining.duplicates import wording
from bowsql.pipeline.session import Session

Docs = NDArray[np.int32]
# Of pairs whose texts are not the same. A large group of copies needs a few for each member.
MOST_COMPARISONS, COMPARISONS_PER_DOCUMENT = 1_000_000, 10
TEXTS_AT_ONCE = 2_000


class Texts:
    def __init__(self, session: Session) -> None:
        self._session, self._reader = session, wording.Reader(session.settings.analysis)
        # Documents with the same words share a number, which is their place in `_words`.
        self._numbers = np.full(session.state.numbering.next_doc, -1)
        self._words: list[wording.Words] = []
        self._number_of_words: dict[wording.Words, int] = {}
        self._number_of_digest: dict[str, int] = {}
        self._comparisons_left = MOST_COMPARISONS + COMPARISONS_PER_DOCUMENT * session.state.documents

    def agree(self, a: Docs, b: Docs, shares: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Whether each pair agrees in its share of adjacent words."""
        own, other = self._numbered(a, b)
        agreeing = own == other
        unlike = np.flatnonzero(~agreeing)
        distinct, which = np.unique(np.column_stack([own, other, shares])[unlike], axis=0, return_inverse=True)
        self._comparisons_left -= len(distinct)
        if self._comparisons_left < 0:
            raise RefusedError(
                f"Over {MOST_COMPARISONS:,} pairs reach the threshold and would have to be compared as written. "
                "Raise --min-similarity, narrow the search with --same COL, or give --no-as-written."
            )
        words, by_letter = self._words, False
        verdicts = [wording.agree(words[int(i)], words[int(j)], share, by_letter) for i, j, share in distinct.tolist()]
        agreeing[unlike] = np.array(verdicts, bool)[which.ravel()]
        return np.asarray(agreeing)

    def differences(self, members: Docs, representatives: Docs) -> dict[str, pa.Array]:
        pairs = list(zip(*(numbers.tolist() for numbers in self._numbered(members, representatives)), strict=True))
        found = {(i, j): wording.differences(self._words[i], self._words[j]) for i, j in set(pairs)}
        names = enumerate(("extra_words", "missing_words"))
        return {name: pa.array([found[pair][side] for pair in pairs], pa.string()) for side, name in names}

    def _numbered(self, a: Docs, b: Docs) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        docs = np.union1d(a, b)
        if len(unread := docs[self._numbers[docs] < 0]):
            session, stored = self._session, self._session.stored
            listed = session.load("listed", pa.table({"doc": unread}))
            numbered = session.copy(session.matching(stored.bowsql_documents, listed, doc="doc")).called("numbered")
            bodies = session.fetch(
                "mining/duplicates/bodies", numbered, session.inline("text/texts", numbered, stored.documents)
            )
            session.drop(listed, numbered)
            for batch in bodies.to_batches(TEXTS_AT_ONCE):
                self._read(*batch.to_pydict().values())
        return self._numbers[a], self._numbers[b]

    def _read(self, docs: list[int], digests: list[str], bodies: list[str]) -> None:
        new = {
            digest: body for digest, body in zip(digests, bodies, strict=True) if digest not in self._number_of_digest
        }
        for digest, words in zip(new, self._reader.read(list(new.values())), strict=True):
            number = self._number_of_digest[digest] = self._number_of_words.setdefault(words, len(self._words))
            self._words += [words] * (number == len(self._words))
        self._numbers[docs] = [self._number_of_digest[digest] for digest in digests]

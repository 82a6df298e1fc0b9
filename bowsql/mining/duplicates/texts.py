"""The bodies of the documents that turn up in pairs, fetched once each and compared as they are written."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError
from bowsql.mining.duplicates import spelling, wording
from bowsql.pipeline.session import Relation, Session

Docs = NDArray[np.int32]
Numbers = NDArray[np.int64]
# Of pairs whose texts are not the same. A large group of copies needs a few for each member.
MOST_COMPARISONS, COMPARISONS_PER_DOCUMENT = 1_000_000, 10
TEXTS_AT_ONCE = 2_000


class Texts:
    def __init__(self, session: Session, by_spelling: bool) -> None:
        self._by_spelling = by_spelling
        self._session, self._reader = session, wording.Reader(session.settings.analysis)
        # Documents with the same body share a number, which is its place in `_bodies`.
        self._numbers = np.full(session.state.numbering.next_doc, -1)
        self._number_of_digest: dict[str, int] = {}
        self._bodies: list[str] = []
        self._words: dict[int, wording.Words] = {}
        self._comparisons_left = MOST_COMPARISONS + COMPARISONS_PER_DOCUMENT * session.state.documents

    def agree(self, a: Docs, b: Docs, shares: NDArray[np.float64]) -> NDArray[np.bool_]:
        """Whether each pair agrees in its share of adjacent words, or else in its spelling."""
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
        words, by_letter = self._read(own[unlike], other[unlike]), bool(self._session.settings.chars)
        pairs = ((words[int(i)], words[int(j)], share) for i, j, share in distinct.tolist())
        verdicts = [
            spelling.agree(*pair[:2]) if self._by_spelling else wording.agree(*pair, by_letter) for pair in pairs
        ]
        agreeing[unlike] = np.array(verdicts, bool)[which.ravel()]
        return np.asarray(agreeing)

    def differences(self, members: Docs, representatives: Docs) -> dict[str, pa.Array]:
        own, other = self._numbered(members, representatives)
        words, pairs = (
            self._read(own[own != other], other[own != other]),
            list(zip(own.tolist(), other.tolist(), strict=True)),
        )
        found = {(i, j): (None, None) if i == j else wording.differences(words[i], words[j]) for i, j in set(pairs)}
        names = enumerate(("extra_words", "missing_words"))
        return {name: pa.array([found[pair][side] for pair in pairs], pa.string()) for side, name in names}

    def vectors(self, docs: Docs) -> Relation:
        """A scratch table of vectors whose cosine is the share of adjacent words that two texts have in common."""
        numbers, _ = self._numbered(docs, docs)
        words, term_of, terms = self._read(numbers, numbers), dict[tuple[wording.Words, int], int](), []
        for number in numbers.tolist():
            pairs = Counter(pairwise(wording.letters(words[number]) if self._session.settings.chars else words[number]))
            repeats = ((pair, nth) for pair, times in pairs.items() for nth in range(times))
            terms.append(np.array([term_of.setdefault(each, len(term_of)) for each in repeats], np.int32))
        sizes = np.array(list(map(len, terms)))
        cells = docs.repeat(sizes), np.concatenate(terms), (sizes**-0.5).repeat(sizes)
        return self._session.load("vectors", pa.table(list(cells), ["bowsql_doc", "bowsql_term", "freq_norm"]))

    def classes(self, docs: Docs, *keys: Callable[[wording.Words], str]) -> list[Docs]:
        """For each key, a number for each document, which those share whose texts give the same key."""
        numbers, _ = self._numbered(docs, docs)
        texts = list(map(self._read(numbers, numbers).__getitem__, numbers.tolist()))
        return [pa.array(map(key, texts), pa.large_string()).dictionary_encode().indices.to_numpy() for key in keys]

    def _numbered(self, a: Docs, b: Docs) -> tuple[Numbers, Numbers]:
        docs = np.union1d(a, b)
        if len(unknown := docs[self._numbers[docs] < 0]):
            session, stored = self._session, self._session.stored
            listed = session.load("listed", pa.table({"doc": unknown}))
            numbered = session.copy(session.matching(stored.bowsql_documents, listed, doc="doc")).called("numbered")
            texts = session.inline("text/texts", numbered, stored.documents)
            for doc, digest, body in session.rows("mining/duplicates/bodies", numbered, texts):
                self._numbers[doc] = number = self._number_of_digest.setdefault(digest, len(self._bodies))
                self._bodies += [body] * (number == len(self._bodies))
            session.drop(listed, numbered)
        return self._numbers[a], self._numbers[b]

    def _read(self, a: Numbers, b: Numbers) -> dict[int, wording.Words]:
        unread = list({*a.tolist(), *b.tolist()} - self._words.keys())
        for first in range(0, len(unread), TEXTS_AT_ONCE):
            numbers = unread[first : first + TEXTS_AT_ONCE]
            self._words |= zip(numbers, self._reader.read([self._bodies[number] for number in numbers]), strict=True)
        return self._words

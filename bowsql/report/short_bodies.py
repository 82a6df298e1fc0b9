"""Keeping the page's promise that it holds no whole body.

An excerpt stops at half a body. But a short body may also be its own title or id, or be no more than its key words.
Where all that the page says of a document adds up to its body, one of the body's words is left out of all of it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import takewhile

from bowsql.pipeline.state import State
from bowsql.report.documents import Document
from bowsql.report.pairs import Pair
from bowsql.text import Analyzer


class Withholding:
    def __init__(self, state: State, documents: Mapping[int, Document], pairs: Iterable[Pair]) -> None:
        analyzer = state.analyzer()
        short = {doc: document for doc, document in documents.items() if document.short_body}
        listed = defaultdict(set, {doc: set(document.key_words) for doc, document in short.items()})
        for pair in pairs:
            listed[pair.a].update(pair.words, pair.only_a)
            listed[pair.b].update(pair.words, pair.only_b)
        texts = (text for doc, each in short.items() for text in (each.short_body, *_prose(each), *listed[doc]))
        self._analyzer, self._stems = analyzer, _stems_by_piece(analyzer, texts)
        self._bodies: set[frozenset[str]] = set()
        self._withheld: dict[int, set[str]] = {}
        for doc, document in short.items():
            body = self._read(document.short_body)
            # Stop words are never listed, and a body reads well enough without them.
            telling = [stem for stem, is_stop in body if not is_stop] or [stem for stem, _ in body]
            self._bodies.add(frozenset(telling))
            shown = Counter(stem for stem, _ in self._read(" ".join(_prose(document))))
            shown.update({stem for stem, _ in self._read(" ".join(listed[doc]))} - shown.keys())
            if telling and Counter(telling) <= shown:
                # A word that leaves the id and the title as they are costs the reader least.
                stem = min(reversed(telling), key=lambda stem: self._is_named_by(stem, document))
                # Runs of characters overlap, so one could be read from the others of its word.
                words = [dict(self._read(piece)) for piece in document.short_body.split() if state.settings.chars]
                self._withheld[doc] = next((set(word) for word in reversed(words) if stem in word), {stem})

    def document(self, doc: int, document: Document) -> Document:
        if doc not in self._withheld:
            return document
        id = self._cut(doc, document.id)
        return replace(
            document,
            id=id if id == document.id else f"{id} ({doc})",
            title=self._cut(doc, document.title),
            excerpt=self._cut(doc, document.excerpt),
            key_words=[word for word in document.key_words if self._allows(word, doc)],
        )

    def pairs(self, pairs: Iterable[Pair]) -> list[Pair]:
        return [
            replace(
                pair,
                words={word: share for word, share in pair.words.items() if self._allows(word, pair.a, pair.b)},
                only_a=[word for word in pair.only_a if self._allows(word, pair.a)],
                only_b=[word for word in pair.only_b if self._allows(word, pair.b)],
            )
            for pair in pairs
        ]

    def words(self, words: list[str]) -> list[str]:
        """The words of a group that has one document, or only its copies, can be that document's body."""
        stems = {stem for each in _stems_by_piece(self._analyzer, words).values() for stem, _ in each}
        return words[:-1] if stems in self._bodies else words

    def _read(self, text: str) -> list[tuple[str, bool]]:
        return [stem for piece in text.split() for stem in self._stems[piece]]

    def _is_named_by(self, stem: str, document: Document) -> list[bool]:
        return [stem in dict(self._read(name)) for name in (document.id, document.title)]

    def _allows(self, text: str, *docs: int) -> bool:
        withheld = {stem for doc in docs for stem in self._withheld.get(doc, ())}
        return not (withheld and any(stem in withheld for stem, _ in self._read(text)))

    def _cut(self, doc: int, text: str) -> str:
        """The text up to the withheld word, or half of its first piece if the word is in that."""
        pieces = text.split()
        kept = list(takewhile(lambda piece: self._allows(piece, doc), pieces))
        if kept == pieces:
            return text
        return f"{' '.join(kept)} …" if kept else f"{pieces[0][: len(pieces[0]) // 2]}…"


def _prose(document: Document) -> tuple[str, ...]:
    return document.id, document.title, document.excerpt


def _stems_by_piece(analyzer: Analyzer, texts: Iterable[str]) -> dict[str, list[tuple[str, bool]]]:
    """Each piece's stems, and whether they are stop words."""
    pieces = list({piece for text in texts for piece in text.split()})
    words_by_piece = [words.split() for words in analyzer.words(pieces)]
    distinct = list({word for words in words_by_piece for word in words})
    read = dict(
        zip(distinct, zip(analyzer.stems(distinct), analyzer.are_stop_words(distinct), strict=True), strict=True)
    )
    return {piece: [read[word] for word in words] for piece, words in zip(pieces, words_by_piece, strict=False)}

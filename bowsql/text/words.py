"""Finding the words in pieces of text.

A batch of pieces is joined by line feeds and worked on as one string, so each rule costs one pass in C for the whole
batch. Every rule leaves the line feeds alone and ends words with spaces.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from operator import not_

from bowsql.settings import Analysis
from bowsql.text.characters import SENTENCE_END, Alphabet, pair_unspaced

LONGEST_WORD = 64
LONGEST_TSQL_WORD = 24

_ENGLISH_ENDING = re.compile(r"'(?<=[^ \n'.]')(?:s|re|ve|ll|d|m)(?![^ \n'.])", re.IGNORECASE)
_APOSTROPHE_OUTSIDE_NEGATION = re.compile(r"'(?!(?<=[^ \n'.]n')t(?![^ \n'.]))", re.IGNORECASE)
_DOT_INSIDE_WORD = re.compile(r"\.(?<=[^ \n.]\.)(?=[^ \n.])")
_MARKS = "\u0300-\u036f\u20d0-\u20ff"
_MARKS_ON_NOTHING = f"[{_MARKS}](?<![^ \n].)[{_MARKS}]*"
_ACCENTS = "(?<=[A-Za-z\u00c0-\u024f\u0370-\u03ff])[\u0300-\u036f]+"
_STROKED = str.maketrans("øØłŁđĐħĦ", "oOlLdDhH")


class WordFinder:
    """Turns each piece of text into its words, normalised and separated by spaces."""

    def __init__(self, analysis: Analysis, mark_sentences: bool) -> None:
        self._analysis = analysis
        self._mark_sentences = mark_sentences
        self._alphabet = Alphabet(analysis, mark_sentences)
        self._longest = LONGEST_TSQL_WORD if analysis.words == "tsql" else LONGEST_WORD
        self._kept = {word.casefold(): word for word in analysis.keep_words}
        # `c++` can only mean `C++`, but `it` is not `IT`.
        patterns = [
            re.escape(word) if word.isalnum() else f"(?i:{re.escape(word)})"
            for word in sorted(analysis.keep_words, key=len, reverse=True)
        ]
        self._kept_pattern = re.compile(rf"(?<![^\W_])({'|'.join(patterns)})(?![^\W_]|[+#])(?:['’]s\b)?")

    def __call__(self, pieces: Sequence[str]) -> list[str]:
        """The words of each piece. No piece may hold a line feed."""
        # One accented letter would put a whole batch on the slower path for Unicode.
        is_plain = list(map(str.isascii, pieces))
        plain = self._find_each(compress(pieces, is_plain))
        other = self._find_each(compress(pieces, map(not_, is_plain)))
        found = plain if pieces and all(is_plain) else (next(plain if each else other) for each in is_plain)
        return [words if len(words) <= self._longest else self._shortened(words) for words in found]

    def _find_each(self, pieces: Iterable[str]) -> Iterator[str]:
        return iter(self._find("\n".join(pieces)).split("\n"))

    def _find(self, text: str) -> str:
        if self._analysis.strip_html:
            text = re.sub(r"&#?\w+;?", lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
        if not self._kept:
            return self._normalise(text)
        parts = self._kept_pattern.split(text)
        parts[::2] = map(self._normalise, parts[::2])
        parts[1::2] = [word if word.isalnum() else self._kept.get(word.casefold(), word) for word in parts[1::2]]
        return " ".join(parts)

    def _normalise(self, text: str) -> str:
        if self._analysis.words == "tsql":
            text = self._alphabet.translate(self._strip_accents(text if self._analysis.keep_case else text.lower()))
        elif text.isascii():
            text = self._drop_endings(self._fold(self._alphabet.translate(text)))
        else:
            # Splitting comes first, or `™` would turn into letters; and again, as a few letters turn into punctuation.
            spaced = self._alphabet.translate(text)
            if (text := unicodedata.normalize("NFKC", spaced)) != spaced:
                text = self._alphabet.translate(text)
            text = self._strip_accents(unicodedata.normalize("NFC", self._fold(text)))
            text = re.sub(_MARKS_ON_NOTHING, "", text)
            text = self._drop_endings(pair_unspaced(text))
        if self._mark_sentences:
            text = _DOT_INSIDE_WORD.sub(" ", text).replace(SENTENCE_END, f" {SENTENCE_END} ")
        return text

    def _fold(self, text: str) -> str:
        if self._analysis.keep_case:
            return text
        if self._analysis.language == "turkish":
            text = text.replace("I", "ı")
        return text.replace("İ", "i").casefold()

    def _strip_accents(self, text: str) -> str:
        """Only from Latin and Greek letters: in other scripts a mark makes another letter, or is the vowel."""
        if not self._analysis.strip_accents:
            return text
        bare = re.sub(_ACCENTS, "", unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", bare).translate(_STROKED)

    @staticmethod
    def _drop_endings(text: str) -> str:
        """Of English's apostrophes only that of `n't` stays, for the stop-word check to see."""
        return _APOSTROPHE_OUTSIDE_NEGATION.sub(" ", _ENGLISH_ENDING.sub("", text))

    def _shortened(self, words: str) -> str:
        each = words.split()
        return " ".join(map(self._shorten, each) if max(map(len, each), default=0) > self._longest else each)

    def _shorten(self, word: str) -> str:
        if self._analysis.words == "tsql":
            return word[:LONGEST_TSQL_WORD]
        if len(word) <= LONGEST_WORD:
            return word
        return f"{word[:40]}_{hashlib.blake2b(word.encode(), digest_size=8).hexdigest()}0"

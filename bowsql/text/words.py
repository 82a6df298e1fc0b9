"""Finding the words in pieces of text.

A batch of pieces is joined by line feeds and worked on as one string, so each rule costs one pass in C for the whole
batch. Every rule leaves the line feeds alone and ends words with spaces.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from operator import not_

import numpy as np

from bowsql.settings import Analysis
from bowsql.text.characters import DECIMAL_POINT, GAP, SENTENCE_END, Alphabet, normalised, pair_unspaced
from bowsql.text.wholes import finders, put_back, take_out

LONGEST_WORD = 64
LONGEST_TSQL_WORD = 24

_ENGLISH_ENDING = re.compile(r"'(?<=[^ \n'.]')(?:s|re|ve|ll|d|m)(?![^ \n'.])", re.IGNORECASE)
_APOSTROPHE_OUTSIDE_NEGATION = re.compile(r"'(?!(?<=[^ \n'.]n')t(?![^ \n'.]))", re.IGNORECASE)
_DOT_INSIDE_WORD = re.compile(r"\.(?<=[^ \n.]\.)(?=[^ \n.])")
_DOT_BETWEEN_DIGITS = re.compile(r"\.(?<=\d\.)(?=\d)")
# `load|Invoice` and `HTTP|Server`, but not `UR|Ls`.
_CAMEL_HUMP = r"(?<=\p{Ll}\p{M}?)(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll})(?!.s(?!\p{Ll}))"
MARKS = "\u0300-\u036f\u20d0-\u20ff"
_MARKS_ON_NOTHING = f"[{MARKS}](?<![^ \n].)[{MARKS}]*"
_ACCENTS = "(?<=[A-Za-z\u00c0-\u024f\u0370-\u03ff])[\u0300-\u036f]+"
_STROKED = str.maketrans("øØłŁđĐħĦ", "oOlLdDhH")


class WordFinder:
    """Turns each piece of text into its words, normalised and separated by spaces. `cut` then cuts each word up."""

    def __init__(
        self, analysis: Analysis, mark_sentences: bool, cut: Callable[[str], Iterable[str]] | None = None
    ) -> None:
        self._analysis = analysis
        self._mark_sentences = mark_sentences and not analysis.chars
        self._cut = cut
        self._finders = finders(analysis)
        self._alphabet = Alphabet(analysis, self._mark_sentences)
        self._longest = LONGEST_TSQL_WORD if analysis.words == "tsql" else LONGEST_WORD

    def __call__(self, pieces: Sequence[str]) -> list[str]:
        """The words of each piece. No piece may hold a line feed."""
        # One accented letter would put a whole batch on the slower path for Unicode.
        is_plain = list(map(str.isascii, pieces))
        if all(is_plain) or not any(is_plain):
            found = self._find_each(pieces) if pieces else []
        else:
            kinds = [iter(self._find_each(compress(pieces, chosen))) for chosen in (map(not_, is_plain), is_plain)]
            found = list(map(next, map(kinds.__getitem__, is_plain)))
        for long in np.flatnonzero(np.fromiter(map(len, found), int, len(found)) > self._longest):
            found[long] = self._shortened(found[long])
        return found

    def _find_each(self, pieces: Iterable[str]) -> list[str]:
        text = "\n".join(pieces).replace(GAP, "\t").replace(DECIMAL_POINT, "\t")
        if self._analysis.strip_html:
            text = re.sub(r"&#?\w+;?", lambda entity: html.unescape(entity[0]).replace("\n", " "), text)
        taken: list[str] = []
        for find in self._finders:
            text, taken = take_out(find(text), text, taken)
        return put_back(self._normalise(text), taken).split("\n")

    def _normalise(self, text: str) -> str:
        analysis = self._analysis
        if analysis.split_camel_case:
            import regex

            text = regex.sub(_CAMEL_HUMP, " ", text)
        if analysis.decimals and analysis.numbers and not analysis.chars:
            text = _DOT_BETWEEN_DIGITS.sub(DECIMAL_POINT, text)
        if analysis.words == "tsql":
            text = self._alphabet.translate(self._strip_accents(text if analysis.keep_case else text.lower()))
        elif text.isascii():
            text = self._drop_endings(self._fold(self._alphabet.translate(text)))
        else:
            # Splitting comes first, or `™` would turn into letters; and again, as a few letters turn into punctuation.
            spaced = self._alphabet.translate(text)
            if (text := normalised("NFKC", spaced)) != spaced:
                text = self._alphabet.translate(text)
            text = self._strip_accents(unicodedata.normalize("NFC", self._fold(text)))
            text = re.sub(_MARKS_ON_NOTHING, "", text)
            if not analysis.chars:
                text = self._drop_endings(pair_unspaced(text, hangul=analysis.language == "korean"))
        if self._mark_sentences:
            text = _DOT_INSIDE_WORD.sub(" ", text).replace(SENTENCE_END, f" {SENTENCE_END} ")
        if cut := self._cut:
            text = re.sub(f"[^ \n{GAP}]+", lambda word: " ".join(cut(word[0])), text)
        return text.replace(DECIMAL_POINT, ".")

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
        bare = re.sub(_ACCENTS, "", normalised("NFD", text))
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

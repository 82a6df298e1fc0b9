"""Finding the words in pieces of text.

A batch of pieces is joined by line feeds and worked on as one string, so each rule costs one pass in C for the whole
batch. Every rule leaves the line feeds alone and ends words with spaces.
"""

import hashlib
import html
import re
import unicodedata
from collections.abc import Sequence

from bowsql.settings import Analysis

SENTENCE_END = "."
LONGEST_WORD = 64
LONGEST_TSQL_WORD = 24

_APOSTROPHES = "'’‘ʼ´＇"
_SENTENCE_ENDS = ".!?。！？｡"
# Soft hyphen, joiners and variation selectors: invisible, and no break in a word.
_INVISIBLE = re.compile("[\u00ad\u034f\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_ENGLISH_ENDING = re.compile(r"'(?<=[^ \n'.]')(?:s|re|ve|ll|d|m)(?![^ \n'.])", re.IGNORECASE)
_APOSTROPHE_OUTSIDE_NEGATION = re.compile(r"'(?!(?<=[^ \n'.]n')t(?![^ \n'.]))", re.IGNORECASE)
_DOT_INSIDE_WORD = re.compile(r"\.(?<=[^ \n.]\.)(?=[^ \n.])")
_THAI = "\u0e01-\u0e4e"
_KANA_AND_HAN = "\u3005-\u3007\u3041-\u30ff\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_MARKS = "\u0300-\u036f\u20d0-\u20ff"
# A pattern that opens with a plain class is searched for several times faster.
_UNSPACED_RUN = f"[{_THAI}{_KANA_AND_HAN}](?:(?<=[{_THAI}])[{_THAI}]*|[{_KANA_AND_HAN}]*)"
_MARKS_ON_NOTHING = f"[{_MARKS}](?<![^ \n].)[{_MARKS}]*"
_ACCENTS = "(?<=[A-Za-z\u00c0-\u024f\u0370-\u03ff])[\u0300-\u036f]+"
_STROKED = str.maketrans("øØłŁđĐħĦ", "oOlLdDhH")


class _Alphabet(dict[int, str]):
    """A table for `str.translate` that keeps word characters and turns the others into spaces."""

    def __init__(self, analysis: Analysis, mark_sentences: bool) -> None:
        self._analysis = analysis
        self[ord("\n")] = "\n"
        if analysis.words == "tsql":
            self.update(dict.fromkeys(map(ord, "'’‘"), ""))
        else:
            self.update(dict.fromkeys(map(ord, _APOSTROPHES), "'" if analysis.language == "english" else " "))
        if mark_sentences:
            self.update({ord(end): SENTENCE_END if end.isascii() else f" {SENTENCE_END} " for end in _SENTENCE_ENDS})

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        is_word = category[0] in "LM" or category == "Nl" or (self._analysis.numbers and character.isdigit())
        if self._analysis.words == "tsql":
            self[code] = character if is_word and character.isascii() else " "
        else:
            self[code] = "" if _INVISIBLE.match(character) else character if is_word else " "
        return self[code]


class WordFinder:
    """Turns each piece of text into its words, normalised and separated by spaces."""

    def __init__(self, analysis: Analysis, mark_sentences: bool) -> None:
        self._analysis = analysis
        self._mark_sentences = mark_sentences
        self._alphabet = _Alphabet(analysis, mark_sentences)
        self._kept = {word.casefold(): word for word in analysis.keep_words}
        # `c++` can only mean `C++`, but `it` is not `IT`.
        patterns = [
            re.escape(word) if word.isalnum() else f"(?i:{re.escape(word)})"
            for word in sorted(analysis.keep_words, key=len, reverse=True)
        ]
        self._kept_pattern = re.compile(rf"(?<![^\W_])({'|'.join(patterns)})(?![^\W_]|[+#])(?:['’]s\b)?")

    def __call__(self, pieces: Sequence[str]) -> list[str]:
        """The words of each piece. No piece may hold a line feed."""
        # One accented letter would put a whole batch on Python's slow path for strings.
        plain = iter(self._find("\n".join(filter(str.isascii, pieces))).split("\n"))
        other = iter(self._find("\n".join([piece for piece in pieces if not piece.isascii()])).split("\n"))
        found = [next(plain) if piece.isascii() else next(other) for piece in pieces]
        longest = LONGEST_TSQL_WORD if self._analysis.words == "tsql" else LONGEST_WORD
        return [words if len(words) <= longest else " ".join(map(self._shorten, words.split())) for words in found]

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
            text = self._strip_accents(text if self._analysis.keep_case else text.lower()).translate(self._alphabet)
        elif text.isascii():
            text = self._drop_endings(self._fold(text.translate(self._alphabet)))
        else:
            # Splitting comes first, or `™` would turn into letters; and again, as a few letters turn into punctuation.
            spaced = text.translate(self._alphabet)
            if (text := unicodedata.normalize("NFKC", spaced)) != spaced:
                text = text.translate(self._alphabet)
            text = self._strip_accents(unicodedata.normalize("NFC", self._fold(text)))
            text = re.sub(_MARKS_ON_NOTHING, "", text)
            text = self._drop_endings(re.sub(_UNSPACED_RUN, _character_pairs, text))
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

    def _shorten(self, word: str) -> str:
        if self._analysis.words == "tsql":
            return word[:LONGEST_TSQL_WORD]
        if len(word) <= LONGEST_WORD:
            return word
        return f"{word[:40]}_{hashlib.blake2b(word.encode(), digest_size=8).hexdigest()}0"


def _character_pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(map(str.__add__, text, text[1:])) or text} "

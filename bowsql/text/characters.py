"""The rules that look at single characters: which ones make words, and how scripts without spaces are cut.

Outside ASCII Python would look each character up by itself, so these work on arrays of code points.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from bowsql.settings import Analysis

SENTENCE_END = "."
# Two control characters pass through the rules for what must come out unchanged: a whole term, and the dot in `3.5`.
GAP, DECIMAL_POINT = "\x01", "\x02"

_APOSTROPHES = "'’‘ʼ´＇"
_SENTENCE_ENDS = ".!?。！？｡"
# Needs no space after it to end a sentence.
_WIDE_SENTENCE_END = "。"
# Soft hyphen, joiners and variation selectors: invisible, and no break in a word.
_INVISIBLE = re.compile("[\u00ad\u034f\u200d\u2060\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_THAI = (0x0E01, 0x0E4E)
_KANA_AND_HAN = (
    *((0x3005, 0x3007), (0x3041, 0x30FF), (0x31F0, 0x31FF)),
    *((0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF)),
)
_HANGUL = (0xAC00, 0xD7A3)
# The same, as what stands between the brackets of a pattern that every engine reads alike.
THAI, UNSPACED, HANGUL = (
    "".join(f"{chr(first)}-{chr(last)}" for first, last in spans) for spans in ([_THAI], _KANA_AND_HAN, [_HANGUL])
)
_NOTHING, _SPACE = 0, ord(" ")
_MANY_MARKS = 500


class Alphabet(dict[int, str]):
    """What each character becomes: itself if it is part of a word, and mostly a space if not."""

    def __init__(self, analysis: Analysis, mark_sentences: bool) -> None:
        self._analysis = analysis
        self.update({ord(kept): kept for kept in ("\n", GAP, DECIMAL_POINT)})
        if analysis.words == "tsql":
            self.update(dict.fromkeys(map(ord, "'’‘"), ""))
        elif analysis.chars:
            self.update(dict.fromkeys(map(ord, _APOSTROPHES), ""))
        else:
            self.update(dict.fromkeys(map(ord, _APOSTROPHES), "'" if analysis.word_language == "english" else " "))
        if mark_sentences:
            self.update({ord(end): SENTENCE_END if end.isascii() else _WIDE_SENTENCE_END for end in _SENTENCE_ENDS})

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        is_word = category[0] in "LM" or category == "Nl" or (self._analysis.numbers and character.isdigit())
        other = "" if self._analysis.chars and not character.isspace() else " "
        if self._analysis.words == "tsql":
            self[code] = character if is_word and character.isascii() else other
        else:
            self[code] = "" if _INVISIBLE.match(character) else character if is_word else other
        return self[code]

    def translate(self, text: str) -> str:
        if text.isascii():
            return text.translate(self)
        codes = _code_points(text)
        table = np.bincount(codes).astype(codes.dtype)
        present = np.flatnonzero(table)
        table[present] = [ord(self[code] or chr(_NOTHING)) for code in present.tolist()]
        return _text_of(table.take(codes)).replace(_WIDE_SENTENCE_END, f" {SENTENCE_END} ")


def normalised(form: Literal["NFKC", "NFD"], text: str) -> str:
    """`unicodedata.normalize`, whose time grows with the square of a run of marks unless they come sorted."""
    apart: Literal["NFKD", "NFD"] = "NFKD" if form == "NFKC" else form

    def sort_marks(run: re.Match[str]) -> str:
        characters = "".join(unicodedata.normalize(apart, character) for character in run[0])
        groups = groupby(characters, lambda character: unicodedata.combining(character) > 0)
        return "".join("".join(sorted(group, key=unicodedata.combining)) for _, group in groups)

    if any(unicodedata.combining(unicodedata.normalize(apart, sampled)[0]) for sampled in text[::_MANY_MARKS]):
        text = re.sub(f"(?<![^ \n])[^ \n]{{{_MANY_MARKS},}}", sort_marks, text)
    return unicodedata.normalize(form, text)


def is_lone_character(word: str) -> bool:
    """Whether a word is one character of a script that is counted in pairs, and so hides inside longer terms."""
    return len(word) == 1 and bool(places_within(word, (*_KANA_AND_HAN, _HANGUL)))


def places_within(text: str, spans: Sequence[tuple[int, int]]) -> list[int]:
    """Where a text has characters in these ranges of code points."""
    return np.flatnonzero(_are_within(_code_points(text), spans)).tolist()


def pair_unspaced(text: str, hangul: bool) -> str:
    """Runs of Chinese, Japanese, Thai or `hangul` become overlapping pairs of characters. A lone one stays itself."""
    codes = _code_points(text)
    if codes.max(initial=0) < _THAI[0]:
        return text
    script = np.zeros(len(codes) + 2, np.uint8)
    for number, spans in enumerate([[_THAI], _KANA_AND_HAN, [_HANGUL]][: 2 + hangul], 1):
        script[1:-1][_are_within(codes, spans)] = number
    spaced = script[1:-1] == 0
    ends_pair, starts_pair = (~spaced & (neighbour == script[1:-1]) for neighbour in (script[:-2], script[2:]))
    # Each character gives three: the end of one pair, a space, and the start of the next.
    slots = np.column_stack([codes * (spaced | ends_pair), ~spaced * np.uint32(_SPACE), codes * starts_pair])
    lone = ~(spaced | ends_pair | starts_pair)
    slots[lone] = _SPACE
    slots[lone, 1] = codes[lone]
    return _text_of(slots.ravel())


def _are_within(codes: NDArray[np.uint32], spans: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
    return reduce(np.logical_or, ((codes >= first) & (codes <= last) for first, last in spans))


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _text_of(codes: NDArray[np.uint32]) -> str:
    return str(codes[codes != _NOTHING].tobytes(), "utf-32-le")

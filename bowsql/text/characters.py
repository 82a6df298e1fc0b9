"""The rules that look at single characters: which ones make words, and how scripts without spaces are cut.

Outside ASCII Python would look each character up by itself, so these work on arrays of code points.
"""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

from bowsql.settings import Analysis

SENTENCE_END = "."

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
_NOTHING, _SPACE = 0, ord(" ")


class Alphabet(dict[int, str]):
    """What each character becomes: itself if it is part of a word, and mostly a space if not."""

    def __init__(self, analysis: Analysis, mark_sentences: bool) -> None:
        self._analysis = analysis
        self[ord("\n")] = "\n"
        if analysis.words == "tsql":
            self.update(dict.fromkeys(map(ord, "'’‘"), ""))
        else:
            self.update(dict.fromkeys(map(ord, _APOSTROPHES), "'" if analysis.language == "english" else " "))
        if mark_sentences:
            self.update({ord(end): SENTENCE_END if end.isascii() else _WIDE_SENTENCE_END for end in _SENTENCE_ENDS})

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        is_word = category[0] in "LM" or category == "Nl" or (self._analysis.numbers and character.isdigit())
        if self._analysis.words == "tsql":
            self[code] = character if is_word and character.isascii() else " "
        else:
            self[code] = "" if _INVISIBLE.match(character) else character if is_word else " "
        return self[code]

    def translate(self, text: str) -> str:
        if text.isascii():
            return text.translate(self)
        codes = _code_points(text)
        table = np.bincount(codes).astype(codes.dtype)
        present = np.flatnonzero(table)
        table[present] = [ord(self[code] or chr(_NOTHING)) for code in present.tolist()]
        return _text_of(table.take(codes)).replace(_WIDE_SENTENCE_END, f" {SENTENCE_END} ")


def pair_unspaced(text: str) -> str:
    """Runs of Chinese, Japanese or Thai become overlapping pairs of characters. A lone one stands for itself."""
    codes = _code_points(text)
    if codes.max(initial=0) < _THAI[0]:
        return text
    script = np.zeros(len(codes) + 2, np.uint8)
    for span in (_THAI, *_KANA_AND_HAN):
        script[1:-1][(codes >= span[0]) & (codes <= span[1])] = 1 if span == _THAI else 2
    spaced = script[1:-1] == 0
    ends_pair, starts_pair = (~spaced & (neighbour == script[1:-1]) for neighbour in (script[:-2], script[2:]))
    # Each character gives three: the end of one pair, a space, and the start of the next.
    slots = np.column_stack([codes * (spaced | ends_pair), ~spaced * np.uint32(_SPACE), codes * starts_pair])
    lone = ~(spaced | ends_pair | starts_pair)
    slots[lone] = _SPACE
    slots[lone, 1] = codes[lone]
    return _text_of(slots.ravel())


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _text_of(codes: NDArray[np.uint32]) -> str:
    return str(codes[codes != _NOTHING].tobytes(), "utf-32-le")

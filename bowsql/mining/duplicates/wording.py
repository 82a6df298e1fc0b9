"""Texts as they are written: with the order, the stop words, the signs and the symbols that the cosine cannot see."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from functools import cache
from itertools import chain, compress, count, pairwise
from operator import ne

from bowsql.settings import Analysis
from bowsql.text.words import WordFinder

Words = tuple[str, ...]
"""Folded words, each with its sign and symbols, between two empty ones that stand for the ends of the text."""

NEGATIONS = frozenset(
    """not no never non without nicht kein keine keinen nie ohne pas jamais sans nunca sin não sem mai senza
    niet geen nooit zonder inte ikke ej aldrig ei nem nu не нет без δεν değil""".split()  # noqa: SIM905
)
# Unicode calls these punctuation, and those symbols.
_SYMBOLS, _NO_SYMBOLS = "#%&@‰", "`´¨\ufffd"
_SPELLED_OUT = {"cannot": ("can", "not"), "can't": ("can", "not"), "won't": ("will", "not")}
_SIGN = re.compile(r"^(\W*?)([-+−–])(?=[$€£¥]?\.?\d)")
_WORD_SPAN = re.compile(r"[^\W_](.*[^\W_])?")
MOST_SHOWN_WORDS = 12
# The search for the differing words takes time that grows with the square of a text.
MOST_SEARCHED_WORDS = 1_000


class Reader:
    """Finds the words of texts as the corpus's settings do, but keeps all that those do not ignore on purpose."""

    def __init__(self, analysis: Analysis) -> None:
        whole_words = replace(analysis, chars=None, keep_case=False, keep_words=(), decimals=True, emoji=False)
        self._find = WordFinder(whole_words, mark_sentences=False)
        self._words_of: dict[str, Words] = {}

    def read(self, texts: Sequence[str]) -> list[Words]:
        pieces = list(map(str.split, texts))
        new = list(set(chain.from_iterable(pieces)) - self._words_of.keys())
        found = self._find(new)
        self._words_of |= zip(new, map(tuple, map(str.split, found)), strict=True)
        symbols = set(_symbols("".join(set("".join(new)))))
        for piece, words in zip(new, found, strict=True):
            if "'" in words or "cannot" in words or not symbols.isdisjoint(piece) or _SIGN.match(piece):
                self._words_of[piece] = _with_symbols(piece, words.split())
        return [("", *chain.from_iterable(map(self._words_of.__getitem__, each)), "") for each in pieces]


def agree(a: Words, b: Words, share: float, by_letter: bool) -> bool:
    """Whether they have this share of adjacent words, or letters, in common, and nothing turns one's meaning round."""
    if a == b:
        return True
    own, other = _without_shared_ends(a, b)
    if by_letter:
        a, b = letters(a), letters(b)
    spare = len(a) - 1 - share * math.sqrt((len(a) - 1) * (len(b) - 1)) + 1e-9
    mine, theirs = (a, b) if by_letter else (own, other)
    if len(mine) - 1 > spare and (Counter(pairwise(mine)) - Counter(pairwise(theirs))).total() > spare:
        return False
    return not (len(own) == len(other) and sorted(own) == sorted(other)) and not _differ_in_a_mark(own, other)


def letters(words: Words) -> Words:
    return "", *"".join(words), ""


def differences(a: Words, b: Words) -> tuple[str | None, str | None]:
    """The first words that only `a` has in their place, and those that only `b` has."""
    if a == b:
        return None, None
    own, other = _without_shared_ends(a, b)
    if set(own[1:-1]).isdisjoint(other[1:-1]):
        return _shown([own[1:-1]], False), _shown([other[1:-1]], False)
    is_cut = max(len(own), len(other)) > MOST_SEARCHED_WORDS
    edits = SequenceMatcher(None, own[:MOST_SEARCHED_WORDS], other[:MOST_SEARCHED_WORDS]).get_opcodes()
    # The last edit of texts that were cut may be no more than the cut.
    edits = [edit for edit in (edits[:-1] if is_cut and edits[-1][0] != "replace" else edits) if edit[0] != "equal"]
    return (
        _shown([own[start:end] for _, start, end, _, _ in edits], is_cut),
        _shown([other[start:end] for _, _, _, start, end in edits], is_cut),
    )


def _with_symbols(piece: str, words: list[str]) -> Words:
    """`words` are what the settings leave of a piece. If they leave none of its letters and digits, all of it goes."""
    words = [part for word in words for part in _spelled_out(word)]
    if not (span := _WORD_SPAN.search(piece)):
        return tuple(filter(None, [_symbols(piece)]))
    if words:
        sign = _SIGN.match(piece)
        before = _symbols(piece[: span.start()]).replace("+", "") if sign else _symbols(piece[: span.start()])
        words[0] = "-" * bool(sign and sign[2] != "+") + before + words[0]
        words[-1] += "".join(symbol for symbol in _symbols(piece[span.start() :]) if symbol not in words[-1])
    return tuple(words)


def _spelled_out(word: str) -> Words:
    return _SPELLED_OUT.get(word) or ((word[:-3], "not") if word.endswith("n't") else (word,))


def _symbols(text: str) -> str:
    return "".join(filter(_is_symbol, text))


@cache
def _is_symbol(character: str) -> bool:
    return character in _SYMBOLS or (unicodedata.category(character)[0] == "S" and character not in _NO_SYMBOLS)


def _without_shared_ends(a: Words, b: Words) -> tuple[Words, Words]:
    """What lies from the first difference to the last, with one plain word on either side."""
    shorter = min(len(a), len(b))
    start = next(compress(count(), map(ne, a, b)), shorter) - 1
    end = min(next(compress(count(), map(ne, reversed(a), reversed(b))), shorter), shorter - start - 1) - 1
    while start > 0 and _is_mark(a[start]):
        start -= 1
    while end > 0 and _is_mark(a[-1 - end]):
        end -= 1
    return a[start : len(a) - max(end, 0)], b[start : len(b) - max(end, 0)]


def _differ_in_a_mark(a: Words, b: Words) -> bool:
    """Whether the same two words follow each other in both, but with another negation, sign or symbol."""
    if "".join(a + b).isalnum() and NEGATIONS.isdisjoint(a + b):
        return False
    own, other = Counter(_marked_pairs(a)), Counter(_marked_pairs(b))
    return not {pair[:2] for pair in own - other}.isdisjoint(pair[:2] for pair in other - own)


def _marked_pairs(words: Words) -> Iterator[tuple[str, str, str]]:
    """Adjacent words without their marks, each pair with the marks that lie between them or on the second."""
    previous, marks = "", ""
    for word in words:
        if word.isalnum() and word not in NEGATIONS:
            yield previous, word, marks
            previous, marks = word, ""
        elif _is_mark(word):
            marks += "not" if word in NEGATIONS else word
        else:
            bare = "".join(filter(str.isalnum, word))
            yield previous, bare, marks + "-" * word.startswith("-") + _symbols(word)
            previous, marks = bare, ""


def _is_mark(word: str) -> bool:
    return word in NEGATIONS or bool(word and not _WORD_SPAN.search(word))


def _shown(runs: list[Words], has_more: bool) -> str | None:
    room, parts = MOST_SHOWN_WORDS, []
    for run in filter(None, (tuple(filter(None, run)) for run in runs)):
        parts += [" ".join(run[:room])] * (room > 0)
        room -= len(run)
    return ", ".join(parts) + " …" * (room < 0 or has_more) if parts else "…" if has_more else None

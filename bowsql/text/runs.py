"""`--chars`: runs of characters in place of words, so that a typo spoils only a part of a name."""

import re
from collections.abc import Collection
from itertools import groupby

from bowsql.settings import Analysis

PADDING = "_"
_DIGIT = re.compile(r"\d")


def runs_of(word: str, analysis: Analysis, stop_words: Collection[str] = ()) -> list[str]:
    """The runs of a folded piece of text that has lost its punctuation. A piece shorter than a run is one run."""
    if word.casefold() in stop_words:
        return []
    assert analysis.chars
    runs = _overlapping(word, analysis.chars)
    if analysis.codes and not word.isalpha():
        # `kx500` and `kx550` share most of their short runs, and are different products.
        if word.isdecimal():
            runs.append(f"#{word}")
        elif _DIGIT.search(word) and len(word) >= analysis.chars:
            runs += _overlapping(word, analysis.chars + 2)
    return runs


def with_shared_marked(word: str, size: int, shared: Collection[str]) -> str:
    """The word, with brackets around the characters that lie in one of the shared runs."""
    starts = [start for start, run in enumerate(_overlapping(word, size)) if run in shared]
    covered = {place - len(PADDING) for start in starts for place in range(start, start + size)}
    stretches = groupby(enumerate(word), lambda placed: placed[0] in covered)
    parts = ((agrees, "".join(character for _, character in stretch)) for agrees, stretch in stretches)
    return "".join(f"[{part}]" if agrees else part for agrees, part in parts)


def _overlapping(word: str, size: int) -> list[str]:
    padded = f"{PADDING}{word}{PADDING}"
    return [padded[start : start + size] for start in range(len(padded) - size + 1)] or [padded]

"""The analyser's rules as patterns that DuckDB and PostgreSQL read alike. It is asked what each character becomes."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from unicodedata import is_normalized

from bowsql.pipeline.state import State
from bowsql.settings import Analysis
from bowsql.text.characters import HANGUL, THAI, UNSPACED, Alphabet
from bowsql.text.wholes import REFERENCE, SPACED
from bowsql.text.words import MARKS, WordFinder

Replacement = tuple[str, str]

# Elsewhere a character is one of the symbols, or is taken for a letter that folds to itself.
_EXAMINED = (
    *((0x4, 0x218F), (0x2460, 0x24FF), (0x2776, 0x2793), (0x2C00, 0x2E2F), (0x3000, 0x32FF)),
    *((0xA4D0, 0xABFF), (0xF900, 0xFFFF), (0x1D400, 0x1D7FF), (0xE0100, 0xE01EF)),
)
_SYMBOLS = "\u2190-\u245f\u2500-\u2775\u2794-\u2bff\u2e30-\u2fff\u3300-\u33ff\u4dc0-\u4dff\U0001f000-\U0001fbef"
_PRIVATE_USE = "\ue000-\uf8ff\U000e0000-\U000e007f"
# These hold all emoji, and other symbols too. So one counts only if the corpus knows it.
_PICTURES = "\u231a\u231b\u23e9-\u23ec\u23f0\u23f3\u25fd\u25fe\u2600-\u2775\u2794-\u2bff\U0001f000-\U0001faff"
_PICTURES_IF_ASKED = f"{_SYMBOLS}\u24c2"
_STYLES = "\ufe0f\U0001f3fb\U0001f3fc\U0001f3fd\U0001f3fe\U0001f3ff"
_FLAG = "[\U0001f1e6-\U0001f1ff]{2}"

_IN_PATH = f"[{SPACED}_.~:/?#@!$&*+,;=%-]"
_WEB = rf"(?:(?:[hH][tT][tT][pP][sS]?|[fF][tT][pP])://|(?:[wW]ww|WWW)\.)[{SPACED}](?:{_IN_PATH}|\({_IN_PATH}*\))*"
_MAIL = rf"[{SPACED}_%+-]+(?:\.[{SPACED}_%+-]+)*@(?:[{SPACED}-]+\.)+[A-Za-zА-я]{{2,}}"
_ENTITIES = ("&(nbsp|quot|lt|gt|[lr]dquo|[mn]dash|hellip);", " "), ("&(apos|[lr]squo|#0*39|#x27);", "'"), ("&amp;", "&")


class Rules(NamedTuple):
    """In their order: see sql/functions/segments.sql and spellings.sql."""

    marking: list[Replacement]
    parting: list[Replacement]
    changes: dict[str, str]
    finishing: list[Replacement]
    styles: str = _STYLES
    picture: str = f"^[{_PICTURES_IF_ASKED}]"
    # Under --strip-html, these come first of all, and a text with any other entity is refused.
    entities: Sequence[Replacement] = _ENTITIES


def unfollowed_setting(state: State, for_one_word: bool) -> str | None:
    """The option under which SQL cannot find a text's terms, if there is one."""
    settings = state.settings
    found = {
        "--preset tsql": settings.words != "unicode",
        "--chars": settings.chars,
        "--keep-words": settings.keep_words,
        "--drop": settings.drop,
        "--split-camel-case": settings.split_camel_case,
        "--ngrams": settings.ngrams > 1 and not for_one_word,
        "--synonyms with phrases": state.longest_synonym > 1 and not for_one_word,
    }
    return next((option for option, is_set in found.items() if is_set), None)


def stop_words(state: State) -> list[str]:
    analyzer, listed = state.analyzer(), [*state.stop_words, *state.settings.add_stop_words]
    words = sorted({word.casefold() for words in analyzer.words(listed) for word in words.split()})
    return [word for word, is_stop in zip(words, analyzer.are_stop_words(words), strict=True) if is_stop]


@lru_cache(maxsize=8)
def rules(analysis: Analysis) -> Rules:
    alphabet, examined = Alphabet(analysis, mark_sentences=False), _characters(_EXAMINED)
    # Asking about every letter would slow a small build, so those are left out that nothing folds.
    asked = [
        each
        for each in examined
        if not each.isalpha() or each != each.casefold() or not is_normalized("NFKC", each) or analysis.strip_accents
    ]
    becomes = {each: alphabet[ord(each)] for each in sorted({*asked, *map(chr, alphabet)}) if each >= "\x04"}
    parts_words = [character for character, result in becomes.items() if result.isspace()]
    letters = [character for character, result in becomes.items() if result == character and result not in "' \n"]
    # A mark on its own gives no word, and stays.
    folded = zip(letters, map(str.strip, WordFinder(replace(analysis, emoji=False), False)(letters)), strict=True)
    changes = {letter: result for letter, result in folded if result and result != letter}
    changes |= {character: result for character, result in becomes.items() if result not in (character, " ")}

    digit = _class_of(filter(str.isdecimal, asked))
    # The second pass takes the dots that the first had to skip, as in 1.2.3.
    decimals = [(rf"([{digit}])\.([{digit}])", "\\1\x02\\2")] * 2 * (analysis.decimals and analysis.numbers)
    parting = [*decimals, (f"[{_class_of(parts_words)}{_SYMBOLS}{_PRIVATE_USE}]", " ")]
    return Rules(_marking(analysis), parting, changes, _finishing(analysis))


def _marking(analysis: Analysis) -> list[Replacement]:
    marking = []
    if analysis.links != "words":
        marking.append((f"(^|[^{SPACED}])({_WEB}|{_MAIL})", "\\1\x01\\2\x01" if analysis.links == "whole" else r"\1 "))
    if analysis.links == "whole":
        # The last reference number in a web address is also written after it.
        marking.append((f"(\x01[hHfFwW][^\x01]*[/=]({REFERENCE})(?:[^\x01{SPACED}][^\x01]*)?\x01)", r"\1 \2 "))
    if analysis.emoji:
        styled = f"[{_STYLES}\U000e0020-\U000e007f]*"
        picture = f"(?:[{_PICTURES}]|[{_PICTURES_IF_ASKED}]\ufe0f){styled}(?:\u200d[{_PICTURES_IF_ASKED}]{styled})*"
        marking.append((f"({_FLAG}|{picture})", "\x01\\1\x01"))
    return marking


def _finishing(analysis: Analysis) -> list[Replacement]:
    finishing = [(f"(^| )[{MARKS}]+", r"\1")]
    if analysis.strip_accents:
        finishing.append(("([A-Za-z\u00c0-\u024f\u0370-\u03ff])[\u0300-\u036f]+", r"\1"))
    # A run is put between < and >, and each of its characters doubled: `<a ab bc c>`. Its ends go, unless they are all.
    scripts = [THAI, UNSPACED, *[HANGUL] * (analysis.language == "korean")]
    finishing += [
        ("(" + "|".join(f"[{script}]+" for script in scripts) + ")", r" <\1> "),
        (f"([{''.join(scripts)}])", r"\1 \1"),
        ("<(.) .>|<.|.>", r"\1"),
    ]
    if analysis.word_language == "english":
        ending = ("(?i)([^ '])'(?:s|re|ve|ll|d|m)( |'|$)", r"\1\2")
        finishing += [ending, ending, ("(?i)([^ ']n)'(t(?: |'|$))", "\\1\x03\\2"), ("'", " ")]
    return finishing


def _characters(spans: Iterable[tuple[int, int]]) -> list[str]:
    return list(map(chr, chain.from_iterable(range(first, last + 1) for first, last in spans)))


def _class_of(characters: Iterable[str]) -> str:
    """What stands between the brackets of a pattern. The characters come in order."""
    codes = list(map(ord, characters))
    known = set(codes)
    firsts, lasts = ([chr(code) for code in codes if code + step not in known] for step in (-1, 1))
    return "".join(f"{_escaped(first)}-{_escaped(last)}" for first, last in zip(firsts, lasts, strict=True))


def _escaped(character: str) -> str:
    return "\\" * (character in "[]\\^-") + character

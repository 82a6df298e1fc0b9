"""What is taken out of a text before it is cut into words: addresses, emoji, and what `--drop` or `--keep-words` names.

Each finder gives the start and end of what it found, and the word that stands for it, which is empty for none.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from bowsql.settings import Analysis
from bowsql.text.characters import GAP, places_within

Found = Iterator[tuple[int, int, str]]
Finder = Callable[[str], Found]

# Digits and the Latin, Greek and Cyrillic letters. Chinese text follows an address or a name with no space between.
SPACED = "0-9A-Za-zÀ-ÖØ-öø-\u052f"
_IN_PATH = rf"[{SPACED}_\-.~:/?#@!$&*+,;=%]"
_PATH = rf"[{SPACED}](?:{_IN_PATH}++|\({_IN_PATH}*+\))*+"
# Each pattern starts at a sign that is quick to find, and looks back from there.
_SCHEMES = "|".join(f"(?<=(?<![{SPACED}])({scheme})://)" for scheme in ("https", "http", "ftp"))
_WITH_SCHEME = f"://(?i:{_SCHEMES}){_PATH}"
_WITH_WWW = rf"\.(?<=(?<![{SPACED}])([wW]ww|WWW)\.){_PATH}"
# A ticket's or an advisory's number in an address, such as /browse/SHOP-412 or ?name=CVE-2020-8840.
REFERENCE = "[A-Z]{2,}-[0-9]{2,}(?:-[0-9]+)*"
_LAST_REFERENCE = f".*[/=]({REFERENCE})(?![{SPACED}])"
_MAIL_HOST = rf"@(?:[{SPACED}-]++\.)+[A-Za-zА-я]{{2,}}+(?![{SPACED}])"
_MAIL_NAME_BACKWARDS = rf"[{SPACED}_%+-]++(?:\.[{SPACED}_%+-]++)*+"
_LONGEST_MAIL_NAME = 64
_EMOJI_BLOCKS = ((0x2190, 0x2BFF), (0x1F000, 0x1FAFF))
# Below U+2600, most of what Unicode allows as an emoji is usually text: arrows and shapes. U+FE0F asks for the picture.
_PICTURE = r"(?:\p{Emoji_Presentation}|(?=[\u2600-\U0001faff]|.\ufe0f)\p{Emoji})"
_VARIATIONS = r"[\ufe0f\p{Emoji_Modifier}\U000e0020-\U000e007f]*"
_EMOJI = rf"\p{{Regional_Indicator}}{{2}}|{_PICTURE}{_VARIATIONS}(?:\u200d\p{{Emoji}}{_VARIATIONS})*"
_STYLE_AND_SKIN_TONES = dict.fromkeys([0xFE0F, *range(0x1F3FB, 0x1F400)])


def finders(analysis: Analysis) -> list[Finder]:
    """In the order in which they get their turn."""
    chosen: list[Finder] = [partial(_dropped, _as_whole_words(pattern)) for pattern in analysis.drop]
    if analysis.links != "words":
        links: list[Finder] = [
            partial(_web_addresses, _WITH_SCHEME, ["://"]),
            _mail_addresses,
            partial(_web_addresses, _WITH_WWW, ["ww.", "WW."]),
        ]
        treat = _leaving_references if analysis.links == "whole" else _without_words
        chosen += [partial(treat, find) for find in links]
    if analysis.keep_words:
        chosen.append(partial(_kept, *_kept_words(analysis.keep_words)))
    if analysis.emoji:
        chosen.append(_emoji)
    return chosen


def take_out(found: Found, text: str, taken: list[str]) -> tuple[str, list[str]]:
    """The text with a gap for each find, and the words for all its gaps; `taken` has those for the gaps it had."""
    rest: list[str] = []
    words: list[str] = []
    earlier, done = iter(taken), 0
    for start, end, word in found:
        rest.append(text[done:start])
        if taken:
            words += islice(earlier, rest[-1].count(GAP))
        words.append(word)
        done = end
    return f" {GAP} ".join([*rest, text[done:]]), [*words, *earlier]


def put_back(text: str, taken: list[str]) -> str:
    return "".join(chain.from_iterable(zip(text.split(GAP), [*taken, ""], strict=True))) if taken else text


def _as_whole_words(pattern: str) -> re.Pattern[str]:
    """The pattern, where it neither starts nor ends inside a word: `@\\w+` leaves `desk@shop` alone."""
    without_flags = re.sub(r"^(\(\?[a-zA-Z]+\))+", "", pattern)
    return re.compile(f"(?<![{SPACED}])(?:{without_flags})(?![{SPACED}])", re.compile(pattern).flags)


def _dropped(pattern: re.Pattern[str], text: str) -> Found:
    # Piece by piece, so that a match never depends on which pieces share a batch.
    for piece in re.finditer(rf"[^\s{GAP}]+", text):
        for match in pattern.finditer(piece[0]):
            if match[0]:
                yield piece.start() + match.start(), piece.start() + match.end(), ""


def _web_addresses(pattern: str, signs: Sequence[str], text: str) -> Found:
    if not any(sign in text for sign in signs):
        return
    for match in re.finditer(pattern, text):
        start = match.start(match.lastindex or 0)
        address = text[start : match.end()].rstrip(".,;:!?*")
        yield start, start + len(address), address.rstrip("/").casefold()


def _mail_addresses(text: str) -> Found:
    if "@" not in text:
        return
    backwards, done = re.compile(_MAIL_NAME_BACKWARDS), 0
    for host in re.finditer(_MAIL_HOST, text):
        at, end = host.span()
        if name := backwards.match(text[max(done, at - _LONGEST_MAIL_NAME) : at][::-1]):
            start, done = at - name.end(), end
            yield start, end, text[start:end].casefold()


def _leaving_references(find: Finder, text: str) -> Found:
    """People cite the same thing by its number or by a link to any site, so the number stays in the text."""
    for start, end, address in find(text):
        if "-" in address and (cited := re.match(_LAST_REFERENCE, text[start:end])):
            yield start, start + cited.start(1), address
            yield start + cited.end(1), end, ""
        else:
            yield start, end, address


def _without_words(find: Finder, text: str) -> Found:
    return ((start, end, "") for start, end, _ in find(text))


def _kept_words(words: Sequence[str]) -> tuple[re.Pattern[str], dict[str, str]]:
    # `c++` can only mean `C++`, but `it` is not `IT`.
    patterns = [
        re.escape(word) if word.isalnum() else f"(?i:{re.escape(word)})"
        for word in sorted(words, key=len, reverse=True)
    ]
    pattern = re.compile(rf"(?<![^\W_])({'|'.join(patterns)})(?![^\W_]|[+#])(?:['’]s\b)?")
    return pattern, {word.casefold(): word for word in words}


def _kept(pattern: re.Pattern[str], as_typed: dict[str, str], text: str) -> Found:
    for match in pattern.finditer(text):
        word = match[1]
        yield *match.span(), word if word.isalnum() else as_typed.get(word.casefold(), word)


def _emoji(text: str) -> Found:
    if text.isascii() or not (places := places_within(text, _EMOJI_BLOCKS)):
        return
    import regex

    pattern, done = regex.compile(_EMOJI), 0
    for place in places:
        if place >= done and (match := pattern.match(text, place)):
            done = match.end()
            yield place, done, match[0].translate(_STYLE_AND_SKIN_TONES)

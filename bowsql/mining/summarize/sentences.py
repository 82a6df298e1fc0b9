"""Cutting a text into sentences, by its punctuation and its lines."""

import re
import textwrap
from collections.abc import Iterator

# In characters. Text with no punctuation is cut here, so that it still has parts to choose from.
LONGEST_SENTENCE = 600
# A line of this length was probably ended by wrapping, not by its writer.
WRAPPED_LINE = range(45, 121)
LONGEST_UNLISTED_ABBREVIATION = 5

# Words whose full stop seldom ends a sentence, in English, German, French, Spanish and Russian.
_ABBREVIATIONS = """
    mr mrs ms dr prof rev gen col lt sgt capt sen rep gov st mt vs cf approx dept fig vol pp messrs
    bzw ca vgl ggf evtl inkl exkl zzgl bspw sog nr abs hr fr dipl ing mag mio mrd tel str geb
    mme mlle sr sra srta ул им см стр проф
"""
# These end a sentence unless a number follows.
_BEFORE_NUMBERS = "no art sec jan feb mar apr jun jul aug sep sept oct okt nov dec dez"
# Languages that write `the 3rd of May` as `3. Mai`.
_ORDINAL_STOPS = "basque czech danish estonian finnish german hungarian norwegian polish serbian turkish"
ABBREVIATIONS, BEFORE_NUMBERS, ORDINAL_STOPS = (
    frozenset(words.split()) for words in (_ABBREVIATIONS, _BEFORE_NUMBERS, _ORDINAL_STOPS)
)

_HAN_OR_KANA = "[\u3041-\u30ff\u3400-\u9fff]"
_END = re.compile(
    r"[。！？｡][。！？｡!?]*[”’」』）》)]*"
    rf"|(?<![.!?])(?:[!?]++|(?<={_HAN_OR_KANA})\.++)[”」』）]*(?={_HAN_OR_KANA})"
    r"|(?<![.!?…।؟۔։])(?P<stop>[.!?…।؟۔։]++)(?:[\"'”“’‘»«)\]]|\[\d+\]| »(?= |$))*+(?= )"
)
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)
_LIST_ITEM = re.compile(r"(?:[-*•–#]+|\d{1,2}[.)]) ")
_LAST_WORD = re.compile(r"[\w.]*$")
_NEXT_CHARACTER = re.compile(r"\W{0,8}(\w?)")
_INITIALS = re.compile(r"[^\W\d]|(?:[^\W\d]{1,2}\.)+[^\W\d]")


def split_sentences(text: str, language: str) -> list[str]:
    """The sentences in order, with their white space reduced to single spaces."""
    sentences = (sentence.strip() for block in _blocks(text) for sentence in _sentences(block, language))
    return [part for sentence in sentences for part in _bounded(sentence) if any(map(str.isalnum, part))]


def _blocks(text: str) -> Iterator[str]:
    """Paragraphs, headings and list items, each on one line."""
    block: list[str] = []
    for line in _LINE_BREAK_TAG.sub("\n\n", text).splitlines():
        line = " ".join(line.split())
        if block and not _continues(block[-1], line):
            yield " ".join(block)
            block = []
        if line:
            block.append(line)
    yield " ".join(block)


def _continues(before: str, line: str) -> bool:
    if not line or _LIST_ITEM.match(line):
        return False
    return line[0].islower() or before.endswith((",", "，")) or len(before) in WRAPPED_LINE


def _sentences(block: str, language: str) -> Iterator[str]:
    start, has_capitals = 0, block != block.lower()
    for end in _END.finditer(block):
        if end["stop"] is None or _ends_sentence(block, start, end, language, has_capitals):
            yield block[start : end.end()]
            start = end.end()
    yield block[start:]


def _ends_sentence(block: str, start: int, end: re.Match[str], language: str, has_capitals: bool) -> bool:
    ahead = _NEXT_CHARACTER.match(block, end.end())
    behind = _LAST_WORD.search(block, max(start, end.start() - 16), end.start())
    assert ahead and behind
    following, word = ahead[1], behind[0].lower()
    may_be_shortened = end[0] != "." or not word.isalpha() or len(word) <= LONGEST_UNLISTED_ABBREVIATION
    if following.islower() and has_capitals and may_be_shortened:
        return False
    if end[0] != ".":
        return True
    if word.isdecimal():
        is_ordinal = language in ORDINAL_STOPS and len(word) <= 2 and block[behind.start() - 1] not in ":,"
        return not (is_ordinal or behind.start() == 0)
    is_initial = word != word.upper() and _INITIALS.fullmatch(word) and block[behind.start() - 1] not in "'’"
    return not (is_initial or word in ABBREVIATIONS or (word in BEFORE_NUMBERS and following.isdigit()))


def _bounded(sentence: str) -> list[str]:
    if len(sentence) <= LONGEST_SENTENCE:
        return [sentence]
    return textwrap.wrap(sentence, LONGEST_SENTENCE // 2, break_on_hyphens=False)

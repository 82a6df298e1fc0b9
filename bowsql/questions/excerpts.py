"""The passage of a document that holds most of a search's terms, with the hits in brackets."""

import html
import re
from collections.abc import Collection, Sequence
from itertools import islice

from bowsql.questions.reader import Reader, Word
from bowsql.settings import Settings
from bowsql.text import is_lone_character

# In characters: the whole excerpt, and what comes before its first hit.
WIDTH, LEAD = 140, 30
# A longer document is looked at this far, and at so many of its hits.
MOST_CHARACTERS, MOST_HITS = 1_000_000, 40


def excerpts(reader: Reader, bodies: Sequence[str], terms: Collection[str], settings: Settings) -> list[str]:
    texts = [" ".join(text.split()) for text in reader.without_tags([body[:MOST_CHARACTERS] for body in bodies])]
    pattern = _possible_hits(terms, settings)
    places = [_pieces_with(pattern, text) for text in texts]
    reader.learn({piece for pieces in places for _, piece in pieces})
    lone = list(filter(is_lone_character, terms))
    hits: dict[str, list[Word]] = {}
    for piece, words in reader.words_of.items():
        for word in words:
            if word.term in terms:
                hits.setdefault(piece, []).append(word)
            elif lone:
                for character in filter(word.spelling.__contains__, lone):
                    hits.setdefault(piece, []).append(Word(character, character, character))
    found = [_excerpt(text, pieces, hits) for text, pieces in zip(texts, places, strict=True)]
    return list(map(html.unescape, found)) if settings.strip_html else found


def _possible_hits(terms: Collection[str], settings: Settings) -> re.Pattern[bytes]:
    """Most of a search's time would go to reading the other pieces. A stem begins as its word does, but for its end."""
    if settings.stemmer == "lemma" or settings.synonyms or settings.chars or settings.language != "english":
        return re.compile(b"[^ ]+")
    beginnings = (t[: max(len(t) - 2, 1 if t.endswith("ie") else 2)] for t in terms if " " not in t)
    return re.compile(b"(?:%b)[^ ]*" % b"|".join(re.escape(_plain(each)) for each in [*beginnings, "?", "&"]))


def _plain(text: str) -> bytes:
    """One byte for each character: in lower case, or `?` if it is not ASCII."""
    return text.encode("ascii", "replace").lower()


def _pieces_with(pattern: re.Pattern[bytes], text: str) -> list[tuple[int, str]]:
    """Each with where it starts."""
    bounds = ((text.rfind(" ", 0, found.start()) + 1, found.end()) for found in pattern.finditer(_plain(text)))
    return [(start, text[start:end]) for start, end in bounds]


def _excerpt(text: str, pieces: list[tuple[int, str]], hits: dict[str, list[Word]]) -> str:
    spans = [
        (place + start, place + end, word.term)
        for place, piece in islice((each for each in pieces if each[1] in hits), MOST_HITS)
        for word in set(hits[piece])
        for start, end in _spans(piece, word.spelling)
    ]
    spans = sorted(spans)[:MOST_HITS]

    def terms_from(first: int) -> int:
        last = first + WIDTH - LEAD
        return len({term for start, end, term in spans if first <= start and end <= last})

    first = max((start for start, _, _ in spans), key=terms_from, default=0)
    start = max(min(first - LEAD, len(text) - WIDTH), 0)
    start = text.find(" ", start - 1, first) + 1 or start if start else 0
    end = start + WIDTH
    if end < len(text):
        end = max(text.rfind(" ", end - LEAD, end + 1), 0) or end
    marked = _marked(text[start:end], [(a - start, min(b, end) - start) for a, b, _ in spans if start <= a < end])
    return "…" * bool(start) + marked + "…" * (end < len(text))


def _spans(piece: str, spelling: str) -> list[tuple[int, int]]:
    """Where a piece spells a word: on its own, else inside others, else in a way that folding hides."""
    folded, bare = piece.lower(), spelling.lower().strip("_")
    if folded == bare or len(folded) != len(piece) or not bare:
        return [(0, len(piece))]
    found, start = list[tuple[int, int]](), folded.find(bare)
    while start >= 0 and len(found) < MOST_HITS:
        found.append((start, start + len(bare)))
        start = folded.find(bare, start + 1)
    alone = [(a, b) for a, b in found if not re.search("[a-z]", folded[a - 1 : a] + folded[b : b + 1])]
    return alone or found or [(0, len(piece))]


def _marked(text: str, spans: list[tuple[int, int]]) -> str:
    """Hits that touch share one pair of brackets."""
    merged: list[list[int]] = []
    for start, end in spans:
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    for start, end in reversed(merged):
        text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
    return text

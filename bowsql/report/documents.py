"""The documents of the page: choosing the sample, and reading what is shown of each."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bowsql.pipeline.session import Relation
from bowsql.report.partition import Partition
from bowsql.report.request import Request

KEY_WORDS = 10
LONGEST_TITLE = 160
LONGEST_VALUE = 100
# A title, an id and a few lists of words do not add up to a longer body.
LONGEST_SHORT_BODY = 1_000


@dataclass(frozen=True)
class Document:
    """What the page may show of a document. The id is text, as JavaScript would round a long number."""

    id: str
    title: str
    excerpt: str
    key_words: list[str]
    # Never on the page, and empty unless the page could give it away.
    short_body: str


def choose_sample(members: NDArray[Any], size: int, featured: Iterable[int], seed: int) -> NDArray[Any]:
    """Documents at random, in the order given. Up to a tenth of the places go to those that the tables feature."""
    is_first = np.isin(members, list(dict.fromkeys(featured))[: size // 10])
    others = np.random.default_rng(seed).permutation(np.flatnonzero(~is_first))
    chosen: NDArray[Any] = members[np.sort(np.concatenate([np.flatnonzero(is_first), others])[:size])]
    return chosen


def read_documents(
    partition: Partition, request: Request, vectors: Relation, docs: Sequence[int], excerpted: Collection[int]
) -> dict[int, Document]:
    """In the order given. Only those in `vectors` have key words."""
    session, named = partition.session, partition.among("named", docs)
    words: dict[int, list[str]] = {}
    for doc, word in session.engine.rows(session.sql("report/key_words", vectors, n=KEY_WORDS)):
        words.setdefault(doc, []).append(word)
    limits = {"longest_title": LONGEST_TITLE + 1, "longest_short": LONGEST_SHORT_BODY, "excerpt": request.excerpt}
    visible = _without_tags if session.settings.strip_html else str
    found = {
        row.doc: Document(
            row.id,
            shortened(row.title, LONGEST_TITLE),
            _excerpt(visible(row.opening), is_cut=len(row.opening) < row.length) if row.doc in excerpted else "",
            words.get(row.doc, []),
            "" if request.whole_bodies else visible(row.short_body or ""),
        )
        for row in session.rows(
            "report/details", named, session.stored.documents, whole_bodies=request.whole_bodies, **limits
        )
    }
    return {doc: found[doc] for doc in docs}


def shortened(text: str | None, length: int) -> str:
    """The text on one line and within the length."""
    line = " ".join((text or "").split())
    return f"{line[: length - 1]}…" if line and len(text or "") > length else line


def _without_tags(html: str) -> str:
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(html)
    tree.strip_tags(["script", "style"])
    return tree.text(separator=" ")


def _excerpt(opening: str, is_cut: bool) -> str:
    if not is_cut:
        return " ".join(opening.split())
    # The last word was probably cut. A long run is no word: Chinese has no spaces.
    whole_words = " ".join(re.sub(r"\s\S{1,20}\Z", "", opening).split())
    return f"{whole_words} …" if whole_words else ""

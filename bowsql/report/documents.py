"""The documents of the page: choosing the sample, and reading what is shown of each."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.pipeline.lookup import find_column
from bowsql.pipeline.session import Session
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


def kept_columns(session: Session) -> list[str]:
    return [name for name in session.engine.columns(session.tables["documents"]) if name not in ("id", "title", "body")]


def find_columns(session: Session, names: Iterable[str]) -> list[str]:
    """The kept columns with these names, in any letter case."""
    kept = kept_columns(session)
    return list(dict.fromkeys(find_column(kept, "--color", name) for name in names))


def choose_sample(members: NDArray[Any], size: int, featured: Iterable[int], seed: int) -> list[int]:
    """Documents at random, in id order. Up to a tenth of the places go to those that the page's tables feature."""
    first = np.array(list(dict.fromkeys(featured))[: size // 10], members.dtype)
    others = np.random.default_rng(seed).permutation(np.setdiff1d(members, first))
    return sorted(np.concatenate([first, others])[:size].tolist())


def load_documents(session: Session, name: str, docs: Sequence[int] | NDArray[Any]) -> str:
    return session.load(name, pa.table({"doc": pa.array(docs, pa.int32())}))


def read_documents(
    session: Session, request: Request, docs: Sequence[int], excerpted: Collection[int]
) -> dict[int, Document]:
    """In the order given. Only the sampled have key words."""
    words: dict[int, list[str]] = {}
    for doc, word in session.engine.rows(session.sql("report/key_words", n=KEY_WORDS)):
        words.setdefault(doc, []).append(word)
    load_documents(session, "named", docs)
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
        for row in session.rows("report/details", whole_bodies=request.whole_bodies, **limits)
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

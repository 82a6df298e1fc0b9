"""The documents of the page: choosing the sample, and reading what is shown of each."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.pipeline.lookup import find_column
from bowsql.pipeline.session import Session

KEY_WORDS = 10
LONGEST_TITLE = 160
LONGEST_VALUE = 100


@dataclass(frozen=True)
class Details:
    """What only `documents` knows of the sample, by document number. One edited since the build is left out."""

    excerpts: dict[int, str]
    values: dict[str, dict[int, str | None]]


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


def read_key_words(session: Session) -> dict[int, list[str]]:
    words: dict[int, list[str]] = {}
    for doc, word in session.engine.rows(session.sql("report/key_words", n=KEY_WORDS)):
        words.setdefault(doc, []).append(word)
    return words


def read_names(session: Session, docs: Sequence[int]) -> list[tuple[str, str | None]]:
    """Each document's id and title. An id is text, as JavaScript would round a long number."""
    load_documents(session, "named", docs)
    rows = {row.doc: row for row in session.rows("report/names", length=LONGEST_TITLE + 1)}
    return [(rows[doc].id, shortened(rows[doc].title, LONGEST_TITLE)) for doc in docs]


def read_details(session: Session, columns: Sequence[str], excerpt: int) -> Details:
    rows = session.rows("report/details", columns=columns, excerpt=excerpt)
    excerpts = {row.doc: _excerpt(row.opening, session.settings.strip_html) for row in rows}
    values = {name: {row.doc: row[2 + place] for row in rows} for place, name in enumerate(columns)}
    return Details(excerpts, values)


def shortened(text: str | None, length: int) -> str | None:
    """The text on one line and within the length, or None if it is blank."""
    line = " ".join((text or "").split())
    return f"{line[: length - 1]}…" if line and len(text or "") > length else line or None


def _excerpt(opening: str, strip_html: bool) -> str:
    if strip_html:
        from selectolax.lexbor import LexborHTMLParser

        tree = LexborHTMLParser(opening)
        tree.strip_tags(["script", "style"])
        opening = tree.text(separator=" ")
    # The last word was probably cut. A long run is no word: Chinese has no spaces.
    whole_words = " ".join(re.sub(r"\s\S{1,20}\Z", "", opening).split())
    return f"{whole_words} …" if whole_words else ""

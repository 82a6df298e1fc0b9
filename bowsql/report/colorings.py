"""What the map can be coloured by. A colouring has one value for each sampled document, in the sample's order."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from bowsql.pipeline.session import Relation, Session
from bowsql.questions.analysis.keywords import find_keywords
from bowsql.report.documents import LONGEST_VALUE, shortened
from bowsql.report.partition import Partition

MOST_LISTED = 30
MARKING_WORDS = 8


@dataclass(frozen=True)
class Coloring:
    name: str
    # Places in `groups`, which come largest first; without groups, numbers.
    values: Sequence[float | None]
    groups: list[str] | None = None
    # Each group's documents in the whole partition.
    sizes: list[int] = field(default_factory=list)
    is_column: bool = False
    # Places in the sample, each group's most typical first.
    order: list[int] = field(default_factory=list)
    # For the largest groups of a column, the words that mark each off from the other documents.
    marks: list[list[str]] = field(default_factory=list)


def read_column(
    partition: Partition, name: str, sampled: Relation, sample: Sequence[int], shown: Callable[[list[str]], list[str]]
) -> Coloring:
    session = partition.session
    values = session.inline("report/values", partition.members, session.stored.documents, column=name)
    rows = session.rows("report/sampled_values", values, sampled)
    texts, sizes = {row.doc: row.value for row in rows}, {row.value: row.size for row in rows}
    coloring = by_column(name, [texts.get(doc) for doc in sample], sizes)
    if not coloring.groups:
        return coloring
    words: dict[str, list[str]] = {}
    for row in find_keywords(session, values, MARKING_WORDS, only_named=True).to_pylist():
        # A word of one document alone says little of a group, and could give that document away.
        if row["documents"] > 1:
            words.setdefault(row["group"], []).append(row["word"])
    return replace(coloring, marks=[shown(words.get(text, [])) for text in _by_size(sizes)[:MOST_LISTED]])


def by_column(name: str, texts: Sequence[str | None], sizes: Mapping[str, int] | None = None) -> Coloring:
    """A scale if the values are numbers, and more than two of them; otherwise a colour for each value."""
    counts = sizes or Counter(text for text in texts if text)
    if len(counts) > 2 and all(map(_is_quantity, counts)):
        return Coloring(name, [float(text) if text else None for text in texts], is_column=True)
    places = {text: place for place, text in enumerate(_by_size(counts))}
    labels = [shortened(text, LONGEST_VALUE) for text in places]
    values = [places[text] if text else None for text in texts]
    return Coloring(name, values, labels, [counts[text] for text in places], is_column=True)


def with_order(
    session: Session, coloring: Coloring, vectors: Relation, sample: Sequence[int], first: Sequence[int] = ()
) -> Coloring:
    """`first` are the documents that are known to be the most typical, beyond the sample too."""
    if coloring.groups is None:
        return coloring
    places = {doc: place for place, doc in enumerate(sample)}
    columns = {"doc": list(places), "place": list(places.values()), "number": coloring.values}
    grouped = pa.table(columns, pa.schema(dict.fromkeys(columns, pa.int32()))).drop_null()
    typical = session.fetch("report/typicality", vectors, session.load("grouped", grouped))["doc"].to_pylist()
    return replace(coloring, order=[places[doc] for doc in dict.fromkeys([*first, *typical]) if doc in places])


def _by_size(counts: Mapping[str, int]) -> list[str]:
    return sorted(counts, key=lambda text: (-counts[text], text))


def _is_quantity(text: str) -> bool:
    """Codes such as `007`, and integers that a float would round, are not."""
    try:
        number = float(text)
    except ValueError:
        return False
    is_code = "_" in text or (text[0] == "0" and text[1:2].isdigit()) or (text.isdigit() and number >= 2**53)
    return math.isfinite(number) and not is_code

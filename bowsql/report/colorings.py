"""What the map can be coloured by. A colouring has one value for each sampled document, in the sample's order."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import pyarrow as pa

from bowsql.pipeline.session import Session
from bowsql.report.documents import LONGEST_VALUE, shortened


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


def read_column(session: Session, name: str, sample: Sequence[int]) -> Coloring:
    session.inline("report/values", column=name)
    rows = session.rows("report/sampled_values")
    texts = {row.doc: row.value for row in rows}
    return by_column(name, [texts.get(doc) for doc in sample], {row.value: row.size for row in rows})


def by_column(name: str, texts: Sequence[str | None], sizes: Mapping[str, int] | None = None) -> Coloring:
    """A scale if the values are numbers, and more than two of them; otherwise a colour for each value."""
    counts = sizes or Counter(text for text in texts if text)
    if len(counts) > 2 and all(map(_is_quantity, counts)):
        return Coloring(name, [float(text) if text else None for text in texts], is_column=True)
    places = {text: place for place, text in enumerate(sorted(counts, key=lambda text: (-counts[text], text)))}
    labels = [shortened(text, LONGEST_VALUE) for text in places]
    values = [places[text] if text else None for text in texts]
    return Coloring(name, values, labels, [counts[text] for text in places], is_column=True)


def with_order(session: Session, coloring: Coloring, sample: Sequence[int], first: Sequence[int] = ()) -> Coloring:
    """`first` are the documents that are known to be the most typical, beyond the sample too."""
    if coloring.groups is None:
        return coloring
    rows = [
        {"doc": doc, "number": value} for doc, value in zip(sample, coloring.values, strict=True) if value is not None
    ]
    session.load("grouped", pa.Table.from_pylist(rows, pa.schema({"doc": pa.int32(), "number": pa.int32()})))
    ranked = dict.fromkeys([*first, *session.fetch("report/typicality")["doc"].to_pylist()])
    places = {doc: place for place, doc in enumerate(sample)}
    return replace(coloring, order=[places[doc] for doc in ranked if doc in places])


def _is_quantity(text: str) -> bool:
    """Codes such as `007`, and integers that a float would round, are not."""
    try:
        number = float(text)
    except ValueError:
        return False
    is_code = "_" in text or (text[0] == "0" and text[1:2].isdigit()) or (text.isdigit() and number >= 2**53)
    return math.isfinite(number) and not is_code

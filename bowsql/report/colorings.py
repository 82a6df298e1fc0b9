"""What the map can be coloured by. A colouring has one value for each sampled document, in the sample's order."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bowsql.report.documents import LONGEST_VALUE, shortened


@dataclass(frozen=True)
class Coloring:
    name: str
    # Places in `groups`, which come largest first; without groups, numbers.
    values: Sequence[float | None]
    groups: list[str] | None = None
    is_column: bool = False


def by_column(name: str, texts: Sequence[str | None]) -> Coloring:
    """A scale if the values are numbers, and more than two of them; otherwise a colour for each value."""
    texts = [(text or "").strip() or None for text in texts]
    counts = Counter(text for text in texts if text)
    if len(counts) > 2 and all(map(_is_quantity, counts)):
        return Coloring(name, [float(text) if text else None for text in texts], is_column=True)
    places = {text: place for place, text in enumerate(sorted(counts, key=lambda text: (-counts[text], text)))}
    labels = [shortened(text, LONGEST_VALUE) or "" for text in places]
    return Coloring(name, [places[text] if text else None for text in texts], labels, is_column=True)


def _is_quantity(text: str) -> bool:
    """Codes such as `007`, and integers that a float would round, are not."""
    try:
        number = float(text)
    except ValueError:
        return False
    is_code = "_" in text or (text[0] == "0" and text[1:2].isdigit()) or (text.isdigit() and number >= 2**53)
    return math.isfinite(number) and not is_code

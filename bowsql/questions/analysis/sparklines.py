"""Trends as people read them: a line for each word, where programs and files get a row for each word and period."""

import io
import math
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from bowsql.output.result import Result
from bowsql.output.tables import sparkline
from bowsql.questions.analysis.periods import Calendar

LONGEST_SPARKLINE = 40


class Trends(Result):
    def __init__(self, table: pa.Table, notes: Sequence[str], calendar: Calendar, rising: int | None) -> None:
        """If the words were chosen for how they moved, the first `rising` rose and the others fell."""
        super().__init__(table, notes)
        self._calendar, self._rising = calendar, rising

    def dump(self, stream: io.TextIOBase | Any, format: str = "table") -> None:
        if format == "table":
            self._summary().dump(stream)
        else:
            super().dump(stream, format)

    def __repr__(self) -> str:
        return repr(self._summary())

    def _repr_html_(self) -> str:
        return self._summary()._repr_html_()

    def _summary(self) -> Result:
        if not len(self):
            return Result(self.to_arrow(), self.notes)
        sizes, labels = self._calendar.sizes, self._calendar.labels
        step = math.ceil(len(sizes) / LONGEST_SPARKLINE)
        rows: list[dict[str, object]] = []
        for word, counts in each_series(self.to_arrow(), len(sizes)):
            shares = shares_of(counts, sizes)
            highest = max(shares, key=lambda share: share or 0)
            row = {
                "word": word,
                "documents": sum(counts),
                f"{labels[0]} to {labels[-1]}": sparkline(shares_of(counts, sizes, step)),
                "peak": labels[shares.index(highest)] if highest else None,
                "peak_share": highest,
            }
            trend = {} if self._rising is None else {"trend": "rose" if len(rows) < self._rising else "fell"}
            rows.append(trend | row)
        return Result(pa.Table.from_pylist(rows), self.notes)


def each_series(table: pa.Table, periods: int) -> Iterator[tuple[str, list[int]]]:
    """Each word with its documents in every period."""
    for first in range(0, len(table), periods or 1):
        yield table["word"][first].as_py(), table["documents"].slice(first, periods).to_pylist()


def shares_of(counts: Sequence[int], sizes: Sequence[int], step: int = 1) -> list[float | None]:
    """The share of the documents in every `step` periods, or None where there are none."""
    spans = [slice(first, first + step) for first in range(0, len(sizes), step)]
    return [sum(counts[span]) / sum(sizes[span]) if any(sizes[span]) else None for span in spans]

"""Finding the header of a CSV file or a sheet, and fitting the rows below it to its columns."""

import re
from collections.abc import Sequence
from itertools import takewhile
from statistics import median_low
from typing import Any, NamedTuple

from bowsql.sources.columns import choose_columns, fold, holds_body, labels, wanted_names
from bowsql.sources.options import SourceOptions
from bowsql.sources.scratch import Scratch

ROWS_SEARCHED = 50
# A cell of the rows that Qualtrics and SurveyMonkey put between the header and the first respondent.
SURVEY_MARK = re.compile(r"""\{["']ImportId["']:.*|Response ID|ResponseID|Open-Ended Response""")
Rows = Sequence[Sequence[str]]


class Guess(NamedTuple):
    """The row that is most like a header. `known` counts its wanted names, and is 0 if the body's is not one."""

    row: int
    known: int


def filled(cells: Sequence[Any]) -> int:
    return sum(cell is not None and bool(str(cell).strip()) for cell in cells)


def find_header(rows: Rows, options: SourceOptions) -> Guess:
    """Data can say `text` too, so the header must be fuller than the rows above it, or plainly set apart from them."""
    known = set(map(fold, wanted_names(options)))
    fullness, found = list(map(_fullness, rows)), []
    fullest = rows_above = 0
    for number, (cells, count) in enumerate(zip(rows, fullness, strict=True)):
        if count and holds_body(cells, options):
            names, has_gap = len(known.intersection(map(fold, cells))), not fullness[number - 1]
            is_lone = fullest == count == 1 and "text" not in map(fold, cells)
            is_apart = (has_gap and (names > 1 or is_lone)) or (is_lone and rows_above == 1)
            if count > fullest or is_apart or number == options.skip_rows:
                found.append(Guess(number, names))
        fullest, rows_above = max(fullest, count), rows_above + bool(count)
    if found:
        # A title may be the one word `Text`.
        first, yields = found[0], fullness[found[0].row] == 1
        return next((g for g in found if g.known > first.known and (yields or g.row == options.skip_rows)), first)
    counts = list(filter(None, fullness)) or [0]
    enough = min(3, median_low(counts[len(counts) // 2 :]))
    return Guess(next((number for number, count in enumerate(fullness) if count >= enough), 0), 0)


def _fullness(cells: Sequence[str]) -> int:
    """Blank cells before several names count, since they stand over a margin or over the labels of rows."""
    count = filled(cells)
    return count + len(list(takewhile(lambda cell: not cell.strip(), cells))) if count > 1 else count


class Header:
    """The names of a table's columns, found among its first rows. `start` is the first row of data."""

    def __init__(self, rows: Rows, name: str, options: SourceOptions, scratch: Scratch, joint: str) -> None:
        self.spilled, self.scratch, self.joint, self.start, hint = (
            options.spilled,
            scratch,
            joint,
            options.skip_rows,
            "",
        )
        if options.header:
            row = find_header(rows, options).row
            self.names, hint = list(rows[row]), _hint(rows, row, options)
            extra = takewhile(lambda cells: any(map(SURVEY_MARK.fullmatch, cells)), rows[row + 1 : row + 3])
            self.start = max(row + 1 + len(list(extra)), self.start + 1)
        else:
            first = next(filter(filled, rows[self.start :]), rows[-1])
            self.names = [f"column{number}" for number in range(1, len(first) + 1)]
        self.columns = choose_columns(self.names, options, name, hint)
        self.places = {label: place for place, label in enumerate(labels(self.names))}
        read = {self.places.get(label) for label in self.columns.names}
        self.width = 1 + max(place for place, cell in enumerate(self.names) if cell.strip() or place in read)
        # Text can spill into the unnamed columns that follow a body, and into those past the last name.
        self.overflows = {}
        for body in (self.places[label] for label in self.columns.body if label in self.places):
            ends = (end for end in range(body + 1, self.width) if self.names[end].strip() or end in read)
            self.overflows[body] = next(ends, None)

    def is_overflow(self, place: int) -> bool:
        return place >= self.width or any(body < place < (end or 0) for body, end in self.overflows.items())

    def fit(self, cells: list[Any]) -> str | None:
        """Deal with a row's spilled text as --spilled says, or else say what is wrong."""
        past_names = cells[self.width :]
        spills = {body: cells[body + 1 : end] for body, end in self.overflows.items() if filled(cells[body + 1 : end])}
        can_join = None in self.overflows.values() or not filled(past_names)
        if not (spills or filled(past_names)):
            return None
        if self.spilled == "ignore":
            self.scratch.counts["Rows that spill text into unnamed columns, which was not read"] += 1
        elif self.spilled == "join" and can_join:
            for body, spill in spills.items():
                pieces = ("" if cell is None else str(cell) for cell in [cells[body], *spill])
                cells[body] = self.joint.join(filter(None, pieces))
        else:
            text = next(str(cell) for spill in [*spills.values(), past_names] for cell in spill if filled([cell]))
            join = "Add it to the body with --spilled join, or leave" if can_join else "Leave"
            return f"{text[:40]!r} is in a column with no name. {join} it out with --spilled ignore."
        return None


def _hint(rows: Rows, row: int, options: SourceOptions) -> str:
    if any(cell.strip().startswith("'") for cell in rows[row]):
        return """ If cells are in single quotes, give --quote "'"."""
    later = next((number for number in range(row + 1, len(rows)) if holds_body(rows[number], options)), None)
    skip = f"; if row {later + 1} is the header, give --skip-rows {later}" if later else ""
    return f" If there is no header, give --no-header{skip}."

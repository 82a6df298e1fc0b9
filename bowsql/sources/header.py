"""Finding the header of a CSV file or a sheet, below any title rows."""

from collections.abc import Sequence

from bowsql.sources.columns import fold, holds_body
from bowsql.sources.options import SourceOptions

ROWS_SEARCHED = 50


def filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_header(cells: Sequence[str], above: Sequence[str], options: SourceOptions) -> bool:
    """Whether a row holds the body column.

    A cell that says "text" may be mere data. So with nothing else to go by, a row is not
    the header if the row right above it is just as full.
    """
    confirmed = bool(options.body) or not {"id", "title"}.isdisjoint(map(fold, cells))
    return holds_body(cells, options) and (confirmed or not 1 < filled(cells) <= filled(above))


def numbered_names(count: int) -> list[str]:
    return [f"column{number}" for number in range(1, count + 1)]


def unnamed_positions(names: Sequence[str]) -> list[int]:
    """Columns that text may spill into. Those before the first name are margins or row labels."""
    return [position for position, name in enumerate(names) if not name.strip() and filled(names[:position])]

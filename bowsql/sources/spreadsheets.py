"""Reads a sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bowsql.errors import SourceError
from bowsql.sources.arrays import value_as_text
from bowsql.sources.columns import choose_columns, fold, listing
from bowsql.sources.files import File
from bowsql.sources.header import ROWS_SEARCHED, filled, is_header, numbered_names, unnamed_positions
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.records import open_records
from bowsql.sources.scratch import Scratch

Rows = Iterator[list[Any]]


def open_spreadsheet(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    try:
        with file.open() as raw, CalamineWorkbook.from_filelike(raw) as book:
            name, names, rows = _find_table(book, file.name, options)
    except CalamineError as error:
        raise SourceError(f"Cannot read {file.name} as a workbook ({error}). Save it again as .xlsx or CSV.") from error
    if not names:
        return None
    columns = choose_columns(names, options, name)
    positions = {column: names.index(column) for column in columns.names}
    unnamed, spilled_rows = unnamed_positions(names), 0

    def records() -> Iterator[dict[str, object]]:
        nonlocal spilled_rows
        for row in rows:
            if filled(cells := _texts(row)):
                spilled_rows += any(cells[position].strip() for position in unnamed)
                record = {column: _value(row[position]) for column, position in positions.items()}
                if options.fingerprinted:
                    record[""] = cells
                yield record if columns.id is None else record | {columns.id: cells[positions[columns.id]].strip()}

    part = open_records(name, records(), replace(options, body=columns.body), scratch)
    return part and replace(part, untyped_ids=True, spilled_rows=spilled_rows)


def _find_table(book: CalamineWorkbook, file: str, options: SourceOptions) -> tuple[str, list[str], Rows]:
    """The first sheet with a header: its name for messages, its column names and the rows below them."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        chosen = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    elif not (chosen := [sheet.name for sheet in sheets if fold(sheet.name) == fold(options.sheet)]):
        raise SourceError(f"{file} has no --sheet {options.sheet!r}. Its sheets are: {listing(book.sheet_names)}.")
    fullest: tuple[str, list[str], Rows] = (file, [], iter(()))
    for title in chosen:
        name, sheet = f"{file} (sheet {title!r})", book.get_sheet_by_name(title, load_merged_cells=False)
        rows: Rows = sheet.iter_rows() if sheet.height else iter(())
        head = list(islice(rows, ROWS_SEARCHED))
        if head and not options.header:
            return name, numbered_names(len(head[0])), chain(head, rows)
        above: list[str] = []
        for number, cells in enumerate(map(_texts, head), start=1):
            if is_header(cells, above, options):
                return name, cells, chain(head[number:], rows)
            if filled(cells) > filled(fullest[1]):
                fullest = (name, cells, iter(()))
            above = cells
    # No sheet has the body column. The fullest row is the likeliest header to list in the error.
    return fullest


def _texts(row: list[Any]) -> list[str]:
    return [value_as_text(cell) or "" for cell in row]


def _value(cell: object) -> object:
    """Workbooks store integers as floats, and have no null but the empty cell."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**63:
        return int(cell)
    return None if cell == "" else cell

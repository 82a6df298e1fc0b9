"""Reads a sheet of an Excel or OpenDocument workbook."""

import struct
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from bowsql.errors import SourceError
from bowsql.sources.arrays import value_as_text
from bowsql.sources.columns import fold, listing
from bowsql.sources.files import File
from bowsql.sources.header import ROWS_SEARCHED, Header, filled, find_header
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.records import open_rows
from bowsql.sources.scratch import Scratch
from bowsql.sources.sheet_sizes import refusals

Sheet = tuple[str, list[list[str]], Iterator[list[Any]]]


def open_spreadsheet(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    try:
        with file.open() as raw:
            refused = refusals(raw, file.name)
            raw.seek(0)
            with CalamineWorkbook.from_filelike(raw) as book:
                found = _find_table(book, file, refused, options)
    except (CalamineError, BadZipFile, KeyError, SyntaxError, struct.error) as error:
        raise SourceError(f"Cannot read {file.name} as a workbook ({error}). Save it again as .xlsx or CSV.") from error
    if not found:
        return None
    name, head, rows = found
    header = Header(head, name, options, scratch, " ")
    id_place = header.places.get(header.columns.id or "")

    def fitted() -> Iterator[list[object]]:
        for number, row in islice(enumerate(rows, start=1), header.start, None):
            # Workbooks store integers as floats, and have no null but the empty cell.
            cells = [None if cell == "" else int(cell) if _is_whole(cell) else cell for cell in row]
            if problem := header.fit(cells):
                raise SourceError(f"{name}, row {number}: {problem}")
            if any(cell is not None and str(cell).strip() for cell in cells):
                if id_place is not None:
                    cells[id_place] = (value_as_text(cells[id_place]) or "").strip()
                yield cells

    part = open_rows(name, header.names, fitted(), options, scratch)
    part.untyped_ids = True
    return part


def _find_table(
    book: CalamineWorkbook, file: File, refused: Mapping[str, Exception], options: SourceOptions
) -> Sheet | None:
    """The first sheet with the body column, else the widest: its name, its first rows as text, and all its rows."""
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if options.sheet is None:
        chosen = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    elif not (chosen := [sheet.name for sheet in sheets if fold(sheet.name) == fold(options.sheet)]):
        raise SourceError(f"{file.name} has no --sheet {options.sheet!r}. Its sheets are: {listing(book.sheet_names)}.")
    widest, width = None, 0
    for title in chosen:
        if title in refused:
            raise refused[title]
        sheet = book.get_sheet_by_name(title, load_merged_cells=False)
        rows: Iterator[list[Any]] = sheet.iter_rows() if sheet.height else iter(())
        if not (first := list(islice(rows, (sheet.start or (0, 0))[0] + options.skip_rows + ROWS_SEARCHED))):
            continue
        head = [[value_as_text(cell) or "" for cell in row] for row in first]
        table, guess = (f"{file.name} (sheet {title!r})", head, chain(first, rows)), find_header(head, options)
        if guess.known or not options.header:
            return table
        if filled(head[guess.row]) > width:
            widest, width = table, filled(head[guess.row])
    return widest


def _is_whole(cell: object) -> bool:
    return type(cell) is float and cell.is_integer() and abs(cell) < 2**63

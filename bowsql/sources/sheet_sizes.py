"""Finds sheets that would fill the memory. Calamine holds every cell from the first to the last, empty or not."""

import re
from collections.abc import Iterator, Mapping
from functools import reduce
from io import BufferedReader
from itertools import chain
from struct import unpack_from
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from bowsql.errors import RefusedError

# A sheet may span more cells than this only if one in `SPARSEST` has a value.
FREE_CELLS = 4_000_000
SPARSEST = 50
LARGEST_UNZIPPED = 2 << 30
DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]+)(\d+)"')
FILLED_CELL = re.compile(rb' r="([A-Z]+)(\d+)"[^<>/]*><(?!/)')
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
# The kinds of record in an .xlsb file.
ROW, VALUES, EXTENT, SHEET = 0, range(2, 12), 148, 156

# Some cells with values: their sheet, their last column, their last row, and how many they are.
Cells = tuple[str, int, int, int]


def refusals(raw: IO[bytes], name: str) -> dict[str, RefusedError]:
    """An error for each sheet that must not be opened. It is raised at once if opening the workbook would open it."""
    if not is_zipfile(raw):
        return {}
    book = ZipFile(raw)
    if sum(member.file_size for member in book.infolist()) > LARGEST_UNZIPPED:
        raise RefusedError(f"{name} unzips to over {LARGEST_UNZIPPED >> 30} GB. Save the sheet as CSV.")
    is_ods = "content.xml" in book.namelist()
    extents: dict[str, tuple[int, int, int]] = {}
    for title, column, row, count in _ods_cells(book) if is_ods else chain(_xlsx_cells(book), _xlsb_cells(book)):
        columns, rows, cells = extents.get(title, (0, 0, 0))
        extents[title] = max(columns, column), max(rows, row), cells + count
    errors = {
        title: RefusedError(
            f"Sheet {title!r} of {name} has few values, but they reach row {rows:,} and column {columns:,}. "
            "Delete the stray cells there."
        )
        for title, (columns, rows, cells) in extents.items()
        if columns * rows > max(FREE_CELLS, cells * SPARSEST)
    }
    if is_ods and errors:
        raise next(iter(errors.values()))
    return errors


def _xlsx_cells(book: ZipFile) -> Iterator[Cells]:
    if "xl/workbook.xml" not in book.namelist():
        return
    sheets = ElementTree.parse(book.open("xl/workbook.xml"))
    titles = {link: sheet.get("name") for sheet in sheets.iter() for key, link in sheet.items() if key.endswith("}id")}
    for title, member in _sheets(book, "workbook.xml", titles):
        with book.open(member) as xml:
            block = xml.read(4096)
            if (last := DIMENSION.search(block)) and _column_number(last[1]) * int(last[2]) <= FREE_CELLS:
                continue
            while block:
                if found := FILLED_CELL.findall(block):
                    yield title, max(map(_column_number, dict(found))), int(found[-1][1]), len(found)
                # The overlap catches a cell that the end of a block cuts in two.
                block = (more := xml.read(1 << 20)) and block[-100:] + more


def _xlsb_cells(book: ZipFile) -> Iterator[Cells]:
    if "xl/workbook.bin" not in book.namelist():
        return
    titles = {}
    for data in (data for kind, data in _records(book, "xl/workbook.bin") if kind == SHEET):
        end = 12 + 2 * unpack_from("<I", data, 8)[0]
        link, title = (text.decode("utf-16-le", "replace") for text in (data[12:end], data[end + 4 :]))
        titles[link] = title
    for title, member in _sheets(book, "workbook.bin", titles):
        row = 0
        for kind, data in _records(book, member):
            if (
                kind == EXTENT
                and (unpack_from("<I", data, 4)[0] + 1) * (unpack_from("<I", data, 12)[0] + 1) <= FREE_CELLS
            ):
                break
            if kind == ROW:
                row = unpack_from("<I", data)[0] + 1
            elif kind in VALUES:
                yield title, unpack_from("<I", data)[0] + 1, row, 1


def _records(book: ZipFile, member: str) -> Iterator[tuple[int, bytes]]:
    """A binary part is a run of records, each with its kind and size in numbers of seven bits a byte."""

    def number() -> int:
        value = 0
        for shift in (0, 7, 14, 21):
            byte = int.from_bytes(stream.read(1))
            value |= (byte & 127) << shift
            if byte < 128:
                break
        return value

    with BufferedReader(book.open(member)) as stream:  # type: ignore[type-var]
        while stream.peek(1):
            yield number(), stream.read(number())


def _sheets(book: ZipFile, workbook: str, titles: Mapping[str, str | None]) -> Iterator[tuple[str, str]]:
    """Each sheet's title and member, given the titles by their links."""
    for link in ElementTree.parse(book.open(f"xl/_rels/{workbook}.rels")).iter():
        title, target = titles.get(link.get("Id", "")), link.get("Target", "")
        if title and (member := target[1:] if target.startswith("/") else f"xl/{target}") in book.namelist():
            yield title, member


def _ods_cells(book: ZipFile) -> Iterator[Cells]:
    # Only a long run of empty rows can make a sheet much larger than its file.
    with book.open("content.xml") as xml:
        if not any(re.search(rb'rows-repeated="\d{4}', block) for block in iter(lambda: xml.read(1 << 24), b"")):
            return
    title, row = "", 0
    for event, node in ElementTree.iterparse(book.open("content.xml"), ("start", "end")):
        if event == "start" and node.tag == f"{TABLE}table":
            title, row = node.get(f"{TABLE}name", ""), 0
        elif event == "end" and node.tag == f"{TABLE}table-row":
            row, column = row + int(node.get(f"{TABLE}number-rows-repeated", 1)), 0
            for cell in node:
                column += int(cell.get(f"{TABLE}number-columns-repeated", 1))
                if len(cell):
                    yield title, column, row, 1
            node.clear()


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter - ord("A") + 1, letters, 0)

"""Reads CSV and TSV files a block at a time, with every column as text."""

from collections.abc import Iterator
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from bowsql.errors import SourceError
from bowsql.sources.arrays import TEXT
from bowsql.sources.dialects import Dialect, read_head
from bowsql.sources.files import File
from bowsql.sources.header import Header, filled
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part, batch_of, streamed_part
from bowsql.sources.scratch import Scratch

HEAD_BYTES = 1 << 20
HEADERLESS_HEAD_BYTES = 32 << 20
BLOCK_BYTES = 8 << 20
LONGEST_ROW_BYTES = 128 << 20


def open_delimited(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    with file.open_utf8() as stream:
        head = stream.read(HEAD_BYTES if options.header else HEADERLESS_HEAD_BYTES)
        head = (stream.read(1) and head[: _last_line_end(head)]) or head + b"\n"
        if not (reading := read_head(head, file.name, file.format == "tsv", options)):
            return None
    dialect, header = reading.dialect, Header(reading.rows, file.name, options, scratch, reading.dialect.separator)
    if header.start > len(reading.rows):
        raise SourceError(f"{file.name} has fewer rows than --skip-rows, or fewer in its first megabyte.")
    start, columns = reading.starts[header.start], header.columns
    trimmed = {header.places.get(label) for label in (columns.id, columns.title) if label and label not in columns.body}

    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        with file.open_utf8() as stream:
            for block in _sound_blocks(stream, start, dialect, header, file.name):
                for batch in _parse(block, dialect, len(header.names), positions).to_batches():
                    cells = zip(positions, batch.columns, strict=True)
                    yield batch_of([pc.utf8_trim_whitespace(each) if at in trimmed else each for at, each in cells])

    part = streamed_part(file.name, pa.schema([(name, TEXT) for name in header.names]), read, options, scratch)
    part.untyped_ids = True
    return part


def _sound_blocks(stream: IO[bytes], start: int, dialect: Dialect, header: Header, name: str) -> Iterator[bytes]:
    """Blocks of whole rows, all as wide as the header. Blank rows are dropped and a row that is wrong is an error."""
    width = len(header.names)
    clean_rows = dialect.clean_rows(map(header.is_overflow, range(width)))
    first_line, pending, finished = 1 + _count_lines(stream.read(start)), b"", False

    def fault(position: int, problem: str) -> SourceError:
        return SourceError(f"{name}, line {first_line + _count_lines(text[:position])}: {problem}")

    while not finished:
        block = stream.read(max(BLOCK_BYTES, min(len(pending), LONGEST_ROW_BYTES - len(pending))))
        finished, text = not block, pending + (block or b"\n")
        end = len(text) if finished else _last_line_end(text)
        text, tail = text[:end], text[end:]
        pieces, position = [], 0
        while position < end:
            if (run := clean_rows.match(text, position)) and run.end() > position:
                pieces.append(run[0])
                position = run.end()
                continue
            cells, stop = dialect.read_row(text, position)
            if cells is None:
                if not finished and dialect.open_cell.fullmatch(text, stop):
                    break
                raise fault(stop, "a cell opens a quote that does not close at its end. Mend it, or give --quote none.")
            if problem := _misfit(cells, header):
                raise fault(position, problem)
            # Writers put a lone "" for a missing value in a file of one column: a document, not a blank row.
            if filled(cells) or (width == 1 and text[position:stop].strip() and len(cells) == 1):
                pieces.append(dialect.write_row((cells + [""] * width)[:width]))
            position = stop
        pending = text[position:] + tail
        if len(pending) > LONGEST_ROW_BYTES:
            raise fault(position, f"the row runs past {LONGEST_ROW_BYTES >> 20} MB. Split it, or close its quote.")
        first_line += _count_lines(text[:position])
        if pieces:
            # The blank line stops Arrow from taking a U+FEFF in the first cell for a byte-order mark.
            yield b"".join([b"\n", *pieces])


def _misfit(cells: list[str], header: Header) -> str | None:
    width, spill = len(header.names), header.fit(cells)
    if not ((spill and filled(cells[width:])) or (len(cells) < header.width and filled(cells))):
        return spill
    remedy = f"Quote text that holds the separator or a line break, or check --separator. {spill or ''}".strip()
    if any(cell.lstrip().startswith("'") for cell in cells):
        remedy = """If cells are in single quotes, give --quote "'". Else q""" + remedy[1:]
    return f"expected {width} cells, found {len(cells)}. {remedy}"


def _last_line_end(text: bytes) -> int:
    """Where the last whole line ends. A final CR does not count, since its LF may follow."""
    after_feed = text.rfind(b"\n") + 1
    return max(after_feed, text.rfind(b"\r", after_feed, -1) + 1)


def _count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)


def _parse(block: bytes, dialect: Dialect, width: int, positions: list[int]) -> pa.Table:
    wanted = list(map(str, positions))
    try:
        return csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(column_names=list(map(str, range(width))), block_size=len(block) + 1, use_threads=False),
            csv.ParseOptions(delimiter=dialect.separator, quote_char=dialect.quote or False, newlines_in_values=True),
            csv.ConvertOptions(
                include_columns=wanted,
                column_types=dict.fromkeys(wanted, TEXT),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        block.decode()  # Raises the error that leads to --encoding, if that is what Arrow objects to.
        raise

"""Reads CSV and TSV files a block at a time, with every column as text."""

from collections.abc import Iterator
from functools import reduce
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from bowsql.errors import SourceError
from bowsql.sources.arrays import EMPTY, TEXT
from bowsql.sources.columns import choose_columns
from bowsql.sources.dialects import Layout, find_layout
from bowsql.sources.files import File
from bowsql.sources.header import filled, unnamed_positions
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part, fingerprint_of, streamed_part

HEAD_BYTES = 1 << 20
HEADERLESS_HEAD_BYTES = 32 << 20
BLOCK_BYTES = 8 << 20
LONGEST_ROW_BYTES = 512 << 20


def open_delimited(file: File, options: SourceOptions) -> Part | None:
    with file.open_utf8() as stream:
        head = stream.read(HEAD_BYTES if options.header else HEADERLESS_HEAD_BYTES)
        head = (stream.read(1) and head[: _last_line_end(head)]) or head + b"\n"
        layout = find_layout(head, file.name, file.format == "tsv", options)
    if layout is None:
        return None
    columns = choose_columns(layout.names, options, file.name)
    positions = list(map(layout.names.index, columns.names))
    unnamed = [position for position in unnamed_positions(layout.names) if position not in positions]

    def rows() -> Iterator[pa.RecordBatch]:
        with file.open_utf8() as stream:
            for block in _sound_blocks(stream, layout, file.name):
                for batch in _parse(block, layout, positions + unnamed).to_batches():
                    part.spilled_rows += _rows_with_text(batch.columns[len(positions) :])
                    cells = dict(zip(columns.names, batch.columns, strict=False))
                    for label in filter(None, {columns.id, columns.title} - set(columns.body)):
                        cells[label] = pc.utf8_trim_whitespace(cells[label])
                    yield pa.RecordBatch.from_arrays(list(cells.values()), names=columns.names)

    def whole_rows() -> Iterator[pa.RecordBatch]:
        with file.open_utf8() as stream:
            for block in _sound_blocks(stream, layout, file.name):
                yield from _parse(block, layout, list(range(len(layout.names)))).to_batches()

    part = streamed_part(file.name, columns, pa.schema([(name, TEXT) for name in columns.names]), rows)
    part.untyped_ids, part.fingerprint = True, fingerprint_of(columns, options, whole_rows())
    return part


def _sound_blocks(stream: IO[bytes], layout: Layout, name: str) -> Iterator[bytes]:
    """Blocks of whole rows, all as wide as the header. Blank rows are dropped and a row that is wrong is an error."""
    dialect, width = layout.dialect, len(layout.names)
    clean_rows = dialect.clean_rows(width)
    first_line, pending, finished = 1 + _count_lines(stream.read(layout.start)), b"", False

    def fault(position: int, problem: str) -> SourceError:
        return SourceError(f"{name}, line {first_line + _count_lines(text[:position])}: {problem}")

    while not finished:
        block = stream.read(max(BLOCK_BYTES, len(pending)))
        finished = not block
        text = pending + (block or b"\n")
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
                if not finished and dialect.is_open(text, stop):
                    break
                raise fault(stop, "a cell opens a quote that does not close at its end. Mend it, or give --quote none.")
            if filled(cells[width:]) or (filled(cells) and filled(layout.names[len(cells) :])):
                raise fault(
                    position,
                    f"expected {width} cells, found {len(cells)}. "
                    "Quote text that holds the separator or a line break, or check --separator.",
                )
            # Writers put a lone "" for a missing value in a file of one column: a document, not a blank row.
            if filled(cells) or (width == 1 and text[position:stop].strip() and len(cells) == 1):
                pieces.append(dialect.write_row((cells + [""] * width)[:width]))
            position = stop
        pending = text[position:] + tail
        if len(pending) > LONGEST_ROW_BYTES:
            raise fault(
                position, f"the row runs past {LONGEST_ROW_BYTES >> 20} MB. Look for a quote that never closes."
            )
        first_line += _count_lines(text[:position])
        if pieces:
            # The blank line stops Arrow from taking a U+FEFF in the first cell for a byte-order mark.
            yield b"".join([b"\n", *pieces])


def _last_line_end(text: bytes) -> int:
    """Where the last whole line ends. A final CR does not count, since its LF may follow."""
    after_feed = text.rfind(b"\n") + 1
    return max(after_feed, text.rfind(b"\r", after_feed, -1) + 1)


def _count_lines(text: bytes) -> int:
    return text.count(b"\n") + (text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0)


def _parse(block: bytes, layout: Layout, positions: list[int]) -> pa.Table:
    names, wanted = list(map(str, range(len(layout.names)))), list(map(str, positions))
    try:
        return csv.read_csv(
            pa.py_buffer(block),
            csv.ReadOptions(column_names=names, block_size=len(block) + 1, use_threads=False),
            csv.ParseOptions(
                delimiter=layout.dialect.separator, quote_char=layout.dialect.quote or False, newlines_in_values=True
            ),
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


def _rows_with_text(columns: list[pa.Array]) -> int:
    has_text = [pc.not_equal(pc.utf8_trim_whitespace(column), EMPTY) for column in columns]
    return int(reduce(pc.or_kleene, has_text).true_count) if columns else 0

"""Reads JSON and JSON Lines with one streaming parser, so that neither name can be the wrong one."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from bowsql.errors import SourceError
from bowsql.sources.columns import holds_body
from bowsql.sources.files import File
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.records import open_records
from bowsql.sources.scratch import Scratch

BLOCK_CHARACTERS = 1 << 20
NEXT_TOKEN = re.compile(r"[^\s,\ufeff]")
# A value that a block's end cuts short fails this near to the end, unless the cut is in a string.
LONGEST_TOKEN = 16


def open_json(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    with file.open_text() as text:
        values = _values(text, file.name)
        first = list(islice(values, 2))
        records = _unwrapped(first[0], options) if len(first) == 1 else chain(first, values)
        return open_records(file.name, records, options, scratch)


def _unwrapped(value: object, options: SourceOptions) -> list[object]:
    """The records inside a lone object like `{"count": 2, "results": [...]}`, else the value itself."""
    if isinstance(value, dict) and not holds_body(value, options):
        lists = [each for each in value.values() if isinstance(each, list) and each and isinstance(each[0], dict)]
        if len(lists := [each for each in lists if holds_body(each[0], options)] or lists) == 1:
            return lists[0]
    return [value]


def _values(text: IO[str], name: str) -> Iterator[object]:
    """Each top-level value, or each item where that is an array."""
    decode = json.JSONDecoder().raw_decode
    buffer, position, first_line, in_array = "", 0, 1, False

    def read_more() -> bool:
        nonlocal buffer, position, first_line
        if block := text.read(max(BLOCK_CHARACTERS, len(buffer) - position)):
            first_line += buffer.count("\n", 0, position)
            buffer, position = buffer[position:] + block, 0
        return bool(block)

    while (token := NEXT_TOKEN.search(buffer, position)) or read_more():
        if not token:
            continue
        position = token.start()
        if token[0] == ("]" if in_array else "["):
            position, in_array = position + 1, not in_array
            continue
        try:
            value, position = decode(buffer, position)
        except json.JSONDecodeError as error:
            cut_short = error.msg.startswith("Unterminated") or len(buffer) - error.pos < LONGEST_TOKEN
            if not (cut_short and read_more()):
                start, failure = first_line + buffer.count("\n", 0, position), first_line + error.lineno - 1
                lines = f"line {start}" if start == failure else f"lines {start} to {failure}"
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                raise SourceError(f"{name}, {lines}: not valid JSON ({cause}). Mend that record.") from error
        else:
            yield value
    if in_array:
        raise SourceError(f"{name} ends before its JSON array does. Check that the file is whole.")

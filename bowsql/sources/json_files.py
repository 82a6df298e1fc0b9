"""Feeds JSON and JSON Lines to Python's decoder a value at a time, so that neither name can be the wrong one."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from bowsql.errors import RefusedError, SourceError
from bowsql.sources.files import File
from bowsql.sources.json_pages import records_of
from bowsql.sources.options import LONGEST_DOCUMENT, SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.records import open_records
from bowsql.sources.scratch import Scratch

BLOCK_CHARACTERS = 1 << 20
LONGEST_VALUE = 512 << 20
NEXT_TOKEN = re.compile(r"[^\s,\ufeff]|\Z")
# A value that a block's end cuts short fails this near to the end, unless the cut is in a string.
LONGEST_TOKEN = 16


def open_json(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    with file.open_text() as text:
        return open_records(file.name, records_of(_values(text, file), options, file.name), options, scratch)


def _values(text: IO[str], file: File) -> Iterator[Any]:
    """Each top-level value, or each item where that is an array."""
    decode = json.JSONDecoder().raw_decode
    buffer, position, first_line, in_array = "", 0, 1, False

    def read_more() -> bool:
        nonlocal buffer, position, first_line
        if (held := len(buffer) - position) > LONGEST_VALUE:
            raise RefusedError(f"{file.name} has a value of over {LONGEST_VALUE >> 20} MB. Save it as JSON Lines.")
        if block := text.read(max(BLOCK_CHARACTERS, min(held, LONGEST_VALUE - held + 1))):
            first_line += buffer.count("\n", 0, position)
            buffer, position = buffer[position:] + block, 0
        return bool(block)

    def fault(problem: str, last: int) -> SourceError:
        start, end = (first_line + buffer.count("\n", 0, each) for each in (position, last))
        lines = f"line {start}" if start == end else f"lines {start} to {end}"
        return SourceError(f"{file.name}, {lines}: {problem}. Mend that record.")

    while token := NEXT_TOKEN.search(buffer, position):
        position = token.start()
        if not token[0]:
            if not read_more():
                break
        elif token[0] == ("]" if in_array else "["):
            position, in_array = position + 1, not in_array
        else:
            try:
                value, position = decode(buffer, position)
            except json.JSONDecodeError as error:
                in_string = error.msg.startswith("Unterminated")
                if in_string and len(buffer) - error.pos > LONGEST_DOCUMENT:
                    raise file.too_long() from None
                if not ((in_string or len(buffer) - error.pos < LONGEST_TOKEN) and read_more()):
                    cause = error.msg.removesuffix(" at").removesuffix(" starting")
                    raise fault(f"not valid JSON ({cause})", error.pos) from error
            except RecursionError:
                raise fault("the JSON is nested too deeply", position) from None
            except ValueError:
                raise fault("a number has too many digits", position) from None
            else:
                yield value
    if in_array:
        raise SourceError(f"{file.name} ends before its JSON array does. Check that the file is whole.")

"""Opens a file as bytes or as text, and reports what goes wrong against its name."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from bowsql.errors import RefusedError, SourceError
from bowsql.sources.options import LONGEST_DOCUMENT

GZIP_MAGIC = b"\x1f\x8b"
HEAD_BYTES = 1024
# Those that no kind of text uses, unlike tabs, form feeds, backspaces and the escapes of a log's colours.
CONTROL_CHARACTERS = re.compile(rb"[\0\x04-\x06\x0e\x10-\x1a]")


class UnreadableError(SourceError):
    """A file that --skip-unreadable passes over."""


@dataclass(frozen=True)
class File:
    """`name` is for messages; `id` is the document's id if the whole file is one."""

    path: Path
    name: str
    id: str
    format: str = ""
    encoding: str = "utf-8"
    constants: tuple[tuple[str, int | str | None], ...] = ()
    # The path without links, or nothing for a pipe.
    resolved: str = ""

    @property
    def is_document(self) -> bool:
        return self.format in ("text", "markdown", "html", "pdf", "docx", "eml", "mbox")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, unzipped. Whatever goes wrong while they are read is reported against this file."""
        with reporting(self.name), self.path.open("rb") as raw:
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2).startswith(GZIP_MAGIC) else raw
            except UnicodeError as error:
                raise self._not_text() from error

    @contextmanager
    def open_utf8(self) -> Iterator[IO[bytes]]:
        """The file's text as UTF-8 bytes, without a byte-order mark."""
        with self.open() as raw:
            stream = pa.transcoding_input_stream(pa.PythonFile(raw, mode="r"), self.encoding, "utf-8")
            with io.BufferedReader(stream) as utf8:
                self._check_text(head := utf8.peek(HEAD_BYTES)[:HEAD_BYTES])
                utf8.read(3 * head.startswith(codecs.BOM_UTF8))
                yield utf8

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        with self.open_utf8() as utf8:
            yield io.TextIOWrapper(utf8, "utf-8")

    def read_bytes(self) -> bytes:
        """A file that is one document, which is refused as soon as it proves too long."""
        with self.open() as raw:
            # Asking for the limit at once would cost every small file a large buffer.
            if len(data := raw.read(1 << 16)) == 1 << 16:
                data += raw.read(LONGEST_DOCUMENT)
        if len(data) > LONGEST_DOCUMENT:
            raise self.too_long()
        return data

    def read_text(self) -> str:
        try:
            text = self.read_bytes().decode(self.encoding).removeprefix("\ufeff")
        except UnicodeError as error:
            raise self._not_text() from error
        self._check_text(text[:HEAD_BYTES].encode(errors="replace"))
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def unreadable(self, problem: str) -> UnreadableError:
        return UnreadableError(f"{self.name} {problem}.")

    def too_long(self) -> RefusedError:
        return RefusedError(
            f"{self.name} has too long a document; the limit is {LONGEST_DOCUMENT:,} bytes. "
            "Split it, for example with --lines."
        )

    def _check_text(self, head: bytes) -> None:
        is_binary = b"\0" in head and len(CONTROL_CHARACTERS.findall(head)) > max(2, len(head) // 40)
        if is_binary or head.startswith(b"%PDF-"):
            raise self._not_text()

    def _not_text(self) -> UnreadableError:
        return self.unreadable(
            f"is not {self.encoding} text. Name its encoding with --encoding, such as cp1252 or utf-16, "
            "or if it is a binary file, its format with --source-format"
        )


@contextmanager
def reporting(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        cause = (getattr(error, "strerror", None) or str(error)).strip().rstrip(".")
        raise UnreadableError(f"Cannot read {name}: {cause}. Check that the file is whole and readable.") from error

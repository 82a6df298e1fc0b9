"""Finds the files behind a path, a folder, a glob or `-`, and opens them."""

import codecs
import glob
import gzip
import io
import os
import sys
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import IO, cast

import pyarrow as pa

from bowsql.errors import SourceError
from bowsql.sources.options import SourceOptions
from bowsql.sources.scratch import Scratch

FORMATS = {
    "csv": "csv",
    **dict.fromkeys(["tsv", "tab"], "tsv"),
    **dict.fromkeys(["json", "jsonl", "ndjson"], "json"),
    **dict.fromkeys(["parquet", "pq"], "parquet"),
    **dict.fromkeys(["excel", "xlsx", "xlsm", "xlsb", "xls", "ods"], "excel"),
    **dict.fromkeys(["text", "txt", "rst"], "text"),
    **dict.fromkeys(["markdown", "md"], "markdown"),
    **dict.fromkeys(["html", "htm", "xhtml"], "html"),
}
FORMAT_CHOICES = "csv, tsv, json, jsonl, parquet, excel, text, markdown or html"
GZIP_MAGIC = b"\x1f\x8b"
REPORT_MARK = b'<meta name="generator" content="bowsql">'


@dataclass(frozen=True)
class File:
    """`name` is for messages; `id` is the document's id if the whole file is one."""

    path: Path
    name: str
    id: str
    format: str = ""
    encoding: str = "utf-8"
    is_piped: bool = False

    @property
    def is_document(self) -> bool:
        return self.format in ("text", "markdown", "html")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes, unzipped. Whatever goes wrong while they are read is reported against this file."""
        with _reporting(self.name), self.path.open("rb") as raw:
            try:
                yield cast(IO[bytes], gzip.GzipFile(fileobj=raw)) if raw.peek(2).startswith(GZIP_MAGIC) else raw
            except UnicodeError as error:
                raise SourceError(
                    f"{self.name} is not {self.encoding} text. Name its encoding with --encoding, "
                    "such as cp1252 or utf-16, or save it as UTF-8."
                ) from error

    @contextmanager
    def open_utf8(self) -> Iterator[IO[bytes]]:
        """The file's text as UTF-8 bytes, without a byte-order mark."""
        with self.open() as raw:
            stream = pa.transcoding_input_stream(pa.PythonFile(raw, mode="r"), self.encoding, "utf-8")
            with io.BufferedReader(stream) as utf8:
                if utf8.peek(3).startswith(codecs.BOM_UTF8):
                    utf8.read(3)
                yield utf8

    @contextmanager
    def open_text(self) -> Iterator[IO[str]]:
        encoding = "utf-8-sig" if codecs.lookup(self.encoding).name == "utf-8" else self.encoding
        with self.open() as raw, io.TextIOWrapper(raw, encoding) as text:
            yield text


@contextmanager
def _reporting(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error, pa.ArrowException) as error:
        cause = (getattr(error, "strerror", None) or str(error)).strip().rstrip(".")
        raise SourceError(f"Cannot read {name}: {cause}. Check that the file is whole and readable.") from error


def find_files(source: str, folder: str, options: SourceOptions, scratch: Scratch) -> tuple[list[File], list[str]]:
    """The files to read, either all documents or all tables, and the names of the others."""
    _check(options)
    typed = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises on names like ~$book.xlsx)
    path = folder / typed
    with _reporting(source):
        if source == "-":
            return [_piped("standard input", sys.stdin.buffer, options, scratch)], []
        if path.is_file():
            if not (kind := _format(path, options)):
                raise SourceError(f"Cannot tell the format of {source}. Give --source-format {FORMAT_CHOICES}.")
            return [File(path, source, Path(source).as_posix(), kind, options.encoding)], []
        if source and path.is_dir():
            return _collect(source, path, list(_walk(path)), options, unknown="")
        if source and path.exists():
            with path.open("rb") as pipe:
                return [_piped(source, pipe, options, scratch)], []
        if glob.escape(source) == source:
            raise SourceError(f"There is no file or folder {source[:200]!r}. Check the path.")
        root = Path(folder, *takewhile(lambda part: glob.escape(part) == part, typed.parts))
        # Path.glob would list hidden files.
        matches = [Path(folder, match) for match in glob.glob(str(typed), root_dir=folder or None, recursive=True)]  # noqa: PTH207
        paths = {each for match in matches for each in (_walk(match) if match.is_dir() else [match])}
        return _collect(source, root, list(paths), options, unknown="" if source.endswith("*") else "text")


def _check(options: SourceOptions) -> None:
    if options.source_format and options.source_format.lower() not in FORMATS:
        raise SourceError(f"Unknown --source-format {options.source_format!r}. Choose {FORMAT_CHOICES}.")
    try:
        "a".encode(options.encoding)
    except LookupError as error:
        raise SourceError(f"Unknown --encoding {options.encoding!r}. Try utf-8, utf-16 or cp1252.") from error


def _format(path: Path, options: SourceOptions, unknown: str = "") -> str:
    extension = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    kind = FORMATS.get((options.source_format or extension).lower(), unknown)
    if options.lines and kind not in ("json", "parquet", "excel"):
        return "lines"
    return "csv" if options.separator and kind in ("", "text") else kind


def _piped(name: str, pipe: IO[bytes], options: SourceOptions, scratch: Scratch) -> File:
    path = scratch.copy(pipe)
    if not (kind := _format(Path(name), options)):
        with File(path, name, name, encoding=options.encoding).open_utf8() as text:
            kind = "json" if text.read(1024).lstrip().startswith((b"{", b"[")) else "csv"
    return File(path, name, name, kind, options.encoding, is_piped=True)


def _walk(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if path.name.startswith("."):
            continue
        if not path.is_dir():
            yield path
        elif not (path.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
            yield from _walk(path)


def _is_report(path: Path) -> bool:
    """A report that was saved among the documents it describes is not one of them."""
    if FORMATS.get(path.suffix[1:].lower()) != "html":
        return False
    with _reporting(str(path)), path.open("rb") as page:
        return REPORT_MARK in page.read(200)


def _collect(
    source: str, root: Path, paths: list[Path], options: SourceOptions, unknown: str
) -> tuple[list[File], list[str]]:
    files, skipped = [], []
    for path in sorted(paths, key=lambda path: path.parts):
        relative = path.relative_to(root)
        if path.name == "_SUCCESS" or "_temporary" in relative.parts or path.name.startswith("~$"):
            continue  # Left behind by Spark and by Excel.
        if _is_report(path):
            continue
        if kind := _format(path, options, unknown if path.suffix else "text"):
            files.append(File(path, str(path), relative.as_posix(), kind, options.encoding))
        else:
            skipped.append(relative.as_posix())
    if not files:
        raise SourceError(f"{source} has no files that bowsql can read. Check the path, or give --source-format.")
    example = {file.is_document: file.id for file in files}
    if len(example) > 1:
        commonest = Counter(file.path.suffix for file in files).most_common(1)[0][0]
        raise SourceError(
            f"{source} holds both documents ({example[True]}) and tables ({example[False]}). "
            f"Pick one kind with a glob, such as '{root / '**' / '*'}{commonest}'."
        )
    return files, skipped

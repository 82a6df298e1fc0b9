"""Finds the files behind a path, a folder, a glob or `-`, and tells their formats."""

import glob
import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import IO

from bowsql.errors import SourceError
from bowsql.sources import lakes
from bowsql.sources.files import File, reporting
from bowsql.sources.options import SourceOptions
from bowsql.sources.scratch import Scratch

EXTENSIONS = {
    "csv": "",
    "tsv": "tab",
    "json": "jsonl ndjson",
    "parquet": "pq",
    "excel": "xlsx xlsm xlsb xls ods",
    "text": "txt rst",
    "markdown": "md",
    "html": "htm xhtml",
    "pdf": "",
    "docx": "",
    "eml": "",
    "mbox": "mbx",
}
FORMATS = {extension: kind for kind, others in EXTENSIONS.items() for extension in [kind, *others.split()]}
FORMAT_CHOICES = ", ".join(EXTENSIONS)
REPORT_MARK = b'<meta name="generator" content="bowsql">'


def find_files(source: str, folder: str, options: SourceOptions, scratch: Scratch) -> list[File]:
    """The files to read, either all documents or all tables. A relative path starts at `folder`."""
    _check(options)
    typed = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises on names like ~$book.xlsx)
    path = folder / typed
    with reporting(source):
        if source == "-":
            return [_piped("standard input", sys.stdin.buffer, options, scratch)]
        if path.is_file():
            if not (kind := _format(path, options)):
                raise SourceError(f"Cannot tell the format of {source}. Give --source-format: {FORMAT_CHOICES}.")
            name, resolved = Path(source).as_posix(), str(path.resolve())
            files = [File(path, source, name, kind, options.encoding, lakes.constants(path), resolved)]
        elif source and path.is_dir():
            files = _collect(source, path, _walk(path), options, scratch, unknown="")
        elif source and path.exists():
            with path.open("rb") as pipe:
                return [_piped(source, pipe, options, scratch)]
        elif glob.escape(source) == source:
            raise SourceError(f"There is no file or folder {source[:200]!r}. Check the path.")
        else:
            root = Path(folder, *takewhile(lambda part: glob.escape(part) == part, typed.parts))
            matches = glob.glob(str(typed), root_dir=folder or None, recursive=True)  # noqa: PTH207 (skips hidden files)
            paths = {each for match in matches for each in _walk(Path(folder, match))}
            files = _collect(source, root, paths, options, scratch, unknown="" if source.endswith("*") else "text")
        lakes.refuse_loose_files(files)
    scratch.files += [file.resolved for file in files]
    return files


def _check(options: SourceOptions) -> None:
    if options.source_format and options.source_format.lower() not in FORMATS:
        raise SourceError(f"Unknown --source-format {options.source_format!r}. Choose one of: {FORMAT_CHOICES}.")
    try:
        "a".encode(options.encoding)
    except LookupError as error:
        raise SourceError(f"Unknown --encoding {options.encoding!r}. Try utf-8, utf-16 or cp1252.") from error


def _format(path: Path, options: SourceOptions, unknown: str = "") -> str:
    # Apple Mail calls a mailbox just `mbox`.
    name = path.name.lower().removesuffix(".gz")
    extension = name.rpartition(".")[2] if "." in name or name == "mbox" else ""
    kind = FORMATS.get((options.source_format or extension).lower(), unknown)
    if options.lines and kind in ("", "csv", "tsv", "text", "markdown", "html"):
        return "lines"
    return "csv" if options.separator and kind in ("", "text") else kind


def _piped(name: str, pipe: IO[bytes], options: SourceOptions, scratch: Scratch) -> File:
    path = scratch.copy(pipe)
    if not (kind := _format(Path(name), options)):
        with File(path, name, name, encoding=options.encoding).open_utf8() as text:
            kind = "json" if text.read(1024).lstrip().startswith((b"{", b"[")) else "csv"
    return File(path, name, name, kind, options.encoding)


def _walk(path: Path) -> Iterator[Path]:
    """A Delta table counts as one file, and is given by its log."""
    if lakes.is_delta(path) or not path.is_dir():
        yield path / lakes.DELTA_LOG if path.is_dir() else path
        return
    for entry in list(os.scandir(path)):
        if entry.name.startswith("."):
            continue
        if not entry.is_dir():
            yield path / entry.name
        elif not (entry.is_symlink() and path.resolve().is_relative_to(Path(entry).resolve())):
            yield from _walk(path / entry.name)


def _is_report(file: File) -> bool:
    """A report that was saved among the documents it describes is not one of them."""
    with reporting(file.name), file.path.open("rb") as page:
        return REPORT_MARK in page.read(200)


def _collect(
    source: str, root: Path, paths: Iterable[Path], options: SourceOptions, scratch: Scratch, unknown: str
) -> list[File]:
    files = []
    # Resolving a folder once is far quicker than resolving each of its files.
    folder_of = cache(lambda parts: str(Path(*parts).resolve()))
    for path in sorted(paths, key=lambda path: path.parts):
        relative = "/".join(path.parts[len(root.parts) :])
        if lakes.LEFT_BEHIND.search(relative):
            continue
        kind = "delta" if path.name == lakes.DELTA_LOG else _format(path, options, unknown if path.suffix else "text")
        resolved = str(path.resolve()) if path.is_symlink() else folder_of(path.parts[:-1]) + os.sep + path.name
        file = File(path, str(path), relative, kind, options.encoding, lakes.constants(path), resolved)
        if not kind:
            scratch.skipped_files.append(relative)
        elif not (relative.lower().endswith((".html", ".htm")) and _is_report(file)):
            files.append(file)
    if not files:
        raise SourceError(f"{source} has no files that bowsql can read. Check the path, or give --source-format.")
    example = {file.is_document: file.id for file in files}
    if len(example) > 1:
        commonest = Counter(file.path.suffix for file in files).most_common(1)[0][0]
        raise SourceError(
            f"{source} holds both documents ({example[True]}) and tables ({example[False]}). "
            f"Pick one kind with a glob, such as '{root / '**' / '*'}{commonest}'."
        )
    return files

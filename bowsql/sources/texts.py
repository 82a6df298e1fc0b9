"""Reads text, Markdown and HTML files as one document each, or as one document a line."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

import pyarrow as pa

from bowsql.sources import markdown
from bowsql.sources.arrays import TEXT, text_array
from bowsql.sources.columns import DOCUMENT_COLUMNS, choose_columns
from bowsql.sources.files import File
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part, streamed_part
from bowsql.sources.records import chunks, open_records
from bowsql.sources.scratch import Scratch

SCHEMA = pa.schema([(name, TEXT) for name in DOCUMENT_COLUMNS])


def open_lines(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    with file.open_text() as lines:
        return open_records(file.name, (line.rstrip("\n") for line in lines if line.strip()), options, scratch)


def open_texts(source: str, files: list[File], options: SourceOptions) -> Part:
    folder = options.usual.folder or _folder_of(files[0])
    if options.usual.folder:
        files = [_named_from(folder, file) for file in files]

    def rows() -> Iterator[pa.RecordBatch]:
        for chunk in chunks(source, map(_document, files)):
            arrays = [text_array([document[name] for document in chunk]) for name in DOCUMENT_COLUMNS]
            yield pa.RecordBatch.from_arrays(arrays, schema=SCHEMA)

    return streamed_part(
        source, replace(choose_columns(DOCUMENT_COLUMNS, options, source), folder=folder), SCHEMA, rows
    )


def _folder_of(file: File) -> str:
    return file.path.absolute().as_posix().removesuffix(file.id)


def _named_from(folder: str, file: File) -> File:
    """A file in the folder that the corpus came from has the id that it had there, however its path is typed."""
    path, root = file.path.parent.resolve() / file.path.name, Path(folder).resolve()
    return replace(file, id=path.relative_to(root).as_posix()) if path.is_relative_to(root) else file


def _document(file: File) -> dict[str, str]:
    with file.open_text() as text:
        title, body = "", text.read()
    if file.format == "markdown":
        title, body = markdown.title_and_text(body)
    elif file.format == "html":
        from bowsql.sources import web_pages

        title, body = web_pages.title_and_text(body)
    return {"id": file.id, "title": title.strip() or PurePosixPath(file.id.removesuffix(".gz")).stem, "body": body}

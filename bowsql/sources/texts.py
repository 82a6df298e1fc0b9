"""Reads files that are documents, such as notes, pages and e-mail, and files with one document a line."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pyarrow as pa

from bowsql.errors import SourceError
from bowsql.sources import markdown
from bowsql.sources.arrays import TEXT, convert, from_values
from bowsql.sources.columns import DOCUMENT_COLUMNS
from bowsql.sources.files import File, UnreadableError
from bowsql.sources.options import LONGEST_DOCUMENT, SourceOptions
from bowsql.sources.parts import Part, batch_of, streamed_part
from bowsql.sources.records import chunks, open_records
from bowsql.sources.scratch import Scratch

MAIL_COLUMNS = {"date": pa.timestamp("us"), "sender": TEXT, "recipients": TEXT, "message_id": TEXT}
MOST_FILES_NAMED = 20
Document = dict[str, Any]


def open_lines(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    def lines(text: IO[str]) -> Iterator[str]:
        while line := text.readline(LONGEST_DOCUMENT + 2):
            if len(line) > LONGEST_DOCUMENT + 1:
                raise file.too_long()
            if not line.isspace():
                yield line.rstrip("\n")

    with file.open_text() as text:
        return open_records(file.name, lines(text), options, scratch)


def open_texts(source: str, files: list[File], options: SourceOptions, scratch: Scratch) -> Part:
    folder = options.usual.folder or files[0].path.absolute().as_posix().removesuffix(files[0].id)
    if options.usual.folder:
        files = [_named_from(folder, file) for file in files]
    types = dict.fromkeys(DOCUMENT_COLUMNS, TEXT)
    if any(file.format in ("eml", "mbox") for file in files):
        types |= MAIL_COLUMNS
    constants = [dict(file.constants) for file in files]
    for name in dict.fromkeys(name for each in constants for name in each if name not in types):
        types[name] = pa.int64() if {type(each.get(name)) for each in constants} <= {int, type(None)} else TEXT
    schema = pa.schema(types)

    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        for chunk in chunks(_readable(files, options, scratch), dict.values):
            fields = map(schema.field, positions)
            yield batch_of([convert(from_values([row.get(each.name) for row in chunk]), each.type) for each in fields])

    part = streamed_part(source, schema, read, options, scratch)
    if part.columns.id == "id":
        scratch.origins |= {file.id: file.resolved for file in files if file.resolved and file.format != "mbox"}
    return replace(part, columns=replace(part.columns, folder=folder))


def _named_from(folder: str, file: File) -> File:
    """A file in the folder that the corpus came from has the id that it had there, however its path is typed."""
    path, root = file.path.parent.resolve() / file.path.name, Path(folder).resolve()
    return replace(file, id=path.relative_to(root).as_posix()) if path.is_relative_to(root) else file


def _readable(files: list[File], options: SourceOptions, scratch: Scratch) -> Iterator[Document]:
    """All the files are tried, so that one message can name every one that fails."""
    faults: list[UnreadableError] = []
    for file in files:
        try:
            yield from (dict(file.constants) | {"id": file.id} | document for document in _documents(file, faults))
        except UnreadableError as error:
            faults.append(error)
    if faults:
        more = len(faults) - MOST_FILES_NAMED
        named = " ".join(map(str, faults[:MOST_FILES_NAMED])) + f" And {more:,} more." * (more > 0)
        if not options.skip_unreadable:
            raise SourceError(f"{named} To load the rest, give --skip-unreadable.")
        scratch.notes.append(f"Skipped as unreadable: {named}")


def _documents(file: File, faults: list[UnreadableError]) -> Iterator[Document]:
    if file.format in ("eml", "mbox"):
        from bowsql.sources import mail

        yield from mail.read_mbox(file, faults) if file.format == "mbox" else [mail.read_eml(file)]
        return
    if file.format in ("pdf", "docx"):
        from bowsql.sources import office

        title, body = office.read_pdf(file) if file.format == "pdf" else office.read_docx(file)
    elif file.format == "html":
        from bowsql.sources import web_pages

        title, body = web_pages.title_and_text(file.read_text())
    else:
        title, body = markdown.title_and_text(file.read_text()) if file.format == "markdown" else ("", file.read_text())
    yield {"title": title.strip() or PurePosixPath(file.id.removesuffix(".gz")).stem, "body": body}

"""Hands each source to its reader."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bowsql.errors import SourceError
from bowsql.sources.files import File, find_files
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.scratch import Scratch
from bowsql.sources.source import TypedPath


def open_source(source: Any, options: SourceOptions, scratch: Scratch) -> Iterator[Part | None]:
    if not isinstance(source, str | os.PathLike):
        yield _open_object(source, options, scratch)
        return
    folder, typed = (source.folder, source.typed) if isinstance(source, TypedPath) else ("", os.fspath(source))
    files, skipped = find_files(typed, folder, options, scratch)
    scratch.files += [str(file.path.resolve()) for file in files if not file.is_piped]
    for part in _open_files(typed, files, options, scratch):
        if part is not None:
            part.skipped_files, skipped = skipped, []
        yield part


def _open_files(source: str, files: list[File], options: SourceOptions, scratch: Scratch) -> Iterator[Part | None]:
    if files[0].is_document:
        from bowsql.sources.texts import open_texts

        yield open_texts(source, files, options)
    else:
        yield from (_open_table(file, options, scratch) for file in files)


def _open_table(file: File, options: SourceOptions, scratch: Scratch) -> Part | None:
    match file.format:
        case "csv" | "tsv":
            from bowsql.sources.delimited import open_delimited

            return open_delimited(file, options)
        case "parquet":
            from bowsql.sources.parquet import open_parquet

            return open_parquet(file, options)
        case "excel":
            from bowsql.sources.spreadsheets import open_spreadsheet

            return open_spreadsheet(file, options, scratch)
        case "json":
            from bowsql.sources.json_files import open_json

            return open_json(file, options, scratch)
    from bowsql.sources.texts import open_lines

    return open_lines(file, options, scratch)


def _open_object(source: Any, options: SourceOptions, scratch: Scratch) -> Part | None:
    from bowsql.sources.frames import open_arrow, open_pandas, open_polars
    from bowsql.sources.records import open_records

    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "pandas" in libraries and hasattr(source, "columns"):
        return open_pandas(source, options, scratch)
    if "polars" in libraries and hasattr(source, "collect_schema"):
        return open_polars(source, options, scratch)
    if hasattr(source, "to_pylist") and not hasattr(source, "schema"):
        source = source.to_pylist()
    # A series offers a stream too, but of values instead of rows.
    if hasattr(type(source), "__arrow_c_stream__") and not hasattr(type(source), "dtype"):
        return open_arrow(source, options, scratch)
    if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        return open_records("the list", source, options, scratch)
    raise SourceError(
        f"Cannot read documents from type {type(source).__name__}. Give a path, a frame, or a list of strings or dicts."
    )

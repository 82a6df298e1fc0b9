"""Hands each source to its reader."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from importlib import import_module
from typing import Any

from bowsql.errors import SourceError
from bowsql.sources import frames, texts
from bowsql.sources.finding import find_files
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part
from bowsql.sources.records import open_records
from bowsql.sources.scratch import Scratch
from bowsql.sources.source import TypedPath

# The module and the function for each format of tables. A module is imported when a file needs it.
READERS = {
    "csv": ("delimited", "open_delimited"),
    "tsv": ("delimited", "open_delimited"),
    "json": ("json_files", "open_json"),
    "parquet": ("parquet", "open_parquet"),
    "excel": ("spreadsheets", "open_spreadsheet"),
    "delta": ("lakes", "open_delta"),
    "lines": ("texts", "open_lines"),
}


def open_source(source: Any, options: SourceOptions, scratch: Scratch) -> Iterator[Part | None]:
    if not isinstance(source, str | os.PathLike):
        yield _open_object(source, options, scratch)
        return
    folder, typed = (source.folder, source.typed) if isinstance(source, TypedPath) else ("", os.fspath(source))
    files = find_files(typed, folder, options, scratch)
    if files[0].is_document:
        yield texts.open_texts(typed, files, options, scratch)
        return
    for file in files:
        module, function = READERS[file.format]
        open_table = getattr(import_module(f"bowsql.sources.{module}"), function)
        yield open_table(file, replace(options, constants=file.constants), scratch)


def _open_object(source: Any, options: SourceOptions, scratch: Scratch) -> Part | None:
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "pandas" in libraries and hasattr(source, "columns"):
        return frames.open_pandas(source, options, scratch)
    if "polars" in libraries and hasattr(source, "collect_schema"):
        return frames.open_polars(source, options, scratch)
    if hasattr(source, "to_pylist") and not hasattr(source, "schema"):
        source = source.to_pylist()
    # A series offers a stream too, but of values instead of rows.
    if hasattr(type(source), "__arrow_c_stream__") and not hasattr(type(source), "dtype"):
        return frames.open_arrow(source, options, scratch)
    if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        return open_records("the list", source, options, scratch)
    raise SourceError(
        f"Cannot read documents from type {type(source).__name__}. Give a path, a frame, or a list of strings or dicts."
    )

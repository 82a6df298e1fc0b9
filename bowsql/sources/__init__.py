"""Readers: files, frames and other databases become one stream of Arrow batches of documents.

A reader and its libraries are imported only when a source needs them, which keeps start-up short.
"""

from collections.abc import Sequence
from importlib import import_module
from os import PathLike

from bowsql.sources.columns import Columns, choose_columns
from bowsql.sources.documents import Documents
from bowsql.sources.options import SourceOptions, UsualColumns

__all__ = [
    "Columns",
    "Documents",
    "SourceOptions",
    "UsualColumns",
    "choose_columns",
    "import_readers",
    "read",
    "read_arrow",
    "read_database",
]


def import_readers(sources: Sequence[object]) -> None:
    """The slow imports that `read` will need."""
    import_module("bowsql.sources.dispatch")
    if any(str(source).endswith(".parquet") for source in sources if isinstance(source, str | PathLike)):
        import_module("bowsql.sources.parquet")


def read(sources: Sequence[object], options: SourceOptions) -> Documents:
    """Open paths, frames and lists of documents as one stream."""
    from bowsql.sources.dispatch import open_source
    from bowsql.sources.stream import Stream

    return Stream(options, lambda scratch: (part for each in sources for part in open_source(each, options, scratch)))


def read_arrow(rows: object, options: SourceOptions, name: str = "the query") -> Documents:
    """Open an Arrow table or reader. It is read to the end at once, which frees the connection that it came from."""
    from bowsql.sources.frames import open_arrow
    from bowsql.sources.stream import Stream

    return Stream(options, lambda scratch: [open_arrow(rows, options, scratch, name)])


def read_database(url: str, table: str | None, query: str | None, options: SourceOptions) -> Documents:
    """Open a table or a query of another database, given by a SQLAlchemy URL or a DuckDB file's path."""
    from bowsql.sources.database import open_database
    from bowsql.sources.stream import Stream

    return Stream(options, lambda scratch: [open_database(url, table, query, options, scratch)])

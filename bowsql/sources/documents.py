"""What the readers promise to the rest of bowsql."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Protocol

from bowsql.sources.columns import Columns

if TYPE_CHECKING:
    import pyarrow as pa


class Documents(Protocol):
    """The documents of all the sources of one command."""

    schema: "pa.Schema"
    """`id` (int64 or string; absent if the sources have none), `title`, `body`, then the kept columns.

    A body is never null. The column is absent if `columns` names none.
    """

    columns: Columns
    """Where the first source holds them."""

    untyped_ids: bool
    """Whether the ids are text as typed into a CSV file or a spreadsheet, which may all be integers."""

    notes: list[str]
    """What was left unread. Final once `batches` is exhausted."""

    files: list[str]
    """The resolved paths of the files that are read."""

    origins: dict[str, str]
    """The resolved path for each id that is a file's name. Final once `batches` is exhausted."""

    fingerprint: str
    """If asked for, and the sources have no ids, a digest of all their columns. Final once `batches` is exhausted."""

    def batches(self) -> Iterator["pa.RecordBatch"]:
        """Stream the documents once, in source order."""

"""Opening a DuckDB file no sooner, and with no more rights, than a command needs."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from bowsql.engines.base import ReadOnlyError
from bowsql.engines.dialect import DIALECTS
from bowsql.engines.duckdb.settings import pin
from bowsql.errors import BowsqlError, BusyError, DatabaseError, NotFoundError, UsageError

# DuckDB 1.4 and 1.5 cannot open a file in a later format.
STORAGE_VERSION = "v1.4.0"
WHILE_WRITING = {
    # Without these a file is about twice as large, and a build about a tenth shorter.
    "disabled_compression_methods": "fsst,dict_fsst,alp,alprd,rle",
    # A commit then writes its tables to the file, and not first to the log.
    "checkpoint_threshold": "1MB",
    # Each thread would hold five groups of 122,880 rows before it wrote any.
    "write_buffer_row_group_count": "1",
}


class DatabaseFile:
    def __init__(self, path: str) -> None:
        if url := re.fullmatch(r"duckdb[\w+]*:///?(.*)", path):
            path = url[1] or ":memory:"
            if "?" in path:
                raise UsageError("--db takes no options after a DuckDB path. Pass connect() your own connection.")
        self.is_in_memory = path == ":memory:"
        # To DuckDB such a prefix names a service or an extension. One letter is a Windows drive.
        if not self.is_in_memory and (prefix := re.match(r"(:\w+|[A-Za-z]\w+):", path)):
            raise UsageError(
                f"A corpus cannot live in `{prefix[0]}`. Give --db a DuckDB file, postgresql://... or sc://...; "
                "for a file of that name, begin with ./"
            )
        self._path = Path(path).expanduser().absolute()
        self._shown = path
        self._connection: duckdb.DuckDBPyConnection | None = None
        self._writable = False

    @contextmanager
    def opened(self, write: bool, is_saved: Callable[[], bool]) -> Iterator[duckdb.DuckDBPyConnection]:
        """The connection. A file that this creates is removed again if the work fails."""
        created = False
        if self._connection is None or (write and not self._writable):
            self.close()
            created = not self.is_in_memory and not self._path.exists()
            if created and not write:
                raise NotFoundError(f"There is no database at {self._shown}. Run `bowsql build SOURCE`, or give --db.")
            try:
                self._connection = self._connect(write, created)
            except duckdb.Error as error:
                raise explain_failure(error, self._shown) from error
        try:
            yield self._connection
        except BaseException as error:
            created = created and not is_saved()
            if created or isinstance(error.__cause__, duckdb.FatalException):
                self.close()
            if created:
                for leftover in (self._path, Path(f"{self._path}.wal")):
                    leftover.unlink(missing_ok=True)
            raise

    def close(self) -> None:
        if self._connection is not None:
            # What was committed is in the log, even if a full disk stops the last checkpoint.
            with suppress(duckdb.Error):
                self._connection.close()
            self._connection = None

    def _connect(self, write: bool, create: bool) -> duckdb.DuckDBPyConnection:
        self._writable = write or self.is_in_memory
        if self.is_in_memory:
            connection = duckdb.connect()
        else:
            if create:
                self._create()
            elif self._path.suffix != ".duckdb":
                self._check_is_database()
            try:
                connection = duckdb.connect(self._path, read_only=not write)
            except duckdb.ConnectionException:
                # This process has the file open for writing already, and DuckDB shares that instance.
                connection = duckdb.connect(self._path)
        connection.execute("set autoinstall_known_extensions = false; set enable_progress_bar = false")
        pin(connection)
        return connection

    def _check_is_database(self) -> None:
        """DuckDB would download an extension for a SQLite file, and open a CSV file as a database in memory.

        Reading the file's first bytes here would release any lock that this process holds on it.
        """
        try:
            duckdb.connect(self._path, read_only=True, config={"autoinstall_known_extensions": False}).close()
        except duckdb.Error as error:
            if not isinstance(explain_failure(error), BusyError):
                raise DatabaseError(
                    f"{self._shown} is not a DuckDB database. Give --db another path; --from URL reads other databases."
                ) from error

    def _create(self) -> None:
        if not self._path.parent.is_dir():
            raise NotFoundError(f"The folder for {self._shown} does not exist. Create it, or give --db another path.")
        with duckdb.connect() as scratch:
            path = DIALECTS["duckdb"].literal(str(self._path))
            scratch.execute(f"attach {path} as new (type duckdb, storage_version '{STORAGE_VERSION}')")


def explain_failure(error: duckdb.Error, path: str = "The database") -> BowsqlError:
    message = str(error).strip()
    if "lock on file" in message or "being used by another process" in message:
        holder = re.search(r"PID \d+", message)
        return BusyError(
            f"{path} is locked by another process{f' ({holder[0]})' if holder else ''}. Close it and retry."
        )
    if "different configuration" in message or "file handle conflict" in message:
        return BusyError(f"{path} is already open in this process. Close it, or pass that connection to connect().")
    if "conflict" in message.lower() and isinstance(error, duckdb.TransactionException):
        return BusyError("Another writer is changing this corpus. Retry when it has finished.")
    if isinstance(error, duckdb.OutOfMemoryException) or "failed to allocate" in message or "failed to pin" in message:
        return DatabaseError("Out of memory; nothing was changed. Raise --memory-limit or lower --threads.")
    cause = " ".join(message.partition("\n\n")[0].split("\n")[:2])
    if re.search("No space left|File too large|quota exceeded", message):
        return DatabaseError(f"The disk is full; nothing was changed. Free some space and retry. ({cause})")
    if re.search("in read-only mode|Cannot open file.*(Permission denied|Read-only file system)", message):
        return ReadOnlyError(cause)
    return DatabaseError(cause)

"""Temporary room for sources that can be read only once, and for what the readers have to tell."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import pyarrow as pa

from bowsql.sources.fingerprint import Fingerprint

BYTES_IN_MEMORY = 16 << 20


@dataclass
class Spool:
    """Batches set aside in a file, each at an offset and with a schema of its own."""

    file: IO[bytes]
    offsets: list[int]
    schemas: set[pa.Schema]

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        for offset in self.offsets:
            self.file.seek(offset)
            yield pa.ipc.open_stream(self.file).read_next_batch()


class Scratch(ExitStack):
    """Temporary files that last until `close`. All spools share one, so a thousand sources hold one handle."""

    def __init__(self) -> None:
        super().__init__()
        self.files: list[str] = []
        self.origins: dict[str, str] = {}
        self.skipped_files: list[str] = []
        self.notes: list[str] = []
        self.counts: Counter[str] = Counter()
        self.fingerprint = Fingerprint()
        self._file = self.enter_context(tempfile.SpooledTemporaryFile(BYTES_IN_MEMORY))  # noqa: SIM115

    def spool(self, batches: Iterable[pa.RecordBatch]) -> Spool:
        spool = Spool(self._file, [], set())
        for batch in batches:
            spool.offsets.append(self._file.seek(0, os.SEEK_END))
            spool.schemas.add(batch.schema)
            with pa.ipc.new_stream(self._file, batch.schema) as writer:
                writer.write_batch(batch)
        return spool

    def copy(self, pipe: IO[bytes]) -> Path:
        """Save a pipe, so that readers can seek in it and open it twice like any file."""
        path = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="bowsql-"))) / "input"
        with path.open("wb") as copy:
            shutil.copyfileobj(pipe, copy)
        return path

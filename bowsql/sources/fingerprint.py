"""A digest of all that a source holds, which tells a load that is sent again from new rows."""

from collections import defaultdict
from hashlib import sha256
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.sources.arrays import EMPTY, TEXT, text_array, text_bytes


class Fingerprint:
    """Each column's lengths and text are hashed apart, so it does not matter where batches end."""

    def __init__(self) -> None:
        self._hashes: dict[tuple[int, str], Any] = defaultdict(sha256)

    def add_batch(self, batch: pa.RecordBatch) -> None:
        for position, column in enumerate(batch.columns):
            values = pc.coalesce(_as_bytes(column), EMPTY.cast(pa.binary()))
            self._hashes[position, "lengths"].update(pc.binary_length(values).buffers()[1][: 4 * len(values)])
            self._hashes[position, "text"].update(text_bytes(values))

    def add_record(self, record: object) -> None:
        self._hashes[0, "records"].update(ascii(record).encode())

    def digest(self) -> bytes:
        return b"".join(each.digest() for each in self._hashes.values())


def _as_bytes(column: pa.Array) -> pa.Array:
    for step in (pa.binary(), TEXT):
        try:
            return column.cast(step).cast(pa.binary())
        except (pa.ArrowNotImplementedError, pa.ArrowTypeError):
            continue
    return text_array(list(map(ascii, column.to_pylist()))).cast(pa.binary())

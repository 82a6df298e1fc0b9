"""A digest of all that a source holds, which tells a load that is sent again from new rows."""

from collections import defaultdict
from contextlib import suppress
from hashlib import sha256
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.sources.arrays import EMPTY, TEXT, is_list, text_array, text_bytes


class Fingerprint:
    """Each column's lengths and bytes are hashed apart, so it does not matter where batches end."""

    def __init__(self) -> None:
        self._hashes: dict[str, Any] = defaultdict(sha256)

    def add_batch(self, batch: pa.RecordBatch) -> None:
        for position, column in enumerate(batch.columns):
            self._add(str(position), column)

    def add_record(self, record: object) -> None:
        self._hashes["records"].update(ascii(record).encode())

    def digest(self) -> str:
        return sha256(b"".join(self._hashes[key].digest() for key in sorted(self._hashes))).hexdigest()

    def _add(self, key: str, column: pa.Array) -> None:
        if is_list(column.type) or pa.types.is_fixed_size_list(column.type):
            self._add(f"{key} sizes", pc.list_value_length(column))
            self._add(f"{key} items", column.flatten())
        elif len(column):
            values = pc.coalesce(_as_bytes(column), EMPTY.cast(pa.binary()))
            self._hashes[f"{key} lengths"].update(pc.binary_length(values).buffers()[1][: 4 * len(values)])
            self._hashes[key].update(text_bytes(values))


def _as_bytes(column: pa.Array) -> pa.Array:
    for step in (pa.binary(), TEXT):
        with suppress(pa.ArrowException):
            return column.cast(step).cast(pa.binary())
    return text_array(list(map(ascii, column.to_pylist()))).cast(pa.binary())

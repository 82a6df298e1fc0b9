"""The term-document matrix."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from bowsql.errors import RefusedError, require
from bowsql.output.result import Result, replacing
from bowsql.pipeline.lookup import find_partition
from bowsql.pipeline.session import Session

MOST_DOCUMENTS_SHOWN = 100
MOST_CELLS_SHOWN = 1_000_000
CELLS_PER_BATCH = 2**17


class Matrix:
    """Included terms are the rows and documents the columns. `terms` and `documents` label them, in order."""

    def __init__(self, cells: pa.Table, terms: pa.Table, documents: pa.Table, threads: int) -> None:
        self._threads = threads
        self.terms = Result(terms.drop_columns("number"))
        self.documents = Result(documents.drop_columns("number"))
        self.shape = (len(terms), len(documents))
        self._rows = _places(cells["term"], terms["number"])
        self._columns = _places(cells["doc"], documents["number"])
        self._values = cells["value"].to_numpy()

    def to_scipy(self) -> Any:
        """A SciPy sparse array, in CSC form so that its transpose is scikit-learn's CSR."""
        sparse = require("scipy.sparse", "mining")
        return sparse.csc_array((self._values, (self._rows, self._columns)), shape=self.shape)

    def to_table(self) -> Result:
        """One row for each term and one column for each document, named by its id."""
        if not self._is_small:
            raise RefusedError(f"{self!r} is too large for a table. Use --output FILE.mtx, or to_scipy().")
        dense = np.zeros(self.shape[::-1], self._values.dtype)
        dense[self._columns, self._rows] = self._values
        labels = self.terms.to_arrow()
        names = [*labels.column_names, *(str(row.id) for row in self.documents)]
        return Result(pa.table([*labels.columns, *dense], names=names), unshown=["term"])

    def write(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write `x.mtx` in Matrix Market form, with `x.terms.csv` and `x.documents.csv`; or else the table."""
        target = Path(path)
        if target.suffix.lower() != ".mtx":
            self.to_table().write(target)
            return [target]
        order = np.argsort(self._columns.astype(np.int64) * self.shape[0] + self._rows)
        cells = pa.table([self._rows[order] + 1, self._columns[order] + 1, self._values[order]], names=list("ijv"))
        field = "real" if self._values.dtype.kind == "f" else "integer"
        with replacing(target) as file:
            file.write(f"%%MatrixMarket matrix coordinate {field} general\n".encode())
            file.write(f"{self.shape[0]} {self.shape[1]} {len(cells)}\n".encode())
            file.writelines(_as_lines(cells, self._threads))
        labels = {target.with_suffix(".terms.csv"): self.terms, target.with_suffix(".documents.csv"): self.documents}
        for label_path, result in labels.items():
            result.write(label_path)
        return [target, *labels]

    def __repr__(self) -> str:
        if self._is_small:
            return repr(self.to_table())
        return f"A matrix of {self.shape[0]:,} terms by {self.shape[1]:,} documents"

    @property
    def _is_small(self) -> bool:
        return self.shape[1] <= MOST_DOCUMENTS_SHOWN and self.shape[0] * self.shape[1] <= MOST_CELLS_SHOWN


def matrix(session: Session, counts: bool, partition: object) -> Matrix:
    part = find_partition(session, partition, required=True)
    stored = session.stored
    return Matrix(
        session.fetch(
            "questions/matrix_cells", stored.documents_terms, stored.bowsql_documents, counts=counts, part=part
        ),
        session.fetch("questions/matrix_terms", stored.vocabulary, part=part),
        session.fetch("questions/matrix_documents", stored.bowsql_documents, part=part),
        session.engine.resources.threads,
    )


def _as_lines(cells: pa.Table, threads: int) -> Iterator[pa.Buffer]:
    """Spelling out the numbers is the slow part of writing, so each thread takes a batch at a time."""
    from pyarrow import csv

    def spell(batch: pa.RecordBatch) -> pa.Buffer:
        lines = pa.BufferOutputStream()
        csv.write_csv(batch, lines, csv.WriteOptions(include_header=False, delimiter=" ", batch_size=2**14))
        return lines.getvalue()

    batches = cells.to_batches(CELLS_PER_BATCH)
    with ThreadPoolExecutor(threads) as pool:
        for first in range(0, len(batches), threads):
            yield from pool.map(spell, batches[first : first + threads])


def _places(numbers: pa.ChunkedArray, ordered: pa.ChunkedArray) -> np.ndarray:
    """Where each number stands among the ordered ones."""
    known = ordered.to_numpy()
    places = np.zeros(known.max(initial=0) + 1, np.int32)
    places[known] = np.arange(len(known))
    found: np.ndarray = places[numbers.to_numpy()]
    return found

"""What a command returns: rows that print as a table, iterate by name, and convert or save in a call."""

import io
import os
from collections import namedtuple
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from bowsql import output
from bowsql.errors import BowsqlError, UsageError

if TYPE_CHECKING:
    import pyarrow as pa

ROWS_PRINTED = 50
FILE_FORMATS = {
    ".csv": "csv",
    ".tsv": "tsv",
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".parquet": "parquet",
    ".txt": "table",
}


class Result:
    """Rows, with `notes`: the messages that the command line prints on stderr; and the `seconds` that they took.

    The other arguments shape only the printed table: columns to leave out, a column to draw as bars, and whether a
    single row reads downwards.
    """

    def __init__(
        self,
        table: "pa.Table",
        notes: Sequence[str] = (),
        unshown: Sequence[str] = (),
        bars: str | None = None,
        upright: bool = False,
    ) -> None:
        self._table = table
        self.notes = list(notes)
        self.seconds = 0.0
        self._layout = output.Layout(tuple(unshown), bars, upright)

    @property
    def columns(self) -> list[str]:
        return list(self._table.column_names)

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Any]:
        return self._named_rows(self._table)

    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return next(self._named_rows(self._table.slice(range(len(self))[index], 1)))

    def to_arrow(self) -> "pa.Table":
        return self._table

    def to_pandas(self) -> Any:
        import pandas as pd
        import pyarrow as pa

        # As floats, ids that stand beside a null would lose their last digits.
        has_nulls = any(column.null_count and column.type == pa.int64() for column in self._table.columns)
        return self._table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get if has_nulls else None)

    def to_polars(self) -> Any:
        import polars as pl

        return pl.from_arrow(self._table)

    def dump(self, stream: io.TextIOBase | Any, format: str = "table") -> None:
        """Write every row to a text stream as `table`, `csv`, `tsv` or `jsonl`. `notes` tells of changed cells."""
        self.notes += [
            note for note in output.write(self._table, stream, format, self._layout) if note not in self.notes
        ]

    def write(self, path: str | os.PathLike[str], format: str | None = None) -> None:
        """Save every row in the format that the file's extension names."""
        format = file_format(path, format)
        with replacing(Path(path)) as file:
            if format == "parquet":
                import pyarrow.parquet

                try:
                    pyarrow.parquet.write_table(self._table, file)
                except pyarrow.ArrowNotImplementedError as error:
                    raise UsageError(f"Parquet cannot hold one of these columns ({error}). Cast it to text.") from error
            else:
                with io.TextIOWrapper(file, encoding="utf-8", newline="") as text:
                    self.dump(text, format)

    def __repr__(self) -> str:
        text = io.StringIO()
        output.write(self._table.slice(0, ROWS_PRINTED), text, "table", self._layout)
        return "\n".join([text.getvalue().rstrip("\n"), *map(output.printable, self._footnotes())])

    def _repr_html_(self) -> str:
        return output.html(self._table.slice(0, ROWS_PRINTED), self._layout, self._footnotes())

    def _footnotes(self) -> list[str]:
        return [f"... and {len(self) - ROWS_PRINTED:,} more rows."] * (len(self) > ROWS_PRINTED) + self.notes

    def _named_rows(self, table: "pa.Table") -> Iterator[Any]:
        row = namedtuple("Row", self.columns, rename=True)  # type: ignore[misc]
        return map(row._make, output.rows_of(table))


def file_format(path: str | os.PathLike[str], otherwise: str | None = None) -> str:
    if found := FILE_FORMATS.get(Path(path).suffix.lower(), otherwise):
        return found
    raise UsageError(f"Cannot tell a format from the name {path}. End it in one of {', '.join(FILE_FORMATS)}.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the path's place only once it has been written whole."""
    is_special = path.exists() and not path.is_file()
    target = path.resolve()
    draft = path if is_special else target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
        if not is_special:
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
    except OSError as error:
        raise BowsqlError(f"Cannot write {path}: {error.strerror or error}. Check --output.") from error
    finally:
        if not is_special:
            draft.unlink(missing_ok=True)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"

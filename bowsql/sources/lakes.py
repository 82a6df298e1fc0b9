"""The ways of data lakes: folders that stand for columns, files that hold no data, and Delta tables."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

import pyarrow as pa

from bowsql.errors import SourceError, require
from bowsql.sources.files import File, reporting
from bowsql.sources.options import SourceOptions
from bowsql.sources.parts import Part, streamed_part
from bowsql.sources.scratch import Scratch

# By Spark, Hadoop, Databricks, Excel and Word. Other names with an underscore, such as `_posts`, hold documents.
LEFT_BEHIND = re.compile(
    r"(^|/)(_temporary/|_spark_metadata/|~\$|_(committed|started)_[^/]*$|_(SUCCESS|metadata|common_metadata)$)|_\$folder\$$"
)
PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
DELTA_LOG = "_delta_log"
NULL = "__HIVE_DEFAULT_PARTITION__"


def constants(path: Path) -> tuple[tuple[str, int | str | None], ...]:
    """The columns that the folders above a file give it, such as `year=2026`."""
    pairs = (map(unquote, part.split("=", 1)) for part in path.parts[:-1] if "=" in part[1:])
    return tuple(
        (key, int(text) if PLAIN_INTEGER.fullmatch(text) else None if text == NULL else text) for key, text in pairs
    )


def is_delta(folder: Path) -> bool:
    return (folder / DELTA_LOG).is_dir()


def refuse_loose_files(files: Iterable[File]) -> None:
    """A table's folder also holds rows that were deleted or replaced, which only its log tells apart."""
    folders = {file.path.parent for file in files if file.format == "parquet"}
    for table in {above for folder in map(Path.resolve, folders) for above in (folder, *folder.parents)}:
        if is_delta(table):
            raise SourceError(f"These files are part of a Delta table, with its deleted rows. Give its folder: {table}")
        if (table / ".hoodie").is_dir() or (table.name == "data" and any(table.parent.glob("metadata/snap-*.avro"))):
            raise SourceError(
                f"{table} is part of a Hudi or Iceberg table, which bowsql cannot read. Export it as Parquet."
            )


def open_delta(file: File, options: SourceOptions, scratch: Scratch) -> Part:
    deltalake, folder = require("deltalake", "delta"), file.path.parent.resolve()

    def scan(names: list[str] | None) -> pa.RecordBatchReader:
        # One partition keeps the rows in one order, which is what numbers them.
        rows = table.scan(columns=names, session_config={"datafusion.execution.target_partitions": "1"})
        return pa.RecordBatchReader.from_stream(rows)

    def read(positions: list[int]) -> Iterator[pa.RecordBatch]:
        names = [schema.names[position] for position in positions]
        with reporting(file.name):
            yield from (batch.select(names) for batch in scan(names))

    try:
        table = deltalake.DeltaTable(folder)
        schema = scan(None).schema
    except (deltalake.exceptions.DeltaError, OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise SourceError(f"Cannot read the Delta table {folder}: {cause}. Check that it is whole.") from error
    scratch.files += [str(path) for path in folder.rglob("*.parquet")]
    return streamed_part(file.name, schema, read, options, scratch)

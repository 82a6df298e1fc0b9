"""Rows as text. Whatever a cell holds stays text: it cannot drive a terminal, a spreadsheet or a browser."""

from typing import TYPE_CHECKING, Any

from bowsql.errors import UsageError
from bowsql.formats.tables import Layout, html, write_table
from bowsql.formats.values import printable, rows_of

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Layout", "html", "printable", "rows_of", "write"]


def write(table: "pa.Table", stream: Any, format: str, layout: Layout) -> None:
    if format == "table":
        write_table(table, stream, layout)
        return
    from bowsql.formats.exports import write_delimited, write_json_lines

    if format in ("csv", "tsv"):
        write_delimited(table, stream, "," if format == "csv" else "\t")
    elif format == "jsonl":
        write_json_lines(table, stream)
    else:
        raise UsageError(f"--format takes table, csv or jsonl, not {format!r}.")

"""Rows as text. Whatever a cell holds stays text: it cannot drive a terminal, a spreadsheet or a browser."""

from typing import TYPE_CHECKING, Any

from bowsql.errors import UsageError
from bowsql.output.tables import Layout, html, write_table
from bowsql.output.values import printable, rows_of

if TYPE_CHECKING:
    import pyarrow as pa

__all__ = ["Layout", "html", "printable", "rows_of", "write"]


def write(table: "pa.Table", stream: Any, format: str, layout: Layout) -> list[str]:
    """Returns what to tell the user of cells that the format changed."""
    if format == "table":
        write_table(table, stream, layout)
        return []
    from bowsql.output.exports import write_delimited, write_json_lines

    if format in ("csv", "tsv"):
        return write_delimited(table, stream, "," if format == "csv" else "\t")
    if format != "jsonl":
        raise UsageError(f"--format takes table, csv or jsonl, not {format!r}.")
    write_json_lines(table, stream)
    return []

"""The commands that make or change a corpus, and those that describe a build."""

import sys

import click

from bowsql.cli.command import Call, command, flag, option, rows
from bowsql.cli.options import SETTINGS
from bowsql.cli.source_options import SOURCE
from bowsql.cli.startup import avoid_huge_pages


@command(rows("10"))
def demo(call: Call) -> None:
    """Build thirty companies in demo.duckdb and show the closest pairs."""
    database = call.connection.setdefault("database", "demo.duckdb")
    call.answer(lambda corpus: corpus.demo(**call.options))
    call.output.tell(f"Next, try: bowsql explain JPM GS --db {database if '://' not in database else 'URL'}")


@command(
    *SOURCE,
    flag("--replace/--no-replace", help="Allow stored documents to be dropped or changed."),
    option("--max-removed", metavar="N|SHARE", help="Refuse a --replace that would remove more, such as 20%."),
    *SETTINGS,
)
def build(call: Call, sources: tuple[str, ...]) -> None:
    """Load, index and score documents.

    A SOURCE is a CSV, JSON, Parquet or Excel file, a folder, a glob, or - for standard input. With none, the stored
    documents are rebuilt. Settings that are not given stay as stored.
    """
    avoid_huge_pages()
    call.answer(lambda corpus: corpus.build(*sources, **call.options), rows_by_default=False)


@command(*SOURCE)
def add(call: Call, sources: tuple[str, ...]) -> None:
    """Add documents; one whose id is known is updated."""
    avoid_huge_pages()
    call.answer(lambda corpus: corpus.add(*sources, **call.options), rows_by_default=False)


@command(click.Argument(["ids"], nargs=-1, required=True, metavar="ID..."))
def remove(call: Call, ids: tuple[str, ...]) -> None:
    """Remove documents."""
    call.answer(lambda corpus: corpus.remove(*ids), rows_by_default=False)


@command()
def status(call: Call) -> None:
    """Show counts, settings and whether the corpus is stale."""
    call.answer(lambda corpus: corpus.status())


@command(option("--dialect", metavar="duckdb|postgres|spark", help="[default: the database's]"), *SETTINGS, results=())
def script(call: Call) -> None:
    """Print the SQL that a build runs."""
    with call.corpus() as corpus:
        sys.stdout.write(corpus.script(**call.options))

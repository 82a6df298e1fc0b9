"""The commands that make or change a corpus, and those that describe a build."""

import sys
import time
from itertools import count

import click

from bowsql import BusyError
from bowsql.cli.command import Call, after_the_work, command, flag, option, rows
from bowsql.cli.options import SETTINGS
from bowsql.cli.output import say
from bowsql.cli.source_options import SOURCE
from bowsql.settings.durations import seconds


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
    call.answer(lambda corpus: corpus.build(*sources, **call.options), rows_by_default=False)


@command(
    *SOURCE,
    flag("--replace/--no-replace", help="Allow an id to be taken from another partition, or another folder's file."),
)
def add(call: Call, sources: tuple[str, ...]) -> None:
    """Add documents; one whose id is known is updated."""
    call.answer(lambda corpus: corpus.add(*sources, **call.options), rows_by_default=False)


@command(click.Argument(["ids"], nargs=-1, required=True, metavar="ID..."))
def remove(call: Call, ids: tuple[str, ...]) -> None:
    """Remove documents."""
    call.answer(lambda corpus: corpus.remove(*ids), rows_by_default=False)


@command(
    *SOURCE,
    option("--changed-at", metavar="COL", help="Read only rows whose COL differs from the value last seen, or none."),
    option("--max-removed", metavar="N|SHARE", help="Refuse to remove more, or none. [default: 50%]"),
    option("--every", metavar="TIME", help="Repeat until stopped, such as every 10s or 5m, or none."),
    *SETTINGS,
)
def sync(call: Call, sources: tuple[str, ...]) -> None:
    """Make the corpus equal to a source, by default the last one.

    Documents are added, updated and removed while the weights stand, so a run costs what has changed.
    """
    interval = seconds("--every", call.options.pop("every", None))
    if interval is None:
        call.answer(lambda corpus: corpus.sync(*sources, **call.options), rows_by_default=False)
        return
    for turn in count():
        due = time.monotonic() + interval
        # Each turn closes the database, so that others can use a DuckDB file in between.
        try:
            result = call.ask(lambda corpus: corpus.sync(*sources, **call.options))
            if not turn or result[0].added or result[0].updated or result[0].removed:
                call.output.show(result, rows_by_default=False)
        except BusyError as error:
            if not turn:
                raise
            say(f"{error} Trying again at the next turn.")
        with after_the_work():
            time.sleep(max(0.0, due - time.monotonic()))


@command()
def status(call: Call) -> None:
    """Show counts, settings and whether the corpus is stale."""
    call.answer(lambda corpus: corpus.status())


@command(option("--dialect", metavar="duckdb|postgres|spark", help="[default: the database's]"), *SETTINGS, results=())
def script(call: Call) -> None:
    """Print the SQL that a build runs."""
    with call.corpus() as corpus:
        sys.stdout.write(corpus.script(**call.options))

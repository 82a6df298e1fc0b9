"""The commands that pick documents or sentences out of a corpus."""

import click

from bowsql.cli.command import Call, command, flag, option, rows
from bowsql.cli.options import METHOD


@command(
    option("--min-similarity", metavar="T", help="What a copy must score against its representative. [default: 0.9]"),
    option("--prefer", metavar="COL", help="Representatives have the highest COL, or length. [default: smallest id]"),
    flag("--lowest/--highest", help="Which end of --prefer wins. [default: highest]"),
    option("--same", metavar="COL", multiple=True, help="Group only documents with equal COL; repeat for more."),
    option("--also-similar", metavar="COL", multiple=True, help="COL's text must reach T as well; repeat for more."),
    METHOD,
    rows("30 in a table, else all"),
)
def duplicates(call: Call) -> None:
    """Group near-copies into the table `duplicates`. Deletes nothing."""
    call.all_rows_unless(call.output.is_for_reading, 30)
    call.answer(lambda corpus: corpus.duplicates(**call.options))


@command(
    click.Argument(["ids"], nargs=-1, required=True, metavar="ID..."),
    option("--unlike", metavar="ID", multiple=True, help="A document to steer away from; repeat for more."),
    rows("10"),
)
def recommend(call: Call, ids: tuple[str, ...]) -> None:
    """Find documents for someone who liked these."""
    call.answer(lambda corpus: corpus.recommend(*ids, **call.options))


@command(
    click.Argument(["id"], required=False),
    option("--cluster", metavar="N", help="Summarize this cluster of the last `cluster` run."),
    option("-n", metavar="N", help="Sentences to pick, or none for all with their scores. [default: 3]"),
)
def summarize(call: Call, id: str | None) -> None:
    """Show the most representative sentences of a document or a cluster."""
    call.answer(lambda corpus: corpus.summarize(id, **call.options))

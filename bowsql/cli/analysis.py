"""The commands that answer an analyst's questions."""

import click

from bowsql.cli.command import PARTITION, Call, command, option, rows

SCOPE = [
    option("--where", metavar="SQL", help="Only the documents that meet this condition."),
    PARTITION,
    option("--into", metavar="TABLE", help="Also store the rows in this table."),
]


@command(
    option("--by", metavar="COL", help="Compare the values of a kept column, or cluster or topic."),
    *SCOPE,
    option("-n", metavar="N", help="Terms for each group, or none for all. [default: 10]"),
)
def keywords(call: Call) -> None:
    """Show the terms that mark each group, or the documents of --where, off from the rest."""
    call.answer(lambda corpus: corpus.keywords(**call.options))


@command(
    click.Argument(["words"], nargs=-1, metavar="[WORD]..."),
    option("--by", metavar="COL", required=True, help="A kept column of dates, or of numbers such as years."),
    option("--per", metavar="day|week|month|quarter|year", help="The length of a period. [default: month]"),
    option("--of", metavar="words|clusters|topics", help="What to count. [default: words]"),
    *SCOPE,
    option("-n", metavar="N", help="With no WORD, how many rising and how many falling words. [default: 8]"),
)
def trends(call: Call, words: tuple[str, ...]) -> None:
    """Show words over time: those named, or those that rose and fell most."""
    call.answer(lambda corpus: corpus.trends(*words, **call.options))


@command(
    click.Argument(["word"]),
    option("--width", metavar="N", help="Characters to show on either side. [default: 40]"),
    *SCOPE,
    rows("30 in a table, else all"),
)
def context(call: Call, word: str) -> None:
    """Show each occurrence of a word or phrase among the words around it."""
    call.all_rows_unless(call.output.is_for_reading and "into" not in call.options, 30)
    call.answer(lambda corpus: corpus.context(word, **call.options))


@command(*SCOPE, rows("30 in a table, else all"))
def phrases(call: Call) -> None:
    """Show adjacent words that occur together more than by chance."""
    call.all_rows_unless(call.output.is_for_reading and "into" not in call.options, 30)
    call.answer(lambda corpus: corpus.phrases(**call.options))

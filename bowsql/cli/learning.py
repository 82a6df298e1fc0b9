"""The commands that learn a kept column from the text."""

from bowsql.cli.command import PARTITION, Call, command, option, rows

SHOW = option("--show", metavar="WHAT", help="predictions, quality, labels, terms or mistakes. [default: predictions]")
EXPLAIN = option("--explain", metavar="ID", help="Show the terms behind this document's prediction.")
SEED = option("--seed", metavar="N", help="Decides which documents are held out. [default: 0]")
ROWS = rows("10 in a table, else all; with --show terms, for each label")


@command(
    option("--label", metavar="COL", help="The kept column to learn. Without it, the stored model answers."),
    SHOW,
    EXPLAIN,
    option("--against", metavar="LABEL", help="With --explain: why not this label? [default: the runner-up]"),
    SEED,
    PARTITION,
    ROWS,
)
def classify(call: Call) -> None:
    """Learn labels from the documents that have one, and label the rest."""
    _limit_rows(call)
    call.answer(lambda corpus: corpus.classify(**call.options))


@command(
    option("--target", metavar="COL", help="The kept column to learn. Without it, the stored model answers."),
    SHOW,
    EXPLAIN,
    SEED,
    PARTITION,
    ROWS,
)
def predict(call: Call) -> None:
    """Learn a number from the documents that have one, and predict it for the rest."""
    _limit_rows(call)
    call.answer(lambda corpus: corpus.predict(**call.options))


def _limit_rows(call: Call) -> None:
    call.all_rows_unless(call.output.is_for_reading and call.options.get("show") not in ("quality", "labels"), 10)

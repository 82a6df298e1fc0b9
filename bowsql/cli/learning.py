"""The commands that find copies, and learn a column."""

from bowsql.cli.command import PARTITION, Call, command, flag, option, rows
from bowsql.cli.options import METHOD, SEED
from bowsql.cli.source_options import SOURCE

SHOW = option("--show", metavar="WHAT", help="predictions, quality, labels, terms or mistakes. [default: predictions]")
EXPLAIN = option("--explain", metavar="ID", help="Show the terms behind this document's prediction.")
MODEL = option("--model", metavar="COL", help="The column whose stored model answers. [default: the last learned]")
TEXT = option("--text", metavar="TEXT", multiple=True, help="A text for the stored model; repeat for more.")
LEARNED_ROWS = rows("10 in a table, else all; with --show terms, for each label")


@command(
    option(
        "--min-similarity",
        metavar="T",
        help="What a copy must score. [default: auto: 0.9, or for names their spelling]",
    ),
    option("--prefer", metavar="COL", help="Representatives have the highest COL, or length. [default: smallest id]"),
    flag("--lowest/--highest", help="Which end of --prefer wins. [default: highest]"),
    option("--same", metavar="COL", multiple=True, help="Group only documents with equal COL; repeat for more."),
    option("--also-similar", metavar="COL", multiple=True, help="COL's text must reach T as well; repeat for more."),
    flag("--as-written/--no-as-written", help="Word order, stop words and signs must agree too. [default: as-written]"),
    METHOD,
    rows("30 in a table, else all"),
)
def duplicates(call: Call) -> None:
    """Group near-copies into the table `duplicates`. Deletes nothing."""
    call.all_rows_unless(call.output.is_for_reading, 30)
    call.answer(lambda corpus: corpus.duplicates(**call.options))


@command(
    option("--label", metavar="COL", help="The kept column to learn. Without it, the stored model answers."),
    MODEL,
    SHOW,
    EXPLAIN,
    option("--against", metavar="LABEL", help="With --explain: why not this label? [default: the runner-up]"),
    SEED,
    TEXT,
    *SOURCE,
    PARTITION,
    LEARNED_ROWS,
)
def classify(call: Call, sources: tuple[str, ...]) -> None:
    """Learn labels from the documents that have one, and label the rest, or new texts."""
    _limit_learned_rows(call)
    call.answer(lambda corpus: corpus.classify(source=sources, **call.options))


@command(
    option("--target", metavar="COL", help="The kept column to learn. Without it, the stored model answers."),
    MODEL,
    SHOW,
    EXPLAIN,
    SEED,
    TEXT,
    *SOURCE,
    PARTITION,
    LEARNED_ROWS,
)
def predict(call: Call, sources: tuple[str, ...]) -> None:
    """Learn a number from the documents that have one, and predict it for the rest, or for new texts."""
    _limit_learned_rows(call)
    call.answer(lambda corpus: corpus.predict(source=sources, **call.options))


def _limit_learned_rows(call: Call) -> None:
    call.all_rows_unless(call.output.is_for_reading and call.options.get("show") not in ("quality", "labels"), 10)

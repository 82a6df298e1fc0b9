"""The commands that mine a corpus."""

import click

from bowsql.cli.command import PARTITION, Call, command, flag, option, rows
from bowsql.cli.options import METHOD

SEED = option("--seed", metavar="N", help="The same seed gives the same result. [default: 0]")
WORDS = option("--words", metavar="N", help="Words to show for each. [default: 8]")
SHOW = option("--show", metavar="WHAT", help="predictions, quality, labels, terms or mistakes. [default: predictions]")
EXPLAIN = option("--explain", metavar="ID", help="Show the terms behind this document's prediction.")
LEARNED_ROWS = rows("10 in a table, else all; with --show terms, for each label")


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


@command(
    option("--algorithm", metavar="kmeans|hierarchical|markov", help="[default: kmeans]"),
    option("-k", metavar="N", help="The number of clusters, for kmeans and hierarchical. [default: chosen]"),
    option(
        "--linkage",
        metavar="ward|average|complete|single",
        help="For hierarchical. [default: ward; average with --min-similarity]",
    ),
    option("--min-similarity", metavar="T", help="For hierarchical, in place of -k: merge while clusters score T."),
    option("--inflation", metavar="P", help="For markov: 1.1 to 10. Higher gives more, smaller clusters. [default: 2]"),
    WORDS,
    SEED,
    rows("50 in a table, else all"),
)
def cluster(call: Call) -> None:
    """Put each document in a cluster, and write the table clusters."""
    call.all_rows_unless(call.output.is_for_reading, 50)
    call.answer(lambda corpus: corpus.cluster(**call.options))


@command(
    option("-k", metavar="N", help="The number of topics. [default: 10, or fewer for a small corpus]"),
    WORDS,
    SEED,
    rows("50 in a table, else all"),
)
def topics(call: Call) -> None:
    """Find topics, and write the tables topics and document_topics."""
    call.all_rows_unless(call.output.is_for_reading, 50)
    call.answer(lambda corpus: corpus.topics(**call.options))


@command(
    option("--label", metavar="COL", help="The kept column to learn. Without it, the stored model answers."),
    SHOW,
    EXPLAIN,
    option("--against", metavar="LABEL", help="With --explain: why not this label? [default: the runner-up]"),
    SEED,
    PARTITION,
    LEARNED_ROWS,
)
def classify(call: Call) -> None:
    """Learn labels from the documents that have one, and label the rest."""
    _limit_learned_rows(call)
    call.answer(lambda corpus: corpus.classify(**call.options))


@command(
    option("--target", metavar="COL", help="The kept column to learn. Without it, the stored model answers."),
    SHOW,
    EXPLAIN,
    SEED,
    PARTITION,
    LEARNED_ROWS,
)
def predict(call: Call) -> None:
    """Learn a number from the documents that have one, and predict it for the rest."""
    _limit_learned_rows(call)
    call.answer(lambda corpus: corpus.predict(**call.options))


def _limit_learned_rows(call: Call) -> None:
    call.all_rows_unless(call.output.is_for_reading and call.options.get("show") not in ("quality", "labels"), 10)


@command(
    option("--output", "-o", metavar="FILE.html", required=True, help="The page to write."),
    option("--color", metavar="COL", multiple=True, help="A kept column to colour the map by; repeat for more."),
    option("--heading", metavar="TEXT", help="The page's heading. [default: Corpus report]"),
    option("--sample", metavar="N", help="The most documents to put on the map. [default: 5000]"),
    option("--excerpt", metavar="N", help="Opening characters to show of each, or none. [default: 200]"),
    SEED,
    PARTITION,
    results=(),
)
def report(call: Call) -> None:
    """Write one offline page with a map, clusters, topics and pairs."""
    assert call.output.path is not None
    with call.corpus() as corpus:
        result = corpus.report(call.output.path, **call.options)
    call.output.tell(*result.notes)

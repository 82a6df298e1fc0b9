"""The command that draws the corpus."""

from bowsql.cli.command import PARTITION, Call, command, flag, option
from bowsql.cli.options import SEED


@command(
    option("--output", "-o", metavar="FILE.html", required=True, help="The page to write."),
    option("--color", metavar="COL", multiple=True, help="A kept column to colour the map by; repeat for more."),
    option("--time", metavar="COL", help="A kept column of dates, to show clusters and words over time."),
    option("--heading", metavar="TEXT", help="The page's heading. [default: Corpus report]"),
    option("--sample", metavar="N", help="The most documents to put on the map. [default: 5000]"),
    option("--excerpt", metavar="N", help="Opening characters to show of each, or none. [default: 200]"),
    flag("--whole-bodies/--no-whole-bodies", help="Let the page show a short body whole. [default: no]"),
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

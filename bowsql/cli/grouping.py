"""The commands that group documents by subject."""

from bowsql.cli.command import PARTITION, Call, command, flag, option, rows
from bowsql.cli.options import SEED
from bowsql.cli.source_options import SOURCE

WORDS = option("--words", metavar="N", help="Words to show for each. [default: 8]")
AFRESH = flag("--afresh/--no-afresh", help="Ignore the last run, and number from 1 by size.")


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
    AFRESH,
    option("--text", metavar="TEXT", multiple=True, help="A text to put in a stored cluster; repeat for more."),
    *SOURCE,
    PARTITION,
    rows("50 in a table, else all"),
)
def cluster(call: Call, sources: tuple[str, ...]) -> None:
    """Put each document in a cluster, or say which cluster new texts belong to."""
    call.all_rows_unless(call.output.is_for_reading, 50)
    call.answer(lambda corpus: corpus.cluster(source=sources, **call.options))


@command(
    option("-k", metavar="N", help="The number of topics. [default: 10, or fewer for a small corpus]"),
    WORDS,
    SEED,
    AFRESH,
    rows("50 in a table, else all"),
)
def topics(call: Call) -> None:
    """Find topics, and write the tables topics and document_topics."""
    call.all_rows_unless(call.output.is_for_reading, 50)
    call.answer(lambda corpus: corpus.topics(**call.options))


@command(
    option("--by", metavar="subject|words", help="The score. [default: subject]"),
    option(
        "--top-k", metavar="K", help="Neighbours for each document. [default: 10, unless --min-similarity is given]"
    ),
    option("--min-similarity", metavar="T", help="Keep the pairs that score T or more."),
    flag("--all-pairs/--no-all-pairs", help="Keep every pair that scores above 0."),
    option("--where", metavar="SQL", help="Suggest only the documents that meet this condition."),
    option("--same", metavar="COL", help="Suggest only documents with the same value in this column."),
    option("--different", metavar="COL", help="Suggest only documents with another value in this column."),
    option("--before", metavar="COL", help="Suggest only documents with a lower or earlier value in this column."),
    option("--into", metavar="TABLE", help="The list's table; a rerun replaces it. [default: related]"),
    rows("20; all with --output"),
)
def related(call: Call) -> None:
    """Learn the corpus's subjects, and store each document's related documents."""
    call.all_rows_unless(call.output.path is None)
    call.answer(lambda corpus: corpus.related(**call.options))

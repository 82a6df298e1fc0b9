"""The commands that ask something of a corpus."""

from pathlib import Path

import click

from bowsql.cli.command import PARTITION, Call, command, flag, option, rows
from bowsql.cli.options import ANALYSIS, BOUNDS, METHOD
from bowsql.cli.source_options import SOURCE

ID = click.Argument(["id"])
TEXT = click.Argument(["text"], nargs=-1, required=True, metavar="TEXT")
WHERE = option("--where", metavar="SQL", help="Offer only the documents that meet this condition.")
BY = option("--by", metavar="words|subject", help="How documents are compared. [default: words]")


@command(rows("10; all with --output"), PARTITION)
def pairs(call: Call) -> None:
    """Show the closest pairs."""
    call.all_rows_unless(call.output.path is None)
    call.answer(lambda corpus: corpus.pairs(**call.options))


@command(ID, WHERE, BY, rows("10"))
def similar(call: Call, id: str) -> None:
    """Show a document's nearest neighbours, also past --top-k."""
    call.answer(lambda corpus: corpus.similar(id, **call.options))


@command(click.Argument(["ids"], nargs=2, metavar="ID ID"), BY, rows("15 in a table, else all"))
def explain(call: Call, ids: tuple[str, str]) -> None:
    """Show the terms behind the score of any two documents."""
    call.all_rows_unless(call.output.is_for_reading, 15)
    call.answer(lambda corpus: corpus.explain(*ids, **call.options))


@command(
    click.Argument(["text"], nargs=-1, metavar="TEXT"),
    option("--phrase", metavar="TEXT", multiple=True, help="Words that must stand together; repeat for more."),
    option("--without", metavar="WORD", multiple=True, help="A word that must be absent; repeat for more."),
    WHERE,
    option("--by", metavar="bm25|cosine|subject", help="The score. [default: bm25]"),
    rows("10"),
    PARTITION,
)
def search(call: Call, text: tuple[str, ...]) -> None:
    """Rank the documents for a text."""
    if not (text or call.options.get("phrase")):
        raise click.UsageError("Missing argument 'TEXT'.")
    call.answer(lambda corpus: corpus.search(" ".join(text), **call.options))


@command(
    *SOURCE,
    option("--top-k", metavar="K", help="Matches for each row. [default: 10, unless --min-similarity is given]"),
    option("--min-similarity", metavar="T", help="Keep the matches that score T or more."),
    flag("--mutual/--no-mutual", help="Keep only pairs that are each other's best."),
    option("--by", metavar="cosine|bm25|subject", help="The score; bm25 suits short queries. [default: cosine]"),
    WHERE,
    flag("--exclude-self/--no-exclude-self", help="Never match a row to the document with its own id."),
    option("--into", metavar="TABLE", help="Store the matches in this table; a rerun replaces it."),
    flag("--append/--no-append", help="Add to the --into table in place of replacing it."),
    METHOD,
    PARTITION,
    rows("all; 10 on screen with --into"),
)
def match(call: Call, sources: tuple[str, ...]) -> None:
    """Find the best documents for every row of a second set."""
    call.all_rows_unless(call.output.is_for_reading and "into" in call.options, 10)
    call.answer(lambda corpus: corpus.match(*sources, **call.options))


@command(ID, rows("10; all with --output"))
def terms(call: Call, id: str) -> None:
    """Show a document's key terms."""
    call.all_rows_unless(call.output.path is None)
    call.answer(lambda corpus: corpus.terms(id, **call.options))


@command(
    option("--like", metavar="WORD", help="List the words that keep this one's company. Run `related` first."),
    flag("--distribution", help="Count the terms by document frequency, and show what the bounds remove."),
    flag("--banded/--no-banded", help="Group document frequencies above 32. [default: in a table]"),
    *BOUNDS,
    rows("30 terms in a table, else all"),
    PARTITION,
)
def vocabulary(call: Call) -> None:
    """List the terms, or their distribution."""
    if call.options.keys() & {"distribution", "banded", "min_df", "max_df"}:
        call.options.setdefault("banded", call.output.is_for_reading)
    else:
        call.all_rows_unless(call.output.is_for_reading, 30)
    call.answer(lambda corpus: corpus.vocabulary(**call.options))


@command(TEXT, *ANALYSIS, PARTITION)
def analyze(call: Call, text: tuple[str, ...]) -> None:
    """Show what becomes of each word of a text. Settings given here are only tried."""
    call.answer(lambda corpus: corpus.analyze(" ".join(text), **call.options))


@command(flag("--counts", help="Raw counts in place of weights."), PARTITION)
def matrix(call: Call) -> None:
    """Show the term-document matrix, or write it with --output FILE.mtx."""
    if not (call.output.path or "").lower().endswith(".mtx"):
        call.answer(lambda corpus: corpus.matrix(**call.options).to_table())
        return
    with call.corpus() as corpus:
        for ending in (".mtx", ".terms.csv", ".documents.csv"):
            corpus.check_output(Path(str(call.output.path)).with_suffix(ending))
        written = corpus.matrix(**call.options).write(str(call.output.path))
    call.output.tell(f"Wrote {', '.join(map(str, written))}.")


@command(click.Argument(["query"]), flag("--write", help="Allow the statement to change the database."), rows("all"))
def sql(call: Call, query: str) -> None:
    """Run SQL, with bow_words, bow_is_stopword and bow_stem registered."""
    call.answer(lambda corpus: corpus.sql(query, **call.options))


@command(
    click.Argument(["ids"], nargs=-1, required=True, metavar="ID..."),
    option("--unlike", metavar="ID", multiple=True, help="A document to steer away from; repeat for more."),
    WHERE,
    BY,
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

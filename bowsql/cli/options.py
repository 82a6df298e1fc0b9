"""Groups of options that several commands take."""

import click

from bowsql.cli.command import flag, option
from bowsql.settings import METHODS, PRESETS, STEMMERS, WEIGHTINGS


def _choices(names: object) -> str:
    return "|".join(names)  # type: ignore[arg-type]


SOURCE = [
    click.Argument(["sources"], nargs=-1, metavar="[SOURCE]..."),
    option("--id", metavar="COL", help="The id column. [default: id, else numbered]"),
    option("--title", metavar="COL", help="The column shown as the title. It is not analysed. [default: title]"),
    option(
        "--body", metavar="COL", multiple=True, help="The text column; repeat to join some. [default: body or text]"
    ),
    option("--keep", metavar="COL", multiple=True, help="A column to copy into `documents`; repeat for more."),
    option("--table", metavar="NAME", help="Read a table or view."),
    option("--query", metavar="SQL", help="Read a query's rows."),
    option("--from", "from_url", metavar="URL", help="The database for --table or --query, if not the corpus's own."),
    option("--source-format", metavar="NAME", help="csv, tsv, json, jsonl, parquet, excel, text, markdown or html."),
    option("--encoding", metavar="NAME", help="The text encoding. [default: utf-8]"),
    option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    flag("--lines", help="Each line of a text file is a document."),
    option("--separator", metavar="CHAR", help="The CSV separator, or tab. [default: as in the header]"),
    option("--quote", metavar="CHAR", help='The CSV quote, or none. [default: "]'),
    flag("--header/--no-header", help="Without a header, columns are column1, column2 and so on."),
]
ANALYSIS = [
    option("--preset", metavar=_choices(PRESETS), help="Reset the settings; tsql is the T-SQL recipe's."),
    option("--language", metavar="NAME", help="A Snowball language, for the stemmer and stop list. [default: english]"),
    option("--stemmer", metavar=_choices(STEMMERS), help="[default: snowball]"),
    option("--stop-words", metavar="FILE", help="A file of stop words, default or none."),
    option("--add-stop-words", metavar="A,B", help="More stop words."),
    option("--keep-words", metavar="A,B", help="Terms to keep just as typed, such as C++,IT."),
    option("--synonyms", metavar="FILE", help="A file of `car, auto => vehicle` lines, wordnet, its folder, or none."),
    option("--ngrams", metavar="1|2|3", help="Also count runs of this many terms. [default: 1]"),
    flag("--numbers/--no-numbers", help="Whether digits belong to words. [default: numbers]"),
    flag("--keep-case/--no-keep-case", help="Tell Apple from apple."),
    flag("--strip-accents/--no-strip-accents", help="Read café as cafe."),
    flag("--strip-html/--no-strip-html", help="Drop tags and decode entities."),
]
BOUNDS = [
    option("--min-df", metavar="N|SHARE", help="Prune terms in fewer documents: 2, 0.01, 1% or none."),
    option("--max-df", metavar="N|SHARE", help="Prune terms in more documents: 20, 50%, 2/3 or none."),
]
METHOD = option("--method", metavar=_choices(METHODS), help="How pairs are found; the result is the same.")
SETTINGS = [
    *ANALYSIS,
    *BOUNDS,
    option("--max-terms", metavar="N", help="Keep only the N most frequent terms, or none."),
    option("--weighting", metavar="NAME", help=f"{', '.join(WEIGHTINGS)}. [default: log-tfidf]"),
    option("--top-k", metavar="K", help="Keep each document's K best pairs. [default: 10]"),
    option("--min-similarity", metavar="T", help="Keep the pairs that score T or more."),
    flag("--all-pairs/--no-all-pairs", help="Keep every pair that shares a term."),
    METHOD,
    option("--partition-by", metavar="COL", help="Make each value of this column a corpus of its own, or none."),
]

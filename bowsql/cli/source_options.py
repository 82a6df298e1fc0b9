"""The options that say where documents come from."""

import click

from bowsql.cli.command import flag, option

SOURCE = [
    click.Argument(["sources"], nargs=-1, metavar="[SOURCE]..."),
    option("--id", metavar="COL", help="The id column. [default: id, else numbered]"),
    option("--title", metavar="COL", help="The column shown as the title. It is not analysed. [default: title]"),
    option(
        "--body", metavar="COL", multiple=True, help="The text column; repeat to join some. [default: body or text]"
    ),
    option("--keep", metavar="COL", multiple=True, help="A column to keep with each row; repeat for more."),
    option("--type", metavar="COL=TYPE", multiple=True, help="Keep a column as a number, date, timestamp or text."),
    option("--date-format", metavar="FORMAT", help="How dates are written: dmy, mdy, excel or a pattern like %Y%m%d."),
    option("--decimal", metavar="CHAR", help="The decimal mark of numbers, a point or a comma."),
    option("--table", metavar="NAME", help="Read a table or view."),
    option("--query", metavar="SQL", help="Read a query's rows."),
    option("--from", "from_url", metavar="URL", help="The database for --table or --query, if not the corpus's own."),
    option(
        "--source-format",
        metavar="NAME",
        help="csv, tsv, json, jsonl, parquet, excel, text, markdown, html, pdf, docx, eml or mbox.",
    ),
    option("--encoding", metavar="NAME", help="The text encoding. [default: utf-8]"),
    option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    flag("--lines", help="Each line of a text file is a document."),
    option("--separator", metavar="CHAR", help="The CSV separator, or tab. [default: as in the header]"),
    option("--quote", metavar="CHAR", help='The CSV quote, or none. [default: "]'),
    flag("--header/--no-header", help="Without a header, columns are column1, column2 and so on."),
    option("--skip-rows", metavar="N", help="Leave out the first N rows other than the header."),
    option("--spilled", metavar="HOW", help="Text in unnamed columns: refuse, join or ignore. [default: refuse]"),
    flag("--skip-unreadable/--no-skip-unreadable", help="Load the other documents if some files cannot be read."),
]

"""The command that copies tables to another database."""

import click

from bowsql.cli.command import Call, command, option


@command(
    click.Argument(["tables"], nargs=-1, metavar="[TABLE]..."),
    option("--to", metavar="URL", required=True, help="A SQLAlchemy URL, such as sqlite:///site.db."),
    option("--to-schema", metavar="NAME", help="The schema to write to there. [default: the connection's]"),
)
def export(call: Call, tables: tuple[str, ...]) -> None:
    """Copy tables to another database.

    A TABLE is one of the corpus's, or a table or view of yours in its schema. By default, `neighbors` and every stored
    result are copied. Only tables that `export` made are ever replaced.
    """
    call.answer(lambda corpus: corpus.export(*tables, **call.options), rows_by_default=False)

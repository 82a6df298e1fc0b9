"""The entry point, where every failure becomes a short message and an exit code."""

import io
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from bowsql import BowsqlError, DatabaseError
from bowsql.cli import analysis, building, exporting, grouping, learning, questions, reporting
from bowsql.cli.output import say, stop_printing
from bowsql.errors import InterruptedAfterCommit

INTERRUPTED = 130


JOBS = {
    "Make a corpus and keep it current": "demo build add remove sync",
    "Find documents": "search similar match related recommend pairs explain",
    "Group and label them": "duplicates cluster topics classify predict",
    "See what they say": "keywords trends context phrases summarize report",
    "Look inside": "status terms vocabulary analyze matrix script",
    "Work with SQL": "sql export",
}


class _ByJob(click.Group):
    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(10), self.commands[name].get_short_help_str(100)) for name in names.split()]
                )


@click.group(cls=_ByJob, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="bowsql")
def cli() -> None:
    """Bag-of-words text mining inside a SQL database. Start with `bowsql demo`; options go after the command."""


for module in (building, questions, analysis, grouping, learning, reporting, exporting):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            cli.add_command(command)


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    try:
        code = cli.main(arguments, "bowsql", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        return _fail(f"{error.format_message()} See `{context.command_path if context else 'bowsql'} --help`.", 2)
    except BowsqlError as error:
        return _fail(str(error), error.exit_code)
    except (click.Abort, KeyboardInterrupt) as error:
        if isinstance(error.__cause__ or error, InterruptedAfterCommit):
            return _fail("Interrupted after the work had finished. Any change is saved.", INTERRUPTED)
        return _fail("Interrupted. Unfinished work was undone.", INTERRUPTED)
    except MemoryError:
        return _fail("Out of memory; nothing was changed. Set a lower --memory-limit.", DatabaseError.exit_code)
    except BrokenPipeError:
        stop_printing()
        return 0
    except OSError as error:
        return _fail(f"{error}. Check the path, and that the disk has room.", BowsqlError.exit_code)
    return int(code or 0)


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # A scheduler's request to stop ends a command as Ctrl-C does, and so cancels its work on the server too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    sys.exit(run())


def _fail(message: str, code: int) -> int:
    say(f"Error: {message}")
    return code

"""How a function becomes a command: the options that all share, the config file, and the open corpus."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any

import click
from click.core import ParameterSource

import bowsql
from bowsql import Corpus, Result, UsageError
from bowsql.cli.output import Output, stop_printing
from bowsql.errors import InterruptedAfterCommit
from bowsql.output.result import file_format

Options = dict[str, Any]


def option(*names: str, help: str, **attributes: Any) -> click.Option:
    return click.Option(names, help=help, **attributes)


def flag(*names: str, help: str) -> click.Option:
    return click.Option(names, help=help, is_flag=True, default=None)


def rows(default: str) -> click.Option:
    return option("-n", metavar="N", help=f"Rows to show, or none for all. [default: {default}]")


def _read_config(context: click.Context, _: click.Parameter, file: Any) -> None:
    """Top-level keys serve every command that has such an option; a `[command]` table serves one."""
    if file is None:
        return
    import tomllib

    try:
        config = tomllib.loads(file.read())
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise UsageError(f"{file.name} is not valid TOML: {error}.") from error
    assert context.parent and isinstance(context.parent.command, click.Group)
    commands = context.parent.command.commands

    def parameters(command: click.Command) -> dict[str, click.Parameter]:
        return {name.lstrip("-").replace("_", "-"): p for p in command.params for name in p.opts}

    shared = {key: value for key, value in config.items() if not (key in commands and isinstance(value, dict))}
    known = {key for command in commands.values() for key in parameters(command)}
    own = parameters(context.command)
    section = config.get(context.command.name or "")
    context.default_map = {}
    for table, allowed in ((shared, known), (section if isinstance(section, dict) else {}, own.keys())):
        for typed, value in table.items():
            if (key := typed.replace("_", "-")) not in allowed:
                raise UsageError(f"{file.name} sets {typed!r}, which is not an option. Check its spelling.")
            if key in own:
                many = own[key].multiple or own[key].nargs == -1
                values = [v if isinstance(v, bool) else str(v) for v in (value if isinstance(value, list) else [value])]
                joined = values[0] if len(values) == 1 else ",".join(map(str, values))
                context.default_map[own[key].name or key] = values if many else joined


SHARED = [
    option("--db", metavar="PATH|URL", help="The database. [default: $BOWSQL_DB, else corpus.duckdb]"),
    option("--schema", metavar="NAME", help="The schema that the corpus lives in."),
    option("--threads", metavar="N", help="Threads to use. [default: all cores]"),
    option("--memory-limit", metavar="SIZE", help="Memory for the database and the kernel together, such as 2GB."),
    option("--wait", metavar="TIME", help="Wait so long for a lock, such as 60s, or none. [default: none]"),
    option(
        "--config",
        type=click.File(encoding="utf-8-sig"),
        metavar="FILE",
        is_eager=True,
        expose_value=False,
        callback=_read_config,
        help="A TOML file of options.",
    ),
    flag("--quiet", "-q", help="No progress and no messages but errors."),
    flag("--verbose/--no-verbose", "-v", help="Print each step with its time, in place of a progress bar."),
]
RESULTS = [
    option("--format", type=click.Choice(["table", "csv", "jsonl"]), help="[default: table]"),
    option("--output", "-o", metavar="FILE", help="Write to a .csv, .tsv, .jsonl, .parquet or .txt file."),
]
PARTITION = option("--partition", metavar="VALUE", help="The partition, in a corpus built with --partition-by.")
_INPUT_OPTIONS = ("stop_words", "synonyms", "table", "query", "from_url", "where")
_PAIR_RULE = {"top_k", "min_similarity", "all_pairs"}


@dataclass(frozen=True)
class Call:
    """One run of a command. `options` holds only what the user gave, named as the Python method names it."""

    options: Options
    connection: Options
    output: Output
    # The paths, URLs and SQL that the command may read from.
    inputs: Sequence[str]

    @contextmanager
    def corpus(self) -> Iterator[Corpus]:
        with (
            self.output.progress() as progress,
            bowsql.connect(**self.connection, progress=progress) as corpus,
        ):
            yield corpus

    def ask(self, question: Callable[[Corpus], Result]) -> Result:
        """Ask the corpus, and close it. An --output that cannot be used is refused before the work."""
        if self.output.path:
            file_format(self.output.path, self.output.format)
        with ExitStack() as closing:
            corpus = closing.enter_context(self.corpus())
            if self.output.path:
                corpus.check_output(self.output.path, *self.inputs)
            result = question(corpus)
            with after_the_work():
                closing.close()
        return result

    def answer(self, question: Callable[[Corpus], Result], rows_by_default: bool = True) -> None:
        result = self.ask(question)
        with after_the_work():
            self.output.show(result, rows_by_default)

    def all_rows_unless(self, is_limited: bool, n: int | None = None) -> None:
        """Without -n, an export is whole, and a screen gets the method's default or `n` rows."""
        if not is_limited or n is not None:
            self.options.setdefault("n", n if is_limited else None)


@contextmanager
def after_the_work() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise InterruptedAfterCommit from None


def command(*parameters: click.Parameter, results: Sequence[click.Option] = RESULTS) -> Callable[[Any], click.Command]:
    def make(function: Callable[..., None]) -> click.Command:
        def invoke(**values: Any) -> None:
            arguments = {p.name: values.pop(p.name) for p in parameters if isinstance(p, click.Argument) and p.name}
            try:
                function(_call(values, [*arguments.get("sources", ()), arguments.get("query")]), **arguments)
            except BrokenPipeError:
                stop_printing()

        everything = [*parameters, *results, *SHARED]
        # An id may be negative, and so look like an option.
        takes_ids = any(isinstance(p, click.Argument) and p.name in ("id", "ids") for p in parameters)
        context = {"ignore_unknown_options": takes_ids}
        return click.Command(function.__name__, context, invoke, everything, function.__doc__)

    return make


def _call(values: Options, inputs: Sequence[str | None]) -> Call:
    context = click.get_current_context()
    given = {name: value for name, value in values.items() if value is not None and value != ()}
    # The three are one setting, so one of them on the command line replaces all that a config file says.
    if typed := {name for name in _PAIR_RULE if context.get_parameter_source(name) == ParameterSource.COMMANDLINE}:
        given = {name: value for name, value in given.items() if name in typed or name not in _PAIR_RULE}
    if given.get("n") in ("none", "all"):
        given["n"] = None
    names = {"db": "database", "schema": "schema", "threads": "threads", "memory_limit": "memory_limit", "wait": "wait"}
    connection = {names[name]: given.pop(name) for name in names if name in given}
    output = Output(
        given.pop("format", None), given.pop("output", None), given.pop("quiet", False), given.pop("verbose", False)
    )
    return Call(given, connection, output, list(filter(None, [*inputs, *map(given.get, _INPUT_OPTIONS)])))

"""The keyword arguments that say where documents come from, and how they are told apart from the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypedDict

from bowsql.errors import UsageError
from bowsql.settings import SettingOptions
from bowsql.sources import SourceOptions


class SourceArguments(TypedDict, total=False):
    """`from_url` is the command line's `--from`."""

    id: str | None
    title: str | None
    body: str | Iterable[str] | None
    keep: str | Iterable[str] | None
    encoding: str
    sheet: str | None
    lines: bool
    separator: str | None
    quote: str | None
    header: bool
    source_format: str | None
    table: str | None
    query: str | None
    from_url: str | None


class BuildArguments(SourceArguments, SettingOptions, total=False):
    """A build takes both."""


@dataclass(frozen=True)
class Source:
    """Where a command's documents come from."""

    items: Sequence[object] = ()
    table: str | None = None
    query: str | None = None
    url: str | None = field(default=None, repr=False)
    options: SourceOptions = field(default_factory=SourceOptions)

    @classmethod
    def of(cls, items: Sequence[object], arguments: Mapping[str, Any]) -> "Source":
        if unknown := arguments.keys() - SourceArguments.__annotations__.keys():
            raise UsageError(f"{min(unknown)!r} is not an option here. Settings are changed by `build`.")
        given = dict(arguments)
        table, query, url = (given.pop(name, None) for name in ("table", "query", "from_url"))
        for name in ("body", "keep"):
            names = () if given.get(name) is None else given[name]
            given[name] = tuple(map(str, [names] if isinstance(names, str | int) else names))
        given |= {name: str(given[name]) for name in ("id", "title") if given.get(name) is not None}
        if given.get("quote") == "none":
            given["quote"] = None
        source = cls(items, table, query, url, SourceOptions(**given))
        if sum(map(bool, (items, table, query))) > 1:
            raise UsageError("Give files, --table or --query, but only one of them.")
        if url and not (table or query):
            raise UsageError("--from needs --table or --query.")
        if not source and source.options != SourceOptions():
            raise UsageError("Options such as --body and --keep say how to read a source. Give the source too.")
        return source

    def __bool__(self) -> bool:
        return bool(self.items or self.table or self.query)

    def keeping(self, column: str | None) -> "Source":
        if column is None or column.lower() in map(str.lower, self.options.keep):
            return self
        return replace(self, options=replace(self.options, keep=(*self.options.keep, column)))


def split_arguments(items: Sequence[object], arguments: Mapping[str, Any]) -> tuple[Source, dict[str, Any]]:
    """A build's source, and its settings."""
    of_source = {name: value for name, value in arguments.items() if name in SourceArguments.__annotations__}
    return Source.of(items, of_source), {name: arguments[name] for name in arguments.keys() - of_source.keys()}

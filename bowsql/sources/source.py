"""The keyword arguments that say where documents come from, and how they are told apart from the rest."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, TypedDict

from bowsql.errors import UsageError, without_password
from bowsql.settings import SettingOptions
from bowsql.sources.options import SPILLED, TYPES, SourceOptions


class SourceArguments(TypedDict, total=False):
    """`from_url` is the command line's `--from`."""

    id: str | None
    title: str | None
    body: str | Iterable[str] | None
    keep: str | Iterable[str] | None
    type: Mapping[str, str] | str | Iterable[str] | None
    date_format: str | None
    decimal: str | None
    encoding: str
    sheet: str | None
    lines: bool
    separator: str | None
    quote: str | None
    header: bool
    skip_rows: int | str | None
    spilled: str
    skip_unreadable: bool
    source_format: str | None
    table: str | None
    query: str | None
    from_url: str | None


class BuildArguments(SourceArguments, SettingOptions, total=False):
    """A build takes both."""


@dataclass(frozen=True)
class TypedPath:
    """A path or a glob, and the folder in which it was typed. A file's id is its path as typed."""

    folder: str
    typed: str

    def __fspath__(self) -> str:
        return str(Path(self.folder, self.typed))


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
        given["type"] = _types(given.get("type") or ())
        skipped = str(given.get("skip_rows") or 0).replace("none", "0")
        if not (skipped.isascii() and skipped.isdigit() and len(skipped) < 7):
            raise UsageError(f"--skip-rows takes a number of rows, not {skipped!r}.")
        given["skip_rows"] = int(skipped)
        for name, choices in (("spilled", SPILLED), ("decimal", (".", ","))):
            if given.get(name) not in (None, *choices):
                raise UsageError(f"--{name} takes {' or '.join(map(repr, choices))}, not {given[name]!r}.")
        if (pattern := given.get("date_format")) and "%" not in pattern and pattern not in ("dmy", "mdy", "excel"):
            raise UsageError(f"--date-format takes dmy, mdy, excel or a pattern such as %d/%m/%Y, not {pattern!r}.")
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

    def to_json(self) -> str | None:
        """How to read the source again from any folder, or None if it cannot be. No password is included."""
        paths = list(map(_typed_path, self.items))
        if not self or None in paths or (self.query and without_password(self.query, self.query) != self.query):
            return None
        options = {
            name: value for name, value in asdict(self.options).items() if name in SourceArguments.__annotations__
        }
        url, withheld = None, self.options.password_withheld
        if self.url:
            from bowsql.sources.database import storable

            url, had_password = storable(self.url)
            withheld |= had_password
        options |= {"password_withheld": withheld}
        return json.dumps({"paths": paths, "table": self.table, "query": self.query, "url": url, "options": options})

    @classmethod
    def from_json(cls, text: str) -> "Source":
        stored = json.loads(text)
        options = SourceOptions(**frozen(stored.pop("options")))
        return cls([TypedPath(*path) for path in stored.pop("paths")], **stored, options=options)

    def keeping(self, column: str | None) -> "Source":
        if column is None or column.lower() in map(str.lower, self.options.keep):
            return self
        return replace(self, options=replace(self.options, keep=(*self.options.keep, column)))


def _types(given: Mapping[str, str] | str | Iterable[str]) -> tuple[tuple[str, str], ...]:
    texts = [f"{name}={kind}" for name, kind in given.items()] if isinstance(given, Mapping) else given
    types = {}
    for text in [texts] if isinstance(texts, str) else texts:
        name, _, kind = str(text).rpartition("=")
        if not name or kind.lower() not in TYPES:
            raise UsageError(f"--type takes COL=number, COL=date, COL=timestamp or COL=text, not {text!r}.")
        types[name] = kind.lower()
    return tuple(types.items())


def _typed_path(item: object) -> tuple[str, str] | None:
    if isinstance(item, TypedPath):
        return item.folder, item.typed
    if not isinstance(item, str | os.PathLike):
        return None
    typed = os.fspath(item)
    is_pipe = typed in ("-", "/dev/stdin") or typed.startswith("/dev/fd/") or Path(typed).is_fifo()
    return None if is_pipe else (str(Path.cwd()), typed)


def frozen(value: Any) -> Any:
    """Parsed JSON, with tuples for its lists."""
    if isinstance(value, dict):
        return {key: frozen(item) for key, item in value.items()}
    return tuple(map(frozen, value)) if isinstance(value, list) else value


def split_arguments(items: Sequence[object], arguments: Mapping[str, Any]) -> tuple[Source, dict[str, Any]]:
    """A build's source, and its settings."""
    of_source = {name: value for name, value in arguments.items() if name in SourceArguments.__annotations__}
    return Source.of(items, of_source), {name: arguments[name] for name in arguments.keys() - of_source.keys()}

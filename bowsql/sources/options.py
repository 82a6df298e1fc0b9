"""How the user says a source should be read."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class UsualColumns:
    """The columns that the corpus was loaded from before. Where a source has them, they need not be named again."""

    id: str | None = None
    title: str | None = None
    body: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    # What the ids of files that are documents were relative to.
    folder: str | None = None


@dataclass(frozen=True)
class SourceOptions:
    """The command line's source options. `quote=None` turns quoting off."""

    id: str | None = None
    title: str | None = None
    body: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    encoding: str = "utf-8"
    sheet: str | None = None
    lines: bool = False
    separator: str | None = None
    quote: str | None = '"'
    header: bool = True
    source_format: str | None = None
    usual: UsualColumns = field(default_factory=UsualColumns)

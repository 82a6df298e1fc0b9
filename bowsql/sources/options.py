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
    # The rest is set by commands, not by users.
    fingerprinted: bool = False
    # Whether a source may leave the bodies out, to update other columns by id.
    body_optional: bool = False
    password_withheld: bool = False

    @property
    def needs_client(self) -> bool:
        """Whether the options ask for more than SQL's choice of columns by name: paths or positions."""
        usual = self.usual
        names = (self.id, self.title, *self.body, *self.keep, usual.id, usual.title, *usual.body, *usual.keep)
        return any(name and ("." in name or name.startswith("#")) for name in names)

"""How the user says a source should be read."""

from dataclasses import dataclass, field

LONGEST_DOCUMENT = 100_000_000
TYPES = ("number", "date", "timestamp", "text")
SPILLED = ("refuse", "join", "ignore")


@dataclass(frozen=True)
class UsualColumns:
    """The columns that the corpus was loaded from before. Where a source has them, they need not be named again."""

    id: str | None = None
    title: str | None = None
    body: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    # What the ids of files that are documents were relative to.
    folder: str | None = None
    # A column, its --type, and the decimal mark or date format that its values had, if they showed one.
    types: tuple[tuple[str, str, str], ...] = ()


@dataclass(frozen=True)
class SourceOptions:
    """The command line's source options. `quote=None` turns quoting off."""

    id: str | None = None
    title: str | None = None
    body: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    type: tuple[tuple[str, str], ...] = ()
    date_format: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8"
    sheet: str | None = None
    lines: bool = False
    separator: str | None = None
    quote: str | None = '"'
    header: bool = True
    skip_rows: int = 0
    spilled: str = "refuse"
    skip_unreadable: bool = False
    source_format: str | None = None
    # The rest is set by commands and readers, not by users.
    usual: UsualColumns = field(default_factory=UsualColumns)
    fingerprinted: bool = False
    # Whether a source may leave the bodies out, to update other columns by id.
    body_optional: bool = False
    password_withheld: bool = False
    # If there are any, `--from` need fetch no other rows.
    only_ids: tuple[int | str, ...] = ()
    # What folders such as `year=2026` say about every row of the file being read.
    constants: tuple[tuple[str, int | str | None], ...] = ()

    @property
    def names(self) -> list[str]:
        """Every column that is named now or was before."""
        usual = self.usual
        given = (self.id, self.title, *self.body, *self.keep, *dict(self.type))
        return [name for name in (*given, usual.id, usual.title, *usual.body, *usual.keep) if name]

    @property
    def has_paths_or_positions(self) -> bool:
        return any("." in name or name.startswith("#") for name in self.names)

    @property
    def needs_client(self) -> bool:
        """Whether the options ask for more than SQL's choice of columns by name."""
        return bool(self.type or self.usual.types or self.has_paths_or_positions)

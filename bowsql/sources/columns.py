"""Which columns of a source hold the id, the title and the body."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from bowsql.errors import SourceError
from bowsql.sources.options import SourceOptions, UsualColumns

DOCUMENT_COLUMNS = ("id", "title", "body")
BODY_NAMES = ("body", "text")
NO_COLUMN = "none"
MOST_NAMES_LISTED = 30


@dataclass(frozen=True)
class Columns:
    """The chosen columns, as the source spells them."""

    id: str | None
    title: str | None
    body: tuple[str, ...]
    keep: tuple[str, ...]
    # The names that the kept columns are stored under.
    kept_as: tuple[str, ...] = field(default=(), compare=False)
    # What the ids are relative to, if they are paths.
    folder: str | None = field(default=None, compare=False)

    def as_usual(self, folder: str | None = None) -> UsualColumns:
        """What later loads need not say again. `folder` stands in if this source was no folder of documents."""
        return UsualColumns(self.id, self.title, self.body, folder=self.folder or folder)

    @property
    def names(self) -> list[str]:
        """Every column that has to be read, once each."""
        return [name for name in dict.fromkeys([self.id, self.title, *self.body, *self.keep]) if name is not None]


def fold(name: str) -> str:
    """A column's name without what users do not mean by it: letter case and stray white space."""
    return " ".join(name.split()).casefold()


def holds_body(names: Iterable[str], options: SourceOptions) -> bool:
    ids = (options.id or options.usual.id or "id",) * options.body_optional
    return not set(map(fold, names)).isdisjoint(map(fold, options.body or options.usual.body + BODY_NAMES + ids))


def wanted_names(options: SourceOptions) -> list[str]:
    """Every name that `choose_columns` may look for."""
    usual = filter(None, [options.usual.id, options.usual.title, *options.usual.body, *options.usual.keep])
    return [options.id or "id", options.title or "title", *(options.body or BODY_NAMES), *options.keep, *usual]


def listing(names: Iterable[str]) -> str:
    """Names for a message: quoted, with control characters escaped, and cut short."""
    shown = [repr(name[:40]) for name in names if name.strip()]
    return ", ".join(shown[:MOST_NAMES_LISTED] + ["..."] * (len(shown) > MOST_NAMES_LISTED)) or "none"


def choose_columns(names: Sequence[str], options: SourceOptions, source: str) -> Columns:
    """Match the options, or the default names, to a source's columns."""

    def find(wanted: str) -> str | None:
        alike = [name for name in names if fold(name) == fold(wanted)]
        matches = [name for name in alike if name == wanted] or alike
        if len(matches) > 1:
            raise SourceError(f"{source} has several columns named {wanted!r}: {listing(matches)}. Rename one.")
        return matches[0] if matches else None

    def require(wanted: str, option: str) -> str:
        if (name := find(wanted)) is None:
            raise SourceError(f"{source} has no column {wanted!r} for {option}. Its columns are: {listing(names)}.")
        return name

    def default_body() -> str:
        if not options.header and len(names) == 1:
            return names[0]
        if (name := next(filter(None, map(find, BODY_NAMES)), None)) is None:
            raise SourceError(
                f"{source} has no column named body or text. Choose one with --body; its columns are: {listing(names)}."
            )
        return name

    def chosen(given: str | None, usual: str | None, default: str) -> str | None:
        if given is None:
            return find(usual or default) or find(default)
        return None if given == NO_COLUMN and not find(given) else require(given, f"--{default}")

    def updates_only() -> bool:
        has_more = chosen(options.title or None, usual.title, "title") or kept_as
        return bool(chosen(options.id or None, usual.id, "id") and has_more) and not any(
            map(find, usual.body + BODY_NAMES)
        )

    if NO_COLUMN in options.keep and not find(NO_COLUMN):
        named = tuple(name for name in options.keep if name != NO_COLUMN)
        options = replace(options, keep=named, usual=replace(options.usual, keep=()))
    stored = [*DOCUMENT_COLUMNS, *map(fold, options.keep)]
    for name in options.keep:
        if stored.count(fold(name)) > 1 or fold(name).startswith("bowsql_"):
            raise SourceError(
                f"--keep {name} would clash with another column of that name. Leave it out, or rename it."
            )
    usual = options.usual
    body = options.body or (usual.body if all(map(find, usual.body)) else ())
    kept_as = (*options.keep, *(name for name in usual.keep if fold(name) not in stored and find(name)))
    body = tuple(require(name, "--body") for name in body)
    if not body and not (options.body_optional and updates_only()):
        body = (default_body(),)
    return Columns(
        body=body,
        id=chosen(options.id or None, usual.id, "id"),
        title=chosen(options.title or None, usual.title, "title"),
        keep=tuple(require(name, "--keep") for name in kept_as),
        kept_as=kept_as,
    )

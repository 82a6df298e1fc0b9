"""Which columns of a source hold the id, the title and the body."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from bowsql.errors import SourceError
from bowsql.sources.options import SourceOptions, UsualColumns

DOCUMENT_COLUMNS = ("id", "title", "body")
BODY_NAMES = ("body", "text")
NO_COLUMN = "none"
MOST_NAMES_LISTED = 30
POSITION = re.compile(r"#[1-9][0-9]{0,8}")


@dataclass(frozen=True)
class Columns:
    """The chosen columns, as `labels` spells them."""

    id: str | None
    title: str | None
    body: tuple[str, ...]
    keep: tuple[str, ...]
    # The names that the kept columns are stored under.
    kept_as: tuple[str, ...] = field(default=(), compare=False)
    # These two are as in `UsualColumns`.
    folder: str | None = field(default=None, compare=False)
    types: tuple[tuple[str, str, str], ...] = field(default=(), compare=False)

    def as_usual(self, folder: str | None = None) -> UsualColumns:
        """What later loads need not say again. `folder` stands in if this source was no folder of documents."""
        return UsualColumns(self.id, self.title, self.body, folder=self.folder or folder, types=self.types)

    @property
    def names(self) -> list[str]:
        """Every column that has to be read, once each."""
        return [name for name in dict.fromkeys([self.id, self.title, *self.body, *self.keep]) if name is not None]


@lru_cache(maxsize=1024)
def fold(name: str) -> str:
    """A column's name without what users do not mean by it: letter case and stray white space."""
    return " ".join(name.split()).casefold()


def labels(names: Sequence[str]) -> list[str]:
    """A name for each column that is its own: `#4` for the fourth, if its name is blank or repeated."""
    count = Counter(names)
    return [name if name.strip() and count[name] == 1 else f"#{number}" for number, name in enumerate(names, start=1)]


def holds_body(names: Iterable[str], options: SourceOptions) -> bool:
    ids = (options.id or options.usual.id or "id",) * options.body_optional
    return not set(map(fold, names)).isdisjoint(map(fold, options.body or options.usual.body + BODY_NAMES + ids))


def wanted_names(options: SourceOptions) -> list[str]:
    """Every name that `choose_columns` may look for."""
    return [*options.names, "id", "title", *(() if options.body else BODY_NAMES)]


def listing(names: Iterable[str]) -> str:
    """Names for a message: quoted, with control characters escaped, and cut short."""
    shown = [repr(name[:40]) for name in names if name.strip()]
    return ", ".join(shown[:MOST_NAMES_LISTED] + ["..."] * (len(shown) > MOST_NAMES_LISTED)) or "none"


def choose_columns(names: Sequence[str], options: SourceOptions, source: str, hint: str = "") -> Columns:
    """Match the options, or the default names, to a source's columns. `hint` ends the error for a missing one."""
    usual, own, places = options.usual, labels(names), defaultdict(list)
    for place, name in enumerate(names):
        places[fold(name)].append(place)
    constants = {fold(name): name for name, _ in options.constants if fold(name) not in places}

    def find(wanted: str, is_given: bool = False) -> str | None:
        alike = places.get(fold(wanted), [])
        if len(matches := [place for place in alike if names[place] == wanted] or alike) > 1:
            positions = listing(f"#{place + 1}" for place in matches)
            raise SourceError(f"{source} has several columns named {wanted!r}. Name one by its position: {positions}.")
        if not matches and POSITION.fullmatch(wanted) and int(wanted[1:]) <= len(own):
            # A remembered position is not to pick some other column of a source that is laid out differently.
            label = own[int(wanted[1:]) - 1]
            return label if is_given or label == wanted else None
        return own[matches[0]] if matches else constants.get(fold(wanted))

    def missing(problem: str) -> SourceError:
        return SourceError(f"{source} has no column {problem} columns are: {listing([*names, *constants])}.{hint}")

    def require(wanted: str, option: str) -> str:
        if (name := find(wanted, is_given=True)) is None:
            raise missing(f"{wanted!r} for {option}. Its")
        return name

    def chosen(given: str | None, usual: str | None, default: str) -> str | None:
        if not given:
            return find(usual or default) or find(default)
        return None if given == NO_COLUMN and not find(given) else require(given, f"--{default}")

    def default_body() -> tuple[str, ...]:
        absent = [name for name in usual.body if not find(name)]
        if usual.body and not absent:
            return tuple(require(name, "--body") for name in usual.body)
        if name := own[0] if not options.header and len(own) == 1 else next(filter(None, map(find, BODY_NAMES)), None):
            return (name,)
        if options.body_optional and id_column and (title or kept_as) and len(absent) == len(usual.body):
            return ()
        wanted = f"{absent[0]!r}, which the corpus's bodies came from" if absent else "named body or text"
        raise missing(f"{wanted}. Choose one with --body; its")

    forgets = NO_COLUMN in options.keep and not find(NO_COLUMN)
    kept, asked = _kept(options, forgets), set(options.keep)
    kept_as = (*kept.values(), *(name for name in usual.keep if not forgets and fold(name) not in kept and find(name)))
    body = tuple(require(name, "--body") for name in options.body)
    id_column, title = chosen(options.id, usual.id, "id"), chosen(options.title, usual.title, "title")
    body = body or default_body()
    keep = tuple(require(name, "--keep" if name in asked else "--type") for name in kept_as)
    return Columns(id_column, title, body, keep, kept_as)


def _kept(options: SourceOptions, forgets: bool) -> dict[str, str]:
    """The columns that --keep and --type name, by their folded names."""
    named = [name for name in options.keep if not (forgets and name == NO_COLUMN)]
    stored = {fold(name): name for name in (*options.usual.keep, *named)}
    named += [name for name in (stored.get(fold(name), name) for name, _ in options.type) if name not in named]
    count = Counter([*DOCUMENT_COLUMNS, *map(fold, named)])
    for name in named:
        if count[fold(name)] > 1 or fold(name).startswith("bowsql_"):
            raise SourceError(
                f"Keeping {name} would clash with another column of that name. Leave it out or rename it."
            )
    return {fold(name): name for name in named}

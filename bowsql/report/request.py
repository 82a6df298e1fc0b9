"""What the user asked of the report, checked before any long work."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bowsql.errors import BowsqlError, UsageError
from bowsql.settings.checks import optional_count, parse_seed, whole_number

MOST_SAMPLED = 20_000
LONGEST_EXCERPT = 2_000


@dataclass(frozen=True)
class Request:
    path: Path
    columns: tuple[str, ...]
    time: str | None
    heading: str
    sample: int
    excerpt: int
    whole_bodies: bool
    partition: object
    seed: int

    @classmethod
    def of(
        cls,
        output: str | os.PathLike[str],
        color: str | Iterable[str] | None,
        time: str | None,
        heading: str | None,
        sample: object,
        excerpt: object,
        whole_bodies: bool,
        partition: object,
        seed: object,
    ) -> Self:
        return cls(
            _page_path(output),
            (color,) if isinstance(color, str) else tuple(color or ()),
            time,
            heading or "Corpus report",
            whole_number("--sample", sample, 1, MOST_SAMPLED),
            optional_count("--excerpt", excerpt, 0, LONGEST_EXCERPT) or 0,
            whole_bodies,
            partition,
            parse_seed(seed),
        )


def _page_path(output: str | os.PathLike[str]) -> Path:
    path = Path(output)
    # This also keeps a slip of the keyboard from replacing the database or the source.
    if path.suffix.lower() not in (".html", ".htm"):
        raise UsageError(f"The report is a web page, so --output must end in .html, not {path.name!r}.")
    if path.is_dir() or not path.parent.is_dir():
        cause = "it is a folder" if path.is_dir() else "there is no such folder"
        raise BowsqlError(f"Cannot write {path}: {cause}. Check --output.")
    return path

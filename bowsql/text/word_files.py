"""Reading the text files that hold stop words and synonyms."""

from pathlib import Path
from typing import TYPE_CHECKING

from bowsql.errors import SourceError

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable


def read_text(path: "Traversable", option: str) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise SourceError(
            f"Cannot read {path} for {option}: {error.strerror or 'it is missing'}. Check the path."
        ) from error
    except UnicodeDecodeError as error:
        raise SourceError(f"{path}, given to {option}, is not UTF-8 text. Save it as UTF-8.") from error


def numbered_lines(path: str, option: str) -> list[tuple[int, str]]:
    """The lines that say something, with their numbers. A `#` after white space or at the start opens a comment."""
    text = read_text(Path(path).expanduser(), option)
    lines = (f" {line.expandtabs()}".partition(" #")[0].strip() for line in text.split("\n"))
    return [(number, line) for number, line in enumerate(lines, 1) if line]

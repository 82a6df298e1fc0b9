"""Keeping --output from replacing anything that bowsql reads."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from bowsql.errors import UsageError
from bowsql.pipeline.session import Session
from bowsql.sources.source import Source

_DATABASE_MARKS = (b"DUCK", b"SQLite format 3")


def check_against_inputs(path: str | os.PathLike[str], inputs: Iterable[str]) -> None:
    """An input is a file, a folder, a glob, a URL or SQL."""
    with Path(path).open("rb") as file:
        opening = file.read(16)
    if any(mark in opening for mark in _DATABASE_MARKS) and b"\0" in opening:
        raise UsageError(f"--output would replace the database {path}. Did you mean --db?")
    for given in inputs:
        if _is_among(path, [given], or_inside=True) or _is_among(path, _paths_in(given)):
            raise UsageError(f"--output would replace {path}, which this command reads. Choose another file.")


def check_against_corpus(session: Session, path: str | os.PathLike[str]) -> None:
    if not Path(path).is_file():
        return
    source = Source.from_json(stored) if (stored := session.state.loading.source) else Source()
    texts = [source.query or "", source.table or ""]
    if session.engine.has_information_schema:
        texts += [row.view_definition or "" for row in session.rows("lookup/view_definitions")]
    named = [name for text in texts for name in _paths_in(text)]
    named += filter(None, [session.settings.stop_words, session.settings.synonyms])
    files = session.read(session.stored.bowsql_files)["path"].to_pylist() if session.state.build else []
    if str(Path(path).resolve()) in files or _is_among(path, named):
        raise UsageError(
            f"--output would replace {path}, which the corpus or a view is read from. Choose another file."
        )


def _paths_in(text: str) -> Iterator[str]:
    """All that could be a path: a URL's, and each string or name in SQL."""
    yield from (quoted.replace("''", "'") for quoted in re.findall(r"'((?:[^']|'')+)'", text))
    yield from re.findall(r'"([^"]+)"', text)
    yield from re.findall(r"[^\s'\",;()]+\.\w+", text)
    yield unquote(text.partition(":///")[2].partition("?")[0])


def _is_among(path: str | os.PathLike[str], patterns: Iterable[str], or_inside: bool = False) -> bool:
    target = Path(path).resolve()
    for pattern in filter(None, patterns):
        pattern = os.path.expanduser(pattern)  # noqa: PTH111 (Path.expanduser raises on names like ~$book.xlsx)
        for name in [pattern, *glob.glob(pattern, recursive=True)]:  # noqa: PTH207 (it may be absolute)
            # Most are no file, and a long text is no name at all.
            with suppress(OSError, ValueError):
                if target.samefile(name) or (or_inside and target.is_relative_to(Path(name).resolve())):
                    return True
    return False

"""Data goes to stdout or a file; messages and progress go to stderr."""

import glob
import os
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bowsql import Result, UsageError
from bowsql.output import printable
from bowsql.output.result import counted, file_format

# Work that ends sooner shows no progress bar.
PATIENCE_SECONDS = 0.6


@dataclass(frozen=True)
class Output:
    format: str | None
    path: str | None
    quiet: bool

    @property
    def is_for_reading(self) -> bool:
        """Whether a person will read the rows, and so wants only the first few."""
        return self.path is None and self.format in (None, "table")

    def check(self, inputs: Iterable[str | None]) -> None:
        """Refuse before the work, rather than after it. An input is a file, a folder or a glob."""
        if not self.path:
            return
        file_format(self.path, self.format)
        if not (target := Path(self.path).resolve()).is_file():
            return
        with target.open("rb") as file:
            if file.read(12).endswith(b"DUCK"):
                raise UsageError(f"--output would replace the database {self.path}. Did you mean --db?")
        for given in filter(None, inputs):
            pattern = os.path.expanduser(given)  # noqa: PTH111 (Path.expanduser raises on names like ~$book.xlsx)
            paths = [pattern, *glob.glob(pattern, recursive=True)]  # noqa: PTH207 (the pattern may be absolute)
            if any(target.is_relative_to(Path(path).resolve()) for path in paths):
                raise UsageError(f"--output would replace {self.path}, which this command reads. Choose another file.")

    def show(self, result: Result, rows_by_default: bool = True) -> None:
        if self.path:
            result.write(self.path, self.format)
        elif rows_by_default or self.format:
            result.dump(sys.stdout, self.format or "table")
            sys.stdout.flush()
        self.tell(*result.notes, *[f"Wrote {counted(len(result), 'row')} to {self.path}."] * bool(self.path))

    def tell(self, *messages: str) -> None:
        for message in () if self.quiet else messages:
            say(message)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


@contextmanager
def progress_bar(enabled: bool) -> Iterator[Callable[[str, float | None], None] | None]:
    if not (enabled and sys.stderr.isatty()):
        yield None
        return
    step: tuple[str, float | None] = ("Working", None)
    finished = threading.Event()

    def hear(description: str, share: float | None) -> None:
        nonlocal step
        step = (description, share)

    def draw() -> None:
        if finished.wait(PATIENCE_SECONDS):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

        columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
        options = {"transient": True, "auto_refresh": False, "redirect_stdout": False, "redirect_stderr": False}
        with Progress(*columns, console=Console(stderr=True), **options) as bar:  # type: ignore[arg-type]
            task = bar.add_task("")
            while not finished.wait(0.1):
                description, share = step
                bar.tasks[0].total = None if share is None else 1.0001
                bar.update(task, description=description, completed=share or 0, refresh=True)

    drawer = threading.Thread(target=draw, daemon=True)
    drawer.start()
    try:
        yield hear
    finally:
        finished.set()
        drawer.join()

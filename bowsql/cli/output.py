"""Data goes to stdout or a file; messages and progress go to stderr."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime

from bowsql import Result
from bowsql.output import printable
from bowsql.output.result import counted

# Work that ends sooner shows no progress bar.
PATIENCE_SECONDS = 0.6


@dataclass(frozen=True)
class Output:
    format: str | None
    path: str | None
    quiet: bool
    verbose: bool

    @property
    def is_for_reading(self) -> bool:
        """Whether a person will read the rows, and so wants only the first few."""
        return self.path is None and self.format in (None, "table")

    def progress(self) -> AbstractContextManager[Callable[[str, float | None], None] | None]:
        return nullcontext(_step_printer()) if self.verbose else _progress_bar(not self.quiet)

    def show(self, result: Result, rows_by_default: bool = True) -> None:
        if self.path:
            result.write(self.path, self.format)
        elif rows_by_default or self.format:
            result.dump(sys.stdout, self.format or "table")
            sys.stdout.flush()
        self.tell(*result.notes, *[f"Wrote {counted(len(result), 'row')} to {self.path}."] * bool(self.path))
        if self.verbose:
            say(_stamped(f"Finished in {result.seconds:.2f} s"))

    def tell(self, *messages: str) -> None:
        for message in () if self.quiet else messages:
            say(message)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def stop_printing() -> None:
    """A reader such as `head` has seen all that it wants. What is left in the buffer would fail again at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stamped(message: str) -> str:
    return f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}"[:-3] + f"Z {message}"


def _step_printer() -> Callable[[str, float | None], None]:
    last = None

    def hear(description: str, _: float | None) -> None:
        nonlocal last
        # A running count in brackets is no new step.
        if (step := description.partition(" (")[0]) != last:
            say(_stamped(last := step))

    return hear


@contextmanager
def _progress_bar(enabled: bool) -> Iterator[Callable[[str, float | None], None] | None]:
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

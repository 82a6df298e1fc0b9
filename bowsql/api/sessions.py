"""What every command shares: one engine, and a session on it for each call."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial, wraps
from typing import TYPE_CHECKING, Any, ParamSpec

from bowsql.engines import open_engine
from bowsql.errors import NotFoundError, UsageError
from bowsql.output.result import Result
from bowsql.settings.durations import seconds
from bowsql.sources import import_readers

if TYPE_CHECKING:
    from bowsql.pipeline.session import Session
    from bowsql.pipeline.state import State


Arguments = ParamSpec("Arguments")


class Sessions:
    def __init__(
        self,
        database: Any,
        schema: str | None,
        threads: int | None,
        memory_limit: str | int | None,
        progress: Callable[[str, float | None], None] | None,
        wait: str | float | None = None,
    ) -> None:
        self.wait = seconds("--wait", wait) or 0.0
        self.engine = open_engine(database, schema, threads, memory_limit)
        self.schema = schema
        self._is_closed = False
        self.progress = progress or (lambda *_: None)
        # One connection runs all SQL, so threads take turns.
        self._turn = threading.RLock()
        self._running: Session | None = None

    def close(self) -> None:
        self._is_closed = True
        self.engine.close()

    @contextmanager
    def open(
        self, writes: str | None = None, may_be_new: bool = False, sources: Sequence[object] = ()
    ) -> Iterator["Session"]:
        """`writes` is the name of a command that may write."""
        from bowsql.api.following import upgrade
        from bowsql.pipeline.meanwhile import meanwhile
        from bowsql.pipeline.opening import open_session

        if self._is_closed:
            raise UsageError("This corpus is closed. Call bowsql.connect() again.")
        with self._turn, ExitStack() as stack:
            if self._running:
                yield self._joined(self._running, writes, may_be_new)
                return
            with meanwhile(partial(import_readers, sources) if sources else None):
                opening = open_session(self.engine, self.progress, writes, may_be_new, self.wait, upgrade)
                self._running = stack.enter_context(opening)
            try:
                yield self._running
            finally:
                self._running = None

    @staticmethod
    def _joined(running: "Session", writes: str | None, may_be_new: bool) -> "Session":
        """A source that a command is reading may itself ask the corpus, and sees it as it was."""
        if writes:
            raise UsageError(f"`{writes}` cannot run inside another command on the same corpus. Run them in turn.")
        if not (running.state.build or may_be_new):
            raise NotFoundError("There is no corpus to ask yet: its first build is still reading its source.")
        return running

    def stored_state(self) -> "State":
        """The corpus's state with its word lists, or the defaults if there is no corpus."""
        from bowsql.pipeline.state import State
        from bowsql.pipeline.store import read_state

        try:
            with self.open() as session:
                return read_state(session, with_synonyms=True)
        except NotFoundError:
            return State()


def timed(command: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Gives a command's result its duration."""

    @wraps(command)
    def call(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        started = time.perf_counter()
        result = command(*arguments, **options)
        result.seconds = time.perf_counter() - started
        return result

    return call

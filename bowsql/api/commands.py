"""What every command shares: one engine, and a session on it for each call."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from bowsql.engines import open_engine
from bowsql.errors import NotFoundError, UsageError
from bowsql.settings.durations import seconds
from bowsql.sources import import_readers

if TYPE_CHECKING:
    from bowsql.pipeline.session import Session
    from bowsql.pipeline.state import State


class Commands:
    def __init__(
        self,
        database: Any,
        schema: str | None,
        threads: int | None,
        memory_limit: str | int | None,
        progress: Callable[[str, float | None], None] | None,
        wait: str | float | None = None,
    ) -> None:
        self._wait = seconds("--wait", wait) or 0.0
        self._engine = open_engine(database, schema, threads, memory_limit)
        self._schema = schema
        self._is_closed = False
        self._progress = progress or (lambda *_: None)
        # One connection runs all SQL, so threads take turns.
        self._turn = threading.RLock()
        self._running: Session | None = None

    def close(self) -> None:
        """Close what `connect` opened. A connection that the caller passed stays open."""
        self._is_closed = True
        self._engine.close()

    @contextmanager
    def _session(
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
                opening = open_session(self._engine, self._progress, writes, may_be_new, self._wait, upgrade)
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

    def _stored_state(self) -> "State":
        """The corpus's state with its word lists, or the defaults if there is no corpus."""
        from bowsql.pipeline.state import State
        from bowsql.pipeline.store import read_state

        try:
            with self._session() as session:
                return read_state(session, with_synonyms=True)
        except NotFoundError:
            return State()

    @staticmethod
    def _flattened(ids: Iterable[object]) -> list[object]:
        """Ids, whether given one by one or in lists."""
        groups = (each if isinstance(each, Iterable) and not isinstance(each, str) else [each] for each in ids)
        return [value for group in groups for value in group]

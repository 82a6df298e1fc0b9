"""What every group of commands shares: one engine, and a session on it for each call."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from bowsql.engines import open_engine
from bowsql.errors import NotFoundError, UsageError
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
    ) -> None:
        self._engine = open_engine(database, schema, threads, memory_limit)
        self._schema = schema
        self._is_closed = False
        self._progress = progress or (lambda *_: None)
        # One connection runs all SQL, so threads take turns.
        self._turn = threading.Lock()

    def close(self) -> None:
        """Close what `connect` opened. A connection that the caller passed stays open."""
        self._is_closed = True
        self._engine.close()

    @contextmanager
    def _session(
        self, write: bool = False, may_be_new: bool = False, sources: Sequence[object] = ()
    ) -> Iterator["Session"]:
        from bowsql.pipeline.meanwhile import meanwhile
        from bowsql.pipeline.store import open_session

        if self._is_closed:
            raise UsageError("This corpus is closed. Call bowsql.connect() again.")
        with self._turn, ExitStack() as stack:
            with meanwhile(partial(import_readers, sources) if sources else None):
                session = stack.enter_context(open_session(self._engine, self._progress, write, may_be_new))
            yield session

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

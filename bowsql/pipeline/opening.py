"""Opening a corpus for one command: waiting for its lock, and migrating it if it is in an earlier format."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from bowsql.engines.base import Engine, ReadOnlyError
from bowsql.errors import BusyError, RefusedError
from bowsql.pipeline import store
from bowsql.pipeline.registry import FORMAT
from bowsql.pipeline.session import Progress, Session
from bowsql.pipeline.state import State

if TYPE_CHECKING:
    from bowsql.pipeline.migration import Upgrade

RETRY_SECONDS = 0.1


@contextmanager
def open_session(
    engine: Engine, progress: Progress, command: str | None, may_be_new: bool, wait: float, upgrade: "Upgrade"
) -> Iterator[Session]:
    """A transaction on the corpus, which writes if it has a `command`. Where there is none yet, `state.build` is 0."""
    session, write = Session(engine, State(), progress, command), command is not None
    while True:
        with _transaction(session, write, wait):
            version = engine.remembered("format", partial(store.stored_format, session))
            if version is None and not may_be_new:
                raise store.no_corpus(session)
            if version in (None, FORMAT):
                read = partial(store.read_state, session, with_synonyms=write)
                yield replace(session, state=engine.remembered("state", read)) if version else session
                return
        _migrate(replace(session, command="migrate"), wait, upgrade)


def _migrate(session: Session, wait: float, upgrade: "Upgrade") -> None:
    from bowsql.pipeline.migration import migrate

    try:
        with _transaction(session, write=True, wait=wait):
            # Another process may have done it meanwhile.
            if store.stored_format(session) != FORMAT:
                migrate(session, upgrade)
    except ReadOnlyError as error:
        raise RefusedError(
            "This corpus was stored by an earlier bowsql, and has to be upgraded once, which cannot be done from here. "
            f"Run `bowsql status` on it as its owner, where it can be written to. ({error})"
        ) from error


@contextmanager
def _transaction(session: Session, write: bool, wait: float) -> Iterator[None]:
    deadline = time.monotonic() + wait
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(session.engine.transaction(write))
                break
            except BusyError:
                if time.monotonic() >= deadline:
                    raise
                session.progress("Waiting for the database", None)
                time.sleep(RETRY_SECONDS)
        yield

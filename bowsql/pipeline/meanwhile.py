"""Loading code on a second core while the first waits for the database."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def meanwhile(prepare: Callable[[], object] | None) -> Iterator[None]:
    """Run `prepare` during the block. If it fails, so will the work that it prepares, which then says why."""
    with ThreadPoolExecutor(1, "bowsql") as pool:
        if prepare:
            pool.submit(prepare)
        yield

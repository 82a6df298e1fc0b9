"""Running tasks on several threads when each needs some things to itself."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from typing import TypeVar

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")


def run_exclusively(
    pool: Executor, tasks: Sequence[Task], needs: Callable[[Task], set[int]], work: Callable[[Task], Outcome]
) -> Iterator[Outcome]:
    """Every task's outcome. A thread takes the first waiting task that needs nothing which a running one holds."""
    waiting, held, changed = list(reversed(tasks)), set[int](), threading.Condition()

    def take() -> Task | None:
        free = (place for place in reversed(range(len(waiting))) if held.isdisjoint(needs(waiting[place])))
        return None if (place := next(free, None)) is None else waiting.pop(place)

    def run_one(_: object) -> Outcome:
        with changed:
            while (task := take()) is None:
                changed.wait()
            held.update(needs(task))
        try:
            return work(task)
        finally:
            with changed:
                held.difference_update(needs(task))
                changed.notify_all()

    return pool.map(run_one, tasks)

"""A list of steps, each one script. The same list runs a build and prints it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import groupby

from bowsql.engines.base import Engine
from bowsql.pipeline.session import Relation, Session, made_by

Relations = Mapping[str, Relation]
FEWEST_SPARED_ROWS = 3_000_000


class Rows(Enum):
    """What becomes of a step's rows."""

    INLINE = auto()
    SCRATCH = auto()
    STORED = auto()
    # They go to the kernel, and the step's result is what that returns.
    SENT = auto()


@dataclass(frozen=True)
class Step:
    script: str
    # The names of the relations that it reads, between spaces.
    reads: str
    rows: Rows = Rows.SCRATCH
    # By default its result is named after the script. A step that amends a relation takes over that one's name.
    result: str = ""
    values: Mapping[str, object] = field(default_factory=dict)
    doing: str | None = None
    calls_python: bool = False
    # For a large step that can spill to disk: the memory that it needs. See `Engine.sparing`.
    room: int | None = None
    # For a script that may have to run on a part of its input at a time.
    run: Callable[[Session, "Step", Relations], Relation] | None = None

    @property
    def makes(self) -> str:
        return self.result or made_by(self.script)

    def inputs(self, known: Relations) -> Relations:
        return {name: known[name] for name in self.reads.split()}


def room_for(rows: int, bytes_per_row: int) -> int | None:
    """A step's `room`, or None if it is too small to matter."""
    return rows * bytes_per_row if rows >= FEWEST_SPARED_ROWS else None


def not_stored(steps: Iterable[Step]) -> list[Step]:
    """The same steps, leaving the corpus's tables alone."""
    return [replace(step, rows=Rows.SCRATCH) if step.rows is Rows.STORED else step for step in steps]


def run_steps(session: Session, steps: Sequence[Step], given: Iterable[Relation], wanted: str) -> Relations:
    """The `wanted` relations. A scratch table that a step made is dropped as soon as nothing needs it."""
    known, made, waiting = {each.name: each for each in given}, list[Relation](), list(steps)
    for calls_python, run in groupby(steps, lambda step: step.calls_python):
        for group in [list(run)] if calls_python else ([step] for step in run):
            if group[0].doing:
                session.progress(group[0].doing, None)
            del waiting[: len(group)]
            needed = {*wanted.split(), *(name for step in waiting for name in step.reads.split())}
            results = _with_python(session, group, known, needed) if calls_python else [_run(session, group[0], known)]
            known |= {each.name: each for each in results}
            made += results
            # A subquery holds the names of the tables that it reads.
            in_use = " ".join(known[name] for name in needed & known.keys())
            session.drop(*(each for each in made if each not in in_use))
    return {name: known[name] for name in wanted.split()}


def _run(session: Session, step: Step, known: Relations) -> Relation:
    inputs = step.inputs(known)
    with session.engine.sparing(step.room):
        if step.run:
            return step.run(session, step, inputs).called(step.makes)
        run = session.stage if step.rows is Rows.SCRATCH else session.inline
        rows = run(step.script, **inputs, **step.values).called(step.makes)
        return session.produce(step.makes, rows) if step.rows is Rows.STORED else rows


def _with_python(session: Session, steps: Sequence[Step], known: Relations, needed: set[str]) -> list[Relation]:
    """These run wherever the engine can call Python. What they read goes there, and what is `needed` comes back."""

    def run_on(host: Engine, given: Mapping[str, str]) -> dict[str, str]:
        relations = [Relation(name, rows) for name, rows in given.items()]
        wanted = " ".join(sorted(needed & {step.makes for step in steps}))
        return dict(run_steps(replace(session, engine=host), plain, relations, wanted))

    plain = [replace(step, calls_python=False) for step in steps]
    read = {name: known[name] for step in steps for name in step.reads.split() if name in known}
    made = session.engine.run_with_functions(session.state.analyzer(), read, run_on)
    return [Relation(name, rows) for name, rows in made.items()]

"""The bridge to the kernel: weights go out as Arrow tables, and candidate pairs come back."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.engines.base import PAIR_SCHEMA, BlockFunction, BlockJob, pair_blocks
from bowsql.kernel import Keep, TooManyPairsError
from bowsql.kernel.rule import BILLION
from bowsql.pipeline.scoring.job import Job
from bowsql.pipeline.session import Relation, Session

if TYPE_CHECKING:
    from bowsql.kernel.vectors import Weights


def load_kernel() -> None:
    """What a first `nominate` would otherwise wait for. Arrow imports `numpy.ma` when it is given an array."""
    import_module("numpy.ma")
    import_module("bowsql.kernel.nominate").load()


def nominate(session: Session, job: Job, script: str, blocks: int, most_pairs: int) -> Relation:
    """A scratch table of the pairs that the job can keep. With several blocks, it holds each block's best."""
    block_pairs = len(pair_blocks(blocks, job.right is None))
    function = partial(nominate_block, job.keep, _floors(session, job), job.right is None, most_pairs, block_pairs)
    return run_on_weights(session, job, script, blocks, function)


def run_on_weights(session: Session, job: Job, script: str, blocks: int, function: BlockFunction) -> Relation:
    """A scratch table of the pairs that `function` names, given the job's weights a pair of blocks at a time."""

    def weights(rows: Relation, block: int | None) -> str:
        if block is not None and blocks > 1:
            rows = session.inline("scoring/block", rows=rows, column="bowsql_doc", blocks=blocks, block=block)
        return session.sql(script, left=rows)

    work = BlockJob(function, partial(weights, job.left), partial(weights, job.right) if job.right else None, blocks)
    report = partial(session.progress, "Finding candidate pairs")
    return Relation("candidates", session.engine.run_kernel(work, report))


def as_arrays(fetch: Callable[[], pa.Table]) -> "Weights":
    from bowsql.kernel.vectors import Weights

    table = fetch().combine_chunks()
    return Weights(*(table[name].to_numpy() for name in Weights._fields))


def nominate_block(
    keep: Keep,
    floors: NDArray[np.float64] | None,
    within_one_set: bool,
    most_pairs: int,
    block_pairs: int,
    sides: Sequence[Callable[[], pa.Table]],
    threads: int,
    progress: Callable[[float], None],
) -> pa.Table:
    """Runs wherever the engine runs Python. Every block is a fair sample, and so gets its share of `most_pairs`."""
    from bowsql.kernel import nominate as kernel

    try:
        sets = [partial(as_arrays, fetch) for fetch in sides]
        pairs = kernel.nominate(
            sets, keep, threads=threads, most_pairs=most_pairs // block_pairs, progress=progress, right_floors=floors
        )
    except TooManyPairsError as error:
        raise TooManyPairsError(error.estimate * block_pairs) from None
    a, b, scores = pairs.T
    if within_one_set and len(sides) == 2:
        a, b = a.clip(min=b), b.clip(max=a)
    return pa.table([a, b, scores / BILLION], schema=PAIR_SCHEMA)


def _floors(session: Session, job: Job) -> NDArray[np.float64] | None:
    """By document number."""
    if job.floors is None or not job.keep.both_sides:
        return None
    rows, floors = session.read(job.floors), np.zeros(session.state.numbering.next_doc + job.choosers)
    floors[rows["doc"].to_numpy()] = rows["floor"].to_numpy()
    return floors

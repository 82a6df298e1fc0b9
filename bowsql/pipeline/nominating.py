"""The bridge to the kernel: weights go out as Arrow tables, and candidate pairs come back."""

from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

import pyarrow as pa

from bowsql.engines.base import PAIR_SCHEMA, BlockJob, pair_blocks
from bowsql.kernel import Keep, TooManyPairsError
from bowsql.kernel.rule import BILLION
from bowsql.pipeline.session import Session


def load_kernel() -> None:
    """What a first `nominate` would otherwise wait for. Arrow imports `numpy.ma` when it is given an array."""
    import_module("numpy.ma")
    import_module("bowsql.kernel.nominate").load()


def nominate(session: Session, keep: Keep, left: str, right: str | None, blocks: int, most_pairs: int) -> str:
    """A scratch table of the pairs that `keep` can keep. With several blocks, it holds each block's best."""

    def weights(vectors: str) -> Callable[[int | None], str]:
        return lambda block: session.sql(
            "build/70_weights", vectors=vectors, blocks=blocks, block=block if blocks > 1 else None
        )

    def report(share: float) -> None:
        session.progress("Finding candidate pairs", share)

    block_pairs = len(pair_blocks(blocks, right is None))
    function = partial(nominate_block, keep, right is None, most_pairs, block_pairs)
    return session.engine.run_kernel(
        BlockJob(function, weights(left), weights(right) if right else None, blocks), report
    )


def nominate_block(
    keep: Keep,
    within_one_set: bool,
    most_pairs: int,
    block_pairs: int,
    sides: Sequence[Callable[[], pa.Table]],
    threads: int,
    progress: Callable[[float], None],
) -> pa.Table:
    """Runs wherever the engine runs Python. Every block is a fair sample, and so gets its share of `most_pairs`."""
    from bowsql.kernel import nominate as kernel
    from bowsql.kernel.vectors import Weights

    def arrays(fetch: Callable[[], pa.Table]) -> Weights:
        table = fetch().combine_chunks()
        return Weights(*(table[name].to_numpy() for name in Weights._fields))

    try:
        sets = [partial(arrays, fetch) for fetch in sides]
        pairs = kernel.nominate(sets, keep, threads=threads, most_pairs=most_pairs // block_pairs, progress=progress)
    except TooManyPairsError as error:
        raise TooManyPairsError(error.estimate * block_pairs) from None
    a, b, scores = pairs.T
    if within_one_set and len(sides) == 2:
        a, b = a.clip(min=b), b.clip(max=a)
    return pa.table([a, b, scores / BILLION], schema=PAIR_SCHEMA)

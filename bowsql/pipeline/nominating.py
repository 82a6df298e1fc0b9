"""The bridge to the kernel: weights go out as Arrow tables, and candidate pairs come back."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

import pyarrow as pa

from bowsql.engines.base import PAIR_SCHEMA, BlockJob
from bowsql.kernel import Keep
from bowsql.pipeline.session import Session

# From about this much text on, the plain self-join loses to the kernel.
KERNEL_TEXT_BYTES = 3_000_000


def expect_text(session: Session, size: int) -> None:
    """If this much text will need the kernel, start loading its compiler now, beside the SQL steps."""
    settings = session.settings
    if size >= KERNEL_TEXT_BYTES and settings.method != "sql" and (settings.top_k or settings.min_similarity):
        _start_loading()


def nominate(session: Session, keep: Keep, left: str, right: str | None, blocks: int, most_pairs: int) -> str:
    """A scratch table of the pairs that `keep` can keep. With several blocks, it holds each block's best."""

    def weights(vectors: str) -> Callable[[int | None], str]:
        return lambda block: session.sql(
            "build/71_weights", vectors=vectors, blocks=blocks, block=block if blocks > 1 else None
        )

    def report(share: float) -> None:
        session.progress("Finding candidate pairs", share)

    block_pairs = blocks * blocks if right else blocks * (blocks + 1) // 2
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
    from bowsql.kernel import TooManyPairsError
    from bowsql.kernel import nominate as kernel
    from bowsql.kernel.tiles import BILLION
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


@cache
def _start_loading() -> None:
    def load() -> None:
        # If this fails, so will the real call, which reports it.
        with suppress(Exception):
            from bowsql.kernel.nominate import warm_up

            warm_up()

    # Not a daemon: an interpreter that exits while LLVM is at work may crash.
    threading.Thread(target=load, name="bowsql kernel").start()

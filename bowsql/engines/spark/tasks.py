"""What Spark's executors run: the analyser's functions and the kernel."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bowsql.engines.base import BlockFunction


def on_series(function: Callable[[pa.Array], pa.Array], texts: Any) -> Any:
    return function(pa.array(texts, pa.string(), from_pandas=True)).to_pandas()


def run_tasks(
    function: BlockFunction, blocks: int, within_one_set: bool, threads: int, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Rows of engines/spark/tasks, sorted by task, to the kernel's pairs. One task is held at a time."""
    for task, parts in groupby(_by_task(batches), key=lambda part: part["task"][0].as_py()):
        rows = pa.Table.from_batches(parts)
        first, second = divmod(task, blocks)
        sides = [True] if within_one_set and first == second else [True, False]
        yield from function([partial(_weights, rows, side) for side in sides], threads, lambda _: None).to_batches()


def _by_task(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    for batch in batches:
        for task in batch["task"].unique():
            yield batch.filter(pc.equal(batch["task"], task))


def _weights(rows: pa.Table, is_left: bool) -> pa.Table:
    side = rows.filter(pc.equal(rows["is_left"], is_left))
    cells = side["cells"].combine_chunks()
    term, weight = cells.flatten().flatten()
    return pa.table({"doc": side["doc"].take(pc.list_parent_indices(cells)), "term": term, "weight": weight})

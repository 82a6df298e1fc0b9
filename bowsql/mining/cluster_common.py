"""What `cluster` and `topics` share: checking options, numbering groups, and listing their words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError, UsageError, require
from bowsql.mining.weights import Weights
from bowsql.pipeline.session import Session
from bowsql.result import counted

WORDS_SHOWN = 8
LARGEST_SEED = 2**32 - 1

Labels = NDArray[np.integer]


def whole_number(option: str, value: object, least: int = 1, most: int = 2**31 - 1) -> int:
    text = str(value).strip()
    if not (text.isdecimal() and len(text) < 20 and least <= int(text) <= most):
        raise UsageError(f"{option} takes a whole number from {least} to {most:,}, not {value!r}.")
    return int(text)


def check_enough_documents(session: Session, parts: Mapping[int, Weights], k: int | None) -> None:
    largest = max((len(weights.docs) for weights in parts.values()), default=0)
    if not largest:
        raise RefusedError("No document has a weighted term. See what the settings leave with `bowsql analyze TEXT`.")
    if k and k > largest:
        holder = "largest partition" if session.settings.partition_by else "corpus"
        raise UsageError(
            f"-k {k} is too large: the {holder} has {counted(largest, 'document')} with terms. "
            f"Give -k {largest} or less."
        )


@contextmanager
def solver_threads(session: Session, solver: str) -> Iterator[None]:
    """Hold a solver to --threads. Only loaded libraries can be limited, so its module is imported first."""
    require(solver, "mining")
    with require("threadpoolctl", "mining").threadpool_limits(session.engine.resources.thread_limit):
        yield


def numbers_by_size(sizes: Labels) -> NDArray[np.int32]:
    """Numbers from 1, the largest first. Equal sizes keep their order."""
    return (np.argsort(np.argsort(-sizes, kind="stable")) + 1).astype(np.int32)


def with_words(groups: pa.Table, words: pa.Table) -> pa.Table:
    """Both tables start with a group's number. Each group's words become its third column."""
    listed = defaultdict(list)
    for group, word in zip(words.column(0).to_pylist(), words["word"].to_pylist(), strict=True):
        listed[group].append(word)
    texts = [", ".join(listed[group]) for group in groups.column(0).to_pylist()]
    return groups.add_column(2, "words", pa.array(texts, pa.string()))

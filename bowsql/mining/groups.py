"""What clusters and topics have in common: how they are numbered, and shown by their words."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import count

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.errors import RefusedError, UsageError
from bowsql.mining.weights import Weights
from bowsql.output.result import counted
from bowsql.pipeline.session import Session

WORDS_SHOWN = 8

Labels = NDArray[np.integer]
Resemblance = tuple[int, int, float]
"""A new group's position, an old group's number, and how alike the two are."""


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


def number_groups(
    sizes: NDArray[np.integer], resemblances: Iterable[Resemblance] = (), old: Iterable[int] = ()
) -> NDArray[np.int32]:
    """An old number goes to the group most like its holder. The rest get the lowest new ones, the largest first."""
    numbers, passed_on = np.zeros(len(sizes), np.int32), set[int]()
    for group, number, _ in sorted(resemblances, key=lambda each: (-each[2], each[1], each[0])):
        if not numbers[group] and number not in passed_on:
            numbers[group] = number
            passed_on.add(number)
    taken = passed_on.union(old)
    by_size = np.argsort(-sizes, kind="stable")
    rest = by_size[numbers[by_size] == 0]
    numbers[rest] = np.fromiter((number for number in count(1) if number not in taken), np.int32, len(rest))
    return numbers


def joined_words(groups: pa.ChunkedArray, words: pa.Table) -> pa.Array:
    """Each group's words as one text. The first column of `words` is the group."""
    listed = defaultdict(list)
    for group, word in zip(words.column(0).to_pylist(), words["word"].to_pylist(), strict=True):
        listed[group].append(word)
    return pa.array([", ".join(listed[group]) for group in groups.to_pylist()], pa.string())

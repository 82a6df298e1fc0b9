"""What clusters and topics have in common: both are numbered by size and shown by their words."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

WORDS_SHOWN = 8

Labels = NDArray[np.integer]


def numbers_by_size(sizes: NDArray[np.integer]) -> NDArray[np.int32]:
    """Numbers from 1, the largest first. Equal sizes keep their order."""
    return (np.argsort(np.argsort(-sizes, kind="stable")) + 1).astype(np.int32)


def with_words(groups: pa.Table, words: pa.Table) -> pa.Table:
    """Both tables start with a group's number. Each group's words become its third column."""
    listed = defaultdict(list)
    for group, word in zip(words.column(0).to_pylist(), words["word"].to_pylist(), strict=True):
        listed[group].append(word)
    texts = [", ".join(listed[group]) for group in groups.column(0).to_pylist()]
    return groups.add_column(2, "words", pa.array(texts, pa.string()))

"""What clusters and topics have in common: both are numbered by size and shown by their words."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from bowsql.pipeline.session import Session

WORDS_SHOWN = 8
_OWN_COLUMNS = (
    "cluster size words typical_id typical_title step left_id right_id left_step right_step topic weight documents"
)

Labels = NDArray[np.integer]


def numbers_by_size(sizes: NDArray[np.integer]) -> NDArray[np.int32]:
    """Numbers from 1, the largest first. Equal sizes keep their order."""
    return (np.argsort(np.argsort(-sizes, kind="stable")) + 1).astype(np.int32)


def partition_column(session: Session) -> str | None:
    """What results call the partition: by its own name, unless that is one of theirs, as `topic` may well be."""
    name = session.settings.partition_by
    return f"partition_{name}" if name and name.lower() in _OWN_COLUMNS.split() else name


def with_words(groups: pa.Table, words: pa.Table) -> pa.Table:
    """Both tables start with a group's number. Each group's words become its third column."""
    listed = defaultdict(list)
    for group, word in zip(words.column(0).to_pylist(), words["word"].to_pylist(), strict=True):
        listed[group].append(word)
    texts = [", ".join(listed[group]) for group in groups.column(0).to_pylist()]
    return groups.add_column(2, "words", pa.array(texts, pa.string()))

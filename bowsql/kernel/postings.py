"""Each short text's best documents, found by adding up the documents of its few terms. No vector need have length 1."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from bowsql.kernel.compiled import compiled
from bowsql.kernel.rule import BILLION
from bowsql.kernel.vectors import Doubles, Integers, Rows, Weights, read_only

TEXTS_PER_TASK = 256


def load() -> None:
    """Load or compile the machine code, which a first call would otherwise wait for."""
    one = Weights(np.zeros(1, np.int32), np.zeros(1, np.int32), np.ones(1))
    best_documents(one, one, 1, None, 1)


def best_documents(
    texts: Weights,
    documents: Weights,
    best: int,
    places: Integers | None,
    threads: int,
    progress: Callable[[float], None] = lambda _: None,
) -> tuple[Integers, Integers]:
    """Pairs of a text and a document. All weights are positive. A tie goes to the smaller number or `places` entry."""
    if not (len(texts.doc) and len(documents.doc)):
        return np.empty(0, np.int32), np.empty(0, np.int32)
    texts, documents = (Weights._make(map(read_only, side)) for side in (texts, documents))
    size, terms = int(documents.doc.max()) + 1, int(max(texts.term.max(), documents.term.max())) + 1
    order = np.arange(size, dtype=np.int32) if places is None else places
    by_text = _grouped(texts.doc, texts.term, texts.weight, int(texts.doc.max()) + 1)
    by_term = _grouped(documents.term, documents.doc, documents.weight, terms)
    chosen = np.full((len(by_text[0]) - 1, min(best, size)), -1, np.int32)

    def choose(first: int) -> None:
        _choose(by_text, by_term, order, first, chosen[first : first + TEXTS_PER_TASK])

    pool = ThreadPoolExecutor(threads)
    try:
        for done, _ in enumerate(pool.map(choose, range(0, len(chosen), TEXTS_PER_TASK))):
            progress(done * TEXTS_PER_TASK / len(chosen))
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
    return np.nonzero(chosen >= 0)[0].astype(np.int32), chosen[chosen >= 0]


_Groups = tuple[Rows, Integers, Doubles]


@compiled
def _grouped(keys: Integers, members: Integers, weights: Doubles, size: int) -> _Groups:
    """Where each key's members start, and the members and their weights in that order."""
    starts = np.zeros(size + 2, np.int64)
    for key in keys:
        starts[key + 2] += 1
    starts = np.cumsum(starts)
    sorted_members, sorted_weights = np.empty_like(members), np.empty_like(weights)
    for row, key in enumerate(keys):
        place = starts[key + 1]
        sorted_members[place], sorted_weights[place] = members[row], weights[row]
        starts[key + 1] += 1
    return starts[:-1], sorted_members, sorted_weights


@compiled
def _choose(by_text: _Groups, by_term: _Groups, order: Integers, first: int, chosen: Integers) -> None:
    text_starts, terms, text_weights = by_text
    starts, docs, weights = by_term
    sums, last = np.zeros(len(order)), chosen.shape[1] - 1
    for row in range(len(chosen)):
        cells = range(text_starts[first + row], text_starts[first + row + 1])
        for cell in cells:
            for posting in range(starts[terms[cell]], starts[terms[cell] + 1]):
                sums[docs[posting]] += text_weights[cell] * weights[posting]
        # The best so far, in order, with their scores in billionths. A sum below `floor` cannot join them.
        best, scores, floor = chosen[row], np.zeros(last + 1, np.int64), 0.5 / BILLION
        for cell in cells:
            for posting in range(starts[terms[cell]], starts[terms[cell] + 1]):
                doc = docs[posting]
                total, sums[doc] = sums[doc], 0.0
                if total < floor:
                    continue
                score, place = int(total * BILLION + 0.5), last + 1
                while place and (
                    score > scores[place - 1] or (score == scores[place - 1] and order[doc] < order[best[place - 1]])
                ):
                    place -= 1
                    if place < last:
                        best[place + 1], scores[place + 1] = best[place], scores[place]
                if place <= last:
                    best[place], scores[place] = doc, score
                    floor = max(floor, (scores[last] - 1) / BILLION)

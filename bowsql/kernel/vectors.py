"""Documents as rows of a sparse matrix, and the copies among them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bowsql.kernel.compiled import compiled

Integers = NDArray[np.int32]
Positions = NDArray[np.uint32]
Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]
Hashes = NDArray[np.uint64]
Rows = NDArray[np.intp]


class Weights(NamedTuple):
    """Document numbers, term numbers and weights, in any order. No document is longer than 1."""

    doc: Integers
    term: Integers
    weight: Doubles


class Vectors(NamedTuple):
    """Row `i` belongs to document `docs[i]` and spans `starts[i]:starts[i + 1]`. Documents ascend."""

    docs: Integers
    starts: Positions
    terms: Positions
    weights: Doubles
    # Of each row, whatever the order of its terms.
    hashes: Hashes


def gather_shared_terms(sets: list[Weights], signed_terms: int) -> tuple[list[Vectors], Positions, int]:
    """The sets with only the terms that can join a pair, those terms' frequencies, and how many of them are signed.

    The terms get new numbers: first the signed ones, then the others from the commonest.
    """
    sets = [Weights(*map(read_only, weights)) for weights in sets]
    size = max(int(weights.term.max(initial=0)) for weights in sets) + 1
    counts = [np.zeros(size, np.uint32) for _ in sets]
    for weights, count in zip(sets, counts, strict=True):
        _count_values(weights.term, count)
    shared = np.flatnonzero(counts[0] > 1 if len(sets) == 1 else (counts[0] > 0) & (counts[1] > 0))
    signed, positive = shared[shared < signed_terms], shared[shared >= signed_terms]
    shared = np.append(signed, positive[np.argsort(~counts[-1][positive], kind="stable")])
    renumbered = np.full(size, -1, np.int32)
    renumbered[shared] = np.arange(len(shared))

    def gather(weights: Weights, total: int) -> Vectors:
        docs = int(weights.doc.max(initial=0)) + 1
        starts, hashes = np.zeros(docs + 2, np.uint32), np.zeros(docs, np.uint64)
        terms, values = np.empty(total, np.uint32), np.empty(total)
        _gather(weights, renumbered, starts, terms, values, hashes)
        filled = np.flatnonzero(np.diff(starts[:-1])).astype(np.int32)
        return Vectors(filled, np.append(starts[filled], starts[docs]), terms, values, hashes[filled])

    totals = (int(count[shared].sum()) for count in counts)
    return list(map(gather, sets, totals)), counts[-1][shared], len(signed)


def find_extra_copies(vectors: Vectors, best: int, terms: int) -> Rows:
    """For each row, its original: the row whose neighbours it shares. That is itself, unless it is an extra copy.

    Ties go to the smaller id, so of many equal rows only the first `best + 1` can be anyone's neighbour, and the
    rest have the neighbours of the last of those. Leaving them out keeps a corpus of copies linear.
    """
    # Sorting the values alone is many times quicker, and mostly shows that no row has so many copies.
    ascending = np.sort(vectors.hashes)
    crowded = ascending[best + 1 :][ascending[best + 1 :] == ascending[: -best - 1]]
    # As `isin`, which would sort all the hashes again.
    order = np.flatnonzero(np.searchsorted(crowded, vectors.hashes, "right") > np.searchsorted(crowded, vectors.hashes))
    order = order[np.argsort(vectors.hashes[order], kind="stable")]
    originals = np.arange(len(vectors.docs))
    _find_extra_copies(vectors, order, best, np.zeros(terms), originals)
    return originals


def read_only(array: Any) -> NDArray[Any]:
    """As Arrow's arrays are. numba would compile a function once more for writable ones."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@compiled
def _count_values(values: Integers, counts: Positions) -> None:
    for value in values:
        counts[value] += 1


@compiled
def _gather(
    given: Weights, renumbered: Integers, starts: Positions, terms: Positions, weights: Doubles, hashes: Hashes
) -> None:
    doc, term, weight = given
    for i in range(len(doc)):
        starts[doc[i] + 2] += renumbered[term[i]] >= 0
    for i in range(2, len(starts)):
        starts[i] += starts[i - 1]
    for i in range(len(doc)):
        if renumbered[term[i]] >= 0:
            place = starts[doc[i] + 1]
            starts[doc[i] + 1] += 1
            terms[place], weights[place] = renumbered[term[i]], weight[i]
            mixed = np.uint64((np.int64(term[i]) << 32) + np.int64(weight[i] * 2.0**31)) * np.uint64(0x9E3779B97F4A7C15)
            hashes[doc[i]] += (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)


@compiled
def _find_extra_copies(vectors: Vectors, order: Rows, best: int, spread: Doubles, originals: Rows) -> None:
    _, starts, terms, weights, hashes = vectors
    copies, last = 0, 0
    for row in order:
        alike = copies > 0 and hashes[row] == hashes[last]
        alike = alike and starts[row + 1] - starts[row] == starts[last + 1] - starts[last]
        if alike:
            for p in range(starts[last], starts[last + 1]):
                spread[terms[p]] = weights[p]
            # SQL sums a length in any order, so the weights of copies may differ in their last bits.
            for p in range(starts[row], starts[row + 1]):
                alike = alike and abs(spread[terms[p]] - weights[p]) <= 1e-14
            for p in range(starts[last], starts[last + 1]):
                spread[terms[p]] = 0.0
        copies = copies + 1 if alike else 1
        if copies <= best + 1:
            last = row
        originals[row] = last

"""The kernel against brute force, on arrays."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bowsql.kernel import Keep, TooManyPairsError
from bowsql.kernel.nominate import nominate
from bowsql.kernel.vectors import Weights


def random_matrix(rng, rows, terms, length):
    """Zipf-like counts, with empty rows and many copies."""
    matrix = np.zeros((rows, terms))
    likelihood = 1 / np.arange(1, terms + 1)
    for row in matrix:
        np.add.at(row, rng.choice(terms, rng.integers(0, length + 1), p=likelihood / likelihood.sum()), 1)
    matrix[rng.random(rows) < 0.3] = matrix[0]
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-300)


def as_weights(rng, matrix):
    doc, term = np.nonzero(matrix)
    order = rng.permutation(len(doc))
    return Weights(doc[order].astype(np.int32), term[order].astype(np.int32), matrix[doc, term][order])


def brute_force(left, right, keep):
    scores = np.floor(left @ (left if right is None else right).T * 1e9 + 0.5)
    if right is None:
        np.fill_diagonal(scores, 0)
    eligible = (scores > 0) & (scores / 1e9 >= keep.floor)
    always = eligible & (scores / 1e9 >= (np.inf if keep.all_from is None else keep.all_from))

    def best(scores):
        ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
        return (ranks < keep.best) & (scores > 0)

    rest = scores * (eligible & ~always)
    kept = always | best(rest) | (best(rest.T).T & (keep.both_sides or right is None))
    return {(a, b): scores[a, b] for a, b in zip(*np.nonzero(np.tril(kept) if right is None else kept), strict=True)}


thresholds = st.sampled_from([0.0, 0.1, 0.5, 0.7, 0.9, 1.0])
rules = st.one_of(
    st.builds(Keep, st.sampled_from([1, 2, 5, 300]), thresholds, st.none(), st.booleans()),
    st.builds(Keep.of, st.none(), thresholds),
    st.builds(Keep, st.just(1), st.just(0.0), thresholds),
)


@settings(max_examples=300)
@given(
    seed=st.integers(0, 2**32),
    shape=st.sampled_from([(3, 2, 2), (40, 5, 3), (90, 400, 4), (300, 60, 30), (600, 3000, 3)]),
    keep=rules,
    two_sets=st.booleans(),
    tile_size=st.sampled_from([None, 33, 64, 257]),
    threads=st.integers(1, 4),
)
def test_the_kernel_names_exactly_the_kept_pairs(seed, shape, keep, two_sets, tile_size, threads):
    rng = np.random.default_rng(seed)
    left = random_matrix(rng, *shape)
    right = random_matrix(rng, shape[0] // 2 + 1, *shape[1:]) if two_sets else None
    sets = [partial(as_weights, rng, matrix) for matrix in (left, right) if matrix is not None]
    pairs = nominate(sets, keep, threads=threads, most_pairs=10**9, tile_size=tile_size).tolist()
    found = {(a, b): score for a, b, score in pairs}
    assert len(found) == len(pairs)
    assert found == brute_force(left, right, keep)


def test_too_many_pairs_are_estimated_before_they_are_listed():
    rng = np.random.default_rng(0)
    matrix = random_matrix(rng, 3000, 50, 10)
    actual = np.count_nonzero(np.tril(matrix @ matrix.T >= 0.5, -1))
    with pytest.raises(TooManyPairsError) as refusal:
        nominate([lambda: as_weights(rng, matrix)], Keep.of(None, 0.5), threads=2, most_pairs=10_000)
    assert refusal.value.estimate == pytest.approx(actual, rel=0.25)

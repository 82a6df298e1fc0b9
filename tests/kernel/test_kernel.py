"""The kernel against brute force, on arrays."""

from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bowsql.kernel import Keep, TooManyPairsError, bundles
from bowsql.kernel.nominate import nominate
from bowsql.kernel.search import Search
from bowsql.kernel.tiles import Layout
from bowsql.kernel.vectors import Weights


def random_matrix(rng, rows, terms, length):
    """Zipf-like counts, with empty rows and many copies."""
    matrix = np.zeros((rows, terms))
    likelihood = 1 / np.arange(1, terms + 1)
    for row in matrix:
        np.add.at(row, rng.choice(terms, rng.integers(0, length + 1), p=likelihood / likelihood.sum()), 1)
    matrix[rng.random(rows) < 0.3] = matrix[0]
    return matrix / np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-300)


def with_signed_terms(rng, matrix, count):
    """Most rows get signed terms in front, some of which cancel the rest. Copies stay copies."""
    signed = np.round(np.sin(matrix @ rng.normal(0, 9, (matrix.shape[1], count))), rng.choice([0, 9]))
    signed[np.sin(matrix @ rng.normal(0, 9, matrix.shape[1])) > 0.8] = 0
    whole = np.hstack([signed * rng.choice([0.001, 0.3, 30]), matrix])
    return whole / np.maximum(np.linalg.norm(whole, axis=1, keepdims=True), 1e-300)


def as_weights(rng, matrix):
    doc, term = np.nonzero(matrix)
    order = rng.permutation(len(doc))
    return Weights(doc[order].astype(np.int32), term[order].astype(np.int32), matrix[doc, term][order])


def brute_force(left, right, keep, right_floors=None):
    scores = np.floor(left @ (left if right is None else right).T * 1e9 + 0.5)
    if right is None:
        np.fill_diagonal(scores, 0)
    eligible = (scores > 0) & (scores / 1e9 >= keep.floor)
    always = eligible & (scores / 1e9 >= (np.inf if keep.all_from is None else keep.all_from))

    def best(scores):
        ranks = np.argsort(np.argsort(-scores, axis=1, kind="stable"), axis=1)
        return (ranks < keep.best) & (scores > 0)

    rest = scores * (eligible & ~always)
    for_right = rest if right_floors is None else rest * (rest / 1e9 >= right_floors)
    kept = always | best(rest) | (best(for_right.T).T & (keep.both_sides or right is None))
    return {(a, b): scores[a, b] for a, b in zip(*np.nonzero(np.tril(kept) if right is None else kept), strict=True)}


thresholds = st.sampled_from([0.0, 0.1, 0.5, 0.7, 0.9, 1.0])
rules = st.one_of(
    st.builds(Keep, st.sampled_from([1, 2, 5, 300]), thresholds, st.none(), st.booleans()),
    st.builds(Keep.of, st.none(), thresholds),
    st.builds(Keep, st.just(1), st.just(0.0), thresholds),
)
searches = {
    "seed": st.integers(0, 2**32),
    "shape": st.sampled_from([(3, 2, 2), (40, 5, 3), (90, 400, 4), (300, 60, 30), (600, 3000, 3)]),
    "tile_size": st.sampled_from([None, 33, 64, 257]),
    "threads": st.integers(1, 4),
}


def check(rng, left, right, keep, **options):
    sets = [partial(as_weights, rng, matrix) for matrix in (left, right) if matrix is not None]
    pairs = nominate(sets, keep, most_pairs=10**9, **options).tolist()
    found = {(a, b): score for a, b, score in pairs}
    assert len(found) == len(pairs)
    assert found == brute_force(left, right, keep, options.get("right_floors"))


@settings(max_examples=300)
@given(keep=rules, two_sets=st.booleans(), **searches)
def test_the_kernel_names_exactly_the_kept_pairs(seed, shape, keep, two_sets, tile_size, threads):
    rng = np.random.default_rng(seed)
    left = random_matrix(rng, *shape)
    right = random_matrix(rng, shape[0] // 2 + 1, *shape[1:]) if two_sets else None
    check(rng, left, right, keep, threads=threads, tile_size=tile_size)


@settings(max_examples=120)
@given(keep=rules, few=st.sampled_from([1, 7, 300]), **searches)
def test_a_right_document_chooses_only_pairs_that_reach_its_floor(seed, shape, keep, few, tile_size, threads):
    rng = np.random.default_rng(seed)
    right = random_matrix(rng, *shape)
    left = np.vstack([random_matrix(rng, few, *shape[1:]), right[:2]])
    # Floors that tie with a score, or miss it by a billionth. Copies get different ones.
    floors = np.floor((right * left[rng.integers(len(left), size=len(right))]).sum(axis=1) * 1e9 + 0.5)
    floors = (floors + rng.choice([-1e9, -1, 0, 0, 1, np.inf], len(right))) / 1e9
    check(rng, left, right, replace(keep, both_sides=True), right_floors=floors, threads=threads, tile_size=tile_size)


@settings(max_examples=250)
@given(keep=rules, two_sets=st.booleans(), bundle=st.sampled_from([2, 4, 8]), hope=thresholds, **searches)
def test_bundles_and_any_hoped_floor_miss_no_pair(seed, shape, keep, two_sets, bundle, hope, tile_size, threads):
    rng = np.random.default_rng(seed)
    left = random_matrix(rng, *shape)
    right = random_matrix(rng, shape[0] // 2 + 1, *shape[1:]) if two_sets else None
    floor = keep.floor if two_sets or keep.all_from is not None else max(keep.floor, hope)
    with patch("bowsql.kernel.nominate.choose_bundles", return_value=(bundle, floor)):
        check(rng, left, right, keep, threads=threads, tile_size=tile_size)


@pytest.mark.parametrize(
    ("keep", "copies", "is_bundled"), [(Keep(3), 1, False), (Keep(3), 5, True), (Keep.of(None, 0.6), 1, True)]
)
def test_bundles_are_chosen_where_only_high_scores_matter(keep, copies, is_bundled):
    rng = np.random.default_rng(0)
    matrix = np.tile(rng.random((4000 // copies, 800)) < 0.05, (copies, 1)) * rng.uniform(1, 1.2, (4000, 800))
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    with (
        patch.multiple(bundles, FEWEST_PAIRS=0, MOST_REACHING=0.02),
        patch("bowsql.kernel.nominate.Search", wraps=Search) as search,
    ):
        check(rng, matrix, None, keep, threads=2)
    (layout,) = (each for each in search.call_args.args if isinstance(each, Layout))
    assert (layout.bundle > 1) == is_bundled


@settings(max_examples=150)
@given(keep=rules, two_sets=st.booleans(), count=st.sampled_from([1, 3, 48, 200]), **searches)
def test_signed_terms_miss_no_pair(seed, shape, keep, two_sets, count, tile_size, threads):
    rng = np.random.default_rng(seed)
    matrix = with_signed_terms(rng, random_matrix(rng, *shape), count)
    left, right = (matrix[::3], matrix[1::2]) if two_sets else (matrix, None)
    check(rng, left, right, keep, dense_terms=count, threads=threads, tile_size=tile_size)


@pytest.mark.parametrize("count", [1, 16, 200])
def test_scores_that_rounding_could_hide_are_found(count):
    """Equal weights all round the same way, and the scores lie just either side of 0."""
    rng = np.random.default_rng(0)
    signed = rng.choice([-1, 1], (200, 1)) * rng.uniform(0.7, 0.7001, (200, 1)) * np.ones(count) / np.sqrt(count)
    matrix = np.hstack([signed, rng.uniform(0.7, 0.7001, (200, 1))])
    check(rng, matrix, None, Keep.of(None, 0.0), dense_terms=count, threads=1)


def test_too_many_pairs_are_estimated_before_they_are_listed():
    rng = np.random.default_rng(0)
    matrix = random_matrix(rng, 3000, 50, 10)
    actual = np.count_nonzero(np.tril(matrix @ matrix.T >= 0.5, -1))
    with pytest.raises(TooManyPairsError) as refusal:
        nominate([lambda: as_weights(rng, matrix)], Keep.of(None, 0.5), threads=2, most_pairs=10_000)
    assert refusal.value.estimate == pytest.approx(actual, rel=0.25)

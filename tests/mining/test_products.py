"""Threaded products against dense ones."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from bowsql.mining.products import Threaded

SIZES = st.integers(1, 40)


@given(st.integers(0, 2**32), SIZES, SIZES, SIZES, st.sampled_from([0, 0.05, 0.5]), st.integers(2, 5))
def test_products_are_right_and_the_same_on_any_number_of_threads(seed, rows, terms, columns, density, threads):
    rng = np.random.default_rng(seed)
    dense = rng.random((rows, terms), np.float32) * (rng.random((rows, terms)) < density)
    right, left = rng.random((columns, terms), np.float32).T, rng.random((rows, columns), np.float32)
    one, many = (Threaded(csr_array(dense)).on(count) for count in (1, threads))
    np.testing.assert_allclose(many @ right, dense @ right, rtol=1e-5)
    np.testing.assert_allclose(many.T @ left, dense.T @ left, rtol=1e-5)
    assert np.array_equal(many @ right, one @ right)

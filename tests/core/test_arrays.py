"""Taking arrays as a data set is free, and finds the samples that lack a view."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from coufc import InputError
from coufc.core.arrays import as_dataset
from coufc.core.matrices import stored_values, to_dense


@pytest.mark.parametrize("form", [np.asarray, np.asfortranarray, sparse.csr_matrix])
def test_a_matrix_is_neither_copied_nor_matched_by_a_temporary(form):
    matrix = form(np.ones((20_000, 200), np.float32))
    matrix[5, 5] = np.nan

    tracemalloc.start()
    view = as_dataset(matrix).views[0]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert np.shares_memory(stored_values(view), stored_values(matrix))
    assert peak < 20_000 * 200 / 4  # even a mask takes a byte for each value


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_only_a_row_that_is_all_nan_is_a_missing_view(form):
    matrix = np.array([[np.nan, 1], [np.nan, np.nan], [0, 0], [2, np.nan], [np.nan, np.nan]])

    dataset = as_dataset(form(matrix))

    assert dataset.present[0].tolist() == [True, False, True, True, False]
    np.testing.assert_array_equal(to_dense(dataset.views[0])[[1, 3]], [[0, 0], [2, np.nan]])


def test_an_infinity_in_the_last_block_is_placed():
    matrix = np.zeros((3000, 200))
    matrix[-1, 6] = -np.inf

    with pytest.raises(InputError, match="sample '3000', feature '7'"):
        as_dataset(matrix)

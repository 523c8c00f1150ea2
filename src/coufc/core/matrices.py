"""Sums that read the same for dense and sparse matrices."""

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Matrix


def stored_values(matrix: Matrix) -> Array:
    """The array that holds a matrix's numbers, not a copy of it."""
    return matrix.data if issparse(matrix) else matrix


def to_dense(matrix: Matrix) -> Array:
    return matrix.toarray() if issparse(matrix) else matrix


def narrow_indices(matrix: Matrix) -> Matrix:
    """Give a CSR matrix the 32-bit indices that parts of SciPy and scikit-learn need."""
    if max(matrix.nnz, *matrix.shape) < 2**31:
        matrix.indices = matrix.indices.astype(np.int32, copy=False)
        matrix.indptr = matrix.indptr.astype(np.int32, copy=False)
    return matrix


def row_squares(matrix: Matrix, dtype: type = np.float64) -> Array:
    """Each row's squared length."""
    if issparse(matrix):
        return _squared(matrix) @ np.ones(matrix.shape[1], dtype)
    return np.einsum("ij,ij->i", matrix, matrix, dtype=dtype)


def column_sums(matrix: Matrix) -> Array:
    """Each column's sum, in float64."""
    if issparse(matrix):
        return np.ones(matrix.shape[0]) @ matrix
    return matrix.sum(axis=0, dtype=np.float64)


def column_squares(matrix: Matrix) -> Array:
    """Each column's sum of squares, in float64."""
    if issparse(matrix):
        return column_sums(_squared(matrix))
    return np.einsum("ij,ij->j", matrix, matrix, dtype=np.float64)


def scale_rows(matrix: Matrix, factors: Array) -> None:
    """Multiply each row by its factor, in place."""
    factors = factors.astype(matrix.dtype)
    if issparse(matrix):
        matrix.data *= np.repeat(factors, np.diff(matrix.indptr))
    else:
        matrix *= factors[:, np.newaxis]


def scale_columns(matrix: Matrix, factors: Array) -> None:
    """Multiply each column by its factor, in place."""
    factors = factors.astype(matrix.dtype)
    stored_values(matrix)[...] *= factors.take(matrix.indices) if issparse(matrix) else factors


def spaced_rows(matrix: Matrix, most: int) -> Matrix:
    """At most that many rows, from all parts of the matrix."""
    n = matrix.shape[0]
    return matrix if n <= most else matrix[np.linspace(0, n - 1, most).astype(int)]


def reciprocal(values: Array) -> Array:
    """One over each positive value, and zero for the others."""
    return np.divide(1.0, values, out=np.zeros(np.shape(values)), where=values > 0)


def unit_rows(matrix: Matrix) -> Matrix:
    """A copy with rows of length one; zero rows stay zero."""
    scaled = matrix.copy()
    scale_rows(scaled, reciprocal(np.sqrt(row_squares(matrix))))
    return scaled


def total_variance(matrix: Matrix, n_present: int) -> float:
    """The rows' mean squared distance from their centre. Absent rows must be zero."""
    centre = column_sums(matrix) / n_present
    mean_square = row_squares(matrix).sum() / n_present
    variance = float(mean_square - centre @ centre)
    return variance if variance > 1e-10 * mean_square else 0.0


def _squared(matrix: Matrix) -> Matrix:
    """Unlike ``power``, this neither sorts nor copies the indices."""
    return csr_array((np.square(matrix.data), matrix.indices, matrix.indptr), matrix.shape)

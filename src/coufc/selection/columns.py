"""All views' columns taken together, in ways that let sparse views stay sparse."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, hstack, issparse
from threadpoolctl import threadpool_limits

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import column_sums, narrow_indices, row_squares, to_dense
from coufc.core.parallel import map_pieces, row_blocks

_PIECE_VALUES = 2**21


class _Piece(NamedTuple):
    """Some features of one view, a row each. Centred, they are ``rows - outer(means, present)``."""

    span: slice
    rows: Matrix
    means: Array
    present: Array


class Columns:
    """The centred columns ``C``, never formed. A sample is at the mean of a view that it lacks.

    Attributes
    ----------
    variation : ndarray of shape (n_features,)
        Each centred column's squared length.
    """

    def __init__(self, data: Dataset) -> None:
        self.dtype = data.views[0].dtype
        self._pieces: list[_Piece] = []
        first, variation = 0, []
        for view, mask in zip(data.views, data.present, strict=True):
            present, means = mask.astype(self.dtype), column_sums(view) / mask.sum()
            if issparse(view):
                rows, size = view.T.tocsr(), view.nnz
            else:
                # Centring now keeps the digits that centring each product would cancel.
                rows, size = np.empty(view.shape[::-1], self.dtype), view.size
                np.subtract(view.T, means[:, np.newaxis], out=rows)
                rows *= present
                means = np.zeros_like(means)
            variation.append(np.maximum(row_squares(rows) - mask.sum() * means**2, 0))
            for part in row_blocks(len(means), len(means) * _PIECE_VALUES // max(size, 1)):
                span = slice(first + part.start, first + part.stop)
                self._pieces.append(
                    _Piece(span, rows[part], means[part].astype(self.dtype), present)
                )
            first += len(means)
        self.variation: Array = np.concatenate(variation)

    def products(self, vectors: Array) -> Array:
        """``C' @ vectors``."""
        vectors = np.ascontiguousarray(vectors, self.dtype)

        def multiply(piece: _Piece) -> Array:
            product = piece.rows @ vectors
            if issparse(piece.rows):
                product -= np.outer(piece.means, piece.present @ vectors)
            return product

        return np.vstack(map_pieces(multiply, self._pieces))

    def combine(self, coefficients: Matrix) -> Array:
        """``C @ coefficients``. Sparse coefficients touch only the columns that they name."""
        across = coefficients.astype(self.dtype).T

        def multiply(piece: _Piece) -> Array:
            own = across[:, piece.span]
            own = csr_array(own) if issparse(own) else own
            product = to_dense(own @ piece.rows)
            if issparse(piece.rows):
                product -= np.outer(own @ piece.means, piece.present)
            return product

        parts = map_pieces(multiply, self._pieces)
        return sum(parts[1:], parts[0]).T

    def weighted_variation(self, weights: Array) -> Array:
        """Each centred column's sum of squares, with a weight for each sample."""

        def add(piece: _Piece) -> Array:
            own = weights * piece.present
            if not issparse(piece.rows):
                return np.einsum("ji,ji,i->j", piece.rows, piece.rows, own)
            cross = 2 * (piece.rows @ own) - piece.means * own.sum()
            return np.maximum(piece.rows.power(2) @ own - piece.means * cross, 0)

        return np.concatenate(map_pieces(add, self._pieces))


def squared_deviations(data: Dataset) -> Dataset:
    """Each value's squared distance from its column's mean.

    In a sparse view each column is lowered by its squared mean, so that zeros stay zero.
    """
    views = []
    for view, present in zip(data.views, data.present, strict=True):
        means = (column_sums(view) / present.sum()).astype(view.dtype)
        if issparse(view):
            values = view.data * (view.data - 2 * means[view.indices])
            views.append(csr_array((values, view.indices, view.indptr), view.shape))
        else:
            views.append(np.square(view - means) * present[:, np.newaxis])
    return replace(data, views=views)


def side_by_side(views: list[Matrix]) -> Matrix:
    """The views as one matrix, which is sparse if any of them is."""
    if any(map(issparse, views)):
        return hstack([csr_array(view) for view in views], format="csr")
    return np.hstack(views)


def wide_kmeans(points: Matrix, n_clusters: int, seed: int, n_init: int = 1) -> Array:
    """scikit-learn's K-means, which suits columns that are many and sparse."""
    from sklearn.cluster import KMeans

    if issparse(points):
        points = narrow_indices(csr_array(points))
    with threadpool_limits(1, "openmp"):  # more threads would add up in no fixed order
        return KMeans(n_clusters, n_init=n_init, random_state=seed % 2**32).fit_predict(points)


def constant_columns(data: Dataset) -> Array:
    """Mark the features that have at most one value among the samples that have their view."""
    marks = []
    for view, present in zip(data.views, data.present, strict=True):
        view = view if present.all() else view[present]
        if issparse(view):
            view = view.tocsc()
            low, high = view.nanmin(axis=0).toarray().ravel(), view.nanmax(axis=0).toarray().ravel()
        else:
            low, high = np.fmin.reduce(view), np.fmax.reduce(view)
        marks.append(~(low < high))
    return np.concatenate(marks)

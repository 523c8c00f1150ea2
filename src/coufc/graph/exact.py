"""Exact nearest neighbours, a block of rows at a time."""

import numpy as np
from scipy.sparse import issparse

from coufc.core.compiled import kernel
from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import row_squares
from coufc.core.parallel import map_pieces, row_blocks

_BLOCK_CELLS = 2**19
_LEAST_BLOCK_ROWS = 64  # fewer would leave the matrix product waiting on memory


class Distances:
    """Squared distances from the rows of ``queries`` (default: ``points``) to ``points``."""

    def __init__(self, points: Matrix, queries: Matrix | None = None) -> None:
        self.sparse = issparse(points)
        if not self.sparse:
            # Centring keeps the digits that |a|^2 + |b|^2 - 2ab would cancel.
            centre = points.mean(axis=0)
            points = points - centre
            queries = None if queries is None else queries - centre
        queries = points if queries is None else queries
        lengths = row_squares(points).astype(points.dtype)
        query_lengths = row_squares(queries).astype(points.dtype)
        if self.sparse:
            self.queries, self.columns = queries, points.T.tocsr()
            self.lengths, self.query_lengths = lengths, query_lengths
        else:
            # Two more columns let one matrix product add the squared lengths too.
            self.queries = np.column_stack([queries, query_lengths, np.ones_like(query_lengths)])
            self.columns = np.column_stack([-2 * points, np.ones_like(lengths), lengths]).T

    def block(self, rows: slice) -> Array:
        """The distances from some queries to all points. Rounding may leave them below zero."""
        if not self.sparse:
            return self.queries[rows] @ self.columns
        distances = np.add.outer(self.query_lengths[rows], self.lengths)
        subtract_products(distances, self.queries, rows, self.columns)
        return distances


def subtract_products(out: Array, queries: Matrix, rows: slice, columns: Matrix) -> None:
    """``out -= 2 queries[rows] @ columns``, for two CSR matrices."""
    starts = queries.indptr[rows.start : rows.stop + 1]
    _subtract_products(
        out, starts, queries.indices, queries.data, columns.indptr, columns.indices, columns.data
    )


def query_blocks(n_queries: int, n_points: int) -> list[slice]:
    """Blocks of queries whose distances to all points take little memory."""
    return row_blocks(n_queries, max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // n_points))


def exact_neighbours(points: Matrix, count: int) -> tuple[Array, Array]:
    """Each row's ``count`` nearest other rows and their squared distances, nearest first."""
    distances = Distances(points)
    blocks = query_blocks(points.shape[0], points.shape[0])
    return stack(map_pieces(lambda r: smallest(distances.block(r), count, r.start), blocks))


def stack(parts: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Join the neighbours and distances of successive blocks."""
    return np.vstack([part[0] for part in parts]), np.vstack([part[1] for part in parts])


def smallest(distances: Array, count: int, first_row: int) -> tuple[Array, Array]:
    """The columns and values of each row's ``count`` smallest entries; ties go to the first.

    Row ``i`` skips column ``first_row + i``, which is itself, unless ``first_row`` is negative.
    """
    nearest = np.zeros((len(distances), count), np.int32)
    values = np.full((len(distances), count), np.inf, distances.dtype)
    minima = np.empty(32 * ((count + 1) // 16 + 1), distances.dtype)
    _scan_rows(distances, first_row, nearest, values, minima)
    return nearest, np.maximum(values, 0, out=values)


@kernel
def _scan_rows(
    distances: Array, first_row: int, nearest: Array, values: Array, minima: Array
) -> None:
    (n_rows, n_columns), count = distances.shape, values.shape[1]
    for i in range(n_rows):
        row, best, where = distances[i], values[i], nearest[i]
        itself = first_row + i if first_row >= 0 else -1
        limit = _upper_bound(row, count + 1, minima)
        for j in range(n_columns):
            value = row[j]
            if value <= limit and value < best[count - 1] and j != itself:
                place = count - 1
                while place > 0 and best[place - 1] > value:
                    best[place], where[place] = best[place - 1], where[place - 1]
                    place -= 1
                best[place], where[place] = value, j
                limit = min(limit, best[count - 1])


@kernel
def _upper_bound(row: Array, rank: int, minima: Array) -> float:
    """A value that at least ``rank`` entries do not exceed, and usually few more do.

    The minima of interleaved groups vectorise, and spare the scan most of its insertions.
    """
    width = len(minima)
    if len(row) < 2 * width:
        return np.inf
    for j in range(width):
        minima[j] = row[j]
    for start in range(width, len(row) - width + 1, width):
        run = row[start : start + width]
        for j in range(width):
            minima[j] = run[j] if run[j] < minima[j] else minima[j]
    bound = np.inf
    for candidate in minima:
        if candidate < bound:
            covered = np.int32(0)
            for j in range(width):
                covered += np.int32(minima[j] <= candidate)
            if covered >= rank:
                bound = candidate
    return bound


@kernel
def _subtract_products(
    out: Array,
    starts: Array,
    features: Array,
    values: Array,
    holder_starts: Array,
    holders: Array,
    held: Array,
) -> None:
    """Subtract twice each dot product, visiting only the points that share a feature."""
    for i in range(len(out)):
        row = out[i]
        for entry in range(starts[i], starts[i + 1]):
            twice = values[entry] + values[entry]
            first, last = holder_starts[features[entry]], holder_starts[features[entry] + 1]
            for other in range(np.uint64(first), np.uint64(last)):
                row[np.uint64(holders[other])] -= twice * held[other]

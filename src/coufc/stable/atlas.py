"""Find any sample's nearest landmarks, and how far it lies from them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array
from coufc.core.matrices import row_squares, unit_rows
from coufc.graph.exact import smallest
from coufc.graph.lists import listed_graph
from coufc.stable.reduce import Reduced

_NEIGHBOURS = 8
_CELL_ROWS = 128  # landmarks in an average cell
_CELL_DIMENSIONS = 24  # the leading coordinates, by which cells are drawn
_CANDIDATES = 256  # the fewest landmarks that a cell offers
_FLOOR = 0.02  # of the variance: what is closer than this is not strange


@dataclass(eq=False)
class Neighbours:
    nearest: Array
    squares: Array  # of the distances to them
    links: csr_array  # equal weights on them, with sum 1


@dataclass(eq=False)
class Atlas:
    """The landmarks in cells. A sample is compared only with those in and around its cell."""

    coordinates: Array
    variance: float
    cells: Array
    candidates: list[Array]
    scores: list[Array]  # the landmarks' in each view
    usable: Array  # (views, landmarks)

    def search(self, coordinates: Array, skip: int = 0) -> Neighbours:
        """The nearest landmarks, past the ``skip`` very nearest."""
        count = min(_NEIGHBOURS, len(self.coordinates) - 1)
        nearest = np.empty((len(coordinates), count), np.int32)
        squares = np.empty(nearest.shape, np.float32)
        homes = np.argmax(coordinates @ self.cells.T, axis=1)
        for cell in np.unique(homes):
            rows, candidates = np.flatnonzero(homes == cell), self.candidates[cell]
            block = coordinates[rows] @ (-2 * self.coordinates[candidates].T)
            block += 2  # the rows have length one
            places, found = smallest(block, count + skip, -1)
            nearest[rows], squares[rows] = candidates[places[:, skip:]], found[:, skip:]
        weights = np.full(nearest.shape, 1 / count, np.float32)
        return Neighbours(nearest, squares, listed_graph(nearest, weights, len(self.coordinates)))

    def distances(self, views: list[Reduced], near: Neighbours) -> Array:
        """Log squared distances from the neighbours: over all views, then in each; NaN if unknown.

        Coordinates have no scale, so only the single views show a sample in other units.
        """
        measured = np.any([view.usable for view in views], axis=0)
        columns = [np.where(measured, near.squares.mean(axis=1) + _FLOOR * self.variance, np.nan)]
        for view, scores, usable in zip(views, self.scores, self.usable, strict=True):
            offsets, known = near.links @ scores, near.links @ usable.astype(np.float32)
            offsets /= np.maximum(known, 1e-6)[:, np.newaxis]
            offsets -= view.scores
            squares = row_squares(offsets, np.float32) + view.rest + _FLOOR
            columns.append(np.where(view.usable & (known > 0.3), squares, np.nan))
        return np.log(np.column_stack(columns))


def make_atlas(coordinates: Array, views: list[Reduced], seed: int) -> Atlas:
    n = len(coordinates)
    count = n // _CELL_ROWS if n > 2 * _CANDIDATES else 1
    groups = kmeans(coordinates[:, :_CELL_DIMENSIONS], count, seed, n_init=1)
    cells = unit_rows(cluster_means(coordinates, groups)).astype(np.float32)
    closeness = cells @ coordinates.T
    closeness[closeness.argmax(axis=0), np.arange(n)] = 2  # a cell offers all of its own
    sizes = np.maximum((closeness == 2).sum(axis=1), _CANDIDATES)
    ranked = np.argsort(-closeness, axis=1).astype(np.int32)
    return Atlas(
        coordinates,
        float(coordinates.var(axis=0).sum()) + 1e-9,
        cells,
        [np.sort(rows[:size]) for rows, size in zip(ranked, sizes, strict=True)],
        [view.scores for view in views],
        np.array([view.usable for view in views]),
    )

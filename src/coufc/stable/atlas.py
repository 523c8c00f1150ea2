"""Find any sample's nearest landmarks, and tell how strange it is among them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array
from coufc.core.matrices import row_squares, unit_rows
from coufc.graph.exact import smallest
from coufc.graph.knn import listed_graph
from coufc.stable.reduce import Reduced

NEIGHBOURS = 8
OUTLYING = 6.0  # strangeness, in robust standard deviations
_CELL_ROWS = 100
_CELL_DIMENSIONS = 24
_CANDIDATES = 256
_LEAST_SPREAD = 0.08  # of log squared distances
_LEAST_NOVEL = 3.0
_FLOOR = 0.02  # of the usual squared distance between samples: what is closer is not strange


@dataclass(eq=False)
class Atlas:
    """The landmarks in cells. A sample is compared only with those in and around its cell."""

    coordinates: Array
    cells: Array
    candidates: list[Array]
    scores: list[Array]  # the landmarks' in each view
    usable: Array  # (views, landmarks)

    def search(self, coordinates: Array, skip: int = 0) -> tuple[Array, Array]:
        """The nearest landmarks, past the ``skip`` very nearest, and their squared distances."""
        count = min(NEIGHBOURS, len(self.coordinates) - 1) + skip
        nearest = np.empty((len(coordinates), count), np.int32)
        distances = np.empty(nearest.shape, np.float32)
        homes = np.argmax(coordinates @ self.cells.T, axis=1)

        for cell in np.unique(homes):
            rows, candidates = np.flatnonzero(homes == cell), self.candidates[cell]
            gaps = coordinates[rows] @ (-2 * self.coordinates[candidates].T)
            gaps += 2
            places, distances[rows] = smallest(gaps, count, -1)
            nearest[rows] = candidates[places]
        return nearest[:, skip:], distances[:, skip:]

    def links(self, nearest: Array) -> csr_array:
        """Equal weights, with sum 1, from each sample to its ``nearest``."""
        weights = np.full(nearest.shape, 1 / nearest.shape[1], np.float32)
        return listed_graph(nearest, weights, len(self.coordinates))

    def distances(self, views: list[Reduced], links: csr_array, joint: Array) -> Array:
        """Log squared distances from the neighbours: over all views, then in each; NaN if unknown.

        Coordinates have no scale, so only the single views show a sample in other units.
        """
        columns = [joint.mean(axis=1) + _FLOOR * self.coordinates.var(axis=0).sum()]
        for view, scores, usable in zip(views, self.scores, self.usable, strict=True):
            gaps, known = links @ scores, links @ usable.astype(np.float32)
            gaps /= np.maximum(known, 1e-6)[:, np.newaxis]
            gaps -= view.scores
            squares = row_squares(gaps, np.float32) + view.rest + _FLOOR
            columns.append(np.where(view.usable & (known > 0.3), squares, np.nan))
        return np.log(np.column_stack(columns) + 1e-12)


@dataclass(eq=False)
class Norms:
    """How far samples usually lie from their neighbours."""

    local: Array  # the landmarks' own distances
    centre: Array
    spread: Array
    failing: Array  # for each view, whether a blank row is rare enough to be a failure
    novel_from: float = np.inf

    def strangeness(self, distances: Array, links: csr_array, blank: Array) -> Array:
        """The most by which a sample is further off than its neighbours are, in any view."""
        excess = (distances - links @ self.local - self.centre) / self.spread
        return np.where((blank & self.failing).any(axis=1), np.inf, np.fmax.reduce(excess, axis=1))


def make_atlas(coordinates: Array, views: list[Reduced], seed: int) -> Atlas:
    n = len(coordinates)
    count = n // _CELL_ROWS if n > 2 * _CANDIDATES else 1
    cells = unit_rows(
        cluster_means(coordinates, kmeans(coordinates[:, :_CELL_DIMENSIONS], count, seed, n_init=1))
    )
    closeness = (cells @ coordinates.T).astype(np.float32)
    closeness[closeness.argmax(axis=0), np.arange(n)] = 2  # a cell offers all of its own
    sizes = np.maximum((closeness == 2).sum(axis=1), _CANDIDATES)
    ranked = np.argsort(-closeness, axis=1).astype(np.int32)
    candidates = [np.sort(rows[:size]) for rows, size in zip(ranked, sizes, strict=True)]
    usable = np.array([view.usable for view in views])
    return Atlas(
        coordinates, cells.astype(np.float32), candidates, [v.scores for v in views], usable
    )


def fit_norms(distances: Array, links: csr_array, blank: Array) -> Norms:
    known = ~np.isnan(distances)
    usual = [np.median(d[k]) if k.any() else 0 for d, k in zip(distances.T, known.T, strict=True)]
    local = np.where(known, distances, usual).astype(np.float32)
    excess = np.where(known, distances - links @ local, np.nan)
    excess[:, ~known.any(axis=0)] = 0
    middle, high = np.nanquantile(excess, [0.5, 0.9], axis=0)
    rare = blank.sum(axis=0) <= max(0.02 * len(blank), 2)
    norms = Norms(local, middle, np.maximum((high - middle) / 1.28, _LEAST_SPREAD), rare)
    strangeness = norms.strangeness(distances, links, blank)
    ordinary = strangeness[strangeness < OUTLYING]
    norms.novel_from = max(float(np.quantile(ordinary, 0.99)) if len(ordinary) else 0, _LEAST_NOVEL)
    return norms

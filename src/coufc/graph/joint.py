"""New samples' nearest fitted samples, over all views at once.

One search shortlists each sample's neighbours. Several measures of distance then rank the
shortlist, and each spreads a share of the sample's weight over its own nearest. This is how all
methods place new samples, except StableCoUFC, which has ``stable/place.py``.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import reciprocal, scale_rows
from coufc.core.parallel import map_pieces, row_blocks
from coufc.graph.exact import query_blocks, smallest, subtract_products
from coufc.graph.lists import listed_graph
from coufc.graph.space import Points, listed_distances, place

SHORTLIST_PER_NEIGHBOUR = 4
_POWERS = (0.0, 1.0)  # Euclidean and correlation distance
_SEARCH_POWER = 0.5  # between them, so that one shortlist serves both
_BLOCK_ROWS = 1024
_SAME_BELOW = 1e-5  # of the mean squared distance: rounding, not a difference


@dataclass(eq=False)
class Metric:
    """How each view's distances are measured, and how much they count.

    Only a StableCoUFC of format version 1 has learnt these. All other models use ``plain``.
    """

    lenses: list[Array | None]  # each view's ``mapping`` for ``place``, under its stored name
    weights: Array

    @classmethod
    def plain(cls, n_views: int) -> "Metric":
        return cls([None] * n_views, np.ones(n_views))


class Neighbours:
    """Finds neighbours among the samples of ``fitted``, for new samples."""

    def __init__(self, fitted: Dataset, metric: Metric) -> None:
        self.metric, self.n = metric, fitted.n_samples
        self.points = [
            place(*view) for view in zip(fitted.views, fitted.present, metric.lenses, strict=True)
        ]
        # A view counts by how far a distance lies below its mean, in standard deviations.
        # An unknown distance is taken as the mean.
        powers = (*_POWERS, _SEARCH_POWER)
        moments = np.array([_moments(points, powers) for points in self.points])
        self.means = moments[:, 0].astype(np.float32)
        self.gains = (metric.weights[:, np.newaxis] * reciprocal(moments[:, 1])).astype(np.float32)

    def place(self, new: Dataset) -> list[Points]:
        views = zip(new.views, new.present, self.metric.lenses, self.points, strict=True)
        return [place(view, present, mapping, own.centre) for view, present, mapping, own in views]

    def shortlist(self, count: int, queries: list[Points]) -> Array:
        """Each query's nearest fitted samples."""
        count = min(count, self.n)
        left, right, sparse = [], [], []
        for v, (query, points) in enumerate(zip(queries, self.points, strict=True)):
            # The terms of |x - y|^2 that depend on y, as one product.
            gain, mean = self.gains[v, -1], self.means[v, -1]
            a, b = query.scale(_SEARCH_POWER) * gain, points.scale(_SEARCH_POWER)
            squares = np.where(points.usable, (points.length * b) ** 2, mean / 2)
            left += [query.usable * gain, 2 * a * query.shift, 2 * a]
            right += [squares, b, b * points.shift]
            x, y = query.rows.copy(), points.rows.copy()
            scale_rows(x, a if issparse(x) else -2 * a)
            scale_rows(y, b)
            if issparse(x):
                sparse.append((x, y.T.tocsr()))
            else:
                left.append(x)
                right.append(y)
        rows, columns = np.column_stack(left), np.column_stack(right).T

        def search(block: slice) -> Array:
            distances = rows[block] @ columns
            for x, y in sparse:
                subtract_products(distances, x, block, y)
            return smallest(distances, count, -1)[0]

        return np.vstack(map_pieces(search, query_blocks(len(rows), self.n)))

    def strengths(self, listed: Array, count: int, queries: list[Points]) -> Array:
        """Spread a weight of 1 over about ``count`` of each query's shortlist.

        A query that is a copy of a fitted sample gives it the whole weight.
        """
        shares = self.metric.weights / self.metric.weights.sum()

        def weigh(block: slice) -> Array:
            near = listed[block]
            joint = np.zeros((len(_POWERS), *near.shape), np.float32)
            strengths, same = np.zeros_like(joint[0]), np.ones(near.shape, bool)
            for v, (query, points) in enumerate(zip(queries, self.points, strict=True)):
                query = _some(query, block)
                layers = listed_distances(query, points, near, _POWERS)
                same &= (layers[0] <= _SAME_BELOW * self.means[v, 0]) | ~query.usable[:, None]
                np.copyto(layers, self.means[v, :-1, None, None], where=np.isnan(layers))
                joint += layers * self.gains[v, :-1, None, None]
                strengths += shares[v] * _taper(layers[-1], count)
            for distances in joint:
                strengths += _taper(distances, count)
            strengths = np.where(same.any(axis=1, keepdims=True), same, strengths)
            strengths[~strengths.any(axis=1), :count] = 1
            return strengths / strengths.sum(axis=1, keepdims=True)

        return np.vstack(map_pieces(weigh, row_blocks(len(listed), _BLOCK_ROWS)))


def link(fitted: Dataset, metrics: list[Metric], new: Dataset, count: int) -> csr_array:
    """Weights (new, fitted), averaged over the metrics, whose rows sum to 1."""
    chosen = np.arange(new.n_samples)
    finders = [Neighbours(fitted, metric) for metric in metrics]

    def link_block(block: slice) -> csr_array:
        part = new.take(chosen[block])
        queries = [finder.place(part) for finder in finders]
        listed = finders[0].shortlist(SHORTLIST_PER_NEIGHBOUR * count, queries[0])
        total = sum(f.strengths(listed, count, q) for f, q in zip(finders, queries, strict=True))
        links = listed_graph(listed, np.asarray(total) / len(finders), fitted.n_samples)
        links.eliminate_zeros()
        return links.copy()  # frees the dropped entries

    return vstack([link_block(b) for b in row_blocks(len(chosen), 32 * _BLOCK_ROWS)], "csr")


def _some(points: Points, rows: slice | Array) -> Points:
    parts = points.rows, points.shift, points.length, points.usable
    return Points(parts[0][rows], parts[1][rows], parts[2][rows], parts[3][rows], points.centre)


def _moments(points: Points, powers: tuple[float, ...]) -> Array:
    """The mean and standard deviation of the distances of random pairs, for each power."""
    usable = np.flatnonzero(points.usable).astype(np.int32)
    if len(usable) < 2:
        return np.zeros((2, len(powers)))
    rng = np.random.default_rng(0)
    rows = np.linspace(0, len(usable) - 1, 1024).astype(int)
    others = (rows[:, np.newaxis] + rng.integers(1, len(usable), (len(rows), 16))) % len(usable)
    layers = listed_distances(_some(points, usable[rows]), points, usable[others], powers)
    mean = layers.mean(axis=(1, 2), dtype=np.float64)
    # Rows that are all equally far apart must not have their rounding errors amplified.
    return np.array([mean, np.maximum(layers.std(axis=(1, 2), dtype=np.float64), mean / 100)])


def _taper(distances: Array, count: int) -> Array:
    """Weights that fall linearly to zero at the first distance beyond the ``count`` nearest."""
    rank = min(count, distances.shape[1] - 1)
    edge = np.partition(distances, rank, axis=1)[:, rank, np.newaxis]
    gaps = np.maximum(edge * np.float32(1 - _SAME_BELOW) - distances, 0)
    return gaps * reciprocal(gaps.sum(axis=1, keepdims=True)).astype(np.float32)

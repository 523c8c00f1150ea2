"""Find the parts of the data that no close neighbours connect, such as two rings."""

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from coufc.cluster.kmeans import renumber
from coufc.core.dataset import Array
from coufc.graph.lists import listed_graph
from coufc.stable.reduce import Reduced, principal_axes

_FLAT_DIMENSIONS = 3
_REACH = 1.5  # of a link, in units of its end's own neighbourhood
_LEAST_SHARE = 0.05  # of the samples, on a flat island
_FLAT_SHARE = 0.85  # of the variance


def close_count(n_samples: int) -> int:
    """The neighbours that are enough to hold one cloud of samples together."""
    return int(1.5 * np.log(n_samples)) + 1


def flat_points(views: list[Reduced], weights: Array) -> Array | None:
    """The samples in two or three dimensions, if those hold nearly all of the variance."""
    counted = [(view, weight) for view, weight in zip(views, weights, strict=True) if weight]
    if not all(view.usable.all() for view, _ in counted):
        return None
    leading = [view.scores[:, :_FLAT_DIMENSIONS] * weight**0.5 for view, weight in counted]
    joined = np.hstack(leading)
    axes, spreads = principal_axes(joined, _FLAT_DIMENSIONS)
    total = sum(
        weight * (view.scores.var(axis=0).sum() + view.rest.mean()) for view, weight in counted
    )
    enough = np.cumsum(spreads**2) > _FLAT_SHARE * total
    return joined @ axes[:, : max(enough.argmax() + 1, 2)] if enough.any() else None


def flat_islands(points: Array) -> Array:
    """Number each of the ``flat_points`` by its island."""
    n, count = len(points), min(close_count(len(points)), len(points) - 1)
    distances, nearest = KDTree(points).query(points, count + 1)
    # A stray between two islands joins only the nearer.
    close = (distances <= _REACH * distances[nearest, -1]) | (np.arange(count + 1) < 2)
    links = listed_graph(nearest, close)
    links.eliminate_zeros()
    islands = connected_components(links, directed=False)[1]
    # In so few dimensions, the tail of a cloud breaks off by chance.
    sizes = np.bincount(islands)
    large = np.flatnonzero(sizes[islands] >= min(_LEAST_SHARE * n, sizes.max()))
    return renumber(islands[large[KDTree(points[large]).query(points)[1]]])

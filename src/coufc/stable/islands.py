"""Find the parts of the data that no close neighbours connect, such as two rings."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from coufc.core.dataset import Array
from coufc.graph.lists import listed_graph
from coufc.stable.reduce import Reduced, principal_axes

_FLAT_DIMENSIONS = 3
_REACH = 1.5  # of a link, in units of its end's own neighbourhood
_FLAT_SHARE = 0.85  # of the variance


def close_count(n_samples: int) -> int:
    """The neighbours that are enough to hold one cloud of samples together."""
    return int(1.5 * np.log(n_samples)) + 1


def flat_points(views: list[Reduced], weights: Array) -> Array | None:
    """The samples in three dimensions, if those hold nearly all of the variance.

    Shapes there may be curved, and levelling would blur them with the noise of the others.
    """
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


def find_islands(joint: csr_array, flat: Array | None) -> Array:
    """Number each sample's island, by its strongest links or its nearest ``flat`` points."""
    n, count = joint.shape[0], close_count(joint.shape[0])
    if np.median(np.diff(joint.indptr)) < count:
        return np.zeros(n, int)
    if flat is None:
        rows = np.repeat(np.arange(n), np.diff(joint.indptr))
        ranked = np.argsort(rows - joint.data.astype(np.float64) / 2)
        close = ranked[np.arange(len(rows)) - joint.indptr[rows] < count]
        links = csr_array((joint.data[close], (rows[close], joint.indices[close])), joint.shape)
    else:
        distances, nearest = KDTree(flat).query(flat, count + 1)
        # A stray between two islands joins only the nearer.
        close = (distances <= _REACH * distances[nearest, -1]) | (np.arange(count + 1) < 2)
        links = listed_graph(nearest, close)
        links.eliminate_zeros()
    islands = connected_components(links, directed=False)[1]
    sizes = np.bincount(islands)
    islands[sizes[islands] <= count] = sizes.argmax()  # samples with no links are no island
    return np.unique(islands, return_inverse=True)[1]

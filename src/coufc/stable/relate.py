"""From prepared landmarks to their graph: reduce, align, level, weigh and link."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces, side_by_side
from coufc.stable.batches import Alignment, fit_alignment
from coufc.stable.islands import close_count, flat_islands, flat_points
from coufc.stable.landmarks import Landmarks
from coufc.stable.level import Levelling, fit_levelling
from coufc.stable.link import (
    MOST_NEIGHBOURS,
    Likeness,
    Links,
    link_views,
    neighbour_count,
    view_likeness,
)
from coufc.stable.reduce import Reduced, Reduction, component_count, fit_reduction
from coufc.stable.sharing import Sharing, measure_sharing
from coufc.stable.weigh import weigh_views

_MOST_FOR_BATCHES = 20  # further components
_FEW_COPIES = 1.2  # on average; with more, samples lie on a grid, whose steps are no gaps


@dataclass(eq=False)
class Relations:
    rank: int  # the components kept of each view
    reductions: list[Reduction]
    alignment: Alignment | None
    views: list[Reduced]
    levellings: list[Levelling]
    sharing: Sharing
    weights: Array
    likenesses: list[Likeness]
    links: Links
    flat: bool  # whether the samples lie in two or three dimensions

    @property
    def graph(self) -> csr_array:
        return self.links.graph

    @cached_property
    def levelled(self) -> list[Array]:
        """Each view's levelled components, weighted, and not yet on the sphere."""
        gains = np.sqrt(self.weights, dtype=np.float32)
        stages = zip(self.views, self.levellings, gains, strict=True)
        return [view.scores @ (levelling.axes * gain) for view, levelling, gain in stages]

    def centres(self, labels: Array) -> Array:
        """The clusters' means in the weighted views, before levelling."""
        views = zip(self.views, self.weights, strict=True)
        return np.hstack(
            [cluster_means(view.scores, labels) * weight**0.5 for view, weight in views]
        )


def relate(
    landmarks: Landmarks, n_clusters: int, given_weights: Array, n_neighbors: int | None, seed: int
) -> Relations:
    prepared, each_view = landmarks.prepared, range(len(landmarks.prepared))
    rank = component_count(n_clusters)
    batches = [""] if landmarks.batches is None else landmarks.batches
    names, codes = np.unique(batches, return_inverse=True)

    def reduce(v: int) -> tuple[Reduction, Reduced]:
        count = rank + min(len(names) - 1, _MOST_FOR_BATCHES)
        reduction = fit_reduction(prepared[v], count, landmarks.preparations[v].depth, seed)
        return reduction, reduction.apply(prepared[v])

    reductions, views = map(list, zip(*map_pieces(reduce, each_view), strict=True))
    alignment = None
    if landmarks.batches is not None:
        alignment = fit_alignment(views, names.tolist(), codes, given_weights > 0, n_clusters, seed)
        views = alignment.apply(views, codes)

    def level(k: int) -> list[Levelling]:
        return [fit_levelling(views[v], reductions[v].width, k) for v in each_view]

    levellings, sharing = side_by_side(lambda: level(n_clusters), lambda: measure_sharing(views))
    heard = sharing if given_weights.all() else measure_sharing(views, given_weights > 0)
    weights = weigh_views(reductions, views, levellings, heard, given_weights)
    n, most = len(landmarks.rows), MOST_NEIGHBOURS
    points = flat_points(views, weights) if landmarks.copies.mean() < _FEW_COPIES else None
    islands = np.zeros(n, int)
    if points is not None:
        # Such shapes may be curved: many neighbours, or levelled noise, would join them.
        islands, most = flat_islands(points), 2 * close_count(n)
        if islands.max() + 1 == n_clusters:
            levellings = level(1)

    likenesses = map_pieces(
        lambda v: view_likeness(prepared[v], reductions[v], views[v], levellings[v]), each_view
    )
    count = n_neighbors or neighbour_count(n, n_clusters, most)
    links = link_views(likenesses, weights, landmarks.copies, count, n_clusters, islands)
    return Relations(
        rank,
        reductions,
        alignment,
        views,
        levellings,
        sharing,
        weights,
        likenesses,
        links,
        points is not None,
    )

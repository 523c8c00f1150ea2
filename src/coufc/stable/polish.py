"""Settle many noisy clusters on further samples, as each has too few landmarks for a good graph."""

from dataclasses import replace

import numpy as np

from coufc.cluster.members import by_size, cluster_means, indicator, membership
from coufc.core.dataset import Array, Dataset, draw_rows
from coufc.core.matrices import row_squares
from coufc.core.parallel import map_pieces, row_blocks
from coufc.stable.centres import fit_centres, neighbours_votes
from coufc.stable.landmarks import Landmarks
from coufc.stable.level import level_views
from coufc.stable.partition import Partition
from coufc.stable.reduce import reduce_rows
from coufc.stable.relate import Relations

_ENOUGH_LANDMARKS = 100  # for a cluster
_SAMPLES_PER_CLUSTER = 200
_NOISY = 0.6  # the share of a landmark's neighbours that are in its cluster
_MOST_ROUNDS = 50
_SETTLED = 0.002  # the share of the samples that still move
_BLOCK_ROWS = 2048


def polish(
    clusters: Partition,
    landmarks: Landmarks,
    relations: Relations,
    data: Dataset,
    batches: Array | None,
    seed: int,
) -> Partition:
    """K-means from the clusters, on the landmarks and some of the other samples in ``data``."""
    labels, (n, k) = clusters.labels, (len(clusters.labels), clusters.labels.max() + 1)
    if n >= _ENOUGH_LANDMARKS * k or data.n_samples < 2 * n:
        return clusters
    if neighbours_votes(relations.graph, labels)[np.arange(n), labels].mean() > _NOISY:
        return clusters
    order, alignment = data.id_order(), relations.alignment
    if alignment and batches is not None:
        order = order[np.isin(batches[order], alignment.names)]
    rows = order[draw_rows(len(order), _SAMPLES_PER_CLUSTER * k, seed)]

    def locate(block: slice) -> Array:
        views = reduce_rows(landmarks.preparations, relations.reductions, data.take(rows[block]))
        if alignment and batches is not None:
            views = alignment.apply(views, np.searchsorted(alignment.names, batches[rows[block]]))
        return clusters.space.apply(level_views(relations.levellings, views))[0]

    further = map_pieces(locate, row_blocks(len(rows), _BLOCK_ROWS))
    points = np.vstack([clusters.coordinates, *further])
    means = cluster_means(clusters.coordinates, labels).astype(np.float32)
    found = _lloyd(points, means)
    for lost in np.setdiff1d(np.arange(k), found[:n]):  # every cluster needs a landmark
        spare = np.flatnonzero(np.bincount(found[:n])[found[:n]] > 1)
        found[spare[row_squares(points[spare] - means[lost]).argmin()]] = lost
    found = by_size(found)
    centres = fit_centres(points, found, indicator(found))
    centres.trust, centres.temperature = 1.0, clusters.centres.temperature
    return replace(clusters, labels=found[:n], centres=centres)


def _lloyd(points: Array, means: Array) -> Array:
    """Label the points, and move the ``means`` in place."""
    labels, blocks = np.full(len(points), -1), row_blocks(len(points), _BLOCK_ROWS)

    def nearest(rows: slice) -> Array:
        return np.argmax(points[rows] @ means.T - row_squares(means, np.float32) / 2, axis=1)

    for _ in range(_MOST_ROUNDS):
        labels, before = np.concatenate(map_pieces(nearest, blocks)), labels
        if np.mean(labels != before) < _SETTLED:
            break
        sizes = np.bincount(labels)
        used = np.flatnonzero(sizes)
        means[used] = (membership(labels).T @ points)[used] / sizes[used, np.newaxis]
    return labels

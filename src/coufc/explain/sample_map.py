"""Lay samples out in two dimensions, so that neighbours stay neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces, own_threads, row_blocks
from coufc.graph.exact import Distances, exact_neighbours, smallest

MOST_LAID_OUT = 4000

_FEWEST_OF_A_CLUSTER = 20
_NEIGHBOURS = 10
_EPOCHS = 120
_PUSHES = 3  # random samples to move away from, for each neighbour moved towards


def model_map(model: Any) -> Array:
    """The map of a model's samples, from the space in which it compared them."""
    return sample_map(getattr(model, "coordinates_", model.embedding_), model.labels_)


def sample_map(points: Array, clusters: Array) -> Array:
    """Each sample's x and y. ``MOST_LAID_OUT`` are laid out, and the rest placed among them.

    As in UMAP, samples are drawn towards their nearest neighbours and pushed from random
    others. The clusters only see to it that each of them is among those laid out.
    """
    laid, rest = np.split(fair_order(clusters), [MOST_LAID_OUT])
    places = np.empty((len(points), 2))
    with own_threads():
        count = np.clip(len(laid) // (clusters.max() + 1) // 2, 1, _NEIGHBOURS)
        places[laid] = _lay_out(points[laid], int(count))
        if len(rest):
            places[rest] = _place_among(points[rest], points[laid], places[laid])
    return places


def fair_order(clusters: Array) -> Array:
    """The samples in a random order, but with a few of every cluster at the start."""
    order = np.random.default_rng(0).permutation(len(clusters))
    turn = pd.Series(order).groupby(clusters[order]).cumcount().to_numpy()
    return order[np.argsort(np.minimum(turn, _FEWEST_OF_A_CLUSTER), kind="stable")]


def _lay_out(points: Array, count: int) -> Array:
    rng = np.random.default_rng(0)
    points = points - points.mean(axis=0, dtype=np.float64)
    points += 1e-4 * (points.std() or 1) * rng.standard_normal(points.shape)  # parts equal rows
    nearest, _ = exact_neighbours(points, count)
    axes = np.linalg.eigh(points.T @ points)[1][:, :-3:-1]
    places = rng.normal(scale=0.01, size=(len(points), 2))
    places[:, : axes.shape[1]] += 5 * points @ axes / (points @ axes[:, 0]).std()
    _settle(places, nearest.astype(np.int64), rng.integers(len(points), size=2**16))
    return places


def _place_among(points: Array, landmarks: Array, places: Array) -> Array:
    """Put each point at a weighted mean of its nearest landmarks' places."""

    def place(rows: slice) -> Array:
        block = Distances(landmarks, points[rows]).block(slice(None))
        nearest, squares = smallest(block, _NEIGHBOURS // 2, -1)
        around = places[nearest]
        # Landmarks far from the first on the map would pull a point into the void between groups.
        apart = np.sum((around - around[:, :1]) ** 2, axis=2)
        weights = (squares[:, -1:] - squares + 1e-12) / (1 + apart**2)
        return np.einsum("ij,ijk->ik", weights / weights.sum(axis=1, keepdims=True), around)

    return np.vstack(map_pieces(place, row_blocks(len(points), 1024)))


@kernel
def _settle(places: Array, nearest: Array, draws: Array) -> None:
    drawn = 0
    for epoch in range(_EPOCHS):
        step = 1 - epoch / _EPOCHS
        # Groups that start on top of each other first gather, and only then move apart.
        pushes = _PUSHES if epoch > _EPOCHS // 5 else epoch % 2
        for column in range(nearest.shape[1]):
            for i in range(len(places)):
                j = nearest[i, column]
                dx, dy = places[j, 0] - places[i, 0], places[j, 1] - places[i, 1]
                pull = step * min(0.5, 2 / (1 + dx * dx + dy * dy))
                places[j, 0] -= pull * dx
                places[j, 1] -= pull * dy
                x, y = places[i, 0] + pull * dx, places[i, 1] + pull * dy
                move_x = move_y = 0.0
                for _ in range(pushes):
                    drawn = drawn + 1 if drawn < len(draws) - 2 else epoch % 7
                    dx, dy = x - places[draws[drawn], 0], y - places[draws[drawn], 1]
                    squared = dx * dx + dy * dy
                    push = 2 * step / ((0.05 + squared) * (1 + squared))
                    move_x += push * dx
                    move_y += push * dy
                places[i, 0], places[i, 1] = x + move_x, y + move_y

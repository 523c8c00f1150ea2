"""Lay samples out in two dimensions, so that neighbours in the embedding stay neighbours."""

import colorsys

import numpy as np

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.core.parallel import own_threads
from coufc.graph.exact import exact_neighbours

MOST_POINTS = 3000
UNLABELLED = "#c8c8c8"

_NEIGHBOURS = 10
_EPOCHS = 120
_PUSHES = 3  # random samples to move away from, for each neighbour moved towards
_FIRST_COLOURS = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00"),
    *("#56B4E9", "#882255", "#999933", "#332288", "#555555"),
)


def sample_map(embedding: Array, clusters: Array, seed: int = 0) -> tuple[Array, Array]:
    """Return the rows that are drawn, about ``MOST_POINTS`` at most, and their coordinates.

    As in UMAP, samples are drawn towards their nearest neighbours and pushed from random
    others. The clusters only see to it that each of them is among the rows.
    """
    rng = np.random.default_rng(seed)
    sizes = np.bincount(clusters)
    fewest = min(20, MOST_POINTS / len(sizes))
    chance = np.maximum(MOST_POINTS / len(clusters), fewest / sizes[clusters])
    rows = np.flatnonzero(rng.random(len(clusters)) < chance)
    # Shuffled, so that equal rows do not all choose the same few neighbours.
    rows = rng.permutation(rows)
    points = np.array(embedding[rows], dtype=np.float64)
    points -= points.mean(axis=0)
    points += 1e-4 * (points.std() or 1) * rng.standard_normal(points.shape)
    with own_threads():
        nearest, _ = exact_neighbours(
            points, min(_NEIGHBOURS, max(1, len(rows) // len(sizes) // 2))
        )
        axes = np.linalg.eigh(points.T @ points)[1][:, :-3:-1]
        places = rng.normal(scale=0.01, size=(len(rows), 2))
        places[:, : axes.shape[1]] += 5 * points @ axes / (points @ axes[:, 0]).std()
    _settle(places, nearest.astype(np.int64), rng.integers(len(rows), size=2**16))
    order = np.argsort(rows)
    return rows[order], places[order]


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


def name_place(places: Array) -> Array:
    """Where to write a group's name: on the member that is nearest to its middle."""
    return places[np.abs(places - np.median(places, axis=0)).sum(axis=1).argmin()]


def group_colour(number: int) -> str:
    """A colour for any number of groups; the first are distinct with colour blindness too."""
    if number < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[number]
    shades = colorsys.hls_to_rgb(number * 0.381966 % 1, (0.35, 0.5, 0.65)[number % 3], 0.65)
    return "#" + "".join(f"{round(255 * shade):02x}" for shade in shades)

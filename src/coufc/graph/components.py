"""The leading directions of a dense or sparse view."""

import numpy as np

from coufc.core.dataset import Array, Matrix

_POWER_ITERATIONS = 2


def centred(columns: Array, present: Array | None) -> Array:
    """Centred over the present samples and zero for the others; unchanged for None."""
    if present is None:
        return columns
    return (columns - columns[present].sum(axis=0) / max(int(present.sum()), 1)) * present[
        :, np.newaxis
    ]


def orthonormal(columns: Array) -> Array:
    """A basis of the columns' span, without the directions that are only rounding."""
    precise = columns.astype(np.float64)
    values, vectors = np.linalg.eigh(precise.T @ precise)
    kept = values > 1e-9 * values.max(initial=0)
    return (precise @ (vectors[:, kept] / np.sqrt(values[kept]))).astype(np.float32)


def leading_components(
    view: Matrix, present: Array | None, rank: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """A randomised SVD, largest first. Given ``present``, of the centred view, never formed."""
    right = rng.standard_normal((view.shape[1], min(rank + 8, view.shape[1])), np.float32)
    for _ in range(_POWER_ITERATIONS):
        right = orthonormal(view.T @ orthonormal(centred(view @ right, present)))
    scores = centred(view @ right, present).astype(np.float64)
    squares, rotation = np.linalg.eigh(scores.T @ scores)
    kept = np.flatnonzero(squares > 1e-9 * squares.max(initial=0))[::-1][:rank]
    values, rotation = np.sqrt(squares[kept]), rotation[:, kept]
    return (scores @ rotation / values).astype(np.float32), values, right @ rotation

"""A non-negative factor that a penalty keeps near a cluster indicator."""

import numpy as np
from scipy.sparse import issparse

from coufc.cluster.kmeans import kmeans
from coufc.core.dataset import Array
from coufc.factorise.steps import multiply
from coufc.selection.base import Candidates
from coufc.selection.columns import side_by_side, wide_kmeans
from coufc.stable.fit import choose_n_clusters

_START_FLOOR = 0.02  # a multiplicative step cannot leave zero


def indicator_start(candidates: Candidates, n_clusters: int | str) -> Array:
    """The lifted indicator, with unit columns, of a K-means of the views side by side."""
    if isinstance(n_clusters, str):
        n_clusters = choose_n_clusters(candidates.raw, candidates.seed)[0]
    points = side_by_side(candidates.data.views)
    labels = (wide_kmeans if issparse(points) else kmeans)(points, n_clusters, candidates.seed, 10)
    start = np.eye(n_clusters)[labels] + _START_FLOOR
    return (start / np.linalg.norm(start, axis=0)).astype(points.dtype)


def orthogonal_step(factor: Array, numerator: Array, denominator: Array, rho: float) -> None:
    """The multiplicative step with ``orthogonal_penalty`` added. The root makes it descend."""
    top = numerator + rho * factor
    bottom = denominator + factor @ (rho * (factor.T @ factor))
    multiply(factor, np.sqrt(np.sqrt(top)), np.sqrt(np.sqrt(bottom)))


def orthogonal_penalty(factor: Array, rho: float) -> float:
    """``(rho / 2) |Z'Z - I|^2``."""
    return rho / 2 * float(np.sum((factor.T @ factor - np.eye(factor.shape[1])) ** 2))

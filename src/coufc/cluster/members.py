"""Clusters as a matrix."""

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array


def membership(labels: Array) -> csr_array:
    """The (samples, clusters) indicator of labels 0, 1, ..."""
    n = len(labels)
    return csr_array((np.ones(n, np.float32), labels, np.arange(n + 1)), (n, labels.max() + 1))


def cluster_means(points: Array, labels: Array) -> Array:
    """The mean row of each cluster; every number up to the highest must be in use."""
    return membership(labels).T @ points.astype(np.float64) / np.bincount(labels)[:, np.newaxis]


def soft_members(log_odds: Array) -> Array:
    """Each row's chance of each cluster."""
    chances = np.exp(np.maximum(log_odds - log_odds.max(axis=1, keepdims=True), -60))
    return chances / chances.sum(axis=1, keepdims=True)


def by_size(labels: Array) -> Array:
    """Number the clusters from the largest down."""
    return np.argsort(np.argsort(-np.bincount(labels), kind="stable"))[labels]


def indicator(labels: Array, n_clusters: int | None = None) -> Array:
    """``membership`` as a dense matrix, which is quicker to multiply by."""
    return np.eye(n_clusters or labels.max() + 1, dtype=np.float32)[labels]


def overlaps(first: Array, second: Array) -> Array:
    """How many samples each cluster of one labelling shares with each of another."""
    shape = first.max() + 1, second.max() + 1
    return np.bincount(first * shape[1] + second, minlength=shape[0] * shape[1]).reshape(shape)

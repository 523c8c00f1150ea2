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

"""A measure of clusters that needs no labels."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array

_LEAST_SHARE = 0.01  # so that one view of pure noise does not decide the mean


def modularity(labels: Array, graph: csr_array) -> float:
    """The share of a graph's weight within clusters, less the share expected by chance."""
    sources = np.repeat(labels, np.diff(graph.indptr))
    volumes = np.bincount(sources, graph.data)
    total = volumes.sum()
    if not total:
        return 0.0
    within = graph.data[sources == labels[graph.indices]].sum(dtype=np.float64)
    return float(within / total - (volumes @ volumes) / total**2)


def agreement(labels: Array, graphs: Sequence[csr_array]) -> float:
    """The geometric mean of the views' modularities: high only if every view has the clusters."""
    shares = [max(modularity(labels, graph), _LEAST_SHARE) for graph in graphs]
    return float(np.exp(np.mean(np.log(shares))))

"""Sparse graphs from lists of rows."""

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array


def widen(graph: csr_array, rows: Array, n_samples: int) -> csr_array:
    """The edges among some samples, as a graph of all samples."""
    edges, rows = graph.tocoo(), rows.astype(np.int32)
    return csr_array((edges.data, (rows[edges.row], rows[edges.col])), (n_samples, n_samples))


def listed_graph(nearest: Array, strengths: Array, n_points: int | None = None) -> csr_array:
    """The directed graph in which row ``i`` gives ``strengths[i]`` to ``nearest[i]``."""
    n, count = nearest.shape
    starts = np.arange(0, n * count + 1, count, dtype=np.int32)
    return csr_array((strengths.ravel(), nearest.ravel(), starts), (n, n_points or n), copy=True)

"""Nearest-neighbour graphs of single views."""

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.errors import InputError
from coufc.graph.exact import exact_neighbours
from coufc.read.dataset import Array, Dataset, Matrix

WEIGHTS = ("binary", "heat")


def knn_graph(
    points: Matrix, n_neighbors: int = 5, weights: str = "binary", seed: int = 0
) -> csr_array:
    """Link two rows where either is among the other's nearest, by Euclidean distance.

    Ties go to the earlier row, a row is never its own neighbour, and with fewer rows than
    ``n_neighbors`` all are linked. ``heat`` weights are ``exp(-d^2 / t)``, where ``t`` is the
    mean squared distance to a neighbour.

    Returns
    -------
    csr_array of shape (n_rows, n_rows)
        Symmetric, with an empty diagonal.
    """
    if weights not in WEIGHTS:
        raise InputError(f"weights={weights!r} is unknown. Choose from {', '.join(WEIGHTS)}.")
    points = csr_array(points) if issparse(points) else np.asarray(points)
    points = points if points.dtype == np.float32 else points.astype(np.float64, copy=False)
    n = points.shape[0]
    count = min(n_neighbors, n - 1)
    if count < 1:
        return csr_array((n, n), dtype=points.dtype)
    nearest, distances = exact_neighbours(points, count)
    strengths = np.ones_like(distances)
    if weights == "heat" and distances.any():
        # The cap keeps an outlier linked, and its weight far from the denormal range.
        strengths = np.exp(-np.minimum(distances / distances.mean(), 20))
    directed = listed_graph(nearest, strengths)
    return directed.maximum(directed.T)


def view_graphs(
    dataset: Dataset, n_neighbors: int = 5, weights: str = "binary", seed: int = 0
) -> list[csr_array]:
    """Each view's ``knn_graph``. A sample that lacks a view has no edges in its graph."""
    graphs = []
    for view, present in zip(dataset.views, dataset.present, strict=True):
        if present.all():
            graphs.append(knn_graph(view, n_neighbors, weights, seed))
            continue
        rows = np.flatnonzero(present)
        graphs.append(widen(knn_graph(view[rows], n_neighbors, weights, seed), rows, len(present)))
    return graphs


def widen(graph: csr_array, rows: Array, n_samples: int) -> csr_array:
    """The graph of some samples as a graph of all, in which the others have no edges."""
    edges, rows = graph.tocoo(), rows.astype(np.int32)
    return csr_array((edges.data, (rows[edges.row], rows[edges.col])), (n_samples, n_samples))


def listed_graph(nearest: Array, strengths: Array, n_points: int | None = None) -> csr_array:
    """The directed graph in which row ``i`` gives ``strengths[i]`` to ``nearest[i]``."""
    n, count = nearest.shape
    starts = np.arange(0, n * count + 1, count, dtype=np.int32)
    return csr_array((strengths.ravel(), nearest.ravel(), starts), (n, n_points or n), copy=True)

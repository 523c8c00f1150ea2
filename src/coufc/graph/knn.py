"""Nearest-neighbour graphs of single views."""

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.graph.approximate_sparse import index_reads, sparse_neighbours
from coufc.graph.exact import exact_neighbours
from coufc.graph.lists import listed_graph, widen

WEIGHTS = ("binary", "heat")
SEARCHES = ("auto", "exact", "approximate")

_ALWAYS_EXACT = 15_000  # rows
# Measured costs in a sparse search, against reading an entry of the whole inverted index.
_ROW_COST, _PRUNED_ENTRY_COST, _RANKING_COST = 5, 4, 300_000


def knn_graph(
    points: Matrix,
    n_neighbors: int = 5,
    weights: str = "binary",
    seed: int = 0,
    search: str = "auto",
) -> csr_array:
    """Link two rows where either is among the other's nearest, by Euclidean distance.

    Ties go to the earlier row, a row is never its own neighbour, and with fewer rows than
    ``n_neighbors`` all are linked. ``heat`` weights are ``exp(-d^2 / t)``, where ``t`` is the
    mean squared distance to a neighbour. ``search`` and ``seed`` are as in ``find_neighbours``.

    Returns
    -------
    csr_array of shape (n_rows, n_rows)
        Symmetric, with an empty diagonal.
    """
    for name, value, known in (("weights", weights, WEIGHTS), ("search", search, SEARCHES)):
        if value not in known:
            raise InputError(f"{name}={value!r} is unknown. Choose from {', '.join(known)}.")
    points = csr_array(points) if issparse(points) else np.asarray(points)
    points = points if points.dtype == np.float32 else points.astype(np.float64, copy=False)
    n = points.shape[0]
    count = min(n_neighbors, n - 1)
    if count < 1:
        return csr_array((n, n), dtype=points.dtype)
    nearest, distances = find_neighbours(points, count, seed, search)
    strengths = np.ones_like(distances)
    if weights == "heat" and distances.any():
        # The cap keeps an outlier linked, and its weight far from the denormal range.
        strengths = np.exp(-np.minimum(distances / distances.mean(), 20))
    directed = listed_graph(nearest, strengths.astype(points.dtype, copy=False))
    return directed.maximum(directed.T)


def find_neighbours(
    points: Matrix, count: int, seed: int = 0, search: str = "auto"
) -> tuple[Array, Array]:
    """Each row's ``count`` nearest other rows, and their squared distances up to a common factor.

    ``search="auto"`` is ``"exact"`` for up to 15,000 rows, and for more sparse rows while that is
    faster. Otherwise it is ``"approximate"``, whose result depends on ``seed``.
    """
    if search == "exact" or (search == "auto" and not _approximation_pays(points)):
        return exact_neighbours(points, count)
    if issparse(points):
        return sparse_neighbours(points, count, seed)
    from coufc.graph.approximate_dense import dense_neighbours  # loads faiss

    return dense_neighbours(points, count, seed)


def _approximation_pays(points: Matrix) -> bool:
    n = points.shape[0]
    if n <= _ALWAYS_EXACT or not issparse(points):
        return n > _ALWAYS_EXACT
    whole, pruned = index_reads(points)
    return whole + _ROW_COST * n > _PRUNED_ENTRY_COST * pruned + _RANKING_COST


def view_graphs(
    dataset: Dataset,
    n_neighbors: int = 5,
    weights: str = "binary",
    seed: int = 0,
    search: str = "auto",
) -> list[csr_array]:
    """Each view's ``knn_graph``. A sample that lacks a view has no edges in its graph."""
    graphs = []
    for view, present in zip(dataset.views, dataset.present, strict=True):
        if present.all():
            graphs.append(knn_graph(view, n_neighbors, weights, seed, search))
            continue
        rows = np.flatnonzero(present)
        graph = knn_graph(view[rows], n_neighbors, weights, seed, search)
        graphs.append(widen(graph, rows, len(present)))
    return graphs

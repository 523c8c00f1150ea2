"""Final clusters from a graph and the factors that were fitted on it."""

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.members import membership
from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import reciprocal, unit_rows
from coufc.factorise.solution import Factors
from coufc.graph.components import centred


def blend(embedding: Array, leak: float, factors: Factors, data: Dataset) -> Array:
    """Set the graph's embedding, the shared factors and each sample's own data side by side.

    The noisier the graph, by its ``leak``, the more say the factors get, and then the data.
    """
    parts = zip(
        data.views, factors.shared_bases, factors.specific, factors.specific_bases, strict=True
    )
    projected = np.zeros_like(factors.shared)
    for (view, u, specific, b), present in zip(parts, data.present, strict=True):
        projected += centred(view @ u - specific @ (b.T @ u), present)
    smoothed = unit_rows(factors.shared @ _whitening(factors.shared))
    own = unit_rows(projected @ _whitening(np.vstack(factors.shared_bases)))
    return np.hstack([embedding, leak**0.5 * smoothed, 2 * leak * own], dtype=np.float32)


def support(graph: csr_array, labels: Array) -> Array:
    """The share of each sample's edge weight that stays in its cluster."""
    within = (graph @ membership(labels))[np.arange(len(labels)), labels]
    return np.minimum(within * reciprocal(graph.sum(axis=1)), 1)


def _whitening(columns: Array) -> Array:
    """The matrix that makes the columns orthonormal, so that none outweighs another."""
    values, vectors = np.linalg.eigh((columns.T @ columns).astype(np.float64))
    scale = reciprocal(np.sqrt(np.where(values > 1e-6 * values[-1], values, 0)))
    return (vectors * scale).astype(columns.dtype)

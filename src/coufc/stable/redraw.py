"""Cut random halves of the landmarks again, to see how well clusters and samples come back."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import overlaps
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces
from coufc.graph.components import orthonormal
from coufc.stable.cut import Spectrum

_HALVINGS = 3


@dataclass(eq=False)
class Redrawn:
    stability: Array  # each cluster's mean overlap (Jaccard) with the clusters that match it best
    kept: Array  # the share of the draws in which a landmark stays with most of its cluster


def redraw(graph: csr_array, spectrum: Spectrum, labels: Array, seed: int) -> Redrawn:
    n, k = len(labels), labels.max() + 1
    if k == 1 or n < 3 * k:
        return Redrawn(np.full(k, float(k == 1)), np.ones(n))
    roots = np.sqrt(graph.sum(axis=1) + 1e-6)[:, np.newaxis]
    basis = spectrum.vectors / roots

    def cut_half(rows: Array) -> tuple[Array, Array]:
        embedding = _spectrum_within(graph[rows][:, rows], basis[rows]).embedding(k)
        found = kmeans(embedding, k, seed, n_init=1)
        # A group that comes back in two pieces has still come back.
        matched = overlaps(labels[rows], found).argmax(axis=0)[found]
        stayed = matched == labels[rows]
        both = np.bincount(matched, stayed, k)
        either = np.bincount(matched, minlength=k) + np.bincount(labels[rows], minlength=k) - both
        return both / np.maximum(either, 1), stayed

    # Each half gets half of every cluster, so that no small one is left out by chance.
    rng = np.random.default_rng(seed)
    orders = [np.lexsort((rng.random(n), labels)) for _ in range(_HALVINGS)]
    halves = [np.sort(order[start::2]) for order in orders for start in (0, 1)]
    matches, stayed = zip(*map_pieces(cut_half, halves), strict=True)
    kept = np.bincount(np.concatenate(halves), np.concatenate(stayed)) / _HALVINGS
    return Redrawn(np.mean(matches, axis=0), kept)


def _spectrum_within(graph: csr_array, basis: Array) -> Spectrum:
    """The best eigenvectors that are mixtures of the columns of ``basis``."""
    roots = np.sqrt(graph.sum(axis=1) + 1e-6)[:, np.newaxis]
    vectors = orthonormal(basis * roots)
    values, rotation = np.linalg.eigh((vectors / roots).T @ (graph @ (vectors / roots)))
    return Spectrum(np.maximum(1 - values[::-1], 0), vectors @ rotation[:, ::-1])

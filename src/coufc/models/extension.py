"""Carry a fit over to new samples, through their nearest fitted samples."""

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.members import cluster_means, membership
from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal
from coufc.core.parallel import map_pieces
from coufc.graph.exact import Distances, query_blocks

MOST_REFERENCES = 12_000
NEIGHBOURS = 10


def choose_references(labels: Array, seed: int) -> Array:
    """The fitted samples that a model keeps: all, or a random share of every cluster."""
    n = len(labels)
    if n <= MOST_REFERENCES:
        return np.arange(n)
    chance = np.maximum(MOST_REFERENCES / n, 2 * NEIGHBOURS / np.bincount(labels))[labels]
    return np.flatnonzero(np.random.default_rng(seed).random(n) < chance)


def vote(weights: csr_array, labels: Array) -> tuple[Array, Array]:
    """Each row's winning label, and its share of the weight."""
    votes = (weights @ membership(labels)).toarray()
    return votes.argmax(axis=1), np.minimum(votes.max(axis=1), 1)


def confidence(embedding: Array, labels: Array) -> Array:
    """``1 - a / b``, with a and b the distances to the own and the nearest other centre.

    It is 1 at the cluster's centre, and 0 on or beyond the border with another cluster.
    """
    centres = cluster_means(embedding, labels).astype(embedding.dtype)
    if len(centres) == 1:
        return np.ones(len(labels))
    distances = Distances(centres, embedding)

    def measure(rows: slice) -> Array:
        block = np.maximum(distances.block(rows), 0)
        cells = np.arange(len(block)), labels[rows]
        own = block[cells]
        block[cells] = np.inf
        other = block.min(axis=1)
        return np.sqrt(own * reciprocal(other)) + (other == 0)

    ratios = np.concatenate(map_pieces(measure, query_blocks(len(labels), len(centres))))
    return np.maximum(1 - ratios, 0)

"""Carry a fit over to new samples, through their nearest fitted samples."""

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.members import cluster_means, membership
from coufc.graph.exact import Distances, query_blocks, smallest, stack
from coufc.graph.knn import listed_graph
from coufc.matrices import reciprocal, total_variance
from coufc.parallel import map_pieces
from coufc.read.dataset import Array, Dataset

MOST_REFERENCES = 10_000
_NEIGHBOURS = 10
_SAME_BELOW = 1e-5  # of the mean squared distance: rounding, not a difference


def choose_references(labels: Array, seed: int) -> Array:
    """The fitted samples that a model keeps: all, or a random share of every cluster."""
    n = len(labels)
    if n <= MOST_REFERENCES:
        return np.arange(n)
    chance = np.maximum(MOST_REFERENCES / n, 2 * _NEIGHBOURS / np.bincount(labels))[labels]
    return np.flatnonzero(np.random.default_rng(seed).random(n) < chance)


def neighbour_weights(fitted: Dataset, new: Dataset, view_weights: Array | None) -> csr_array:
    """Weights (new, fitted) whose rows sum to 1. A copy of a fitted sample gets only that one."""
    weights = np.ones(len(fitted.views)) if view_weights is None else view_weights
    terms = []
    for v, (view, present) in enumerate(zip(fitted.views, fitted.present, strict=True)):
        if new.present[v].any() and present.any():
            mean = 2 * total_variance(view, present.sum()) or 1.0
            terms.append((v, Distances(view, new.views[v]), float(weights[v]), mean))
    count = min(_NEIGHBOURS + 1, fitted.n_samples)

    def search(rows: slice) -> tuple[Array, Array]:
        total = np.zeros((rows.stop - rows.start, fitted.n_samples), fitted.views[0].dtype)
        for v, distances, weight, mean in terms:
            block = distances.block(rows)
            block[:, ~fitted.present[v]] = mean
            block[~new.present[v, rows]] = 0
            block *= weight / mean
            total += block
        return smallest(total, count, -1)

    nearest, distances = stack(map_pieces(search, query_blocks(new.n_samples, fitted.n_samples)))
    strengths = distances[:, -1:] - distances
    same = distances <= _SAME_BELOW * weights.sum()
    strengths = np.where(same[:, :1], same, strengths)
    strengths[~strengths.any(axis=1)] = 1
    strengths /= strengths.sum(axis=1, keepdims=True)
    return listed_graph(nearest, strengths, fitted.n_samples)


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

"""Cut a graph into clusters, and see how well each comes back when the samples are redrawn."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import membership
from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, unit_rows
from coufc.core.parallel import map_pieces
from coufc.graph.spectrum import leading_eigenvectors

# How fast eigenvectors fade, in units of the first that the clusters do not need.
_FADES = (1.5, 0.75, 3.0)
_MOVES = 6
_REDRAWS = 6


@dataclass(eq=False)
class Spectrum:
    leaks: Array  # the normalised Laplacian's least eigenvalues, ascending
    vectors: Array

    def embedding(self, n_clusters: int, fade: float = _FADES[0]) -> Array:
        """Unit rows of faded eigenvectors. A hard stop is unstable when the next one is close."""
        count = min(vectors_needed(n_clusters), len(self.leaks))
        unit = max(self.leaks[min(n_clusters, count - 1)], 1e-4)
        weights = np.exp(-fade * self.leaks[:count] / unit).astype(np.float32)
        return unit_rows(self.vectors[:, :count] * np.where(weights > 1e-6, weights, 0))


def vectors_needed(n_clusters: int) -> int:
    return n_clusters + min(n_clusters, 40) + 5


def find_spectrum(graph: csr_array, count: int, seed: int) -> Spectrum:
    values, vectors = leading_eigenvectors(graph, min(count, graph.shape[0]), seed)
    return Spectrum(np.maximum(1 - values, 0), vectors)


def quick_cut(graph: csr_array, spectrum: Spectrum, n_clusters: int, seed: int) -> Array:
    return _settle(graph, kmeans(spectrum.embedding(n_clusters), n_clusters, seed, n_init=3))


def cut(graph: csr_array, spectrum: Spectrum, n_clusters: int, seed: int) -> Array:
    """The consensus of several cuts, since near ties between them are decided by chance.

    K-means favours clusters of one size; merging finer clusters by their links does not.
    """
    k = n_clusters

    def propose(way: float | int) -> list[Array]:
        if isinstance(way, float):
            return [kmeans(spectrum.embedding(k, way), k, seed, n_init=3)]
        count = min(way, len(spectrum.leaks))
        fine = kmeans(unit_rows(spectrum.vectors[:, :count]), count, seed, n_init=2)
        return [_merge(graph, fine, k, power) for power in _POWERS]

    ways = [*_FADES, k + k // 2 + 1, vectors_needed(k)]
    cuts = [each for part in map_pieces(propose, ways) for each in part]
    if _SETTLE_ALL:
        cuts = map_pieces(lambda labels: _settle(graph, labels), cuts)
    if _MEDOID:
        best = max(cuts, key=lambda a: np.mean([_ari(a, b) for b in cuts]))
        tight = min(cuts, key=lambda a: leaks(graph, a).mean())
        best = tight if leaks(graph, tight).mean() < _THRIFT * leaks(graph, best).mean() else best
        return _settle(graph, best)
    votes = np.hstack([membership(labels).toarray() for labels in cuts])
    return _settle(graph, kmeans(votes, k, seed, n_init=3))


_POWERS = (1.0, 0.5)
_SETTLE_ALL = 1
_MEDOID = 1
_THRIFT = 0.6
_GAMMA = 8.0


def leaks(graph: csr_array, labels: Array) -> Array:
    """The share of each cluster's weight that leaves it."""
    table = links_between(graph, labels)
    return 1 - np.diag(table) * reciprocal(table.sum(axis=1))


def _ari(a: Array, b: Array) -> float:
    t = np.bincount(a * (b.max() + 1) + b).astype(float)
    x, y = np.bincount(a).astype(float), np.bincount(b).astype(float)
    e = (x @ x) * (y @ y) / len(a) ** 2
    return (t @ t - e) / ((x @ x + y @ y) / 2 - e + 1e-9)


def redraw(graph: csr_array, spectrum: Spectrum, labels: Array, seed: int) -> Array:
    """Each cluster's mean overlap (Jaccard) with its best match in cuts of half the samples."""
    k, degrees = labels.max() + 1, graph.sum(axis=1)
    basis = spectrum.vectors[:, : vectors_needed(k)] * reciprocal(np.sqrt(degrees))[:, np.newaxis]

    def overlaps(draw: int) -> Array:
        # Draws come in complementary pairs, so that every sample is in as many.
        half = np.random.default_rng([seed, draw // 2]).permutation(len(labels)) % 2 == draw % 2
        part = graph[half][:, half]
        found = quick_cut(part, _spectrum_within(part, basis[half]), k, seed + draw)
        table = np.zeros((k, k))
        np.add.at(table, (labels[half], found), 1)
        union = table.sum(axis=0) + table.sum(axis=1, keepdims=True) - table
        return (table * reciprocal(union)).max(axis=1)

    if k == 1 or len(labels) < 2 * k:
        return np.full(k, float(k == 1))
    return np.mean(map_pieces(overlaps, range(_REDRAWS)), axis=0)


def links_between(graph: csr_array, labels: Array) -> Array:
    """The (clusters, clusters) shares of the graph's weight."""
    members = membership(labels)
    table = (members.T @ (graph @ members.toarray())).astype(np.float64)
    return table / (table.sum() or 1)


def _spectrum_within(graph: csr_array, basis: Array) -> Spectrum:
    """The best eigenvectors that are mixtures of the columns of ``basis``."""
    roots = np.sqrt(graph.sum(axis=1))[:, np.newaxis]
    values, vectors = np.linalg.eigh((basis * roots).T @ (basis * roots))
    kept = values > 1e-6 * values[-1]
    basis = (basis @ (vectors[:, kept] / np.sqrt(values[kept]))).astype(np.float32)
    values, vectors = np.linalg.eigh(basis.T @ (graph @ basis))
    return Spectrum(np.maximum(1 - values[::-1], 0), basis @ vectors[:, ::-1] * roots)


def _settle(graph: csr_array, labels: Array) -> Array:
    """Move samples to the cluster to which they have most weight beyond chance."""
    degrees, k = graph.sum(axis=1), labels.max() + 1
    gamma = min(1, _GAMMA * (1 - np.trace(links_between(graph, labels))))
    for step in range(_MOVES):
        volumes = np.bincount(labels, degrees, k) / (degrees.sum() or 1)
        pull = graph @ np.eye(k, dtype=np.float32)[labels] - gamma * np.outer(degrees, volumes)
        # If all moved at once, neighbours could swap places for ever.
        moves = (np.arange(len(labels)) + step) % 3 > 0
        moved = np.where(moves & (degrees > 0), pull.argmax(axis=1), labels)
        if not np.bincount(moved, minlength=k).all() or np.array_equal(moved, labels):
            break
        labels = moved
    return labels


def _merge(graph: csr_array, labels: Array, n_clusters: int, power: float) -> Array:
    """Join the two clusters with most weight between them for their volumes, until few enough."""
    table = links_between(graph, labels) + 1e-12
    owners = np.arange(len(table))
    while len(table) > n_clusters:
        volumes = table.sum(axis=1) ** power
        closeness = np.triu(table / np.outer(volumes, volumes), 1)
        kept, gone = divmod(int(closeness.argmax()), len(table))
        table[kept] += table[gone]
        table[:, kept] += table[:, gone]
        table = np.delete(np.delete(table, gone, axis=0), gone, axis=1)
        owners = np.where(owners == gone, kept, owners - (owners > gone))
    return owners[labels]

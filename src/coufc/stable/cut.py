"""Cut a graph into clusters by its leading eigenvectors.

A cut's conductance is the mean share of a cluster's weight that leaves it: lower is cleaner.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import indicator, overlaps
from coufc.cluster.scores import adjusted_rand
from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, unit_rows
from coufc.core.parallel import map_pieces, side_by_side
from coufc.graph.spectrum import leading_eigenvectors
from coufc.stable.gaps import find_gaps
from coufc.stable.relate import Relations

# How fast eigenvectors fade, in units of the first that the clusters do not need.
_FADES = (1.5, 0.75, 3.0)
_MERGE_POWERS = (1.0, 0.5)  # of the volumes, which hold large clusters back from merging
_CLEAR_GAP = 0.75  # the most that the last needed eigenvalue is of the next
_DECISIVE = 0.6  # a cut with only this share of the usual cut's conductance overrules it
_BETTER = 0.95  # as does one with this share, if gaps part all its clusters
_APART = 1e-3  # below this eigenvalue, parts of the graph are as good as unlinked
_MOVES = 6  # rounds of moving single samples
_BALANCE = 8.0  # times the weight between clusters: in a clean graph, neighbours decide alone


@dataclass(eq=False)
class Spectrum:
    """The least eigenvalues of a graph's normalised Laplacian, and their vectors."""

    values: Array  # ascending from 0; a graph of k clean clusters has k near 0
    vectors: Array

    def gap(self, n_clusters: int) -> float:
        """Near 0 where the graph has just that many clusters; near 1 where one more would do."""
        last, beyond = self.values[np.minimum([n_clusters - 1, n_clusters], len(self.values) - 1)]
        return float((last + 1e-5) / (beyond + 1e-5))

    def embedding(self, n_clusters: int, fade: float = _FADES[0]) -> Array:
        """Unit rows of faded eigenvectors. A hard stop is unstable where there is no gap."""
        count = min(_vectors_needed(n_clusters), len(self.values))
        unit = max(self.values[min(n_clusters, count - 1)], 1e-4)
        weights = np.exp(-fade * self.values[:count] / unit).astype(np.float32)
        weights[n_clusters:] *= min(self.gap(n_clusters) / _CLEAR_GAP, 1) ** 3
        kept = np.count_nonzero(weights > 0.02 * weights[min(n_clusters, count) - 1])
        return unit_rows(self.vectors[:, :kept] * weights[:kept])


def _vectors_needed(n_clusters: int) -> int:
    return n_clusters + min(n_clusters, 40) + 5


def find_spectrum(graph: csr_array, n_clusters: int, seed: int, spare: int = 0) -> Spectrum:
    """As many eigenvectors as clusters, and ``spare`` more: by default, all that a cut uses."""
    count = min(n_clusters + spare if spare else _vectors_needed(n_clusters), graph.shape[0])
    values, vectors = leading_eigenvectors(graph, count, seed, exact=n_clusters)
    return Spectrum(np.maximum(1 - values, 0), vectors)


def quick_cut(
    graph: csr_array, spectrum: Spectrum, n_clusters: int, seed: int, starts: int = 2
) -> Array:
    """One cut, by K-means on the eigenvectors."""
    return _settle(graph, kmeans(spectrum.embedding(n_clusters), n_clusters, seed, starts))[0]


def cut(relations: Relations, spectrum: Spectrum, n_clusters: int, seed: int) -> Array:
    """Of several cuts, the one most like the others, since chance decides their near ties.

    K-means favours clusters of one size; merging finer clusters by their links does not.
    """
    graph, islands, k = relations.graph, relations.links.islands, n_clusters
    width = len(spectrum.values)
    # More islands than clusters look all alike in the graph, so their places must decide.
    if (
        islands.max() >= k
        and spectrum.values[k] < _APART
        and np.bincount(islands).max() < 2 * len(islands) / k
    ):
        return kmeans(relations.centres(islands)[islands], k, seed)
    if spectrum.gap(k) < _CLEAR_GAP and not relations.flat:  # any long shape has such gaps
        return quick_cut(graph, spectrum, k, seed, starts=3)

    def by_fading(fade: float) -> list[tuple[Array, float]]:
        return [_settle(graph, kmeans(spectrum.embedding(k, fade), k, seed, n_init=3))]

    def by_merging(count: int) -> list[tuple[Array, float]]:
        fine = kmeans(unit_rows(spectrum.vectors[:, :count]), count, seed, n_init=2)
        table = links_between(graph, fine)
        return [_settle(graph, _merge(table, k, power)[fine]) for power in _MERGE_POWERS]

    counts = sorted({min(k + k // 2 + 4, width), width})
    faded, merged = side_by_side(
        lambda: map_pieces(by_fading, _FADES), lambda: map_pieces(by_merging, counts)
    )
    cuts, conductances = zip(*(each for part in faded + merged for each in part), strict=True)
    likeness = [sum(adjusted_rand(overlaps(a, b)) for b in cuts) for a in cuts]
    usual, tightest = np.argmax(likeness), np.argmin(conductances)
    gain = conductances[tightest] / (conductances[usual] + 1e-12)
    overrules = gain < _DECISIVE or (gain < _BETTER and all(find_gaps(relations, cuts[tightest])))
    return cuts[tightest if overrules else usual]


def links_between(graph: csr_array, labels: Array) -> Array:
    """The (clusters, clusters) shares of the graph's weight."""
    members = indicator(labels)
    table = (members.T @ (graph @ members)).astype(np.float64)
    return table / (table.sum() or 1)


def _settle(graph: csr_array, labels: Array) -> tuple[Array, float]:
    """Move samples to the cluster to which they have most weight beyond chance.

    Also returns the cut's conductance.
    """
    pull, labels, everyone = graph @ indicator(labels), labels.copy(), np.arange(len(labels))
    degrees, k = pull.sum(axis=1), pull.shape[1]
    total = degrees.sum() or 1
    balance = min(_BALANCE * (1 - pull[everyone, labels].sum() / total), 1)
    for step in range(_MOVES):
        volumes = (np.bincount(labels, degrees, k) * balance / total).astype(np.float32)
        best = np.argmax(pull - degrees[:, np.newaxis] * volumes, axis=1)
        # If all moved at once, neighbours could swap places for ever.
        movers = np.flatnonzero((best != labels) & (degrees > 0) & ((everyone + step) % 3 > 0))
        change = indicator(best[movers], k) - indicator(labels[movers], k)
        if not len(movers) or not (np.bincount(labels, minlength=k) + change.sum(axis=0)).all():
            break
        pull += graph[movers].T @ change
        labels[movers] = best[movers]
    kept = np.bincount(labels, pull[everyone, labels]) * reciprocal(np.bincount(labels, degrees))
    return labels, float(1 - kept.mean())


def _merge(table: Array, n_clusters: int, power: float) -> Array:
    """Join the two clusters with most weight between them for their volumes, until few enough."""
    table, owners = table + 1e-12, np.arange(len(table))
    while len(table) > n_clusters:
        volumes = table.sum(axis=1) ** power
        closeness = np.triu(table / np.outer(volumes, volumes), 1)
        kept, gone = divmod(int(closeness.argmax()), len(table))
        table[kept] += table[gone]
        table[:, kept] += table[:, gone]
        table = np.delete(np.delete(table, gone, axis=0), gone, axis=1)
        owners = np.where(owners == gone, kept, owners - (owners > gone))
    return owners

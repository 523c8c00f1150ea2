"""Choose the numbers of clusters at which the landmarks are best cut."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from coufc.cluster.agreement import modularity
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces
from coufc.stable.cut import Spectrum, find_spectrum, links_between, quick_cut
from coufc.stable.gaps import find_gaps
from coufc.stable.landmarks import Landmarks
from coufc.stable.relate import Relations, relate

MOST_CLUSTERS = 150
_GUESS = 20  # the clusters that the surveyed views are levelled for
_TRIALS = 10
_USUAL_MOST = 32  # more are tried only if the eigenvalue here is still low
_LOW_EIGENVALUE = 0.35
_LEAST_CLUSTER_SIZE = 6
_MOST_LEVELS = 5
_LEVEL_RATIO = 1.3
_TIGHT = 0.1  # below this eigenvalue, one cut is as good as another, however their ratio looks
_NO_GAP = 0.08  # the merit of a number of clusters with no eigengap behind it
_MODULARITY_POWER = 4
_WIDE_GAP = 0.38
_SLICED = 0.2  # a wider eigengap than this shows that no cloud was sliced
_TOUCHING = 0.3  # of the usual weight between a slice and its closest other
_FAMILY_LEAP = 1.5


@dataclass(eq=False)
class Survey:
    best: int
    evidence: dict[int, float]
    levels: list[Array]  # the landmarks' labels at the other numbers worth offering


def survey(
    landmarks: Landmarks, given_weights: Array, n_neighbors: int | None, seed: int
) -> Survey:
    n = len(landmarks.rows)
    # The graph must suit any number of clusters, so it has few neighbours unless samples are many.
    guess, count = min(max(n // 20, 2), _GUESS), min(max(n // 8, 3), max(n // 60, 20), 30)
    relations = relate(landmarks, guess, given_weights, n_neighbors or count, seed)
    graph = relations.graph
    most = min(max(n // _LEAST_CLUSTER_SIZE, min(n // 2, 8), 2), MOST_CLUSTERS, n - 1)
    spectrum = find_spectrum(graph, min(most, _USUAL_MOST), seed, spare=1)
    if most > _USUAL_MOST and spectrum.values[_USUAL_MOST] < _LOW_EIGENVALUE:
        spectrum = find_spectrum(graph, most, seed, spare=1)

    scores = _score_counts(graph, spectrum, seed)
    ranked = sorted(scores, key=scores.__getitem__, reverse=True)
    best, labels = _adjust(relations, spectrum, ranked[0], seed)
    if best != ranked[0]:
        scores[best] = scores[ranked[0]] + _NO_GAP
    families = _families(relations, labels)
    chosen = [best, *(int(each.max()) + 1 for each in families)]
    for k in ranked:
        if all(max(k / other, other / k) >= _LEVEL_RATIO for other in chosen):
            chosen.append(k)
    others = chosen[1 + len(families) : _MOST_LEVELS]
    levels = families + map_pieces(lambda k: quick_cut(graph, spectrum, k, seed), others)
    return Survey(best, scores, levels)


def _score_counts(graph: csr_array, spectrum: Spectrum, seed: int) -> dict[int, float]:
    """Score each number by the eigengap behind it, and by the modularity that it reaches."""
    values = spectrum.values.astype(np.float64)
    counts = np.arange(2, len(values))
    gaps = np.diff(values)[1:] / (values[2:] + _TIGHT)
    tried = np.unique(np.geomspace(2, counts[-1], _TRIALS).round().astype(int)).tolist()
    measured = map_pieces(
        lambda k: modularity(quick_cut(graph, spectrum, k, seed, 1), graph), tried
    )
    reached = np.interp(counts, tried, measured).clip(0.01)
    # Modularity overlooks rare groups. Behind a wide gap, clusters count as if of one size.
    if_even = 1 - (1 + np.cumsum(values)[1:-1]) / counts
    reached = np.where(gaps > _WIDE_GAP, np.maximum(reached, if_even), reached)
    # The first cuts of any graph are its cheapest, so their gaps count less.
    scores = (gaps * (1 - 1 / counts) + _NO_GAP) * (reached / reached.max()) ** _MODULARITY_POWER
    return dict(zip(counts.tolist(), scores.tolist(), strict=True))


def _adjust(relations: Relations, spectrum: Spectrum, k: int, seed: int) -> tuple[int, Array]:
    """Correct the best score's number by where the samples thin out; return it and its cut."""
    graph = relations.graph
    labels = quick_cut(graph, spectrum, k, seed)
    if relations.flat:
        if spectrum.gap(k) > _SLICED and 1 < (clouds := _count_clouds(graph, labels)) < k:
            return clouds, quick_cut(graph, spectrum, clouds, seed)
        return k, labels
    # Where each view tells other groups apart, the eigenvalues count too few.
    while k + 1 < len(spectrum.values):
        finer = quick_cut(graph, spectrum, k + 1, seed)
        gains = modularity(finer, graph) > modularity(labels, graph)
        if not (gains and all(find_gaps(relations, finer))):
            break
        k, labels = k + 1, finer
    return k, labels


def _count_clouds(graph: csr_array, slices: Array) -> int:
    """A cloud of few dimensions is cheap to slice, so modularity asks for slices. Rejoin them."""
    table = links_between(graph, slices)
    volumes = table.sum(axis=1)
    shares = (table - np.diag(table.diagonal())) / (np.minimum.outer(volumes, volumes) + 1e-12)
    usual = np.quantile(shares.max(axis=1), 0.75)
    return int(connected_components(shares > _TOUCHING * usual)[0])


def _families(relations: Relations, labels: Array) -> list[Array]:
    """The clusters' grouping by their centres, if they fall into clear families.

    The graph cannot tell: clusters that are apart look alike in it, however far apart they are.
    """
    if labels.max() < 3:
        return []
    centres = relations.centres(labels)
    tree = linkage(centres, "average")
    leaps = tree[1:, 2] / (tree[:-1, 2] + 1e-9)
    leaps[: len(leaps) + 2 - int(len(centres) / _LEVEL_RATIO) - 1] = 0
    if leaps.max() < _FAMILY_LEAP:
        return []
    return [cut_tree(tree, len(centres) - 1 - leaps.argmax())[labels, 0]]

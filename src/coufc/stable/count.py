"""Choose the numbers of clusters at which the landmarks are best cut."""

from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces
from coufc.stable.cut import find_spectrum, links_between, quick_cut
from coufc.stable.relate import Relations
from coufc.stable.structure import find_gaps

MOST_CLUSTERS = 150
_USUAL_MOST = 32  # more are tried only if this many still leak little
_LITTLE_LEAK = 0.35
_LEAST_CLUSTER_SIZE = 6
_MOST_LEVELS = 5
_LEVEL_RATIO = 1.3
_TIGHT = 0.1  # below this leak, one cut is as good as another, however their ratio looks
_NO_GAP = 0.15  # the merit of a number of clusters with no eigengap behind it
_MODULARITY_POWER = 4
_WIDE_GAP = 0.3
_SLICED = 0.5
_TOUCHING = 0.2  # of the usual weight between a slice and its closest other
_FAMILY_LEAP = 1.5


@dataclass(eq=False)
class Survey:
    best: int
    evidence: dict[int, float]
    levels: list[Array]  # the landmarks' labels at the other numbers worth offering


def survey(relations: Relations, seed: int) -> Survey:
    """Score each number by the eigengap behind it, and by the modularity that it reaches."""
    graph, n = relations.graph, relations.graph.shape[0]
    most = min(max(n // _LEAST_CLUSTER_SIZE, min(n // 2, 8), 2), MOST_CLUSTERS, n - 1)
    spectrum = find_spectrum(graph, min(most, _USUAL_MOST), seed)
    if most > _USUAL_MOST and spectrum.leaks[_USUAL_MOST] < _LITTLE_LEAK:
        spectrum = find_spectrum(graph, most, seed)
    leaks = spectrum.leaks[: most + 1].astype(np.float64)
    counts = np.arange(2, len(leaks))

    def modularity(labels: Array) -> float:
        table = links_between(graph, labels)
        return max(np.trace(table) - np.square(table.sum(axis=1)).sum(), 0.01)

    tried = np.unique(np.geomspace(2, counts[-1], 12).round().astype(int))
    reached = np.interp(
        counts,
        tried,
        map_pieces(lambda k: modularity(quick_cut(graph, spectrum, k, seed, 1)), tried.tolist()),
    )
    gaps = np.diff(leaks)[1:] / (leaks[2:] + _TIGHT)
    # Modularity overlooks rare groups. Behind a wide gap, clusters count as if of one size.
    if_even = 1 - (1 + np.cumsum(leaks)[1:-1]) / counts
    reached = np.where(gaps > _WIDE_GAP, np.maximum(reached, if_even), reached)
    scores = (gaps + _NO_GAP) * (reached / reached.max()) ** _MODULARITY_POWER

    best = int(counts[scores.argmax()])
    fine = quick_cut(graph, spectrum, best, seed)
    if relations.flat:
        if spectrum.gap(best) > _SLICED and 1 < (clouds := _count_clouds(graph, fine)) < best:
            best, fine = clouds, quick_cut(graph, spectrum, clouds, seed)
    else:
        # Where each view tells other groups apart, the eigenvalues count too few.
        for k in range(best + 1, most + 1):
            finer = quick_cut(graph, spectrum, k, seed)
            if modularity(finer) <= modularity(fine) or not all(find_gaps(relations, finer)):
                break
            best, fine = k, finer
    if best != counts[scores.argmax()]:
        scores[best - 2] = scores.max() + _NO_GAP

    families = _families(relations, fine)
    chosen = [best, *(int(labels.max()) + 1 for labels in families)]
    for k in counts[np.argsort(-scores, kind="stable")].tolist():
        if all(max(k / other, other / k) >= _LEVEL_RATIO for other in chosen):
            chosen.append(k)
    others = chosen[1 + len(families) : _MOST_LEVELS]
    levels = families + map_pieces(lambda k: quick_cut(graph, spectrum, k, seed), others)
    return Survey(best, dict(zip(counts.tolist(), scores.tolist(), strict=True)), levels)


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

"""Choose the numbers of clusters at which a graph is best cut."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces
from coufc.stable.cut import Spectrum, find_spectrum, quick_cut

MOST_CLUSTERS = 150
_USUAL_MOST = 32
_LEAST_CLUSTER_SIZE = 6
_MOST_LEVELS = 5
_LEVEL_RATIO = 1.3
_TIGHT = 0.05
_STILL_TIGHT = 0.35
_MODULARITY_POWER = 2
_SIZE_POWER = 0.0


@dataclass(eq=False)
class Survey:
    best: int
    evidence: dict[int, float]
    levels: dict[int, Array]  # the landmarks' labels at the other numbers worth offering


def survey(graph: csr_array, seed: int) -> Survey:
    n = graph.shape[0]
    most = min(max(n // _LEAST_CLUSTER_SIZE, min(n // 2, 8), 2), MOST_CLUSTERS, n - 1)
    spectrum = find_spectrum(graph, min(most, _USUAL_MOST) + 1, seed)
    if most > _USUAL_MOST and spectrum.leaks[-1] < _STILL_TIGHT:
        spectrum = find_spectrum(graph, most + 1, seed)
    scores = _scores(spectrum)
    evidence = {k: float(score) for k, score in enumerate(scores, 2)}
    chosen: list[int] = []
    for k in sorted(evidence, key=evidence.__getitem__, reverse=True):
        if all(max(k / other, other / k) >= _LEVEL_RATIO for other in chosen):
            chosen.append(k)
    best, *others = chosen[:_MOST_LEVELS]
    cuts = map_pieces(lambda k: quick_cut(graph, spectrum, k, seed), others)
    return Survey(best, evidence, dict(zip(others, cuts, strict=True)))


def _scores(spectrum: Spectrum) -> Array:
    leaks = spectrum.leaks.astype(np.float64)
    counts = np.arange(2, len(leaks))
    gaps = np.diff(leaks)[1:] / (leaks[2:] + _TIGHT)
    reach = np.maximum.accumulate((np.cumsum(1 - leaks)[1:-1] - 1) / counts).clip(1e-6)
    return gaps * (reach / reach[-1]) ** _MODULARITY_POWER * counts**_SIZE_POWER

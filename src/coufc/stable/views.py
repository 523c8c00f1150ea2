"""What each view has to do with the clusters."""

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import overlaps
from coufc.cluster.scores import adjusted_rand
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces
from coufc.stable.cut import find_spectrum, links_between
from coufc.stable.link import Likeness, link, neighbour_count, symmetric

_TRIAL_SAMPLES = 300
_LEAST_OF_A_CLUSTER = 15


def support(own: csr_array, labels: Array) -> float:
    """How far a view's own neighbours lie within the clusters: 0 by chance, 1 if all do."""
    table = links_between(own, labels)
    chance = table.sum(axis=0) @ table.sum(axis=1)
    return float(np.clip((np.trace(table) - chance) / (1 - chance), 0, 1)) if chance < 1 else 0.0


def influence(views: list[Likeness], weights: Array, labels: Array, seed: int) -> Array:
    """For each view, 1 less the ARI of cuts with and without it, on some of each cluster."""
    k, counted = labels.max() + 1, np.flatnonzero(weights)
    result = np.zeros(len(views))
    if len(counted) == 1 or k == 1:
        result[counted] = np.nan
        return result
    most, rng = max(_TRIAL_SAMPLES // k, _LEAST_OF_A_CLUSTER), np.random.default_rng(seed)
    rows = np.concatenate([rng.permutation(np.flatnonzero(labels == c))[:most] for c in range(k)])
    weightings = [weights, *(weights * (np.arange(len(views)) != v) for v in counted)]
    graphs = link(
        [view.take(rows) for view in views],
        weightings,
        neighbour_count(len(rows), k),
    )

    def cut(directed: csr_array) -> Array:
        graph = symmetric(directed)
        return kmeans(find_spectrum(graph, k, seed, spare=3).embedding(k), k, seed, n_init=1)

    whole, *parts = map_pieces(cut, graphs)
    result[counted] = [np.clip(1 - adjusted_rand(overlaps(whole, part)), 0, 1) for part in parts]
    return result

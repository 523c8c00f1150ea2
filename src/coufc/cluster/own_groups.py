"""The groups that are left in each view once the shared clusters are taken out."""

from collections.abc import Sequence

import numpy as np

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array, Dataset
from coufc.core.parallel import map_pieces
from coufc.graph.components import leading_components


def own_groups(data: Dataset, labels: Array, counts: Sequence[int], seed: int) -> list[Array]:
    """For each view, K-means labels of its leading components less their cluster means."""

    def group(v: int) -> Array:
        rng = np.random.default_rng([seed, v])
        rank = 2 * max(counts[v], 1)
        left, values, _ = leading_components(data.views[v], data.present[v], rank, rng)
        if counts[v] < 2 or not len(values):
            return np.zeros(data.n_samples, int)
        scores = left * values
        return kmeans(scores - cluster_means(scores, labels)[labels], counts[v], seed, n_init=3)

    return map_pieces(group, range(len(counts)))

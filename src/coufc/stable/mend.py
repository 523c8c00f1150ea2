"""Trade a split of one cloud for a split at a gap, which the graph misses in a small cluster."""

import numpy as np

from coufc.cluster.kmeans import kmeans
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces
from coufc.stable.cut import links_between
from coufc.stable.gaps import FALSE_GAP, chance_of_no_gap
from coufc.stable.relate import Relations

_ONE_CLOUD = 3.0  # the least weight between two halves, over that from them to all else
_LEAST_PART = 5  # samples


def mend(relations: Relations, labels: Array, seed: int) -> Array:
    """Better labels, or the same array if there are none."""
    k = labels.max() + 1
    for _ in range(k // 2):
        table = links_between(relations.graph, labels)
        leaving = table.sum(axis=1) - table.diagonal()
        bonds = np.triu(2 * table / (np.add.outer(leaving, leaving) - 2 * table + 1e-9), 1)
        a, b = divmod(int(bonds.argmax()), k)
        members = [np.flatnonzero(labels == c) for c in range(k)]
        if k < 3 or bonds[a, b] < _ONE_CLOUD:
            break
        if chance_of_no_gap(relations, members[a], members[b]) < FALSE_GAP:
            break
        others = [rows for c, rows in enumerate(members) if c not in (a, b)]
        splits = map_pieces(lambda rows: _split(relations, rows, seed), others)
        chance, part = min(splits, key=lambda split: split[0])
        if chance > FALSE_GAP / k:
            break
        labels = np.where(labels == b, a, labels)
        labels[part] = b
    return labels


def _split(relations: Relations, rows: Array, seed: int) -> tuple[float, Array]:
    """The chance that there is no gap between a cluster's two parts, and one of them."""
    halves = kmeans(np.hstack([view[rows] for view in relations.levelled]), 2, seed, n_init=3)
    first, second = rows[halves == 0], rows[halves == 1]
    if min(len(first), len(second)) < _LEAST_PART:
        return 1.0, second
    return chance_of_no_gap(relations, first, second), second

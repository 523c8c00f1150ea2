"""Whether the samples thin out between two clusters."""

from collections.abc import Iterator

import numpy as np
from diptest import diptest
from scipy.sparse.csgraph import minimum_spanning_tree

from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array
from coufc.core.matrices import row_squares, spaced_rows
from coufc.stable.relate import Relations

FALSE_GAP = 0.01  # a bound on the chance of finding one in a cut of a single cloud
_MOST_SAMPLES = 400
_EDGE_SAMPLES = 10  # on each side of an empty stretch


def find_gaps(relations: Relations, labels: Array) -> Iterator[bool]:
    """For each two neighbouring clusters, whether there is a gap between them.

    Neighbours are those of the shortest tree through the clusters, which must cross every gap.
    """
    centres = np.hstack([cluster_means(view, labels) for view in relations.levelled])
    squares = row_squares(centres)
    lengths = np.abs(np.add.outer(squares, squares) - 2 * centres @ centres.T) + 1
    pairs = list(zip(*minimum_spanning_tree(lengths).nonzero(), strict=True))
    for a, b in pairs:
        first, second = np.flatnonzero(labels == a), np.flatnonzero(labels == b)
        yield chance_of_no_gap(relations, first, second) < FALSE_GAP / len(pairs)


def chance_of_no_gap(relations: Relations, first: Array, second: Array) -> float:
    """Hartigan's dip test on the line between two sets' centres; or, as that overlooks a small
    set, a test of the empty stretch between them."""
    left = np.sort(-_positions(relations, first, second))
    right = np.sort(_positions(relations, second, first))
    if min(len(left), len(right)) < 2 or len(left) + len(right) < 8:
        return 1.0
    # Two cells of one cloud have a slight waist, which many samples would make significant.
    chance = diptest(spaced_rows(np.sort(np.r_[left, right]), _MOST_SAMPLES))[1]
    # With no gap, the spacing across the border is like those beside it on the thinner side.
    count = min(_EDGE_SAMPLES, len(left) - 1, len(right) - 1)
    beside = max(left[-1] - left[-1 - count], right[count] - right[0])
    across = right[0] - left[-1]
    return float(min(chance, (beside / (beside + across)) ** count if across > 0 else 1))


def _positions(relations: Relations, own: Array, other: Array) -> Array:
    """Of the ``own`` samples: 1 at their centre, which leaves each out, and -1 at the other."""
    along, reach = np.zeros(len(own)), np.zeros(len(own))
    for levelled, view in zip(relations.levelled, relations.views, strict=True):
        known, others = view.usable[own], other[view.usable[other]]
        if (n := np.count_nonzero(known)) > 1 and len(others) > 1:
            points = levelled[own[known]]
            centre, far = points.mean(axis=0), levelled[others].mean(axis=0)
            along[known] += (
                row_squares(points - far) - row_squares(points - centre) * (n / (n - 1)) ** 2
            )
            reach[known] += np.square(centre - far).sum()
    return along[reach > 0] / reach[reach > 0]

"""Walk a row's edges four at a time.

A loop over a factor's few columns costs more to enter than to run, so kernels handle four
edges in each, and pad the last four with edges of no weight.
"""

import numpy as np

from coufc.core.compiled import kernel
from coufc.core.dataset import Array


@kernel
def edge_or_blank(ends: Array, weights: Array, edge: int, stop: int) -> tuple[float, np.uint64]:
    """An edge's weight and end; from ``stop`` on, the row's last edge with weight zero."""
    place = np.uint64(min(edge, stop - 1))
    weight = weights[place]
    return weight if edge < stop else weight - weight, np.uint64(ends[place])

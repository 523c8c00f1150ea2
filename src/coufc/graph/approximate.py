"""Approximate nearest neighbours: lists that keep the best of the candidates offered to them."""

import numpy as np

from coufc.core.compiled import kernel
from coufc.core.dataset import Array


class Shortlists:
    """Each row's nearest candidates so far, nearest first. An unfilled place holds -1."""

    def __init__(self, n_rows: int, count: int) -> None:
        self.nearest = np.full((n_rows, count), -1, np.int32)
        self.distances = np.full((n_rows, count), np.inf, np.float32)

    def offer(self, rows: Array, candidates: Array, distances: Array) -> None:
        """Offer ``candidates[i]`` to ``rows[i]``. The row itself, repeats and -1 are skipped."""
        rows, candidates = (np.ascontiguousarray(a, np.int32) for a in (rows, candidates))
        _offer(self.nearest, self.distances, rows, candidates, np.maximum(distances, 0))

    def offer_back(self) -> None:
        """Offer each row to its own neighbours."""
        rows = np.arange(len(self.nearest))[:, np.newaxis]
        for nearest, distances in zip(self.nearest.T.copy(), self.distances.T.copy(), strict=True):
            self.offer(nearest, rows, distances[:, np.newaxis])


@kernel
def _offer(nearest: Array, best: Array, rows: Array, candidates: Array, distances: Array) -> None:
    last = nearest.shape[1] - 1
    for i in range(len(rows)):
        row = rows[i]
        for offered in range(candidates.shape[1]):
            j, value = candidates[i, offered], distances[i, offered]
            if value > best[row, last] or j < 0 or j == row:
                continue
            place, listed = 0, False
            for other in range(last + 1):
                held, holder = best[row, other], nearest[row, other]
                place += held < value or (held == value and holder < j)
                listed |= holder == j
            if listed or place > last:
                continue
            for other in range(last, place, -1):
                best[row, other] = best[row, other - 1]
                nearest[row, other] = nearest[row, other - 1]
            best[row, place], nearest[row, place] = value, j

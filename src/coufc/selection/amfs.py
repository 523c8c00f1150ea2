"""AMFS: keep the features that every view's neighbourhoods predict best."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import reciprocal, stored_values
from coufc.core.parallel import map_pieces, row_blocks
from coufc.factorise.balance import view_weights
from coufc.factorise.solution import StopReason
from coufc.graph.knn import find_neighbours
from coufc.models.settings import require_above
from coufc.selection.base import Candidates, Ranking, Selector, by_score
from coufc.selection.columns import Columns

_BLOCK_VALUES = 2**17


@dataclass(eq=False, kw_only=True)
class AMFS(Selector):
    """Trace-ratio selection. Reconstructed after Wang et al. 2016; the formulas are ours.

    Lowers ``sum_j sum_v a_v^r x_j' L_v x_j`` over the kept features' summed variation, by the
    choice of features and of view weights ``a``. ``L_v`` comes from a ridge regression, with
    penalty ``mu``, on each sample and its ``n_neighbors`` nearest. It uses neither clusters nor
    ``random_state``, and its ranking depends on ``n_features``. On sparse text it can do worse
    than a random choice.
    """

    n_neighbors: int = 5
    mu: float = 1.0
    r: float = 2.0
    max_iter: int = 50

    nested: ClassVar[bool] = False

    def _rank(self, candidates: Candidates) -> Ranking:
        self._require_number("max_iter", "n_neighbors", least=1, whole=True)
        require_above("mu", self.mu, 0)
        require_above("r", self.r, 1)
        views = candidates.data.views
        laplacians = [local_laplacian(view, self.n_neighbors, self.mu) for view in views]
        roughness = np.hstack([_roughness(view, laplacians) for view in views])
        variation = Columns(candidates.data).variation
        count = min(candidates.n_wanted, np.count_nonzero(~candidates.constant))
        order = by_score(-roughness.sum(axis=0) * reciprocal(variation), candidates.constant)[0]
        ratios, stop_reason = [], StopReason.MAX_ITER
        for _ in range(self.max_iter):
            kept = np.sort(order[:count])
            weights = view_weights(roughness[:, kept].sum(axis=1), self.r)
            costs = weights**self.r @ roughness
            ratios.append(costs[kept].sum() / variation[kept].sum())
            order, scores = by_score(ratios[-1] * variation - costs, candidates.constant)
            if np.array_equal(np.sort(order[:count]), kept):
                stop_reason = StopReason.CONVERGED
                break
        return Ranking(order, scores, np.array(ratios), stop_reason, weights)


def local_laplacian(view: Matrix, n_neighbors: int, mu: float) -> csr_array:
    """The sum, over each sample's neighbourhood ``Z``, of ``mu C (C Z Z' C + mu I)^-1 C``.

    ``C`` is the centring matrix. ``x' L x`` is the loss of the local ridge regressions onto ``x``.
    """
    n = view.shape[0]
    nearest = find_neighbours(view, min(n_neighbors, n - 1))[0]
    members = np.column_stack([np.arange(n, dtype=nearest.dtype), nearest])
    size = members.shape[1]
    centring = np.eye(size) - 1 / size

    def solve(rows: slice) -> Array:
        gram = centring @ _local_grams(view, members[rows]) @ centring
        return mu * centring @ np.linalg.inv(gram + mu * np.eye(size)) @ centring

    blocks = row_blocks(n, n * _BLOCK_VALUES // max(1, stored_values(view).size))
    cells = np.repeat(members, size, axis=1).ravel(), np.tile(members, size).ravel()
    return csr_array((np.concatenate(map_pieces(solve, blocks)).ravel(), cells), (n, n))


def _local_grams(view: Matrix, members: Array) -> Array:
    """Each neighbourhood's Gram matrix, up to a shift of its rows, which centring undoes."""
    if not issparse(view):
        shifted = np.subtract(view[members], view[members[:, :1]], dtype=np.float64)
        return shifted @ shifted.transpose(0, 2, 1)
    rows = [view[column].astype(np.float64) for column in members.T]
    grams = np.empty((len(members), len(rows), len(rows)))
    for a, b in zip(*np.triu_indices(len(rows)), strict=True):
        grams[:, a, b] = grams[:, b, a] = rows[a].multiply(rows[b]).sum(axis=1)
    return grams


def _roughness(view: Matrix, laplacians: list[csr_array]) -> Array:
    """``x_j' L x_j`` for each Laplacian (rows) and each feature of the view (columns)."""
    view = view.tocsc() if issparse(view) else view

    def measure(features: slice) -> Array:
        block = view[:, features].astype(np.float64)
        if issparse(block):
            return np.array([block.T.multiply(block.T @ each).sum(axis=1) for each in laplacians])
        return np.array([np.einsum("ij,ij->j", block, each @ block) for each in laplacians])

    width = view.shape[1]
    most = max(16, width * _BLOCK_VALUES // max(1, stored_values(view).size))
    return np.hstack(map_pieces(measure, row_blocks(width, most)))

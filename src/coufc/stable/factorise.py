"""Non-negative shared and specific factors of the views, by coordinate descent.

The views are factorised as their leading components give them back: without noise, gaps, depth
or batches, and at a cost that does not grow with samples times features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array
from coufc.core.matrices import column_squares, row_squares
from coufc.core.parallel import map_pieces
from coufc.factorise.coordinates import descend_columns
from coufc.factorise.solution import Factors, OnSweep, Solution, descend
from coufc.stable.reduce import Reduced, Reduction, principal_axes

_START_NOISE = 0.05
_PASSES = 3  # over a factor, for each product with the data


@dataclass(frozen=True)
class Objective:
    """The weights in the following, and when to stop lowering it.

    ``sum_v |X_v - V U_v' - S_v B_v'|^2 + alpha sum_j |u_j|^2 v_j' L v_j
    + specific_cost sum_v |S_v B_v'|^2 + beta sqrt(n / d) sum_f |(U_fj |v_j|)_j|``

    ``u_j`` stacks column ``j`` of all ``U_v``, and ``f`` runs over all ``d`` features. No term
    changes when a factor is rescaled against its bases, so none can be dodged that way.
    """

    n_specific: Sequence[int]
    alpha: float
    beta: float
    specific_cost: float
    max_iter: int
    tol: float


@dataclass(eq=False)
class Factorisation:
    """The bases, and what is needed to find a sample's codes ``[V S_1 S_2 ...]`` for them."""

    n_shared: int
    bases: list[Array]  # [U_v B_v]
    columns: list[Array]  # where [V S_v] lies in the codes
    projections: list[Array]  # from [1, scores] to X_v [U_v B_v]
    couplings: list[Array]  # [U_v B_v]' [U_v B_v]
    penalty: Array  # the quadratic form of the specific cost and the row sparsity
    tension: Array  # the graph term's weight on each code

    def improve(self, codes: Array, views: list[Reduced], pull: Array, degrees: Array) -> None:
        """Lower the objective over the rows of ``codes``, whose neighbours add up to ``pull``.

        All rows move at once, and a view that a sample lacks is filled with its fit. Both
        overstate the objective only away from the present codes, so it still falls.
        """
        gram, target = self.penalty.copy(), pull * self.tension
        shared = self.n_shared
        for v, (view, columns) in enumerate(zip(views, self.columns, strict=True)):
            gram[np.ix_(columns, columns)] += self.couplings[v]
            part = view.scores @ self.projections[v][1:] + self.projections[v][0]
            if len(lacking := np.flatnonzero(~view.usable)):
                part[lacking] = codes[np.ix_(lacking, columns)] @ self.couplings[v]
            target[:, :shared] += part[:, :shared]
            target[:, columns[shared:]] = part[:, shared:]
        descend_columns(codes, target, gram, (degrees, self.tension), _PASSES)
        for view, columns in zip(views, self.columns, strict=True):
            codes[np.ix_(~view.usable, columns[shared:])] = 0

    def factors(self, codes: Array, dtype: Any) -> Factors:
        """The codes and bases, split by view."""
        k, ends = self.n_shared, np.cumsum([len(c) - self.n_shared for c in self.columns])
        shared, *specific = np.split(codes.astype(dtype, copy=False), [k, *(k + ends[:-1])], axis=1)
        bases = [part.astype(dtype) for part in self.bases]
        return Factors(shared, specific, [b[:, :k] for b in bases], [b[:, k:] for b in bases])


def factorise(
    reductions: list[Reduction],
    views: list[Reduced],
    graph: csr_array,
    labels: Array,
    objective: Objective,
    seed: int,
    on_sweep: OnSweep | None,
) -> tuple[Factorisation, Array, Solution]:
    """Start at the clusters, and each view's specific factors at the groups that they leave."""
    solver = _Solver(reductions, views, graph, objective, _start(views, labels, objective, seed))
    total = float(sum(solver.squares))
    solution = descend(iter(solver), objective.max_iter, objective.tol, on_sweep, total)
    return solver.factorisation(), solver.codes, solution


def _start(views: list[Reduced], labels: Array, objective: Objective, seed: int) -> Array:
    def own_groups(v: int) -> Array:
        count, left = objective.n_specific[v], views[v].scores
        left = left - cluster_means(left, labels)[labels].astype(np.float32)
        axes = principal_axes(left, 2 * count)[0]
        groups = kmeans(left @ axes, count, seed, n_init=2) if count and axes.size else -labels - 1
        return (groups[:, np.newaxis] == np.arange(count)) & views[v].usable[:, np.newaxis]

    shared = labels[:, np.newaxis] == np.arange(labels.max() + 1)
    codes = np.hstack([shared, *map_pieces(own_groups, range(len(views)))], dtype=np.float32)
    return codes + _START_NOISE * np.random.default_rng(seed).random(codes.shape, np.float32)


class _Solver:
    def __init__(
        self,
        reductions: list[Reduction],
        views: list[Reduced],
        graph: csr_array,
        objective: Objective,
        codes: Array,
    ) -> None:
        self.views, self.graph, self.objective, self.codes = views, graph, objective, codes
        self.degrees = graph.sum(axis=1)
        self.k = codes.shape[1] - sum(objective.n_specific)
        ends = self.k + np.cumsum([0, *objective.n_specific])
        self.columns = [np.r_[: self.k, ends[v] : ends[v + 1]] for v in range(len(views))]
        # X_v = data[v] @ axes[v].T
        self.axes = [np.column_stack([r.trend[0], r.directions]) for r in reductions]
        self.data = [np.column_stack([view.usable, view.scores]) for view in views]
        self.squares = [
            np.vdot(data.T @ data, (axes.T @ axes).astype(np.float64))
            for data, axes in zip(self.data, self.axes, strict=True)
        ]
        self.bases = [
            np.zeros((len(axes), len(columns)), np.float32)
            for axes, columns in zip(self.axes, self.columns, strict=True)
        ]
        n_features = sum(reduction.width for reduction in reductions)
        self.beta = objective.beta * np.sqrt(len(codes) / max(n_features, 1))

    def __iter__(self) -> Iterator[tuple[float, Array]]:
        self._fit_bases(4 * _PASSES, beta=0)
        while True:
            self.factorisation().improve(self.codes, self.views, self.pull, self.degrees)
            yield self._fit_bases(_PASSES, self.beta), self.codes[:, : self.k]

    def factorisation(self) -> Factorisation:
        k, width = self.k, self.codes.shape[1]
        penalty, tension = np.zeros((width, width), np.float32), np.zeros(width, np.float32)
        for bases, columns, coupling in zip(self.bases, self.columns, self.couplings, strict=True):
            penalty[np.ix_(columns[k:], columns[k:])] = (
                self.objective.specific_cost * coupling[k:, k:]
            )
            tension[:k] += self.objective.alpha * np.diag(coupling)[:k]
            if self.beta:
                penalty[range(k), range(k)] += (
                    self.beta / 2 / self._norms(bases) @ bases[:, :k] ** 2
                )
        return Factorisation(
            k, self.bases, self.columns, self.projections, self.couplings, penalty, tension
        )

    def _fit_bases(self, passes: int, beta: float) -> float:
        """Update every view's bases, and return the objective."""
        k, shared = self.k, self.codes[:, : self.k]
        self.pull = np.zeros_like(self.codes)
        if self.objective.alpha:
            self.pull[:, :k] = self.graph @ shared
        differences = self.degrees[:, np.newaxis] * shared - self.pull[:, :k]
        roughness = np.einsum("ij,ij->j", shared, differences, dtype=np.float64).clip(0)
        self.lengths = np.sqrt(column_squares(shared)).astype(np.float32)

        def fit_view(v: int) -> tuple[Array, Array, float]:
            bases = self.bases[v]
            own = self.codes[:, self.columns[v]] * self.data[v][:, :1]
            cross, gram = self.data[v].T @ own, (own.T @ own).astype(np.float64)
            gram[k:, k:] *= 1 + self.objective.specific_cost
            gram[range(k), range(k)] += self.objective.alpha * roughness
            ridge = None
            if beta:
                ridge = beta / 2 / self._norms(bases), np.r_[self.lengths**2, [0] * (len(gram) - k)]
            descend_columns(bases, self.axes[v] @ cross, gram, ridge, passes)
            projection, coupling = self.axes[v].T @ bases, bases.T @ bases
            value = self.squares[v] - 2 * np.vdot(cross.astype(np.float64), projection)
            value += np.vdot(gram, coupling) + (beta * self._norms(bases).sum() if beta else 0)
            return projection, coupling, float(value)

        fits = map_pieces(fit_view, range(len(self.views)))
        self.projections, self.couplings, values = map(list, zip(*fits, strict=True))
        return float(sum(values))

    def _norms(self, bases: Array) -> Array:
        return np.sqrt(row_squares(bases[:, : self.k] * self.lengths) + 1e-20)

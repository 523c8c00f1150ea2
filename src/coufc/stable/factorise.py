"""Non-negative shared and specific factors of the views, by coordinate descent.

The views are factorised as their leading components give them back: without noise, gaps, depth
or batches, and at a cost that does not grow with samples times features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import cluster_means
from coufc.core.dataset import Array
from coufc.core.matrices import row_squares
from coufc.core.parallel import map_pieces
from coufc.factorise.coordinates import descend_columns
from coufc.factorise.solution import Factors, OnSweep, Solution, descend
from coufc.stable.link import symmetric
from coufc.stable.reduce import Reduced, Reduction, principal_axes
from coufc.stable.relate import Relations

_MOMENTUM, _MOST_MOMENTUM = 0.5, 0.9
_START_NOISE = 0.05  # added to the starting codes, so that no factor is all zero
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
    on_sweep: OnSweep | None = None


@dataclass(eq=False)
class Stacked:
    """The views side by side, each as a column of ones and its scores; zero where not usable."""

    values: Array
    lacking: list[Array]  # for each view, the rows that lack it


def stack(views: list[Reduced]) -> Stacked:
    parts = [part for view in views for part in (view.usable[:, np.newaxis], view.scores)]
    return Stacked(np.hstack(parts), [np.flatnonzero(~view.usable) for view in views])


@dataclass(eq=False)
class Factorisation:
    """The bases, and what is needed to find a sample's codes ``[V S_1 S_2 ...]`` for them."""

    n_shared: int
    bases: list[Array]  # [U_v B_v]
    columns: list[Array]  # where [V S_v] lies in the codes
    couplings: list[Array]  # [U_v B_v]' [U_v B_v]
    projection: Array  # from the stacked views to the sum of all X_v [U_v B_v]
    gram: Array  # the objective's quadratic form in a row of codes, but for the graph term
    tension: Array  # the graph term's weight on each code

    def improve(
        self, codes: Array, views: Stacked, pull: Array, degrees: Array, passes: int
    ) -> None:
        """Lower the objective over the rows of ``codes``, whose neighbours add up to ``pull``.

        All rows move at once, and a view that a sample lacks is filled with its fit. Both
        overstate the objective only away from the present codes, so it still falls.
        """
        target = views.values @ self.projection
        target[:, : self.n_shared] += pull[:, : self.n_shared] * self.tension[: self.n_shared]
        gaps = [
            each
            for each in zip(views.lacking, self.columns, self.couplings, strict=True)
            if len(each[0])
        ]
        for rows, columns, coupling in gaps:
            target[np.ix_(rows, columns)] += codes[np.ix_(rows, columns)] @ coupling
        descend_columns(codes, target, self.gram, (degrees, self.tension), passes)
        for rows, columns, _ in gaps:
            codes[np.ix_(rows, columns[self.n_shared :])] = 0

    def factors(self, codes: Array, dtype: Any) -> Factors:
        """The codes and bases, split by view."""
        k, ends = self.n_shared, np.cumsum([len(c) - self.n_shared for c in self.columns])
        shared, *specific = np.split(codes.astype(dtype, copy=False), [k, *(k + ends[:-1])], axis=1)
        bases = [part.astype(dtype) for part in self.bases]
        return Factors(shared, specific, [b[:, :k] for b in bases], [b[:, k:] for b in bases])


def factorise(
    relations: Relations, links: csr_array, labels: Array, objective: Objective, seed: int
) -> tuple[Factorisation, Array, Solution]:
    """Start at the clusters, and each view's specific factors at the groups that they leave."""
    start = _start(relations.views, labels, objective, seed)
    solver = _Solver(relations.reductions, relations.views, symmetric(links), objective, start)
    # Many factors creep on for long, at a cost that grows with the square of their number.
    sweeps, tol = iter(solver), objective.tol * max(solver.k / 10, 1)
    solution = descend(sweeps, objective.max_iter, tol, objective.on_sweep, solver.squares)
    return solver.fitted, solver.codes, solution


def _start(views: list[Reduced], labels: Array, objective: Objective, seed: int) -> Array:
    def own_groups(v: int) -> Array:
        count, left = objective.n_specific[v], views[v].scores
        left = left - cluster_means(left, labels)[labels].astype(np.float32)
        axes = principal_axes(left, 2 * count)[0]
        groups = kmeans(left @ axes, count, seed, n_init=1) if count and axes.size else -labels - 1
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
        self.views, self.graph, self.objective, self.codes = stack(views), graph, objective, codes
        self.degrees = graph.sum(axis=1)
        self.k = codes.shape[1] - sum(objective.n_specific)
        ends = self.k + np.cumsum([0, *objective.n_specific])
        self.columns = [np.r_[: self.k, start:end] for start, end in pairwise(ends)]
        # X_v = stacked[:, spans[v]] @ axes[v].T
        self.axes = [np.column_stack([r.trend[0], r.directions]) for r in reductions]
        ends = np.cumsum([0, *(axes.shape[1] for axes in self.axes)])
        self.spans = [slice(start, end) for start, end in pairwise(ends)]
        parts = (self.views.values[:, span] for span in self.spans)
        self.squares = sum(
            float(np.vdot(part.T @ part, (axes.T @ axes).astype(np.float64)))
            for part, axes in zip(parts, self.axes, strict=True)
        )
        self.bases = [
            np.zeros((len(axes), len(columns)), np.float32)
            for axes, columns in zip(self.axes, self.columns, strict=True)
        ]
        n_features = sum(reduction.width for reduction in reductions)
        self.beta = objective.beta * np.sqrt(len(codes) / max(n_features, 1))

    def __iter__(self) -> Iterator[tuple[float, Array]]:
        """Carry the codes on in the direction of their last step, further while that pays."""
        self._fit_bases(4 * _PASSES, sparse=False)
        value, momentum, previous = np.inf, _MOMENTUM, self.codes.copy()
        while True:
            self.fitted.improve(self.codes, self.views, self.pull, self.degrees, _PASSES)
            step, bases = self.codes.copy(), [part.copy() for part in self.bases]
            np.maximum(step + np.float32(momentum) * (step - previous), 0, out=self.codes)
            if (lower := self._fit_bases(_PASSES, sparse=True)) > value:
                self.codes[:], self.bases, momentum = step, bases, momentum / 2
                lower = self._fit_bases(_PASSES, sparse=True)
            value, momentum, previous = lower, min(momentum * 1.1, _MOST_MOMENTUM), step
            yield value, self.codes[:, : self.k]

    def _fit_bases(self, passes: int, sparse: bool) -> float:
        """Update every view's bases, leave them in ``fitted``, and return the objective."""
        k, codes, objective = self.k, self.codes, self.objective
        shared = np.ascontiguousarray(codes[:, :k])
        self.pull = self.graph @ shared
        roughness = np.einsum("ij,ij->j", shared, self.degrees[:, np.newaxis] * shared - self.pull)
        crosses, grams = self.views.values.T @ codes, codes.T @ codes
        lengths = np.sqrt(grams.diagonal()[:k])
        form, tension = np.zeros_like(grams), np.zeros(len(grams), np.float32)
        projection, couplings, value = np.zeros_like(crosses), [], self.squares
        for v, (bases, columns) in enumerate(zip(self.bases, self.columns, strict=True)):
            cells, absent = (
                (columns[:, np.newaxis], columns),
                codes[self.views.lacking[v]][:, columns],
            )
            cross, gram = crosses[self.spans[v], columns], grams[cells] - absent.T @ absent
            gram[k:, k:] *= 1 + objective.specific_cost
            gram[:k, :k] += np.diag(objective.alpha * roughness.clip(0))
            ridge = None
            if self.beta and sparse:
                by_column = np.pad(lengths**2, (0, len(gram) - k))
                ridge = self.beta / 2 / _row_norms(bases[:, :k] * lengths), by_column
            descend_columns(bases, self.axes[v] @ cross, gram, ridge, passes)
            projection[self.spans[v], columns] = projected = self.axes[v].T @ bases
            couplings.append(coupling := bases.T @ bases)
            value += np.vdot(gram.astype(float), coupling) - 2 * np.vdot(
                cross.astype(float), projected
            )
            tension[:k] += objective.alpha * coupling.diagonal()[:k]
            form[cells] += coupling
            if self.beta:
                norms = _row_norms(bases[:, :k] * lengths)
                value += self.beta * norms.sum()
                form[:k, :k] += np.diag(self.beta / 2 / norms @ bases[:, :k] ** 2)
        form[k:, k:] *= 1 + objective.specific_cost
        self.fitted = Factorisation(
            k, self.bases, self.columns, couplings, projection, form, tension
        )
        return float(value)


def _row_norms(matrix: Array) -> Array:
    return np.sqrt(row_squares(matrix) + 1e-20)

"""The StableCoUFC objective, lowered by coordinate descent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import column_squares, reciprocal
from coufc.factorise.coordinates import descend_columns
from coufc.factorise.solution import Factors, OnSweep, Solution, descend, random_factors
from coufc.factorise.state import State
from coufc.factorise.steps import GraphTerm, row_norms

_START_NOISE = 0.05
_BASES_PASSES = 3  # the bases are small, so further passes cost next to nothing


@dataclass(frozen=True)
class Penalties:
    alpha: float  # graph
    beta: float  # row sparsity
    specific_cost: float


def start_from_clusters(
    views: Sequence[Matrix],
    groups: Sequence[Array],
    n_shared: int,
    n_specific: Sequence[int],
    seed: int,
) -> Factors:
    """Factors near the indicators of ``groups``: the shared clusters, then each view's own.

    The bases are left at zero, for the solver to fit.
    """
    start = random_factors(views, n_shared, n_specific, np.random.default_rng(seed))
    for factor, labels in zip([start.shared, *start.specific], groups, strict=True):
        factor *= _START_NOISE
        if factor.size:
            factor[np.arange(len(labels)), labels] += 1
    for bases in start.shared_bases + start.specific_bases:
        bases[:] = 0
    return start


def solve_stable(
    views: Sequence[Matrix],
    graph: csr_array,
    start: Factors,
    penalties: Penalties,
    *,
    max_iter: int,
    tol: float,
    present: Array | None = None,
    on_sweep: OnSweep | None = None,
) -> Solution:
    """Lower, over non-negative factors,

    ``sum_v |X_v - V U_v' - S_v B_v'|^2 + alpha sum_j |u_j|^2 v_j' L v_j
    + specific_cost sum_v |S_v B_v'|^2 + beta sqrt(n / d) sum_f |(U_fj |v_j|)_j|``,

    where ``u_j`` stacks column ``j`` of all ``U_v``, and ``f`` runs over all ``d`` features. No
    term changes when a factor is rescaled against its bases, so none can be dodged that way.
    The factors come back with columns of length one.
    """
    state = State(views, present, start)
    sweeps = _Sweeps(state, GraphTerm(graph.astype(state.dtype, copy=False)), penalties)
    solution = state.finish(descend(iter(sweeps), max_iter, tol, on_sweep, sum(state.data_norms)))
    assert solution.factors
    factors = solution.factors
    _unit_columns(factors.shared, factors.shared_bases)
    for specific, bases in zip(factors.specific, factors.specific_bases, strict=True):
        _unit_columns(specific, [bases])
    return solution


def _unit_columns(factor: Array, bases: list[Array]) -> None:
    lengths = np.sqrt(column_squares(factor))
    factor *= reciprocal(lengths).astype(factor.dtype)
    for part in bases:
        part *= lengths.astype(factor.dtype)


class _Sweeps:
    def __init__(self, state: State, graph: GraphTerm, penalties: Penalties) -> None:
        self.state, self.graph, self.k = state, graph, state.k
        self.alpha, self.cost = penalties.alpha, penalties.specific_cost
        n_features = sum(len(u) for u in state.shared_bases)
        self.beta = penalties.beta * np.sqrt(len(state.shared) / n_features)
        self.pull = np.empty_like(state.shared)

    def __iter__(self) -> Iterator[tuple[float, Array]]:
        state = self.state
        state.sweep_rows(None)
        self._update_all_bases(passes=10, beta=0)
        while True:
            self._update_all_rows()
            yield self._update_all_bases(_BASES_PASSES, self.beta), state.shared

    def _update_all_rows(self) -> None:
        """Update every sample against its neighbours' old values.

        That still lowers the objective: what it neglects is outweighed because ``D + W`` is
        positive semi-definite. For the same reason, absent views can be filled with their fit.
        """
        state, k = self.state, self.k
        couplings = state.couplings()
        gram = couplings.sum(axis=0)
        gram[k:, k:] *= 1 + self.cost
        if self.beta:
            shrink = sum(
                self.beta / 2 / row_norms(u * self.lengths) @ u**2 for u in state.shared_bases
            )
            gram[:k, :k] += np.diag(shrink)
        tension = np.zeros(len(gram), state.dtype)
        tension[:k] = self.alpha * self.loadings

        def update(rows: slice, to_shared: Array, to_specific: Array) -> None:
            codes = state.codes(rows)
            target = np.hstack([to_shared + self.pull[rows] * tension[:k], to_specific])
            for (mask, _), coupling in zip(state.groups, couplings, strict=True):
                if mask is not None:
                    target += codes @ coupling * (1 - mask[rows, np.newaxis])
            descend_columns(codes, target, gram, (self.graph.degree[rows], tension))
            state.shared[rows], state.specific[rows] = codes[:, :k], codes[:, k:]
            for mask, views in state.groups:
                if mask is not None:
                    state.specific[rows, state.own[views[0]]] *= mask[rows, np.newaxis]

        state.sweep_rows(update)

    def _update_all_bases(self, passes: int, beta: float) -> float:
        state, k = self.state, self.k
        roughness = self.graph.measure(state.shared, out=self.pull)[1]
        if self.beta:
            self.lengths = np.linalg.norm(state.shared, axis=0)
        value = state.sweep_bases(partial(self._update_bases, roughness, passes, beta))
        self.loadings = column_squares(np.vstack(state.shared_bases))
        value += self.alpha * float(roughness @ self.loadings)
        for b, gram in zip(state.specific_bases, state.grams, strict=True):
            value += self.cost * float(np.vdot(b @ gram[k:, k:], b))
        if beta:
            norms = (row_norms(u * self.lengths).sum(dtype=np.float64) for u in state.shared_bases)
            value += beta * float(sum(norms))
        return float(value)

    def _update_bases(
        self, roughness: Array, passes: int, beta: float, v: int, cross: Array, gram: Array
    ) -> None:
        state, k = self.state, self.k
        gram[:k, :k] += np.diag(self.alpha * roughness)
        gram[k:, k:] *= 1 + self.cost
        ridge = None
        if beta:
            by_row = beta / 2 / row_norms(state.shared_bases[v] * self.lengths)
            ridge = by_row, np.r_[self.lengths**2, np.zeros(len(gram) - k)]
        bases = state.bases[v]
        descend_columns(bases, cross, gram, ridge, passes)
        state.shared_bases[v][:], state.specific_bases[v][:] = bases[:, :k], bases[:, k:]

"""The published CoUFC updates (Zhao et al. 2020, equations 11, 13, 16 and 18)."""

from collections.abc import Iterator, Sequence
from functools import partial
from operator import call
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coufc.core.compiled import kernel
from coufc.core.dataset import Array, Matrix
from coufc.core.parallel import map_pieces
from coufc.factorise.solution import Factors, OnSweep, Solution, descend
from coufc.factorise.state import State
from coufc.factorise.steps import GraphTerm, multiply, row_norms, sparsity_gradient


def solve_coufc(
    views: Sequence[Matrix],
    graphs: Sequence[csr_array],
    start: Factors,
    *,
    alpha: float,
    beta: float,
    max_iter: int,
    tol: float,
    present: Array | None = None,
    on_sweep: OnSweep | None = None,
) -> Solution:
    """Lower, over non-negative factors,

    ``sum_v |X_v - V U_v' - S_v B_v'|^2 + alpha tr(V' L_v V) + beta (|U_v|_21 + |B_v|_21)``.

    Samples that lack a view (see ``present``) drop out of its squared error. The views share
    one float type, in which the work is done. ``start`` is left unchanged.
    """
    state = State(views, present, start)
    graph = None
    if alpha and len(graphs):
        graph = GraphTerm((alpha * sum(graphs[1:], graphs[0])).astype(state.dtype))
    return state.finish(descend(_sweeps(state, graph, float(beta)), max_iter, tol, on_sweep))


def _sweeps(state: State, graph: GraphTerm | None, beta: float) -> Iterator[tuple[float, Array]]:
    k = state.k
    pull = graph.measure(state.shared)[0] if graph else None

    def update_rows(couplings: Array, rows: slice, to_shared: Array, to_specific: Array) -> None:
        shared, codes = state.shared[rows], state.codes(rows)
        terms = [
            codes @ coupling[:, :k] if mask is None else codes @ coupling[:, :k] * mask[rows, None]
            for (mask, _), coupling in zip(state.groups, couplings, strict=True)
        ]
        fitted = sum(terms[1:], terms[0])
        if graph and pull is not None:
            _add_graph(to_shared, fitted, pull[rows], graph.degree[rows], shared)
        multiply(shared, to_shared, fitted)
        coupling = couplings[:, :, k:].sum(axis=0)
        specific = state.specific[rows]
        multiply(specific, to_specific, shared @ coupling[:k] + specific @ coupling[k:])

    def update_bases(v: int, cross: Array, gram: Array) -> None:
        u, b = state.shared_bases[v], state.specific_bases[v]
        for bases, columns in ((u, slice(k)), (b, slice(k, None))):
            fitted = u @ gram[:k, columns] + b @ gram[k:, columns]
            if beta:
                fitted += sparsity_gradient(bases, beta)
            multiply(bases, np.ascontiguousarray(cross[:, columns]), fitted)

    def step_bases() -> float:
        return state.sweep_bases(update_bases)

    def walk_graph() -> float:
        return graph.measure(state.shared, out=pull)[1] if graph else 0.0

    spread: Any = map_pieces if state.large else map
    while True:
        state.sweep_rows(partial(update_rows, state.couplings()))
        value = sum(spread(call, [step_bases, walk_graph]))
        if beta:
            penalised = [a for a in state.shared_bases + state.specific_bases if a.size]
            value += beta * np.concatenate([row_norms(a) for a in penalised]).sum(dtype=np.float64)
        yield value, state.shared


@kernel
def _add_graph(top: Array, bottom: Array, pull: Array, degree: Array, factor: Array) -> None:
    """Add ``W V`` to the numerator and ``D V`` to the denominator."""
    for i in range(factor.shape[0]):
        for c in range(factor.shape[1]):
            top[i, c] += pull[i, c]
            bottom[i, c] += degree[i] * factor[i, c]

"""The published CoUFC updates (Zhao et al. 2020, equations 11, 13, 16 and 18)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, groupby, pairwise
from operator import call
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import row_squares
from coufc.core.parallel import map_pieces
from coufc.factorise.blocks import add_up, blocks_of, sample_spans
from coufc.factorise.solution import Factors, OnSweep, Solution, descend, flag_collapse
from coufc.factorise.steps import GraphTerm, multiply, row_norms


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
    graph = None
    if alpha and len(graphs):
        graph = GraphTerm((alpha * sum(graphs[1:], graphs[0])).astype(views[0].dtype))
    present = np.ones((len(views), views[0].shape[0]), bool) if present is None else present
    solver = _Solver(views, present, start, graph, float(beta))
    solution = descend(solver.sweeps(), max_iter, tol, on_sweep)
    solution.factors = solver.factors()
    flag_collapse(solution, solver.shared_norm(), solver.data_norm)
    return solution


class _Solver:
    """The factors, transposed as in the paper, so that each part of them is one run of memory.

    A sweep reads the data once. For each block of samples it forms ``X [U B]``, updates those
    samples' ``[V S]``, and adds up ``X' [V S]`` while the block is still in the cache.

    Attributes
    ----------
    codes
        ``[V S_1 S_2 ...]'`` for each block of samples. ``shared`` is a copy of the whole ``V``.
    bases
        A row for each of those factors, and the views' features side by side. View ``v`` fills
        the rows ``factors_of[v]`` of the columns ``features_of[v]``; the rest is, and stays, zero.
    groups
        Runs of views that the same samples have, as (those samples, the views' features).
    """

    def __init__(
        self,
        views: Sequence[Matrix],
        present: Array,
        start: Factors,
        graph: GraphTerm | None,
        beta: float,
    ) -> None:
        self.graph, self.beta, self.dtype = graph, beta, views[0].dtype
        self.data_norm = sum(float(row_squares(view).sum()) for view in views)
        self.spans = sample_spans(views)
        self.blocks = list(zip(*(blocks_of(view, self.spans) for view in views), strict=True))

        self.shared = np.array(start.shared, self.dtype, order="C")
        self.pull = np.empty_like(self.shared)  # W V
        self.k = self.shared.shape[1]
        self.specific_of = _slices((s.shape[1] for s in start.specific), self.k)
        self.factors_of = [np.r_[: self.k, own] for own in self.specific_of]
        self.features_of = _slices(view.shape[1] for view in views)

        specific = [s.T * mask for s, mask in zip(start.specific, present, strict=True)]
        codes = np.vstack([self.shared.T, *specific])
        self.codes = [np.array(codes[:, rows], self.dtype, order="C") for rows in self.spans]
        pairs = zip(start.shared_bases, start.specific_bases, strict=True)
        self.bases = self._lay_out([np.hstack(pair).T for pair in pairs])

        runs = [list(run) for _, run in groupby(range(len(views)), lambda v: present[v].tobytes())]
        widths = (sum(views[v].shape[1] for v in run) for run in runs)
        masks = (None if present[run[0]].all() else present[run[0]] for run in runs)
        self.groups = list(zip(masks, _slices(widths), strict=True))

    def sweeps(self) -> Iterator[tuple[float, Array]]:
        spread: Any = map_pieces if len(self.blocks) > 1 else map  # small work gains nothing
        self._walk_graph()
        self._measure_bases()
        while True:
            sums = add_up(self._update_codes, range(len(self.blocks)))
            steps = [self._walk_graph, partial(self._update_bases, sums)]
            yield sum(spread(call, steps)), self.shared

    def _update_codes(self, b: int) -> list[Array]:
        """Step a block's ``H = [V S]``; return each view's ``H'X``, then each group's ``H'H``."""
        k, codes, rows = self.k, self.codes[b], self.spans[b]

        def masked(values: Array, mask: Array | None) -> Array:
            return values if mask is None else values * mask[rows]

        top = np.zeros_like(codes)
        for block, bases, own in zip(
            self.blocks[b], self.view_bases, self.specific_of, strict=True
        ):
            product = _times_transpose(bases, block.matrix)
            top[:k] += product[:k]
            top[own] = product[k:]
        fits = [
            masked(coupling[:k] @ codes, mask)
            for (mask, _), coupling in zip(self.groups, self.couplings, strict=True)
        ]
        bottom = sum(fits[1:], fits[0])
        if self.graph:
            top[:k] += self.pull[rows].T
            bottom += self.graph.degree[rows] * codes[:k]
        multiply(codes[:k], top[:k], bottom)
        multiply(codes[k:], top[k:], self.couplings[:, k:].sum(axis=0) @ codes)
        self.shared[rows] = codes[:k].T

        crosses = [
            _times_transpose(codes[factors], block.transposed)
            for block, factors in zip(self.blocks[b], self.factors_of, strict=True)
        ]
        grams = [part @ part.T for part in (masked(codes, mask) for mask, _ in self.groups)]
        return [product.astype(np.float64, "C") for product in crosses + grams]

    def _update_bases(self, sums: Sequence[Array]) -> float:
        """Step all ``U_v``, then all ``B_v``; return the objective without its graph term."""
        crosses, self.grams = sums[: len(self.factors_of)], np.array(sums[len(self.factors_of) :])
        top, bottom, bases = self._lay_out(crosses), np.empty_like(self.bases), self.bases
        for part, lengths in zip((slice(self.k), slice(self.k, None)), self.lengths, strict=True):
            for (_, features), gram in zip(self.groups, self.grams.astype(self.dtype), strict=True):
                np.matmul(gram[part], bases[:, features], out=bottom[part, features])
            if self.beta:
                bottom[part] += bases[part] * (self.beta / 2 / lengths)
            multiply(bases[part], top[part], bottom[part])
        couplings = self._measure_bases()
        overlap = sum(map(np.vdot, crosses, self.view_bases))
        error = self.data_norm - 2 * overlap + np.vdot(self.grams, couplings)
        return float(error + self.beta * self.lengths.sum(dtype=np.float64))

    def _measure_bases(self) -> Array:
        """Refresh what follows from the bases; return each group's ``[U B]'[U B]`` in float64."""
        places = zip(self.factors_of, self.features_of, strict=True)
        self.view_bases = [self.bases[factors, features] for factors, features in places]
        self.lengths = np.array([row_norms(part.T) for part in np.split(self.bases, [self.k])])
        parts = (self.bases[:, features].astype(np.float64) for _, features in self.groups)
        couplings = np.array([part @ part.T for part in parts])
        self.couplings = couplings.astype(self.dtype)
        return couplings

    def _walk_graph(self) -> float:
        return self.graph.measure(self.shared, out=self.pull)[1] if self.graph else 0.0

    def _lay_out(self, by_view: Sequence[Array]) -> Array:
        whole = np.zeros((len(self.codes[0]), self.features_of[-1].stop), self.dtype)
        for part, factors, features in zip(by_view, self.factors_of, self.features_of, strict=True):
            whole[factors, features] = part
        return whole

    def factors(self) -> Factors:
        return Factors(
            self.shared,
            [np.hstack([codes[own] for codes in self.codes]).T.copy() for own in self.specific_of],
            [bases[: self.k].T.copy() for bases in self.view_bases],
            [bases[self.k :].T.copy() for bases in self.view_bases],
        )

    def shared_norm(self) -> float:
        """``sum_v |V U_v'|^2``."""
        shared = np.s_[:, : self.k, : self.k]
        return float(np.vdot(self.grams[shared], self.couplings[shared]))


def _slices(sizes: Iterable[int], first: int = 0) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(sizes, initial=first))]


def _times_transpose(thin: Array, matrix: Matrix) -> Array:
    """``thin @ matrix.T``, in the order that is quicker for BLAS or for SciPy."""
    return (matrix @ thin.T).T if issparse(matrix) else thin @ matrix.T

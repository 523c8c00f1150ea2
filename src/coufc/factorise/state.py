"""The factors of ``X_v ~ V U_v' + S_v B_v'`` and the products that a sweep needs.

A sweep reads the data once. For each block of samples it forms ``X [U B]``, lets the solver
update those rows of ``[V S]``, and adds ``X' [V S]`` while the block is still in the cache.
The order of the sums is part of the result: another one moves a few fits to other clusters.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate

import numpy as np

from coufc.core.compiled import kernel
from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import row_squares
from coufc.core.parallel import map_pieces
from coufc.factorise.blocks import add_up, sample_spans
from coufc.factorise.solution import Factors, Solution, flag_collapse
from coufc.factorise.steps import squared_error

# Called with a block's rows, its X U summed over views, and its X_v B_v side by side.
RowUpdate = Callable[[slice, Array, Array], None]

_THREADS_FROM = 200_000  # stored values; with fewer, waking a thread takes longer than the work


class State:
    """Holds private copies of the factors, laid out for speed.

    Attributes
    ----------
    shared, specific
        ``V``, and all ``S_v`` side by side.
    shared_bases, specific_bases
        ``U_v`` and ``B_v``, a list each.
    groups
        Views that the same samples have, as (mask of those samples or None for all, views).
    cross, grams
        For each view, ``X_v' [V S_v]`` and ``[V S_v]' [V S_v]`` over the samples that have it.
    """

    def __init__(self, views: Sequence[Matrix], present: Array | None, start: Factors) -> None:
        self.dtype = views[0].dtype
        self.shared = np.array(start.shared, self.dtype, order="C")
        self.specific = np.ascontiguousarray(np.hstack(start.specific), self.dtype)
        self.shared_bases = [np.array(u, self.dtype, order="C") for u in start.shared_bases]
        self.specific_bases = [np.array(b, self.dtype, order="C") for b in start.specific_bases]
        n, self.k = self.shared.shape
        edges = [0, *accumulate(s.shape[1] for s in start.specific)]
        self.own = [slice(edges[v], edges[v + 1]) for v in range(len(views))]
        columns = [np.r_[: self.k, self.k + own.start : self.k + own.stop] for own in self.own]
        self._cells = [np.ix_(c, c) for c in columns]

        present = np.ones((len(views), n), bool) if present is None else present
        complete = [v for v, mask in enumerate(present) if mask.all()]
        self.groups: list[tuple[Array | None, list[int]]] = [(None, complete)] if complete else []
        for v, mask in enumerate(present):
            if v not in complete:
                self.groups.append((mask.astype(self.dtype), [v]))
                self.specific[~mask, self.own[v]] = 0

        self.data_norms = [float(row_squares(view).sum()) for view in views]
        self._blocks = [(rows, [view[rows] for view in views]) for rows in sample_spans(views)]
        self.large = sum(view.size for view in views) >= _THREADS_FROM
        self.cross: Sequence[Array] = []
        self.grams: list[Array] = []
        self._join_bases()

    def sweep_rows(self, update: RowUpdate) -> None:
        """Update the sample factors block by block, and refresh ``cross`` and ``grams``."""
        totals = add_up(lambda block: self._pass(*block, update), self._blocks)
        self.cross, group_grams = totals[: len(self.own)], totals[len(self.own) :]
        by_view = {
            v: gram for (_, vs), gram in zip(self.groups, group_grams, strict=True) for v in vs
        }
        self.grams = [by_view[v][cells] for v, cells in enumerate(self._cells)]

    def _pass(self, rows: slice, views: list[Matrix], update: RowUpdate) -> list[Array]:
        shared, specific = self.shared[rows], self.specific[rows]
        to_shared, to_specific = np.zeros_like(shared), np.empty_like(specific)
        products = self._multiply(list(zip(views, self.bases, strict=True)))
        for product, own in zip(products, self.own, strict=True):
            _scatter(product, to_shared, to_specific, own.start)
        update(rows, to_shared, to_specific)
        # BLAS is quicker with the thin matrix on the left.
        thin = [_gather(shared, specific, own.start, own.stop).T for own in self.own]
        codes = self.codes(rows)
        masked = [codes if mask is None else codes[mask[rows] > 0] for mask, _ in self.groups]
        pairs = [*zip(thin, views, strict=True), *((part.T, part) for part in masked)]
        return [product.T.astype(np.float64, "C") for product in self._multiply(pairs)]

    def _multiply(self, pairs: list[tuple[Matrix, Matrix]]) -> list[Array]:
        """Each pair's product. Threads take whole products, unless they have blocks to take."""
        if self.large and len(self._blocks) == 1:
            return map_pieces(lambda pair: pair[0] @ pair[1], pairs)
        return [left @ right for left, right in pairs]

    def codes(self, rows: slice) -> Array:
        """``[V S_1 ... S_H]`` for some samples."""
        return _gather(self.shared[rows], self.specific[rows], 0, self.specific.shape[1])

    def couplings(self) -> Array:
        """For each group, the sum of its ``[U_v B_v]' [U_v B_v]``, laid out like ``codes``."""
        width = self.k + self.specific.shape[1]
        result = np.zeros((len(self.groups), width, width), self.dtype)
        for coupling, (_, views) in zip(result, self.groups, strict=True):
            for v in views:
                coupling[self._cells[v]] += self.bases[v].T @ self.bases[v]
        return result

    def sweep_bases(self, update: Callable[[int, Array, Array], None]) -> float:
        """Call ``update(v, cross, gram)`` for each view; return the squared error that is left."""
        for v, (cross, gram) in enumerate(zip(self.cross, self.grams, strict=True)):
            update(v, cross.astype(self.dtype), gram.astype(self.dtype))
        self._join_bases()
        return sum(map(squared_error, self.data_norms, self.cross, self.bases, self.grams))

    def _join_bases(self) -> None:
        pairs = zip(self.shared_bases, self.specific_bases, strict=True)
        self.bases = [_gather(u, b, 0, b.shape[1]) for u, b in pairs]

    def finish(self, solution: Solution) -> Solution:
        """Attach the factors to a solution, and check that they have not collapsed."""
        specific = [self.specific[:, own].copy() for own in self.own]
        solution.factors = Factors(self.shared, specific, self.shared_bases, self.specific_bases)
        explained = sum(
            np.vdot(u @ gram[: self.k, : self.k], u)
            for u, gram in zip(self.shared_bases, self.grams, strict=True)
        )
        flag_collapse(solution, float(explained), sum(self.data_norms))
        return solution


@kernel
def _gather(shared: Array, specific: Array, first: int, last: int) -> Array:
    """``[shared, specific[:, first:last]]``; NumPy is slow at copying such short rows."""
    n, k = shared.shape
    joined = np.empty((n, k + last - first), shared.dtype)
    for i in range(n):
        for c in range(k):
            joined[i, c] = shared[i, c]
        for c in range(last - first):
            joined[i, k + c] = specific[i, first + c]
    return joined


@kernel
def _scatter(joined: Array, shared: Array, specific: Array, first: int) -> None:
    """Add the leading columns to ``shared``, and put the others into ``specific``."""
    n, k = shared.shape
    for i in range(n):
        for c in range(k):
            shared[i, c] += joined[i, c]
        for c in range(joined.shape[1] - k):
            specific[i, first + c] = joined[i, k + c]

"""Split off each view's specific part once, then project what is left to one encoding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import reciprocal, row_squares, stored_values
from coufc.core.parallel import map_pieces
from coufc.factorise.balance import view_weights
from coufc.factorise.blocks import Block, add_up, blocks_of, sample_spans
from coufc.factorise.multiplicative import solve_coufc
from coufc.factorise.solution import Factors
from coufc.factorise.steps import GraphTerm, multiply, row_norms, sparsity_gradient

_SPLIT_SWEEPS = 30
_LEAST_FIT = 1e-30


@dataclass(frozen=True)
class Penalties:
    """The weights in ``sum_v w_v t_v + exclusive * sum_i (sum_j V_ij)^2``, where

    ``t_v = |Y_v U_v - V|^2 + |Y_v - V U_v'|^2 + samples * tr(V' L_v V)
    + features * tr(U_v' L'_v U_v) + sparsity * |U_v|_21``.

    With an ``exponent``, ``w_v = (n_views * a_v) ** exponent`` and ``a`` is learnt; else it is 1.
    """

    samples: float
    features: float = 0.0
    sparsity: float = 0.0
    exclusive: float = 0.0
    exponent: float | None = None


class Projection:
    """The factors of the second stage. Making one runs the first, the split, from ``start``."""

    def __init__(
        self,
        views: Sequence[Matrix],
        graphs: Sequence[csr_array],
        feature_graphs: Sequence[csr_array | None],
        start: Factors,
        penalties: Penalties,
    ) -> None:
        split = solve_coufc(views, [], start, alpha=0, beta=0, max_iter=_SPLIT_SWEEPS, tol=0)
        assert split.factors is not None
        self.factors, self.penalties = split.factors, penalties
        self.view_weights = np.full(len(views), 1 / len(views))
        self._views = [
            _ProjectedView(
                common_part(view, self.factors, v),
                self.factors.shared_bases[v],
                graphs[v],
                feature_graphs[v],
                penalties,
            )
            for v, view in enumerate(views)
        ]

    def sweeps(self) -> Iterator[tuple[float, Array]]:
        shared, views = self.factors.shared, self._views
        exclusive, exponent = float(self.penalties.exclusive), self.penalties.exponent
        weights = np.ones(len(views))
        for view in views:
            view.measure(shared)
        while True:
            self._update_shared(weights.tolist(), exclusive)
            gram = shared.T @ shared
            losses = np.array([view.update(shared, gram) for view in views])
            if exponent:
                self.view_weights = view_weights(losses, exponent)
                weights = (len(views) * self.view_weights) ** exponent
            yield float(weights @ losses + exclusive * gram.sum(dtype=np.float64)), shared

    def _update_shared(self, weights: list[float], exclusive: float) -> None:
        shared = self.factors.shared
        top, diagonal = np.zeros_like(shared), np.zeros(len(shared), shared.dtype)
        coupling = np.full((shared.shape[1],) * 2, exclusive, shared.dtype)
        for weight, view in zip(weights, self._views, strict=True):
            top += weight * (2 * view.projected + view.pull)
            diagonal += weight * (1 + view.graph.degree)
            coupling += weight * view.coupling
        multiply(shared, top, shared @ coupling + diagonal[:, np.newaxis] * shared)


class _ProjectedView:
    """One view's ``U``, with the products of it that both the objective and the next step use."""

    def __init__(
        self,
        common: Matrix,
        bases: Array,
        graph: csr_array,
        feature_graph: csr_array | None,
        penalties: Penalties,
    ) -> None:
        self.blocks, self.data_norm = blocks_of(common), float(row_squares(common).sum())
        self.bases, self.sparsity = bases, float(penalties.sparsity)
        bases *= reciprocal(np.sqrt(row_squares(bases.T))).astype(bases.dtype)
        self.graph = GraphTerm((penalties.samples * graph).astype(bases.dtype))
        self.feature_graph = None
        if feature_graph is not None:
            self.feature_graph = GraphTerm((penalties.features * feature_graph).astype(bases.dtype))
        self.projected = np.empty((common.shape[0], bases.shape[1]), bases.dtype)

    def update(self, shared: Array, gram: Array) -> float:
        """Take the step on ``U``, and return the new ``t``."""
        bases, k = self.bases, len(gram)
        both = np.hstack([shared, self.projected])
        (cross,) = add_up(lambda block: [block.transposed @ both[block.rows]], self.blocks)
        top, bottom = 2 * cross[:, :k], cross[:, k:] + bases @ gram
        if self.feature_graph:
            top += self.feature_pull
            bottom += self.feature_graph.degree[:, np.newaxis] * bases
        if self.sparsity:
            bottom += sparsity_gradient(bases, self.sparsity)
        multiply(bases, top, bottom)
        return self.measure(shared) + float(np.vdot(self.coupling.astype(np.float64), gram))

    def measure(self, shared: Array) -> float:
        """Refresh the products, and return ``t`` without its term ``|V U'|^2``."""

        def project(block: Block) -> list[Array]:
            self.projected[block.rows] = product = block.matrix @ self.bases
            p, v = product.astype(np.float64), shared[block.rows].astype(np.float64)
            return [np.vdot(p, p) - 4 * np.vdot(p, v) + np.vdot(v, v)]

        self.coupling = self.bases.T @ self.bases
        self.pull, roughness = self.graph.measure(shared)
        value = self.data_norm + add_up(project, self.blocks)[0] + roughness
        if self.feature_graph:
            self.feature_pull, roughness = self.feature_graph.measure(self.bases)
            value += roughness
        if self.sparsity:
            value += self.sparsity * row_norms(self.bases).sum(dtype=np.float64)
        return float(value)


def common_part(view: Matrix, factors: Factors, v: int) -> Matrix:
    """Each entry of view ``v``, times the share of its fit that the shared factors supply."""
    parts = [
        (factors.shared, factors.shared_bases[v]),
        (factors.specific[v], factors.specific_bases[v]),
    ]

    def keep_shares(rows: slice) -> Matrix:
        block = view[rows].copy()
        if issparse(block):  # the fit is formed at the stored entries alone
            counts, columns = np.diff(block.indptr), block.indices
            shared, specific = (
                sum(
                    np.repeat(c, counts) * b[columns]
                    for c, b in zip(codes[rows].T, bases.T, strict=True)
                )
                for codes, bases in parts
            )
        else:
            shared, specific = (codes[rows] @ bases.T for codes, bases in parts)
        stored_values(block)[...] *= shared / np.maximum(shared + specific, _LEAST_FIT)
        return block

    blocks = map_pieces(keep_shares, sample_spans([view]))
    return vstack(blocks, format="csr") if issparse(view) else np.vstack(blocks)

"""CGMV-UFS: rank features by their loadings on clusterings that the views agree on."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.core.matrices import reciprocal, row_squares
from coufc.factorise.balance import view_weights
from coufc.factorise.solution import descend
from coufc.factorise.steps import multiply, row_norms, sparsity_gradient, squared_error
from coufc.models.settings import require_above
from coufc.selection.base import Candidates, Ranking, Selector, by_score
from coufc.selection.columns import Columns
from coufc.selection.indicator import indicator_start, orthogonal_penalty, orthogonal_step

_RANKINGS = ("explained", "row_norm")


@dataclass(eq=False, kw_only=True)
class CGMVUFS(Selector):
    """Consensus-guided selection. Reconstructed after Tang et al. 2018; the formulas are ours.

    Lowers ``sum_v a_v^r t_v`` over non-negative factors and view weights ``a``, where
    ``t_v = |X_v - V_v U_v'|^2 + b_v |U_v|_21 + lam |V_v - V*|^2 + (rho/2) |V_v'V_v - I|^2``
    and ``b_v = beta sqrt(k / d_v)``.

    Parameters
    ----------
    lam, beta, rho : float
        Weights of the pull to the consensus, of row sparsity and of orthogonality.
    r : float
        The exponent of the views' weights, above 1. Higher keeps them more equal.
    ranking : "explained" or "row_norm"
        Rank by the spread of a feature's fit over its own spread, or by the length of its row
        of ``U_v``. The second is closer to the paper, but favours features with a high mean.
    """

    lam: float = 1.0
    beta: float = 0.1
    r: float = 2.0
    rho: float = 10.0
    ranking: str = "explained"
    max_iter: int = 100
    tol: float = 1e-5

    def _rank(self, candidates: Candidates) -> Ranking:
        self._require_number("lam", "beta", "rho", "tol")
        self._require_number("max_iter", least=1, whole=True)
        require_above("r", self.r, 1)
        if self.ranking not in _RANKINGS:
            raise InputError(f"ranking={self.ranking!r} is unknown. Choose from {_RANKINGS}.")
        start = indicator_start(candidates, self.n_clusters)
        for name, view in zip(candidates.data.view_names, candidates.data.views, strict=True):
            if not row_squares(view).any():
                raise InputError(f"View '{name}' is all zero once normalised. Leave it out.")
        fits = [_ViewFit(view, start, self.beta) for view in candidates.data.views]
        weights = np.full(len(fits), 1 / len(fits))
        solution = descend(self._sweeps(fits, start, weights), self.max_iter, self.tol, None)
        if self.ranking == "row_norm":
            squares = np.concatenate([len(fit.bases) * row_squares(fit.bases) for fit in fits])
        else:
            explained = np.concatenate([fit.explained() for fit in fits])
            squares = explained * reciprocal(Columns(candidates.data).variation)
        order, scores = by_score(np.sqrt(squares), candidates.constant)
        return Ranking(order, scores, solution.objective, solution.stop_reason, weights)

    def _sweeps(
        self, fits: list["_ViewFit"], consensus: Array, weights: Array
    ) -> Iterator[tuple[float, Array]]:
        lam, rho = float(self.lam), float(self.rho)
        while True:
            losses = np.array([fit.step(consensus, lam, rho) for fit in fits])
            shares = (weights / weights.max()) ** self.r
            consensus = np.zeros_like(consensus)
            for fit, share in zip(fits, shares / shares.sum(), strict=True):
                consensus += float(share) * fit.codes
            losses += [lam * row_squares(fit.codes - consensus).sum() for fit in fits]
            weights[:] = view_weights(losses, self.r)
            yield float(weights**self.r @ losses), consensus


class _ViewFit:
    """``X ~ codes @ bases.T``, with ``X`` scaled to a squared norm of ``k`` like its codes."""

    def __init__(self, view: Matrix, start: Array, beta: float) -> None:
        self.k = start.shape[1]
        self.scale = float(self.k / row_squares(view).sum()) ** 0.5
        self.view = view * self.scale
        self.transposed = self.view.T
        self.sparsity = float(beta * np.sqrt(self.k / view.shape[1]))
        self.codes, self.bases = start.copy(), self.transposed @ start

    def step(self, consensus: Array, lam: float, rho: float) -> float:
        """Update both factors; return ``t`` without its consensus term."""
        codes, bases = self.codes, self.bases
        bottom = bases @ (codes.T @ codes) + sparsity_gradient(bases, self.sparsity)
        multiply(bases, self.transposed @ codes, bottom)
        cross, gram = self.view @ bases, bases.T @ bases
        orthogonal_step(codes, cross + lam * consensus, codes @ gram + lam * codes, rho)
        penalty = self.sparsity * row_norms(bases).sum() + orthogonal_penalty(codes, rho)
        return squared_error(self.k, cross, codes, gram) + penalty

    def explained(self) -> Array:
        """The squared length of each feature's centred fit, on the view's own scale."""
        centred = self.codes - self.codes.mean(axis=0)
        squares = np.einsum("jc,jc->j", self.bases @ (centred.T @ centred), self.bases)
        return np.maximum(squares, 0) / self.scale**2

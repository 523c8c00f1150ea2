"""AUMFS: rank features by their weight in a robust regression onto learnt cluster labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, row_squares
from coufc.factorise.balance import mix_graphs, view_weights
from coufc.factorise.solution import descend
from coufc.factorise.steps import GraphTerm
from coufc.graph.knn import view_graphs
from coufc.models.settings import require_above
from coufc.selection.base import Candidates, Ranking, Selector, by_score
from coufc.selection.columns import Columns
from coufc.selection.indicator import indicator_start, orthogonal_penalty, orthogonal_step

_SMOOTHING = 1e-12
_MOST_GRADIENT_STEPS = 20


@dataclass(eq=False, kw_only=True)
class AUMFS(Selector):
    """Selection by regression. Reconstructed after Feng et al. 2012; the formulas are ours.

    Lowers ``sum_v a_v^r tr(F' L_v F) + alpha |A B - F|_21 + beta |B|_21 + (rho/2) |F'F - I|^2``
    over labels ``F >= 0``, view weights ``a`` and coefficients ``B``. ``A`` holds the centred
    unit columns and an intercept, whose coefficients go unpenalised.

    Parameters
    ----------
    alpha, beta : float
        Weights of the regression's error and of its row sparsity.
    r : float
        The exponent of the views' weights, above 1. Higher keeps them more equal.
    rho : float or None
        How firmly the labels are kept orthogonal. None gives ``10 (1 + alpha sqrt(n_samples))``.
    """

    alpha: float = 1.0
    beta: float = 1.0
    r: float = 2.0
    rho: float | None = None
    n_neighbors: int = 5
    max_iter: int = 50
    tol: float = 1e-5

    uses_graphs: ClassVar[bool] = True

    def _rank(self, candidates: Candidates) -> Ranking:
        self._require_number("beta", "tol", *(() if self.rho is None else ("rho",)))
        self._require_number("max_iter", "n_neighbors", least=1, whole=True)
        require_above("alpha", self.alpha, 0)
        require_above("r", self.r, 1)
        labels = indicator_start(candidates, self.n_clusters)
        graphs = candidates.graphs or view_graphs(candidates.data, self.n_neighbors)
        terms = [GraphTerm(graph.astype(labels.dtype)) for graph in graphs]
        weights = np.full(len(terms), 1 / len(terms))
        sweeps = self._sweeps(_Design(candidates), terms, labels, weights)
        solution = descend(sweeps, self.max_iter, self.tol, None)
        order, scores = by_score(np.sqrt(row_squares(solution.embedding)), candidates.constant)
        return Ranking(order, scores, solution.objective, solution.stop_reason, weights)

    def _sweeps(
        self, design: "_Design", terms: list[GraphTerm], labels: Array, weights: Array
    ) -> Iterator[tuple[float, Array]]:
        """Yield the objective and the features' coefficients."""
        (n, k), real = labels.shape, labels.dtype
        alpha, beta = float(self.alpha), float(self.beta)
        rho = float(10 * (1 + alpha * n**0.5) if self.rho is None else self.rho)
        coefficients = np.zeros((design.width, k), real)
        trust, ridge = np.full((n, 1), alpha, real), np.full((design.width, 1), beta, real)
        ridge[-1] = 0
        while True:
            design.regress(coefficients, labels, trust, ridge)
            fitted = design.times(coefficients)
            trust = alpha / 2 / _lengths(fitted - labels)
            graph = mix_graphs(terms, weights**self.r)
            top = graph.measure(labels)[0] + trust * np.maximum(fitted, 0)
            bottom = graph.degree[:, np.newaxis] * labels + trust * (labels - np.minimum(fitted, 0))
            orthogonal_step(labels, top, bottom, rho)
            roughness = np.array([term.measure(labels)[1] for term in terms])
            weights[:] = view_weights(roughness, self.r)
            misses, sizes = _lengths(fitted - labels), _lengths(coefficients[:-1])
            trust, ridge[:-1] = alpha / 2 / misses, beta / 2 / sizes
            value = weights**self.r @ roughness + alpha * misses.sum() + beta * sizes.sum()
            yield float(value + orthogonal_penalty(labels, rho)), coefficients[:-1]


class _Design:
    """The centred columns at unit length, and last the intercept."""

    def __init__(self, candidates: Candidates) -> None:
        self.columns = Columns(candidates.data)
        scales = reciprocal(np.sqrt(self.columns.variation)) * ~candidates.constant
        self.scales = scales.astype(self.columns.dtype)[:, np.newaxis]
        self.intercept, self.width = candidates.data.n_samples**-0.5, len(scales) + 1

    def times(self, coefficients: Array) -> Array:
        slopes = self.columns.combine(self.scales * coefficients[:-1])
        return np.add(slopes, self.intercept * coefficients[-1], order="C")

    def transposed(self, vectors: Array) -> Array:
        slopes = self.scales * self.columns.products(vectors)
        return np.vstack([slopes, self.intercept * np.einsum("ic->c", vectors)])

    def regress(self, coefficients: Array, targets: Array, weights: Array, ridge: Array) -> None:
        """Improve, in place, a ridge regression with a weight for each sample."""
        squares = self.columns.weighted_variation(weights.ravel())[:, np.newaxis]
        _conjugate_gradients(
            coefficients,
            lambda b: self.transposed(weights * self.times(b)) + ridge * b,
            self.transposed(weights * targets),
            np.vstack([self.scales**2 * squares, weights.mean()]) + ridge,
        )


def _lengths(matrix: Array) -> Array:
    return np.sqrt(np.einsum("ij,ij->i", matrix, matrix) + _SMOOTHING)[:, np.newaxis]


def _conjugate_gradients(
    solution: Array, system: Callable[[Array], Array], right: Array, diagonal: Array
) -> None:
    """Improve every column of ``solution`` in place, with ``diagonal`` as preconditioner.

    Each step lowers the quadratic whose minimum solves the system, so few steps are safe.
    """
    real = solution.dtype
    inverse = reciprocal(diagonal).astype(real)
    residual = right - system(solution)
    direction = inverse * residual
    size = np.einsum("jc,jc->c", residual, direction)
    enough = np.finfo(real).eps * np.einsum("jc,jc->c", right, inverse * right)
    for _ in range(_MOST_GRADIENT_STEPS):
        if not (active := size > enough).any():
            return
        image = system(direction)
        step = (active * size * reciprocal(np.einsum("jc,jc->c", direction, image))).astype(real)
        solution += step * direction
        residual -= step * image
        scaled, previous = inverse * residual, size
        size = np.einsum("jc,jc->c", residual, scaled)
        direction = scaled + (size * reciprocal(previous)).astype(real) * direction

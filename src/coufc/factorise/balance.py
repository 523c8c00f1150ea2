"""Steps that move weight around: between a factor and its bases, and between views."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.factorise.steps import GraphTerm

_LEAST = 1e-30


def rescale(factor: Array, bases: Sequence[Array], order: int) -> None:
    """Give the stacked ``bases`` columns of unit l1 or l2 norm, in place.

    ``factor`` takes up the scale, so each ``factor @ bases[v].T`` stays as it is.
    """
    norms = sum(_column_powers(part, order) for part in bases) ** (1 / order)
    norms = np.maximum(norms, _LEAST).astype(factor.dtype)
    _scale_columns(factor, norms)
    for part in bases:
        _scale_columns(part, 1 / norms)


def view_weights(losses: Array, exponent: float) -> Array:
    """The weights ``a >= 0`` with sum 1 that minimise ``sum_v a_v ** exponent * losses_v``."""
    losses = np.maximum(losses, _LEAST)
    weights = (losses.min() / losses) ** (1 / (exponent - 1))
    return weights / weights.sum()


def mix_graphs(graphs: Sequence[GraphTerm], weights: Array) -> GraphTerm:
    """The penalty of the graphs' weighted sum."""
    terms: list[csr_array] = [g.weights * float(w) for g, w in zip(graphs, weights, strict=True)]
    return GraphTerm(sum(terms[1:], terms[0]))


@kernel
def _column_powers(matrix: Array, order: int) -> Array:
    totals = np.zeros(matrix.shape[1])
    for i in range(matrix.shape[0]):
        for c in range(matrix.shape[1]):
            totals[c] += matrix[i, c] if order == 1 else np.float64(matrix[i, c]) ** 2
    return totals


@kernel
def _scale_columns(matrix: Array, factors: Array) -> None:
    for i in range(matrix.shape[0]):
        for c in range(matrix.shape[1]):
            matrix[i, c] *= factors[c]

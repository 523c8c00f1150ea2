"""Steps that move weight around: between a factor and its bases, and between views."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array
from coufc.factorise.steps import GraphTerm

_LEAST = 1e-30


def rescale(factor: Array, bases: Sequence[Array], order: int) -> None:
    """Give the stacked ``bases`` columns of unit l1 or l2 norm, in place.

    ``factor`` takes up the scale, so each ``factor @ bases[v].T`` stays as it is.
    """
    sums = sum(np.ones(len(part), part.dtype) @ part**order for part in bases)
    norms = np.maximum(sums ** (1 / order), _LEAST).astype(factor.dtype)
    factor *= norms
    for part in bases:
        part *= 1 / norms


def view_weights(losses: Array, exponent: float) -> Array:
    """The weights ``a >= 0`` with sum 1 that minimise ``sum_v a_v ** exponent * losses_v``."""
    losses = np.maximum(losses, _LEAST)
    weights = (losses.min() / losses) ** (1 / (exponent - 1))
    return weights / weights.sum()


def mix_graphs(graphs: Sequence[GraphTerm], weights: Array) -> GraphTerm:
    """The penalty of the graphs' weighted sum."""
    terms: list[csr_array] = [g.weights * float(w) for g, w in zip(graphs, weights, strict=True)]
    return GraphTerm(sum(terms[1:], terms[0]))

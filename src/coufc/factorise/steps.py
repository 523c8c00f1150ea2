"""The update steps and objective terms that the solvers share."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces, row_blocks
from coufc.graph.edges import edge_or_blank

_LEAST_DENOMINATOR = 1e-30
_ROW_NORM_SMOOTHING = 1e-20
_GRAPH_BLOCK_ROWS = 4096


def multiply(factor: Array, numerator: Array, denominator: Array) -> None:
    """The multiplicative step ``factor *= numerator / denominator``, in place on 2-D arrays.

    Positive entries are held where their squares are still normal numbers, because
    arithmetic on denormal ones is very slow. Zeros stay zero.
    """
    real = factor.dtype.type
    floor = real(1e-18 if real is np.float32 else 1e-150)
    _multiply(factor, numerator, denominator, real(_LEAST_DENOMINATOR), floor)


@kernel
def _multiply(factor: Array, top: Array, bottom: Array, least: float, floor: float) -> None:
    for i in range(factor.shape[0]):
        for j in range(factor.shape[1]):
            value = factor[i, j] * top[i, j] / max(bottom[i, j], least)
            factor[i, j] = max(value, floor) if value > 0 else value


@kernel
def row_norms(factor: Array) -> Array:
    """Each row's length, smoothed so that it is never zero. Their sum is the l2,1 norm."""
    norms = np.empty(len(factor), factor.dtype)
    for i in range(len(factor)):
        total = _ROW_NORM_SMOOTHING
        for j in range(factor.shape[1]):
            total += factor[i, j] * factor[i, j]
        norms[i] = np.sqrt(total)
    return norms


@kernel
def sparsity_gradient(factor: Array, weight: float) -> Array:
    """Half the gradient of ``weight * |factor|_21``, which joins a step's denominator."""
    gradient, norms = np.empty(factor.shape, factor.dtype), row_norms(factor)
    for i in range(len(factor)):
        scale = weight / 2 / norms[i]
        for j in range(factor.shape[1]):
            gradient[i, j] = scale * factor[i, j]
    return gradient


def squared_error(data_norm: float, cross: Array, bases: Array, gram: Array) -> float:
    """``|X - H A'|^2`` from ``|X|^2``, ``X'H``, ``A`` and ``H'H``, with no residual matrix."""
    bases = bases.astype(np.float64)
    return float(data_norm - 2 * np.vdot(cross, bases) + np.vdot(gram, bases.T @ bases))


@dataclass(eq=False)
class GraphTerm:
    """The penalty ``tr(Z' (D - W) Z)`` of a symmetric sparse graph ``W``."""

    weights: csr_array

    def __post_init__(self) -> None:
        self.degree: Array = np.asarray(self.weights.sum(axis=1), self.weights.dtype)

    def measure(self, factor: Array, out: Array | None = None) -> tuple[Array, float]:
        """Return ``W Z`` and the penalty, from one pass over the edges.

        The penalty is summed from differences: ``D Z - W Z`` loses its digits in float32
        when ``Z`` is nearly constant.
        """
        factor = np.ascontiguousarray(factor)
        pull = np.empty_like(factor) if out is None else out
        edges = self.weights.indptr, self.weights.indices, self.weights.data

        def walk(rows: slice) -> float:
            scratch = np.empty(factor.shape[1], factor.dtype)
            return _walk_edges(*edges, factor, pull, scratch, rows.start, rows.stop)

        return pull, sum(map_pieces(walk, row_blocks(len(factor), _GRAPH_BLOCK_ROWS)))


@kernel
def _walk_edges(
    starts: Array,
    ends: Array,
    weights: Array,
    factor: Array,
    pull: Array,
    rough: Array,
    first: int,
    last: int,
) -> float:
    width, penalty = factor.shape[1], 0.0
    for i in range(first, last):
        for c in range(width):
            pull[i, c] = rough[c] = 0
        stop = starts[i + 1]
        for edge in range(starts[i], stop, 4):
            p, w = edge_or_blank(ends, weights, edge, stop)
            q, x = edge_or_blank(ends, weights, edge + 1, stop)
            r, y = edge_or_blank(ends, weights, edge + 2, stop)
            s, z = edge_or_blank(ends, weights, edge + 3, stop)
            for c in range(width):
                own = factor[i, c]
                a, b, d, e = factor[w, c], factor[x, c], factor[y, c], factor[z, c]
                pull[i, c] += p * a + q * b + r * d + s * e
                a, b, d, e = a - own, b - own, d - own, e - own
                rough[c] += p * a * a + q * b * b + r * d * d + s * e * e
        for c in range(width):
            penalty += rough[c]
    return penalty / 2

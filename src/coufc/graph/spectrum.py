"""The leading eigenvectors of a graph."""

import numpy as np
from scipy.sparse import csr_array

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, scale_rows
from coufc.core.parallel import map_pieces, own_threads, row_blocks
from coufc.graph.edges import edge_or_blank

_BLOCK_ROWS = 4096
_MOST_ROUNDS = 20
_MOST_DEGREE = 48
_MOST_GAIN = 2000.0  # of one filter; more would drown the weaker vectors in float32
_RESIDUAL_BELOW = 4e-3
_ROUGH = 4


def leading_eigenvectors(
    graph: csr_array, count: int, seed: int = 0, exact: int | None = None
) -> tuple[Array, Array]:
    """The ``count`` largest eigenvalues of ``D^-1/2 W D^-1/2``, descending, and their vectors.

    Uses Chebyshev-filtered subspace iteration. Unlike Lanczos, it finds every copy of the
    repeated eigenvalue that well-separated clusters give.
    Those after the first ``exact`` are only rough.
    """
    n = graph.shape[0]
    scale = reciprocal(np.sqrt(graph.sum(axis=1))).astype(np.float32)
    matrix = graph.astype(np.float32)
    scale_rows(matrix, scale)
    matrix.data *= scale[matrix.indices]
    width = min(n, 8 * -(-(count + 4 + count // 8) // 8))
    basis = np.random.default_rng(seed).standard_normal((n, width), dtype=np.float32)
    allowed = np.where(np.arange(count) < (exact or count), 1, _ROUGH)
    cut = 0.3
    with own_threads():
        for _ in range(_MOST_ROUNDS):
            basis = _orthonormal(basis if width == n else _filter(matrix, basis, cut))
            image = _step(matrix, basis, np.zeros_like(basis), 1, 0)
            values, rotation = np.linalg.eigh(basis.T @ image)
            values, rotation = values[::-1], np.ascontiguousarray(rotation[:, ::-1])
            basis = basis @ rotation
            residual = image @ rotation[:, :count] - basis[:, :count] * values[:count]
            tight = max((1 - values[count - 1]) / 50, 1e-5)  # long shapes have values near 1
            if (np.linalg.norm(residual, axis=0) < allowed * min(_RESIDUAL_BELOW, tight)).all():
                break
            cut = float(np.clip(values[-1], -0.5, 0.999))
    return values[:count], np.ascontiguousarray(basis[:, :count])


def _orthonormal(basis: Array) -> Array:
    precise = basis.astype(np.float64)
    values, vectors = np.linalg.eigh(precise.T @ precise)
    if values[0] < 1e-13 * values[-1]:
        return np.ascontiguousarray(np.linalg.qr(precise)[0], np.float32)
    return (precise @ (vectors / np.sqrt(values))).astype(np.float32)


def _filter(matrix: csr_array, basis: Array, cut: float) -> Array:
    """Apply the polynomial that stays small on [-1, cut] and grows fastest above it."""
    centre, radius = (cut - 1) / 2, (cut + 1) / 2
    degree = min(int(np.arccosh(_MOST_GAIN) / np.arccosh((1 - centre) / radius)), _MOST_DEGREE)
    previous, current = basis, _step(matrix, basis, np.zeros_like(basis), 1 / radius, centre)
    for _ in range(degree - 1):
        previous, current = current, _step(matrix, current, previous, 2 / radius, centre)
    return current


def _step(matrix: csr_array, current: Array, previous: Array, gain: float, shift: float) -> Array:
    """Overwrite ``previous`` with ``gain (matrix - shift) current - previous``."""
    arrays = matrix.indptr, matrix.indices, matrix.data, current, previous
    numbers = np.float32(gain), np.float32(shift)
    map_pieces(
        lambda rows: _step_rows(*arrays, *numbers, rows.start, rows.stop),
        row_blocks(len(current), _BLOCK_ROWS),
    )
    return previous


@kernel
def _step_rows(
    starts: Array,
    ends: Array,
    weights: Array,
    current: Array,
    previous: Array,
    gain: float,
    shift: float,
    first: int,
    last: int,
) -> None:
    width = current.shape[1]
    total = np.empty(width, np.float32)
    for i in range(first, last):
        for c in range(width):
            total[c] = -shift * current[i, c]
        stop = starts[i + 1]
        for edge in range(starts[i], stop, 4):
            p, w = edge_or_blank(ends, weights, edge, stop)
            q, x = edge_or_blank(ends, weights, edge + 1, stop)
            r, y = edge_or_blank(ends, weights, edge + 2, stop)
            s, z = edge_or_blank(ends, weights, edge + 3, stop)
            for c in range(width):
                total[c] += (
                    p * current[w, c] + q * current[x, c] + r * current[y, c] + s * current[z, c]
                )
        for c in range(width):
            previous[i, c] = gain * total[c] - previous[i, c]

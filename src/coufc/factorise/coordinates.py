"""Non-negative coordinate descent (HALS), on many rows at once."""

import numpy as np

from coufc.core.compiled import kernel
from coufc.core.dataset import Array

_TILE = 128  # rows handled together, so that the loops over them vectorise


def descend_columns(
    factor: Array,
    target: Array,
    gram: Array,
    ridge: tuple[Array, Array] | None = None,
    passes: int = 1,
) -> None:
    """Lower ``z G z' - 2 t z' + sum_j a b_j z_j^2`` for each row ``z >= 0``, in place.

    Each pass sets one column after another to its exact minimiser. ``ridge`` is ``(a, b)``,
    with an ``a`` for each row and a ``b`` for each column.
    """
    real, width = factor.dtype, len(gram)
    a, b = ridge or (np.zeros(len(factor)), np.zeros(width))
    others = np.zeros((width, -(-width // 4) * 4), real)  # padded, to take four at a time
    others[:, :width] = gram
    np.fill_diagonal(others, 0)
    parts = [np.ascontiguousarray(part, real) for part in (target, gram.diagonal().copy(), a, b)]
    tiles = np.zeros((2, others.shape[1], _TILE), real)
    _descend(factor, others, *parts, passes, *tiles, *np.zeros((2, _TILE), real))


@kernel
def _descend(
    factor: Array,
    others: Array,
    target: Array,
    diagonal: Array,
    a: Array,
    b: Array,
    passes: int,
    z: Array,
    t: Array,
    left: Array,
    row_ridge: Array,
) -> None:
    n, (width, padded) = len(factor), others.shape
    for start in range(0, n, _TILE):
        size = min(_TILE, n - start)
        for i in range(size):
            row_ridge[i] = a[start + i]
            for j in range(width):
                z[j, i], t[j, i] = factor[start + i, j], target[start + i, j]
        for _ in range(passes):
            for j in range(width):
                for i in range(size):
                    left[i] = t[j, i]
                for c in range(0, padded, 4):
                    p, q, r, s = others[j, c], others[j, c + 1], others[j, c + 2], others[j, c + 3]
                    for i in range(size):
                        left[i] -= p * z[c, i] + q * z[c + 1, i] + r * z[c + 2, i] + s * z[c + 3, i]
                own, column_ridge, column = diagonal[j], b[j], z[j]
                for i in range(size):
                    curvature = own + row_ridge[i] * column_ridge
                    best = left[i] / curvature if left[i] > 0 else left[i] - left[i]
                    column[i] = best if curvature > 1e-30 else column[i]
        for i in range(size):
            for j in range(width):
                factor[start + i, j] = z[j, i]

"""One view's rows, placed so that their distances can be compared with other views'."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse

from coufc.core.compiled import kernel
from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import column_sums, reciprocal, row_squares, unit_rows


@dataclass(eq=False)
class Points:
    """Rows measured from a centre. Sparse rows stay where they are, and carry a ``shift``.

    The centred dot product of two rows is ``rows[i] . rows[j] - shift[i] - shift[j]``.
    """

    rows: Matrix
    shift: Array
    length: Array
    usable: Array  # False where the sample lacks the view, or its sparse row is empty
    centre: Array

    def scale(self, power: float) -> Array:
        """The factor that divides each row by its length to this power; zero if not usable."""
        return (reciprocal(self.length**power) * self.usable).astype(np.float32)


def place(
    view: Matrix, present: Array, mapping: Array | None, centre: Array | None = None
) -> Points:
    """Apply a ``mapping`` (column weights or a projection); measure from the mean by default."""
    rows = view.astype(np.float32, copy=False)
    usable = present & (np.diff(rows.indptr) > 0) if issparse(rows) else present
    if mapping is not None and mapping.ndim == 2:
        rows = rows @ mapping
    elif mapping is not None and issparse(rows):
        rows = rows.copy()
        rows.data *= mapping[rows.indices]
        rows = unit_rows(rows)
    elif mapping is not None:
        rows = rows * mapping
    if centre is None:
        centre = (column_sums(rows) / max(usable.sum(), 1)).astype(np.float32)
    if issparse(rows):
        shift = rows @ centre - centre @ centre / 2
    else:
        rows, shift = np.ascontiguousarray(rows - centre), np.zeros(len(rows), np.float32)
    length = np.sqrt(np.maximum(row_squares(rows) - 2 * shift, 0)).astype(np.float32)
    return Points(rows, shift, length, usable, centre)


def listed_distances(
    queries: Points, points: Points, listed: Array, powers: tuple[float, ...]
) -> Array:
    """Squared distances from query ``i`` to the points ``listed[i]``; NaN where one is unusable.

    There is a layer for each power of their lengths that the rows are divided by: 0 gives
    Euclidean distance, and 1 correlation distance.
    """
    own, other = queries.rows, points.rows
    if issparse(other):
        arrays = own.indptr, own.indices, own.data, other.indptr, other.indices, other.data
        dots = _sparse_dots(*arrays, other.shape[1], listed)
        dots -= queries.shift[:, np.newaxis] + points.shift[listed]
    else:
        dots = _dense_dots(own, other, listed)
    layers = np.empty((len(powers), *listed.shape), np.float32)
    for layer, power in zip(layers, powers, strict=True):
        sides = [(p.scale(power), np.where(p.usable, p.length, np.nan)) for p in (queries, points)]
        _to_distances(dots, *sides[0], *sides[1], listed, layer)
    return layers


@kernel
def _to_distances(
    dots: Array,
    own_scale: Array,
    own_length: Array,
    scale: Array,
    length: Array,
    listed: Array,
    out: Array,
) -> None:
    for i in range(len(listed)):
        a = own_length[i] * own_scale[i]
        for place in range(listed.shape[1]):
            j = np.uint64(listed[i, place])
            b = length[j] * scale[j]
            out[i, place] = a * a + b * b - 2 * own_scale[i] * scale[j] * dots[i, place]


@kernel
def _dense_dots(queries: Array, points: Array, listed: Array) -> Array:
    dots = np.empty(listed.shape, np.float32)
    for i in range(len(listed)):
        for place in range(listed.shape[1]):
            j, total = np.uint64(listed[i, place]), np.float32(0)
            for f in range(queries.shape[1]):
                total += queries[i, f] * points[j, f]
            dots[i, place] = total
    return dots


@kernel
def _sparse_dots(
    own_starts: Array,
    own_features: Array,
    own_values: Array,
    starts: Array,
    features: Array,
    values: Array,
    width: int,
    listed: Array,
) -> Array:
    dots, spread = np.empty(listed.shape, np.float32), np.zeros(width, np.float32)
    for i in range(len(listed)):
        for entry in range(own_starts[i], own_starts[i + 1]):
            spread[own_features[entry]] = own_values[entry]
        for place in range(listed.shape[1]):
            j, total = listed[i, place], np.float32(0)
            for other in range(np.uint64(starts[j]), np.uint64(starts[j + 1])):
                total += spread[np.uint64(features[other])] * values[other]
            dots[i, place] = total
        for entry in range(own_starts[i], own_starts[i + 1]):
            spread[own_features[entry]] = 0
    return dots

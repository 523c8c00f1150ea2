"""What the columns of a raw view hold, when some cells are empty or stand for a gap."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import column_sums, reciprocal, spaced_rows, stored_values, to_dense

SPARSE_BELOW = 0.15  # share of non-zeros
_CODE_DISTANCE = 3  # from a column's other values, in units of their range


@dataclass(eq=False)
class Columns:
    """Each column's least, greatest and mean value, and its non-zero and its known cells."""

    low: Array
    high: Array
    mean: Array
    nonzero: Array
    known: Array

    @property
    def varying(self) -> Array:
        return self.high > self.low

    @property
    def signed(self) -> bool:
        return bool((self.low < 0).any())

    @property
    def density(self) -> float:
        """The share of non-zero cells. Columns of zeros do not count."""
        return float(self.nonzero.sum() / max(self.known[self.nonzero > 0].sum(), 1))


def summarise(view: Matrix) -> Columns:
    n, width = view.shape
    values = stored_values(view)
    gaps = np.isnan(values)
    filled = np.where(gaps, 0, values) if gaps.any() else values
    if issparse(view):
        known = n - np.bincount(view.indices[gaps], minlength=width)
        nonzero = column_sums(csr_array((filled != 0, view.indices, view.indptr), view.shape))
        real = np.result_type(values, np.float32)
        low = np.where(nonzero < known, 0, np.inf).astype(real)
        high, sure = -low, ~gaps if gaps.any() else slice(None)
        np.minimum.at(low, view.indices[sure], values[sure].astype(real, copy=False))
        np.maximum.at(high, view.indices[sure], values[sure].astype(real, copy=False))
        sums = column_sums(csr_array((filled, view.indices, view.indptr), view.shape))
    else:
        known, nonzero = n - np.count_nonzero(gaps, axis=0), np.count_nonzero(filled, axis=0)
        low, high, sums = np.fmin.reduce(view), np.fmax.reduce(view), column_sums(filled)
    low, high = (np.where(known > 0, bound, 0).astype(np.float64) for bound in (low, high))
    return Columns(low, high, sums * reciprocal(known), nonzero, known)


def usual_range(view: Matrix) -> Array:
    """Each column's 5%, 50% and 95% quantiles."""
    ranked = to_dense(spaced_rows(view, 1000)).T.copy()
    ranked.sort()
    last = np.maximum(np.count_nonzero(ranked == ranked, axis=1) - 1, 0)
    outer, columns = np.minimum(np.ceil(last / 20).astype(int), last // 3), np.arange(len(ranked))
    return np.nan_to_num(ranked[columns, [outer, last // 2, last - outer]].astype(np.float64))


def gap_codes(view: Matrix, columns: Columns) -> list[float]:
    """Numbers that stand for "not measured", such as -999.

    A code is the view's least or greatest value. It is repeated exactly, is not the rule, and
    lies far from all other values in most of the columns that hold it.
    """
    codes = []
    for ends, value in (columns.low, columns.low.min()), (columns.high, columns.high.max()):
        holders = np.flatnonzero((ends == value) & columns.varying)
        if not value or not len(holders):
            continue
        cells = to_dense(view[:, holders[:64]])
        if not 2 <= np.count_nonzero(cells == value) <= cells.size / 2:
            continue
        others = summarise(without_codes(cells, [value]))
        distance = np.maximum(others.low - value, value - others.high)
        # Far from a constant is not far: that is a yes/no column.
        far = others.varying & (distance > _CODE_DISTANCE * (others.high - others.low))
        if far.mean() > 0.5:
            codes.append(float(value))
    return codes


def without_codes(view: Matrix, codes: list[float]) -> Matrix:
    """The view with NaN in place of the codes."""
    if not codes:
        return view
    view = view.astype(np.result_type(view.dtype, np.float32))
    values = stored_values(view)
    values[np.isin(values, np.array(codes, values.dtype))] = np.nan
    return view

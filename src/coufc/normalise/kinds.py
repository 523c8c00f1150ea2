"""Tell from a view's values what it holds, and so which scheme suits it."""

import numpy as np
from scipy.sparse import issparse

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import column_sums, spaced_rows, stored_values, to_dense
from coufc.normalise.columns import SPARSE_BELOW, Columns, summarise

_LEAST_WORDS = 20  # in fewer columns, a row of zeros is an answer and not a lack of one
_LEAST_READ_COLUMNS = 8
_LEAST_ESTIMATES = 100  # columns
_DEPTH_SPREAD = 0.15  # of the rows' totals, relative to their mean
_TRIAL_ROWS = 500


def choose_scheme(view: Matrix, columns: Columns) -> str:
    """The scheme that ``auto`` stands for. Columns that do not vary have no say."""
    if columns.signed:
        return "components" if _are_components(view, columns) else "measurements"
    if columns.density < SPARSE_BELOW and columns.varying.sum() >= _LEAST_WORDS:
        # Words, peaks and yes/no marks seldom repeat; the reads of a gene or a microbe do.
        repeats = columns.mean @ columns.known / columns.nonzero.sum()
        return "reads" if repeats > 2 and has_depth(view, columns) else "counts"
    return "reads" if has_depth(view, columns) else "measurements"


def has_depth(view: Matrix, columns: Columns | None = None) -> bool:
    """Whether the rows are counts of which some samples yielded more, in all columns alike."""
    columns = columns or summarise(view)
    highs = columns.high[columns.varying]
    if columns.signed or len(highs) < _LEAST_READ_COLUMNS:
        return False
    if np.mean(highs == highs.max()) > 0.2:  # a scale with a top: answers, pixels, yes/no
        return False
    rows = spaced_rows(view, _TRIAL_ROWS)[:, np.flatnonzero(columns.varying)].astype(np.float64)
    values = np.nan_to_num(stored_values(rows), copy=False)
    totals = rows.sum(axis=1)
    low, middle, high = np.quantile(totals, [0.16, 0.5, 0.84])
    if (high - low) / 2 <= _DEPTH_SPREAD * middle:
        return False
    # Estimated counts and intensities are not whole, but their columns differ as widely.
    faint, strong = np.quantile(columns.mean[columns.varying], [0.1, 0.9])
    if (values % 1).any() and (len(highs) < _LEAST_ESTIMATES or strong < 20 * faint):
        return False
    np.log1p(values, out=values)
    odd = np.arange(len(highs)) % 2
    return _rank_correlation(rows @ odd, rows @ (1 - odd)) > 0.3


def is_adjacency(view: Matrix) -> bool:
    """Whether a view is a sparse undirected graph of its own samples, in whatever order."""
    n, width = view.shape
    if not _LEAST_WORDS <= n <= width:
        return False
    linked = view != 0
    outward, inward = np.asarray(linked.sum(axis=1)), column_sums(linked)
    same_degrees = np.array_equal(np.sort(outward[outward > 0]), np.sort(inward[inward > 0]))
    sparse = 0 < outward.sum() < SPARSE_BELOW * n * n
    return same_degrees and sparse and not (stored_values(view) < 0).any()


def _are_components(view: Matrix, columns: Columns) -> bool:
    """Centred columns of falling variance: scaling them alike would amplify their noise."""
    varying = np.flatnonzero(columns.varying)
    if len(varying) < 3 or (issparse(view) and columns.density < SPARSE_BELOW):
        return False
    rows = to_dense(spaced_rows(view, 4 * _TRIAL_ROWS))[:, varying]
    spread = np.sqrt(summarise(np.square(rows - columns.mean[varying])).mean)
    centred = np.mean(np.abs(columns.mean[varying]) < 0.3 * spread) > 0.7
    # Behind the leading few, the components of noise are too alike to keep their order.
    leading = spread[: max(len(spread) // 4, 5)]
    falling = max(_rank_correlation(-part, np.arange(len(part))) for part in (spread, leading))
    return bool(centred and falling > 0.8 and spread[0] > 1.3 * np.median(spread))


def _rank_correlation(a: Array, b: Array) -> float:
    ranks = [np.unique(values, return_inverse=True)[1] for values in (a, b)]
    return float(np.corrcoef(ranks[0], ranks[1])[0, 1]) if all(r.any() for r in ranks) else 0.0

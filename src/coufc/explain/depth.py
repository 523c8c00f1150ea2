"""Sequencing depth: the total of a sample's counts, which says little about the sample."""

from typing import Any

import numpy as np

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import stored_values


def depths(model: Any, dataset: Dataset) -> dict[int, Array]:
    """For each view of raw counts, by position, each sample's total; NaN if it lacks the view."""
    return {
        v: np.where(dataset.present[v], _row_totals(view), np.nan)
        for v, view in enumerate(dataset.views)
        if model.normalisation_[v] in ("counts", "reads") and _holds_counts(view)
    }


def _holds_counts(view: Matrix) -> bool:
    """Not for yes/no columns, nor for values that someone has scaled already."""
    values = np.nan_to_num(stored_values(view[:: view.shape[0] // 1000 + 1]))
    return bool(values.max(initial=0) > 1 and np.all((values >= 0) & (values % 1 == 0)))


def _row_totals(view: Matrix) -> Array:
    totals = view.sum(axis=1).astype(float)
    if len(gapped := np.flatnonzero(np.isnan(totals))):
        rows = view[gapped]
        np.nan_to_num(stored_values(rows), copy=False)
        totals[gapped] = rows.sum(axis=1)
    return totals

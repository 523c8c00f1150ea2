"""Sequencing depth: the total of a sample's counts, which says little about the sample."""

from typing import Any

import numpy as np

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import spaced_rows, stored_values
from coufc.normalise.kinds import has_depth

_TRIAL_ROWS = 2000


def depths(model: Any, dataset: Dataset) -> dict[int, Array]:
    """For each view of raw counts, by position, each sample's total; NaN if it lacks the view."""
    found = {}
    for v, (view, present) in enumerate(zip(dataset.views, dataset.present, strict=True)):
        trial = spaced_rows(np.flatnonzero(present), _TRIAL_ROWS)
        if model.normalisation_[v] == "reads" or has_depth(view[trial]):
            found[v] = np.where(present, _row_totals(view), np.nan)
    return found


def _row_totals(view: Matrix) -> Array:
    totals = view.sum(axis=1).astype(float)
    if len(gapped := np.flatnonzero(np.isnan(totals))):
        rows = view[gapped]
        np.nan_to_num(stored_values(rows), copy=False)
        totals[gapped] = rows.sum(axis=1)
    return totals

"""Split each view's variance into what is shared, what is specific and what is left over."""

import numpy as np

from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import row_squares, unit_rows
from coufc.core.parallel import map_pieces
from coufc.factorise.solution import Factors
from coufc.graph.components import orthonormal
from coufc.stable.landmarks import draw_landmarks, find_distinct
from coufc.stable.prepare import Prepared
from coufc.stable.reduce import Reduced, component_count, fit_reduction
from coufc.stable.sharing import MOST_SAMPLES, Sharing, measure_sharing


def split_variance(views: list[Reduced], sharing: Sharing, codes: list[Array]) -> Array:
    """For each view, the shares of its variance that are shared, specific and left over.

    Specific is what a regression on its factors ``[V S_v]`` explains beyond the shared part.
    """
    shares = np.tile([0.0, 0.0, 1.0], (len(views), 1))
    for v, (view, shared) in enumerate(zip(views, sharing.shares, strict=True)):
        if view.usable.any():
            own, factors = view.scores[view.usable], codes[v][view.usable]
            basis = orthonormal(unit_rows((factors - factors.mean(axis=0)).T).T)
            total = row_squares(own - own.mean(axis=0)).sum() + view.rest.sum()
            both = np.clip(np.square(basis.T @ own).sum() / (total or 1), shared, 1)
            shares[v] = shared, both - shared, 1 - both
    return shares


def variance_of_factors(data: Dataset, factors: Factors, seed: int) -> Array:
    """``split_variance`` for another method's normalised views and factors, on some samples."""
    distinct = find_distinct(data)
    rows = distinct.rows[draw_landmarks(data, distinct, MOST_SAMPLES, seed)]

    def reduce(v: int) -> Reduced:
        values = data.views[v][rows]
        values = (values / (abs(values).max() or 1)).astype(np.float32)
        prepared = Prepared(values, data.present[v, rows], None, None)
        rank = component_count(factors.shared.shape[1])
        return fit_reduction(prepared, rank, None, seed).apply(prepared)

    views = map_pieces(reduce, range(len(data.views)))
    codes = [np.hstack([factors.shared[rows], own[rows]]) for own in factors.specific]
    return split_variance(views, measure_sharing(views), codes)

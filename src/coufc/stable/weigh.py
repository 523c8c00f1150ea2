"""How much each view counts in deciding who is a neighbour."""

import numpy as np
from scipy.spatial import KDTree

from coufc.core.dataset import Array
from coufc.core.matrices import spaced_rows
from coufc.stable.level import Levelling
from coufc.stable.reduce import Reduced, Reduction
from coufc.stable.sharing import Sharing

_FULL_WIDTH = 8  # a view of fewer columns is narrow, and counts for less
_WIDTH_POWER = 0.75
_RELIABILITY_POWER = 0.4
_LEAST_RELIABILITY = 0.01
_ABOVE_NOISE = 1.1  # times the noise edge: a view whose components all lie below this is noise
_MUTED = 0.02  # not 0, so that the view still places samples that have no other


def weigh_views(
    reductions: list[Reduction],
    views: list[Reduced],
    levellings: list[Levelling],
    sharing: Sharing,
    given_weights: Array,
) -> Array:
    """Weights that sum to 1: less for a view of much noise or few columns, times the user's.

    A view that agrees with no other is muted if it is noise, if two others agree, or if it has a
    few columns beside a view with many: its groups, by sex say, are not what the views share.
    """
    wide = np.array([reduction.width >= _FULL_WIDTH for reduction in reductions])
    reliable = np.maximum([levelling.reliability for levelling in levellings], _LEAST_RELIABILITY)
    for v in np.flatnonzero(~wide):  # whose spectrum is too short to show the noise
        reliable[v] = max(reliable[v], sharing.shares[v] ** 2, _clumping(views[v]))
    used = np.minimum([reduction.used / _FULL_WIDTH for reduction in reductions], 1)
    weights = reliable**_RELIABILITY_POWER * used**_WIDTH_POWER * given_weights

    peaks = np.array([r.spreads.max(initial=0) / (r.noise_edge or 1) for r in reductions])
    noise = wide & (peaks < _ABOVE_NOISE)
    outweighed = ~wide & (wide & ~noise & (given_weights > 0)).any()
    outvoted = np.count_nonzero(wide & ~sharing.lone & (given_weights > 0)) > 1
    weights *= np.where(sharing.lone & (noise | outweighed | outvoted), _MUTED, 1)
    weights = weights if weights.any() else given_weights
    return weights / weights.sum()


def _clumping(view: Reduced) -> float:
    """From 0 to 1: how much closer neighbours are than in a Gaussian cloud of the same spread."""
    points = spaced_rows(view.scores[view.usable], 500)
    if len(points) < 10 or not points.any():
        return 0.0
    cloud = np.random.default_rng(0).normal(0, points.std(axis=0), points.shape)
    own, usual = (np.median(KDTree(x).query(x, [4])[0]) for x in (points, cloud))
    return max(1 - (own / usual) ** 2, 0) ** 2

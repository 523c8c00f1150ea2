"""How much each view counts in deciding who is a neighbour."""

import numpy as np

from coufc.core.dataset import Array
from coufc.stable.level import Levelling
from coufc.stable.reduce import Reduction

_FULL_WIDTH = 8  # columns
_RELIABILITY_POWER = 0.4
_LEAST_RELIABILITY = 0.05
_USUAL_RELIABILITY = 0.8
_USED_POWER = 0.75
_MUTED = 0.02
_ABOVE_NOISE = 1.1


def weigh_views(
    reductions: list[Reduction], levellings: list[Levelling], lone: Array, wishes: Array
) -> Array:
    """Weights that sum to 1: less for a view of few columns or of much noise, times ``wishes``.

    A ``lone`` view, which agrees with no other, is muted if it is noise, or if it has a few
    columns beside a view with many: its groups, by sex say, are then not what the views share.
    """
    widths = np.array([reduction.width for reduction in reductions])
    reliable = np.maximum([levelling.reliability for levelling in levellings], _LEAST_RELIABILITY)
    wide = widths >= _FULL_WIDTH
    used = np.minimum([reduction.used / _FULL_WIDTH for reduction in reductions], 1)
    # In a few columns, noise cannot be told from signal.
    weights = np.where(wide, reliable**_RELIABILITY_POWER, _USUAL_RELIABILITY) * used**_USED_POWER
    peaks = np.array([r.spreads.max(initial=0) / (r.noise_edge or 1) for r in reductions])
    noise = wide & (peaks < _ABOVE_NOISE)
    outweighed = ~wide & (wide & ~noise & (wishes > 0)).any()
    weights = weights * np.where(lone & (noise | outweighed), _MUTED, 1) * wishes
    weights = weights if weights.any() else wishes
    return weights / weights.sum()

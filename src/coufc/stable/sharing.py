"""What the views have in common: how well each is predicted by the others, out of sample."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, row_squares, spaced_rows
from coufc.core.parallel import map_pieces
from coufc.stable.reduce import Reduced, principal_axes

MOST_SAMPLES = 2000

_LEAST_SAMPLES = 5
_MOST_COMPONENTS = 40  # of a view
_MOST_PREDICTORS = 100
_RIDGES = (0.003, 0.1, 1.0)  # of the first predictor's variance
_CHANCE_DEVIATIONS = 4.0  # a prediction that is less far beyond chance counts as none


@dataclass(eq=False)
class Sharing:
    shares: Array  # of each view's variance
    lone: Array  # whether the prediction is no better than chance


def measure_sharing(views: list[Reduced], heard: Array | None = None) -> Sharing:
    """Ridge regression of each view's components on the others', leaving each sample out.

    Only the views that ``heard`` marks predict the others; by default, all.
    """
    voices = views if heard is None else list(compress(views, heard))

    def measure(view: Reduced) -> tuple[float, bool]:
        others = [other for other in voices if other is not view]
        both = view.usable & np.any([other.usable for other in others], axis=0)
        if len(rows := spaced_rows(np.flatnonzero(both), MOST_SAMPLES)) < _LEAST_SAMPLES:
            return 0.0, False
        own = view.scores[rows] - view.scores[rows].mean(axis=0)
        most = max(min(_MOST_COMPONENTS, _MOST_PREDICTORS // len(others)), 1)
        predictors = np.hstack([other.scores[rows, :most] for other in others])
        explained, surprise = _predict(predictors - predictors.mean(axis=0), own)
        total = row_squares(own).sum() + view.rest[rows].sum()
        return max(explained, 0) / (total or 1), surprise < _CHANCE_DEVIATIONS

    shares, lone = map(np.array, zip(*map_pieces(measure, views), strict=True))
    return Sharing(shares * ~lone, lone)


def _predict(predictors: Array, targets: Array) -> tuple[float, float]:
    """The sum of squares that is predicted, and how far beyond chance that is, in deviations."""
    axes, spreads = principal_axes(predictors, predictors.shape[1])
    n, total = len(targets), row_squares(targets).sum()
    if not len(spreads) or not total:
        return 0.0, 0.0
    basis = predictors @ (axes / (spreads * np.float32(np.sqrt(n))))
    products, squares, best = basis.T @ targets, basis**2, (-np.inf, 0.0)
    lengths, spread = row_squares(targets, np.float32), np.linalg.norm(targets.T @ targets) / n
    for ridge in _RIDGES:
        kept = spreads**2 / (spreads**2 + ridge * spreads[0] ** 2)
        leverage = np.minimum(squares @ kept + 1 / n, 0.99)
        errors = targets - basis @ (products * kept[:, np.newaxis])
        explained = total - row_squares(errors, np.float32) @ (1 - leverage) ** -2
        # By chance, the targets of the pairs of samples that the fit links are uncorrelated.
        linked = kept @ np.square(products).sum(axis=1) - lengths @ (squares @ kept)
        deviation = np.sqrt(2 * kept @ kept) * spread
        best = max(best[0], explained), max(best[1], linked * reciprocal(np.array(deviation)))
    return float(best[0]), float(best[1])

"""Level a view's components, so that no one source of variance decides who is a neighbour."""

from dataclasses import dataclass

import numpy as np

from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, row_squares
from coufc.stable.reduce import Reduced, principal_axes

_NOISE_KNEE = 2.0  # times the median spread: what lies below is not raised to the level of signal
_TAIL = 0.6  # the weight of what the components leave
_TAIL_MATTERS = 0.005  # its least share in the variance of cosines
_LIFT = 2.0  # see ``lift_for``


@dataclass(eq=False)
class Levelling:
    axes: Array  # from scores to levelled components
    tail_gain: float  # for what the components leave
    lift: float  # see ``on_sphere``
    reliability: float  # about the share of the variance of cosines that is not noise

    def apply(self, rows: Reduced) -> Array:
        """Unit rows; zero where not usable."""
        return on_sphere(rows.scores @ self.axes, self.lift) * rows.usable[:, np.newaxis]


def level_views(levellings: list[Levelling], views: list[Reduced]) -> list[Array]:
    return [levelling.apply(view) for levelling, view in zip(levellings, views, strict=True)]


def fit_levelling(rows: Reduced, width: int, n_clusters: int) -> Levelling:
    """Give a direction of spread ``s`` the length ``s / sqrt(s^2 + knee^2)``.

    The knee is the spread of the first direction that the clusters do not need, but no less
    than that of the weakest one above the noise, which is thus never raised.
    """
    scores = rows.scores[rows.usable]
    rotation, spreads = principal_axes(scores, scores.shape[1])
    if not len(spreads):
        return Levelling(rotation, 0.0, 1.0, 0.0)
    left_out = max(min(len(scores) - 1, width) - len(spreads), 0)
    rest = np.sqrt(rows.rest[rows.usable].mean() / max(left_out, 1))
    median = np.median(np.r_[spreads, np.full(left_out, min(rest, spreads[-1]))])
    above_noise = spreads[spreads > _NOISE_KNEE * median]
    weakest = above_noise[-1] if len(above_noise) else 0
    knee = max(spreads[min(n_clusters, len(spreads) - 1)], _NOISE_KNEE * median, weakest)
    gains = 1 / np.hypot(spreads, knee)
    lengths = (spreads * gains) ** 2
    noise = spreads[-1] if left_out else median
    signal = lengths * np.maximum(1 - (noise / spreads) ** 2, 0)
    tail_gain = _TAIL / np.hypot(spreads[-1] * 0.7, knee)
    if left_out * (tail_gain * rest) ** 4 < _TAIL_MATTERS * (lengths @ lengths):
        tail_gain = 0
    axes = (rotation * gains).astype(np.float32)
    return Levelling(
        axes, float(tail_gain), lift_for(lengths), float(signal @ signal / (lengths @ lengths))
    )


def lift_for(variances: Array) -> float:
    """Twice the typical length of a row, over the number of directions that matter."""
    total = variances.sum()
    return float(_LIFT * (variances @ variances) / total**1.5) if total else 1.0


def on_sphere(rows: Array, lift: float, rest: Array | float = 0) -> Array:
    """Append the constant ``lift``, and scale rows to length one, counting a squared ``rest``.

    Cosines then rank nearly as distances do in few dimensions, and as correlations in many.
    """
    lifted = np.empty((len(rows), rows.shape[1] + 1), np.float32)
    lifted[:, :-1], lifted[:, -1] = rows, lift
    lifted *= reciprocal(np.sqrt(row_squares(lifted, np.float32) + rest))[:, np.newaxis]
    return lifted

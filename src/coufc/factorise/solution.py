"""What a solver takes and returns, and the loop that every solver runs."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

import numpy as np

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import CollapseWarning, InputError
from coufc.core.parallel import own_threads

OnSweep = Callable[[int, Array], None]

_COLLAPSED_BELOW = 1e-10  # of the data's squared norm


class StopReason(StrEnum):
    CONVERGED = "converged"
    MAX_ITER = "max_iter"
    COLLAPSED = "collapsed"


@dataclass(eq=False)
class Factors:
    """``X_v ~ shared @ shared_bases[v].T + specific[v] @ specific_bases[v].T``."""

    shared: Array
    specific: list[Array]
    shared_bases: list[Array]
    specific_bases: list[Array]


@dataclass(eq=False)
class Solution:
    """The rows to cluster, the objective after each sweep, and why the solver stopped."""

    embedding: Array
    objective: Array
    stop_reason: StopReason
    factors: Factors | None = None
    labels: Array | None = None  # from a method that needs no K-means
    view_weights: Array | None = None  # from one that learns them


def random_factors(
    views: Sequence[Matrix], n_shared: int, n_specific: Sequence[int], rng: np.random.Generator
) -> Factors:
    """Uniform factors on (0, 1], the same for float32 and float64 views."""

    def draw(*shape: int) -> Array:
        return (1 - rng.random(shape)).astype(views[0].dtype)

    n = views[0].shape[0]
    return Factors(
        draw(n, n_shared),
        [draw(n, m) for m in n_specific],
        [draw(view.shape[1], n_shared) for view in views],
        [draw(view.shape[1], m) for view, m in zip(views, n_specific, strict=True)],
    )


def descend(
    sweeps: Iterator[tuple[float, Array]],
    max_iter: int,
    tol: float,
    on_sweep: OnSweep | None,
    unfitted: float = np.inf,
) -> Solution:
    """Take sweeps, each an objective and an embedding, until the objective settles.

    It has settled when one sweep changes it by at most ``tol`` of its value, and of its
    distance below ``unfitted``: on text, even a good fit explains little. ``tol=0`` takes exactly
    ``max_iter`` sweeps.
    """
    history: list[float] = []
    reason = StopReason.MAX_ITER
    with own_threads(), np.errstate(over="ignore", invalid="ignore"):
        for value, embedding in islice(sweeps, max_iter):
            if not np.isfinite(value):
                raise InputError(
                    f"The objective overflowed in sweep {len(history) + 1}. Normalise the views, "
                    "lower the penalty weights, or use dtype='float64'."
                )
            history.append(value)
            if on_sweep:
                on_sweep(len(history), embedding)
            before = history[-2] if len(history) > 1 else np.nan
            if tol and abs(before - value) <= tol * min(abs(before), abs(unfitted - before)):
                reason = StopReason.CONVERGED
                break
    return Solution(embedding, np.array(history), reason)


def flag_collapse(solution: Solution, explained: float, data_norm: float) -> None:
    """Warn, and record it, if the shared part's squared norm ``explained`` is next to nothing."""
    if explained <= _COLLAPSED_BELOW * data_norm or not data_norm:
        solution.stop_reason = StopReason.COLLAPSED
        warnings.warn(
            "The shared factors collapsed to zero, so the clusters mean nothing. Lower beta, "
            "and check that the views are not all zero.",
            CollapseWarning,
            stacklevel=2,
        )

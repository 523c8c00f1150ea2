"""The objective, and the quality of the clusters, against sweeps."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from coufc.figures.style import COLOURS, GREY, given_or_new


def plot_convergence(objective: Any, ax: Axes | None = None, *, mark: int | None = None) -> Axes:
    """Draw the objective after each sweep.

    Parameters
    ----------
    objective : fitted estimator, or array of shape (n_sweeps,) or (n_seeds, n_sweeps)
        Several seeds are drawn as their mean, inside a band from the lowest to the highest.
    mark : int, optional
        A sweep count to point out.
    """
    values = np.atleast_2d(getattr(objective, "objective_", objective))
    ax = plot_over_sweeps(np.arange(1, values.shape[1] + 1), values, ax, mark=mark)
    ax.set_ylabel("Objective J")
    if values.size and values.max() > 10 * values.min() > 0:
        ax.set_yscale("log")
    return ax


def plot_over_sweeps(
    sweeps: ArrayLike,
    values: ArrayLike,
    ax: Axes | None = None,
    *,
    mark: int | None = None,
    colour: str = COLOURS[0],
) -> Axes:
    """Draw the mean and range of `values`, of shape (n_seeds, len(sweeps))."""
    ax = given_or_new(ax)
    sweeps, values = np.asarray(sweeps), np.atleast_2d(values)
    several = len(values) > 1
    ax.plot(
        sweeps,
        values.mean(axis=0),
        color=colour,
        marker="o" if len(sweeps) == 1 else "",
        label=f"mean of {len(values)} seeds" if several else None,
    )
    if several:
        low, high = values.min(axis=0), values.max(axis=0)
        ax.fill_between(sweeps, low, high, color=colour, alpha=0.25, lw=0, label="range")
    if mark is not None:
        ax.axvline(mark, color=GREY, ls="--", lw=0.9, label=f"fits stop by sweep {mark}")
    if several or mark is not None:
        ax.legend(frameon=True, framealpha=0.9, edgecolor="none")
    ax.set_xlabel("Sweep")
    if len(sweeps) > 10:
        ax.set_xscale("log")
        ax.xaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
        ax.xaxis.set_minor_formatter(NullFormatter())
    return ax

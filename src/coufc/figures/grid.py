"""A score over the alpha x beta grid, as an annotated heat map."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from coufc.figures.style import COLOURS, given_or_new

MEASURE_TITLES = {
    "nmi": "NMI",
    "purity": "purity",
    "acc": "ACC",
    "agreement": "agreement with the views",
}


def plot_grid(
    scores: pd.DataFrame, ax: Axes | None = None, *, measure: str = "nmi", colours: str = "viridis"
) -> Axes:
    """Draw the mean of `measure` at each grid point, and frame the best.

    Parameters
    ----------
    scores : DataFrame
        Has the columns ``alpha``, ``beta`` and `measure`, as scores.tsv does. Rows of one point
        are averaged, and rows without a point are left out.
    colours : str
        The name of a matplotlib colour map.
    """
    ax = given_or_new(ax)
    means = scores.pivot_table(values=measure, index="beta", columns="alpha")
    values = means.to_numpy(dtype=float)
    cells = ax.pcolormesh(values, cmap=colours)
    size = min(7.5, 56 / values.shape[1], 90 / values.shape[0])
    for row, column in np.argwhere(np.isfinite(values)):
        value = values[row, column]
        lightness = np.dot(cells.to_rgba(value)[:3], (0.299, 0.587, 0.114))
        ax.text(
            column + 0.5,
            row + 0.5,
            f"{value:.3f}".replace("0.", ".").replace("-", "−"),
            ha="center",
            va="center",
            size=size,
            color="black" if lightness > 0.5 else "white",
        )
    row, column = divmod(int(np.nanargmax(values)), values.shape[1])
    ax.add_patch(Rectangle((column, row), 1, 1, fill=False, ec=COLOURS[1], lw=2, clip_on=False))
    ax.set_xticks(np.arange(values.shape[1]) + 0.5, [_tick(alpha) for alpha in means.columns])
    ax.set_yticks(np.arange(values.shape[0]) + 0.5, [_tick(beta) for beta in means.index])
    ax.set(xlabel="α (graph weight)", ylabel="β (sparsity weight)")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    title = f"Mean {MEASURE_TITLES.get(measure, measure)}"
    ax.figure.colorbar(cells, ax=ax, label=title, pad=0.02).ax.spines[:].set_visible(False)
    return ax


def _tick(value: float) -> str:
    """Write a value briefly: 0.01, 100, 1e5."""
    if value == 0 or 0.01 <= value < 1e4:
        return f"{value:g}"
    return np.format_float_scientific(value, trim="-", exp_digits=1).replace("+", "")

"""The paper's Figures 2 and 3, and the methods side by side. Each has a panel a data set."""

from string import ascii_lowercase

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coufc.figures.study import Trace, draw_grid, draw_objective, traced_setting
from coufc.figures.style import COLOURS, new_figure, plain
from coufc.tables.paper import PAPERS_POINT, SCORES, Experiment, comparison
from coufc.tables.summary import WITH_LABELS

_COMPARED = ("nmi", "acc")


def grids_figure(experiments: list[Experiment], colours: str) -> Figure:
    figure, panels = _panels(experiments, (4.4, 3.1))
    for (ax, title), experiment in zip(panels, experiments, strict=True):
        draw_grid(ax, experiment.summary, title, colours)
    return figure


def objectives_figure(experiments: list[Experiment], traces: list[Trace]) -> Figure:
    figure, panels = _panels(experiments, (4.0, 2.9))
    for (ax, title), experiment, trace in zip(panels, experiments, traces, strict=True):
        draw_objective(ax, trace)
        ax.set_title(plain(f"{title}\n{traced_setting(experiment.summary, trace)}"))
    return figure


def methods_figure(experiments: list[Experiment]) -> Figure:
    tables = [comparison(experiment) for experiment in experiments]
    height = 0.9 + 0.17 * max(map(len, tables))
    figure, axes = new_figure(len(tables), len(_COMPARED), (3.9, height))
    panels = iter(axes)
    for experiment, table in zip(experiments, tables, strict=True):
        for score in _COMPARED:
            ax = next(panels)
            _draw_methods(ax, table, score)
            ax.tick_params(labelleft=score == _COMPARED[0], left=False)
            ax.set_title(plain(f"{experiment.title}: {SCORES[score]}"))
    figure.legend(
        *axes[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=2,
        title=f"Mean ± standard deviation.  * Setting {WITH_LABELS}.",
    )
    return figure


def _draw_methods(ax: Axes, table: pd.DataFrame, score: str) -> None:
    places = np.arange(len(table))
    for column, shift, marker, colour, label in (
        (score, -0.14, "o", COLOURS[0], "measured here"),
        (f"published_{score}", 0.14, "D", COLOURS[1], "published"),
    ):
        mean, spread = table[f"{column}_mean"], table[f"{column}_sd"].fillna(0)
        ax.errorbar(
            mean, places + shift, xerr=spread, fmt=marker, ms=3, lw=1, color=colour, label=label
        )
    marks = {WITH_LABELS: " *", PAPERS_POINT: f", {PAPERS_POINT}"}
    names = (row.title + marks.get(row.note, "") for row in table.itertuples())
    ax.set_yticks(places, list(map(plain, names)))
    ax.set_ylim(len(table) - 0.4, -0.6)
    ax.grid(axis="y", color="0.92")


def _panels(
    experiments: list[Experiment], size: tuple[float, float]
) -> tuple[Figure, list[tuple[Axes, str]]]:
    """Lettered panels, two to a row."""
    count = len(experiments)
    figure, axes = new_figure(-(-count // 2), min(count, 2), size)
    for spare in axes[count:]:
        spare.remove()
    titles = [f"({ascii_lowercase[n % 26]}) {each.title}" for n, each in enumerate(experiments)]
    return figure, list(zip(axes, titles, strict=False))

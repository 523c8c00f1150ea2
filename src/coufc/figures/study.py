"""The two figures of a data set, and their panels."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coufc.figures.convergence import plot_convergence, plot_over_sweeps
from coufc.figures.grid import MEASURE_TITLES, plot_grid
from coufc.figures.style import COLOURS, GREY, new_figure, plain
from coufc.tables.summary import ONLY, chosen_rows, deciding_measure, describe_setting

Trace = dict[str, Any]


def grid_figure(summary: pd.DataFrame, title: str, colours: str) -> Figure:
    figure, (ax,) = new_figure(panel_size=(4.6, 3.2))
    draw_grid(ax, summary, title, colours)
    return figure


def convergence_figure(summary: pd.DataFrame, trace: Trace, title: str) -> Figure:
    panels = [draw_objective, draw_score] if len(trace["scored_sweeps"]) else [draw_objective]
    figure, axes = new_figure(columns=len(panels))
    for draw, ax in zip(panels, axes, strict=True):
        draw(ax, trace)
    figure.suptitle(plain(f"{title}: {traced_setting(summary, trace)}"), size="medium")
    return figure


def draw_grid(ax: Axes, summary: pd.DataFrame, title: str, colours: str) -> None:
    """CoUFC's grid, or else that of the first method which has one."""
    swept = summary.dropna(subset=["alpha", "beta"])
    if swept.empty:
        _note(ax, "No method in this run sweeps α and β.")
        return
    method = "coufc" if "coufc" in set(swept["method"]) else swept["method"].iloc[0]
    rows, measure = swept[swept["method"] == method], deciding_measure(summary)
    means = rows.rename(columns={f"{measure}_mean": measure})
    plot_grid(means, ax, measure=measure, colours=colours)
    best = chosen_rows(rows).iloc[0]
    framed = "" if best["chosen"] == ONLY else f"; framed: {best['chosen']}"
    ax.set_title(plain(f"{title}\n{best['title']}, {best['seeds']} seeds{framed}"))


def draw_objective(ax: Axes, trace: Trace) -> None:
    if trace["usual_sweeps"]:
        plot_convergence(trace["objectives"], ax, mark=trace["usual_sweeps"])
    else:
        _note(ax, "This method has no sweeps.")


def draw_score(ax: Axes, trace: Trace) -> None:
    sweeps, scores = trace["scored_sweeps"], trace["scores"]
    plot_over_sweeps(sweeps, scores, ax, mark=trace["usual_sweeps"], colour=COLOURS[1])
    ax.set_ylabel(
        f"K-means on the embedding: {MEASURE_TITLES[trace['measure']]}".replace(": a", ":\na")
    )


def traced_setting(summary: pd.DataFrame, trace: Trace) -> str:
    rows = chosen_rows(summary)
    row = rows[rows["method"] == trace["method"]].iloc[0]
    text = ", ".join(filter(None, [row["title"], describe_setting(row)]))
    return text if row["chosen"] == ONLY else f"{text} ({row['chosen']})"


def _note(ax: Axes, text: str) -> None:
    ax.text(0.5, 0.5, text, ha="center", va="center", color=GREY, transform=ax.transAxes)
    ax.set_axis_off()

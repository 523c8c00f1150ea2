"""A study's figures, each sized for what it holds."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from coufc.core.dataset import Array
from coufc.explain.findings import Findings, levels
from coufc.explain.survival import Survival
from coufc.explain.verdict import p_text
from coufc.figures.clusters import LEGEND_ROWS, draw_map, plot_levels, plot_variance
from coufc.figures.groups import MOST_CLASSES, group_colour, marker_names, shortened
from coufc.figures.style import GREY, house_style, new_figure, plain

_LINE = 0.15  # inches for a line of text
_LETTER = 0.1  # inches for a letter, of a wide script too


def study_figures(findings: Findings) -> dict[str, Figure]:
    """The figures by name. One with nothing to show says why."""
    with house_style():
        figures = {
            "map": _map(findings),
            "levels": _levels(findings),
            "markers": _markers(findings.markers.best()),
            "variance": _variance(findings),
        }
        if survival := findings.design.survival:
            figures["survival"] = _survival(survival, findings.model.labels_, findings.associations)
    return figures


def _map(findings: Findings) -> Figure:
    clusters, labels = findings.model.labels_, findings.dataset.labels
    if labels is None:
        figure, axes = new_figure(panel_size=(4.4, 4.2))
    else:
        names = np.unique(labels)[:MOST_CLASSES]
        column = 0.4 + 0.7 * _LETTER * min(np.strings.str_len(names).max(), 30)
        figure, axes = new_figure(1, 2, (4.2 + column * -(-len(names) // LEGEND_ROWS) / 2, 4.2))
        draw_map(axes[1], findings.places, clusters, labels).set_title("Labels")
    draw_map(axes[0], findings.places, clusters).set_title("Clusters")
    return figure


def _levels(findings: Findings) -> Figure:
    counts = levels(findings.model)
    size = max(6.5, 1 + 0.27 * max(counts)), 0.2 + 0.75 * len(counts)
    figure, (ax,) = new_figure(panel_size=size)
    plot_levels(findings.model, ax)
    return figure


def _markers(best: pd.DataFrame) -> Figure:
    if best.empty:
        return _remark("No feature marks a cluster.")
    names = [plain(name) for name in marker_names(best)]
    width = 1.6 + _LETTER * max(map(len, names)) + 0.24 * best.shape[1]
    figure, (ax,) = new_figure(panel_size=(width, max(2, 0.7 + _LINE * len(best))))
    cells = ax.pcolormesh(best, cmap="RdBu_r", vmin=0, vmax=1, edgecolors="white", linewidth=0.3)
    ax.set_xticks(np.arange(best.shape[1]) + 0.5, best.columns)
    ax.set_yticks(np.arange(len(best)) + 0.5, names, size="small")
    ax.set(xlabel="Cluster", ylim=(len(best), 0), frame_on=False)
    ax.tick_params(length=0)
    height = figure.get_figheight()
    figure.colorbar(cells, label="AUC against the rest", shrink=min(1, 1.6 / height), aspect=12)
    return figure


def _variance(findings: Findings) -> Figure:
    if findings.model.variance_ is None:
        return _remark("This method does not split variance.")
    longest = min(max(map(len, findings.dataset.view_names)), 40)
    size = 4 + _LETTER * longest, 0.9 + 0.3 * len(findings.dataset.views)
    figure, (ax,) = new_figure(panel_size=size)
    plot_variance(findings.model, ax)
    return figure


def _survival(survival: Survival, clusters: Array, tests: pd.DataFrame) -> Figure:
    """Kaplan-Meier curves, with a tick where a sample was censored, over the numbers at risk."""
    numbers = np.unique(clusters[survival.known])
    heights = [2.8, _LINE * (len(numbers) + 0.5)]
    figure = Figure((5.6, sum(heights) + 1), layout="constrained")
    curves, at_risk = figure.subplots(2, sharex=True, height_ratios=heights)
    longest = survival.time[survival.known].max() or 1
    ticks = [t for t in MaxNLocator(6, steps=[1, 2, 5]).tick_values(0, longest) if t <= longest]
    for row, number in enumerate(numbers):
        own, colour = survival.known & (clusters == number), group_colour(number)
        times, shares = survival.curve(own)
        curves.step(np.r_[0, times], np.r_[1, shares], where="post", color=colour, lw=1.3)
        censored = np.isin(times, survival.time[own & (survival.event == 0)])
        censored &= len(times) < 1000  # more ticks would hide the curve
        curves.plot(times[censored], shares[censored], "|", color=colour, ms=4, mew=0.7)
        for time in ticks:
            count = np.sum(survival.time[own] >= time)
            at_risk.text(time, row, f"{count:,}", ha="center", va="center_baseline")
    for p_value in tests["p_value"][tests["test"] == "log-rank"]:
        curves.set_title(f"Log-rank {p_text(p_value, 'p')}", loc="right")
    curves.set(xticks=ticks, xlim=(-0.05 * longest, 1.05 * longest), ylim=(0, 1.03))
    curves.set(xlabel=plain(shortened(str(survival.time.name))), ylabel="Without the event")
    curves.tick_params(labelbottom=True)
    curves.yaxis.set_major_formatter(PercentFormatter(1))
    at_risk.set_yticks(range(len(numbers)), [f"Cluster {number}" for number in numbers])
    for name, number in zip(at_risk.get_yticklabels(), numbers, strict=True):
        name.set(color=group_colour(number), weight="bold")
    at_risk.set(ylim=(len(numbers) - 0.5, -0.5), frame_on=False)
    at_risk.set_title("Number at risk", loc="left")
    at_risk.tick_params(length=0, labelbottom=False)
    return figure


def _remark(text: str) -> Figure:
    figure = Figure((3.6, 1))
    figure.text(0.5, 0.5, text, ha="center", va="center", color=GREY)
    return figure

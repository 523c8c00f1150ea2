"""Plots of a fitted model's clusters. Each takes optional axes and returns the axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from coufc.cluster.members import membership
from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.explain.findings import levels
from coufc.explain.sample_map import fair_order, model_map
from coufc.figures.groups import UNLABELLED, classes, group_colour, number_places, shortened
from coufc.figures.style import COLOURS, GREY, fit_fonts, given_or_new, plain
from coufc.read.cells import as_classes

LEGEND_ROWS = 22

_HALO = [withStroke(linewidth=2, foreground="white")]
_MOST_VECTOR_DOTS = 5000
_MOST_DOTS = 100_000
_LEAST_FLOW = 0.05  # of the finer cluster, for a branch to be drawn


def plot_map(model: Any, ax: Axes | None = None, *, labels: Any = None) -> Axes:
    """Draw the samples in two dimensions, coloured by cluster, or by `labels` if given."""
    if labels is not None and len(labels) != len(model.labels_):
        raise InputError(f"Give one label for each of the {len(model.labels_)} fitted samples.")
    return draw_map(given_or_new(ax), model_map(model), model.labels_, labels)


def draw_map(ax: Axes, places: Array, clusters: Array, labels: Any = None) -> Axes:
    """Clusters are numbered on the map. Classes, whose names are longer, get a legend."""
    rows = fair_order(clusters)[:_MOST_DOTS]
    places, codes = places[rows], clusters[rows]
    colours = [group_colour(number) for number in range(clusters.max() + 1)]
    if labels is None:
        for number, (x, y) in number_places(places, codes).items():
            ax.text(x, y, str(number), ha="center", va="center", weight="bold", path_effects=_HALO)
    else:
        names, codes, colours = classes(as_classes(labels)[rows], codes)
        dots = [Line2D([], [], marker="o", ms=4, ls="", color=colour) for colour in colours]
        ax.legend(
            dots,
            [plain(shortened(name, 30)) for name in names],
            loc="center left",
            bbox_to_anchor=(1, 0.5),
            ncols=-(-len(names) // LEGEND_ROWS),
            fontsize="small",
            frameon=False,
            handletextpad=0,
            columnspacing=0.5,
        )
    ax.scatter(
        places[::-1, 0],
        places[::-1, 1],
        s=float(np.clip(8000 / len(rows), 0.6, 30)),
        c=to_rgba_array(colours)[codes[::-1]],
        linewidths=0,
        alpha=0.8,
        rasterized=len(rows) > _MOST_VECTOR_DOTS,
    )
    ax.set(xticks=[], yticks=[], xlabel="Map 1", ylabel="Map 2")
    ax.set_aspect("equal", adjustable="datalim")
    return fit_fonts(ax)


def plot_levels(model: Any, ax: Axes | None = None) -> Axes:
    """Draw how clusters split from one level to the next. Thick branches hold many samples."""
    ax, by_level = given_or_new(ax), levels(model)
    above, above_x = np.zeros_like(model.labels_), np.zeros(1)
    for row, labels in enumerate(by_level.values()):
        flows = (membership(above).T @ membership(labels)).toarray()
        sizes = np.maximum(flows.sum(axis=0), 1)
        order = np.lexsort((above_x @ flows / sizes, above_x[flows.argmax(axis=0)]))
        x = (np.argsort(order) + 0.5) / len(sizes)
        parents, children = np.nonzero(flows * (row > 0) >= _LEAST_FLOW * sizes)
        down = np.linspace(0, 1, 20)
        branches = [
            np.c_[above_x[p] + (x[c] - above_x[p]) * down**2 * (3 - 2 * down), row - 1 + down]
            for p, c in zip(parents, children, strict=True)
        ]
        widths = 0.3 + 22 * flows[parents, children] / len(labels)
        colours = [group_colour(number) for number in range(len(x))]
        shades = [colours[child] for child in children]
        ax.add_collection(LineCollection(branches, linewidths=widths, colors=shades, alpha=0.45))
        ax.scatter(x, np.full(len(x), row), 130 + 900 * sizes / len(labels), colours, zorder=3)
        for number, across in enumerate(x):
            ax.text(across, row, str(number), ha="center", va="center_baseline", c="w", size=7)
        above, above_x = labels, x
    names = [f"k = {k}" + "\n(reported)" * (k == model.n_clusters_) for k in by_level]
    ax.set_yticks(range(len(names)), names)
    ax.set(xticks=[], xlim=(0, 1), ylim=(len(names) - 0.6, -0.4), frame_on=False)
    ax.tick_params(length=0)
    return ax


def plot_sizes(model: Any, ax: Axes | None = None) -> Axes:
    """Draw the number of samples in each cluster."""
    ax = given_or_new(ax)
    sizes = np.bincount(model.labels_)
    ax.bar(range(len(sizes)), sizes, color=[group_colour(c) for c in range(len(sizes))])
    return _over_clusters(ax, "Samples")


def plot_confidence(model: Any, ax: Axes | None = None) -> Axes:
    """Draw each cluster's median confidence, and the range of its middle 80% of samples."""
    ax = given_or_new(ax)
    clusters = np.unique(model.labels_)
    low, median, high = np.transpose(
        [np.quantile(model.confidence_[model.labels_ == c], (0.1, 0.5, 0.9)) for c in clusters]
    )
    colours = [group_colour(cluster) for cluster in clusters]
    ax.vlines(clusters, low, high, colors=colours)
    ax.scatter(clusters, median, c=colours, s=18)
    ax.set_ylim(0, 1.02)
    return _over_clusters(ax, "Confidence")


def plot_variance(model: Any, ax: Axes | None = None) -> Axes:
    """Draw the shares of each view's variance that are shared, specific and left over."""
    if model.variance_ is None:
        raise InputError(
            f"{type(model).__name__} does not split variance. Use StableCoUFC or CoUFC."
        )
    ax = given_or_new(ax)
    views = range(len(model.view_names_))
    starts = np.cumsum(model.variance_, axis=1) - model.variance_
    kinds = {"shared": COLOURS[0], "specific": COLOURS[4], "left over": UNLABELLED}
    for column, (kind, colour) in enumerate(kinds.items()):
        ax.barh(views, model.variance_[:, column], left=starts[:, column], color=colour, label=kind)
    ax.set_yticks(views, [plain(shortened(name)) for name in model.view_names_])
    ax.set(xlim=(0, 1), ylim=(len(views) - 0.5, -0.5), xlabel="Share of variance")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return fit_fonts(ax)


def plot_top_features(
    model: Any, ax: Axes | None = None, *, cluster: int = 0, count: int = 10
) -> Axes:
    """Draw the features that are most raised in one cluster."""
    ranked = model.top_features(count)
    if cluster not in range(len(ranked)):
        raise InputError(f"There is no cluster {cluster}. They are 0 to {len(ranked) - 1}.")
    ax = given_or_new(ax)
    features = ranked[cluster][::-1]
    rows = range(len(features))
    ax.barh(rows, [feature.score for feature in features], color=group_colour(cluster))
    ax.set_yticks(rows, [plain(f"{feature.name} ({feature.view})") for feature in features])
    ax.set(xlabel="Standard deviations above the mean", title=f"Cluster {cluster}")
    return fit_fonts(ax)


def plot_k_evidence(model: Any, ax: Axes | None = None) -> Axes:
    """Draw the evidence for each number of clusters that was considered."""
    if not model.k_evidence_:
        raise InputError(
            'The number of clusters was given. Fit with n_clusters="auto" to weigh it.'
        )
    ax = given_or_new(ax)
    ax.plot(*zip(*sorted(model.k_evidence_.items()), strict=True), marker=".", color=COLOURS[0])
    ax.axvline(model.n_clusters_, color=GREY, ls="--", lw=0.9, label=f"chosen: {model.n_clusters_}")
    ax.set(xlabel="Number of clusters", ylabel="Evidence")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return ax


def _over_clusters(ax: Axes, quantity: str) -> Axes:
    ax.set(xlabel="Cluster", ylabel=quantity)
    ax.xaxis.set_major_locator(MaxNLocator(12, integer=True))
    return ax

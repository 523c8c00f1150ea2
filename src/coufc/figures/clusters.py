"""Plots of a fitted model's clusters. Each takes optional axes and returns the axes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator, PercentFormatter

from coufc.core.errors import InputError
from coufc.figures.sample_map import UNLABELLED, group_colour, name_place, sample_map
from coufc.figures.style import COLOURS, GREY, given_or_new, plain
from coufc.read.cells import as_classes


def plot_map(model: Any, ax: Axes | None = None, *, labels: Any = None) -> Axes:
    """Draw the samples in two dimensions, coloured by cluster, or by `labels` if given."""
    groups = model.labels_ if labels is None else as_classes(labels)
    if len(groups) != len(model.labels_):
        raise InputError(f"Give one label for each of the {len(model.labels_)} fitted samples.")
    ax = given_or_new(ax)
    rows, places = sample_map(model.embedding_, model.labels_)
    names = np.unique(groups)
    size = float(np.clip(8000 / len(rows), 4, 30))
    for number, name in enumerate(names):
        own = places[groups[rows] == name]
        colour = UNLABELLED if name == "" else group_colour(number)
        ax.scatter(own[:, 0], own[:, 1], s=size, color=colour, linewidths=0, alpha=0.8)
        if len(own):
            x, y = name_place(own)
            halo = [withStroke(linewidth=2, foreground="white")]
            small = "xx-small" if len(names) > 30 else None
            ax.text(
                x,
                y,
                plain(name),
                ha="center",
                va="bottom" if small else "center",
                size=small,
                path_effects=halo,
            )
    ax.set(xticks=[], yticks=[], xlabel="Map 1", ylabel="Map 2")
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
    ax.set_yticks(views, [plain(name) for name in model.view_names_])
    ax.set(xlim=(0, 1), ylim=(len(views) - 0.5, -0.5), xlabel="Share of variance")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(ncols=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    return ax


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
    return ax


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

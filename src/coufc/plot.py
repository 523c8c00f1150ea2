"""Plots for notebooks. Each function takes optional matplotlib axes and returns the axes."""

from coufc.figures.clusters import (
    plot_confidence,
    plot_k_evidence,
    plot_levels,
    plot_map,
    plot_sizes,
    plot_top_features,
    plot_variance,
)
from coufc.figures.convergence import plot_convergence
from coufc.figures.grid import plot_grid

__all__ = [
    "plot_confidence",
    "plot_convergence",
    "plot_grid",
    "plot_k_evidence",
    "plot_levels",
    "plot_map",
    "plot_sizes",
    "plot_top_features",
    "plot_variance",
]

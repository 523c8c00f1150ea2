"""ACC and NMI against the fraction of the features that a selector keeps."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from coufc.figures.style import COLOURS, GREY, new_figure, plain
from coufc.selection import SELECTORS

_LOOKS: dict[str, dict[str, Any]] = {
    name: {"color": colour, "marker": marker}
    for name, colour, marker in zip(SELECTORS, COLOURS, "os^Dv<>P", strict=False)
} | {
    "all": {"color": "black", "ls": "--", "lw": 1},
    "random": {"color": GREY, "ls": ":", "marker": "x"},
    "variance": {"color": GREY, "ls": "-.", "marker": "+"},
}


def selection_figure(summary: pd.DataFrame, title: str) -> Figure:
    """Draw what ``summarise_selection`` returns. Bands are a standard error of the mean."""
    figure, panels = new_figure(1, 2, (3.6, 3.4))
    for ax, measure in zip(panels, ("acc", "nmi"), strict=True):
        for method, rows in summary.groupby("method", sort=False):
            look = _LOOKS[str(method)] | {"label": rows["title"].iloc[0]}
            mean, error = rows[f"{measure}_mean"], rows[f"{measure}_sd"] / rows["seeds"] ** 0.5
            if method == "all":
                ax.axhline(mean.iloc[0], **look)
                continue
            ax.plot(rows["fraction"], mean, markersize=3.5, **look)
            band = mean - error, mean + error
            ax.fill_between(rows["fraction"], *band, color=look["color"], alpha=0.13, lw=0)
        ax.set(xlabel="Features kept", ylabel=measure.upper())
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=None))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    runs = summary["seeds"].max()
    figure.suptitle(f"{plain(title)}: mean and standard error of {runs} K-means runs")
    return figure

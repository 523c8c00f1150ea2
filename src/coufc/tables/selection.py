"""The table that compares feature selectors."""

import pandas as pd

from coufc.selection import CONTROLS, SELECTORS


def summarise_selection(scores: pd.DataFrame) -> pd.DataFrame:
    """Each selector's mean and standard deviation over the seeds, at each kept fraction."""
    groups = scores.groupby(["method", "fraction", "n_features"], sort=False)
    summary = groups[["acc", "nmi", "purity"]].agg([("mean", "mean"), ("sd", "std")])
    summary.columns = ["_".join(pair) for pair in summary.columns]
    summary = summary.assign(seeds=groups.size()).reset_index()
    titles = CONTROLS | {name: selector.label for name, selector in SELECTORS.items()}
    summary.insert(1, "title", summary["method"].map(titles))
    return summary

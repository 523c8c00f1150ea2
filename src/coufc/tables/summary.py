"""Runs become means, and each method's best setting is picked."""

import numpy as np
import pandas as pd

AXES = ["alpha", "beta", "view"]
MEASURES = ["nmi", "purity", "acc", "agreement"]

ONLY = "only setting"
WITH_LABELS = "picked with labels"
WITHOUT_LABELS = "picked without labels"


def order_runs(runs: pd.DataFrame, methods: list[str]) -> pd.DataFrame:
    """Put rows and columns in an order that does not depend on how the jobs were cut."""
    first = ["method", "alpha", "beta", "seed", *(m for m in MEASURES if m in runs), "view"]
    runs = runs.reindex(columns=[*first, "n_clusters", "sweeps", "objective", "stop_reason"])
    runs = runs.astype(dict.fromkeys(AXES, float)).sort_values([*AXES, "seed"])
    place = {method: number for number, method in enumerate(methods)}
    return runs.sort_values("method", key=lambda m: m.map(place), kind="stable", ignore_index=True)


def deciding_measure(summary: pd.DataFrame) -> str:
    """NMI where there are labels; otherwise agreement with the views' graphs."""
    return "nmi" if "nmi_mean" in summary else "agreement"


def summarise(scores: pd.DataFrame, titles: dict[str, str]) -> pd.DataFrame:
    """A row for each method and setting: mean and sample standard deviation over the seeds.

    The column ``chosen`` marks one row of each method, and says how it was picked.
    """
    groups = scores.groupby(["method", *AXES], dropna=False, sort=False)
    columns = {"seeds": groups.size()}
    for measure in (measure for measure in MEASURES if measure in scores):
        columns[f"{measure}_mean"] = groups[measure].mean().round(6)
        columns[f"{measure}_sd"] = groups[measure].std().round(6)
    summary = pd.DataFrame({name: column.to_numpy() for name, column in columns.items()})
    summary = groups.head(1)[["method", *AXES]].reset_index(drop=True).join(summary)
    measure = deciding_measure(summary)
    summary["chosen"] = ""
    for _, means in summary.groupby("method")[f"{measure}_mean"]:
        how = WITH_LABELS if measure == "nmi" else WITHOUT_LABELS
        summary.loc[means.idxmax(), "chosen"] = ONLY if len(means) == 1 else how
    summary["title"] = summary["method"].map(titles)
    return summary


def chosen_rows(summary: pd.DataFrame) -> pd.DataFrame:
    return summary[summary["chosen"] != ""]


def chosen_points(summary: pd.DataFrame) -> dict[str, dict[str, float]]:
    """Each method's chosen setting, as keyword arguments of its estimator."""
    return {
        row["method"]: {
            axis: int(row[axis]) if axis == "view" else row[axis]
            for axis in AXES
            if not np.isnan(row[axis])
        }
        for row in chosen_rows(summary).to_dict("records")
    }


def describe_setting(row: pd.Series) -> str:
    """Such as 'α = 100, β = 0.01' or 'view pix'."""
    parts = [
        f"{s} = {row[axis]:g}" for axis, s in (("alpha", "α"), ("beta", "β")) if row[axis] >= 0
    ]
    return ", ".join(parts + ([f"view {row['view']}"] if row["view"] else []))


def mean_and_sd(mean: float, sd: float) -> str:
    if np.isnan(mean):
        return "–"
    return f"{mean:.3f}" if np.isnan(sd) else f"{mean:.3f} ± {sd:.3f}"


def brief(summary: pd.DataFrame) -> pd.DataFrame:
    """The chosen rows as text, for the terminal."""
    measures = [measure for measure in MEASURES if f"{measure}_mean" in summary]
    return pd.DataFrame(
        {"method": row["title"], "setting": describe_setting(row)}
        | {m: mean_and_sd(row[f"{m}_mean"], row[f"{m}_sd"]) for m in measures}
        | {"note": "" if row["chosen"] == ONLY else row["chosen"]}
        for _, row in chosen_rows(summary).iterrows()
    )

"""Our scores beside the published ones, and the ablation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from coufc.tables.summary import ONLY, chosen_rows, describe_setting, mean_and_sd

SCORES = {"nmi": "NMI", "purity": "Purity", "acc": "ACC"}
PAPERS_POINT = "the paper's α and β"
_STATISTICS = [f"{score}_{statistic}" for score in SCORES for statistic in ("mean", "sd")]


@dataclass
class Experiment:
    """One data set's results, and what the paper says of it."""

    name: str
    title: str
    published: dict[str, Any]  # its entry in published.yaml; empty if the paper lacks the set
    ablations: list[str]  # the variants of CoUFC
    summary: pd.DataFrame


def comparison(experiment: Experiment) -> pd.DataFrame:
    """Each method's chosen row, and for CoUFC also the row at the paper's point."""
    summary, published = experiment.summary, experiment.published
    rows = []
    for _, row in chosen_rows(summary).iterrows():
        if row["method"] == "coufc" and "point" in published:
            at_point = _nearest(summary, "coufc", published["point"])
            rows.append(_line(at_point, PAPERS_POINT))
        if row["method"] not in experiment.ablations:
            rows.append(_line(row, row["chosen"]))
    table = pd.DataFrame(rows, columns=["method", "title", "setting", "note", *_STATISTICS])
    for score in SCORES:
        pairs = [published.get("scores", {}).get(m, {}).get(score) for m in table["method"]]
        for place, statistic in enumerate(("mean", "sd")):
            values = [pair[place] if pair else np.nan for pair in pairs]
            table[f"published_{score}_{statistic}"] = values
    return table


def ablation(experiments: list[Experiment]) -> pd.DataFrame:
    """CoUFC at its best point; each variant there, and at its own best point if that differs."""
    rows = []
    for experiment in experiments:
        chosen = chosen_rows(experiment.summary).set_index("method", drop=False)
        if "coufc" not in chosen.index:
            continue
        full = chosen.loc["coufc"]
        lines = [_line(full, full["chosen"])]
        for variant in experiment.ablations:
            same, best = _nearest(experiment.summary, variant, full), chosen.loc[variant]
            if not same["chosen"]:
                lines.append(_line(same, f"CoUFC's point, {full['chosen']}"))
            lines.append(_line(best, best["chosen"]))
        rows += [{"dataset": experiment.title} | line for line in lines]
    columns = ["dataset", "method", "title", "setting", "note", *_STATISTICS]
    return pd.DataFrame(rows, columns=columns)


def for_reading(table: pd.DataFrame) -> pd.DataFrame:
    """Turn either table into text, with each score as mean ± standard deviation."""
    names = {"dataset": "Data set", "title": "Method", "setting": "Setting", "note": "Note"}
    text = table.filter(list(names)).rename(columns=names)
    for score, heading in SCORES.items():
        for column, title in ((score, heading), (f"published_{score}", f"{heading}, paper")):
            if f"{column}_mean" in table:
                text[title] = list(map(mean_and_sd, table[f"{column}_mean"], table[f"{column}_sd"]))
    return text


def _nearest(summary: pd.DataFrame, method: str, point: Any) -> pd.Series:
    """A method's row at a point, on those axes that the method sweeps."""
    rows = summary[summary["method"] == method]
    distance = sum((rows[axis] != point[axis]).astype(int) for axis in ("alpha", "beta"))
    return rows.iloc[int(np.argmin(distance))]


def _line(row: pd.Series, note: str) -> dict[str, Any]:
    return {
        "method": row["method"],
        "title": row["title"],
        "setting": describe_setting(row),
        "note": "" if note == ONLY else note,
    } | {column: row.get(column, np.nan) for column in _STATISTICS}

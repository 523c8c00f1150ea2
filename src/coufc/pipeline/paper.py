"""The job that writes the paper's tables."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from coufc.core.atomic import atomic_path
from coufc.pipeline.stored import read_summary
from coufc.tables.formats import latex, markdown
from coufc.tables.paper import Experiment, ablation, comparison, for_reading
from coufc.tables.safe import write_table

_TUNED = " The settings that the paper leaves open were picked with labels, for both CoUFC rows."
_RECONSTRUCTED = " The formulas of a reconstructed method are ours, and may not be its authors'."


def read_experiments(datasets: list[dict[str, Any]], files: Iterable[str]) -> list[Experiment]:
    pairs = zip(datasets, files, strict=True)
    return [Experiment(**dataset, summary=read_summary(file)) for dataset, file in pairs]


def write_paper_tables(folder: Path, experiments: list[Experiment]) -> None:
    for earlier in folder.glob("table_*"):  # of a data set that is no longer run
        if earlier.suffix in (".tsv", ".md", ".tex"):
            earlier.unlink()
    for experiment in experiments:
        table, number = comparison(experiment), experiment.published.get("table")
        seeds = experiment.summary["seeds"].max()
        caption = f"{experiment.title}: mean ± standard deviation over {seeds} seeds"
        caption += f", beside Table {number} of Zhao et al. (2020).{_TUNED}" if number else "."
        caption += _RECONSTRUCTED if table["title"].str.contains("reconstructed").any() else ""
        _write_each_format(table, caption, f"{folder}/table_{experiment.name}")
    caption = "CoUFC with one part taken out: mean ± standard deviation over the seeds."
    _write_each_format(ablation(experiments), caption, f"{folder}/ablation")


def _write_each_format(table: pd.DataFrame, caption: str, stem: str) -> None:
    write_table(table, f"{stem}.tsv")
    for suffix, render in ((".md", markdown), (".tex", latex)):
        with atomic_path(stem + suffix) as partial:
            partial.write_text(render(for_reading(table), caption), encoding="utf-8")

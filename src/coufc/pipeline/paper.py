"""The jobs that write the paper's tables and figures."""

from pathlib import Path

import pandas as pd

from coufc.core.atomic import atomic_path
from coufc.figures.paper import grids_figure, methods_figure, objectives_figure
from coufc.figures.style import house_style, save_figure
from coufc.pipeline.record import Job
from coufc.pipeline.stored import read_summary, read_trace
from coufc.tables.formats import latex, markdown
from coufc.tables.paper import Experiment, ablation, comparison, for_reading
from coufc.tables.safe import write_table

_TUNED = " The settings that the paper leaves open were picked with labels, for both CoUFC rows."
_RECONSTRUCTED = " The formulas of a reconstructed method are ours, and may not be its authors'."


def draw_paper(job: Job) -> None:
    experiments, look = _experiments(job), job.settings
    traces = list(map(read_trace, job.inputs["traces"], job.inputs["summaries"]))
    with house_style():
        for name, figure in {
            "figure2": grids_figure(experiments, look["colours"]),
            "figure3": objectives_figure(experiments, traces),
            "methods": methods_figure(experiments),
        }.items():
            stem = Path(job.output).with_name(name)
            save_figure(figure, f"{stem}.png", f"{stem}.pdf", dpi=look["dpi"])


def write_paper_tables(job: Job) -> None:
    experiments, folder = _experiments(job), Path(job.output).parent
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


def _experiments(job: Job) -> list[Experiment]:
    pairs = zip(job.settings["datasets"], job.inputs["summaries"], strict=True)
    return [Experiment(**dataset, summary=read_summary(file)) for dataset, file in pairs]


def _write_each_format(table: pd.DataFrame, caption: str, stem: str) -> None:
    write_table(table, f"{stem}.tsv")
    for suffix, render in ((".md", markdown), (".tex", latex)):
        with atomic_path(stem + suffix) as partial:
            partial.write_text(render(for_reading(table), caption), encoding="utf-8")

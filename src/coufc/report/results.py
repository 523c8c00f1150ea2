"""Write a study's results: the tables, the figures and the report."""

from pathlib import Path

from coufc.core.atomic import atomic_path
from coufc.core.dataset import Dataset
from coufc.explain.design import Design
from coufc.explain.findings import Findings
from coufc.figures.findings import study_figures
from coufc.figures.style import save_figure
from coufc.models.base import Estimator
from coufc.report.page import render_report
from coufc.tables.results import write_tables


def write_results(
    model: Estimator, dataset: Dataset, folder: str | Path, design: Design | None = None
) -> list[str]:
    """Write the files that `result_files` names, for a model that was fitted on `dataset`.

    Returns the verdict's sentences.
    """
    folder, findings = Path(folder), Findings.of(model, dataset, design)
    write_tables(findings, folder)
    figures = study_figures(findings)
    (folder / "survival.pdf").unlink(missing_ok=True)  # it would pass for these clusters'
    for name, figure in figures.items():
        save_figure(figure, folder / f"{name}.pdf", dpi=300)
    with atomic_path(folder / "report.html") as partial:
        partial.write_bytes(render_report(findings, figures).encode())
    return [sentence.text for sentence in findings.verdict]

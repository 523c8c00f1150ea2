"""What the user reads when a run ends: only what is current, and what is not."""

from dataclasses import replace
from pathlib import Path

from coufc.core.errors import InputError
from coufc.pipeline import paths
from coufc.pipeline.job import STOPPED
from coufc.pipeline.plan import Plan

_FILES = {
    paths.SUMMARY: "  Tables:   {}/summary.tsv and scores.tsv",
    paths.FIGURE: "  Figures:  {}/figures/convergence.png and grid.png, also as PDF",
    paths.REPORT: "  Clusters: {}/clusters.csv and report.html, with more tables and figures",
    paths.SELECTION: (
        "  Tables:   {0}/selection/summary.tsv and scores.tsv\n"
        "  Figure:   {0}/figures/selection.png, also as PDF\n"
        "  Features: {0}/selection/features/"
    ),
}


def closing_text(plan: Plan, started: float) -> str:
    current, parts, finished = plan.current(), [], []
    for name in plan.studies:
        folder = Path(plan.path(paths.SUMMARY, dataset=name)).parent
        shown = {plan.path(pattern, dataset=name): line for pattern, line in _FILES.items()}
        done = [output for output in shown if output in current]
        messages = (plan.jobs[output].record()["message"] for output in done)
        parts += [*filter(None, messages), "\n".join(shown[o].format(folder) for o in done)]
        if any(output in plan.jobs and output not in current for output in shown):
            what = "The other results" if done else "The results"
            parts.append(f"{what} in {folder} are not up to date. Run again to finish them.")
        finished += [name] if plan.path(paths.FIGURE, dataset=name) in current else []
    if plan.has_paper and 0 < len(finished) < len(plan.studies):
        try:
            _make_paper_outputs(plan, finished)
            parts.append(f"Beside the paper's, for {', '.join(finished)} only: results/paper/")
        except InputError as error:
            parts.append(f"paper: {error}")
    elif current >= {plan.path(paths.PAPER_TABLE), plan.path(paths.PAPER_FIGURE)}:
        parts.append("Our figures beside the paper's: results/paper/")
    for name in (*plan.studies, "paper"):
        parts += [f"{name}: {text}" for text in _errors(Path(plan.path(f"logs/{name}")), started)]
    return "".join(f"\n{part}\n" for part in parts if part)


def _errors(folder: Path, since: float) -> list[str]:
    logs = [log for log in sorted(folder.rglob("*.log")) if log.stat().st_mtime >= since]
    messages = (log.read_text("utf-8", "replace").partition(STOPPED)[2].strip() for log in logs)
    return list(dict.fromkeys(filter(None, messages)))


def _make_paper_outputs(plan: Plan, finished: list[str]) -> None:
    """Their rules wait for every data set. These get no record, so a full run replaces them."""
    from coufc.pipeline.paper import draw_paper, write_paper_tables

    inputs, settings = plan.paper(finished)
    for pattern, work in {
        paths.PAPER_TABLE: write_paper_tables,
        paths.PAPER_FIGURE: draw_paper,
    }.items():
        job = plan.jobs[plan.path(pattern)]
        job.forget()
        work(replace(job, inputs=inputs, settings=job.settings | settings))

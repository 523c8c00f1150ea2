"""What the user reads when a run ends."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from coufc.pipeline import paths
from coufc.pipeline.job import STOPPED
from coufc.pipeline.plan import Plan

PYTHON = sys.executable


def results_text(plan: Plan, datasets: list[str]) -> str:
    """Each data set's chosen rows, and where its files are."""
    from coufc.pipeline.stored import read_summary
    from coufc.tables.summary import brief

    parts = []
    for name in _summarised(datasets):
        table = brief(read_summary(paths.SUMMARY.format(dataset=name))).to_string(index=False)
        parts.append(
            f"{plan.studies[name].title}, mean ± standard deviation over {plan.config['seeds']} "
            f"seeds\n{table}\n"
            f"  Tables:   results/{name}/summary.tsv and scores.tsv\n"
            f"  Figures:  results/{name}/figures/convergence.png and grid.png, also as PDF\n"
            f"  Clusters: results/{name}/clusters.csv and report.html"
        )
    if parts and plan.published is not None:
        parts.append("Our figures beside the paper's: results/paper/")
    return "".join(f"\n{part}\n" for part in parts)


def failure_text(plan: Plan, config: dict[str, Any], started: float) -> str:
    """The results that did come about, and then each distinct message of the jobs that stopped."""
    problems = {name: _messages(Path("logs", name), started) for name in [*plan.studies, "paper"]}
    finished = _summarised([name for name in plan.studies if not problems[name]])
    if plan.published is not None and 0 < len(finished) < len(plan.studies):
        _make_paper_outputs(plan.home, config | {"run": finished})
    lines = [f"\n{name}: {text}\n" for name, messages in problems.items() for text in messages]
    return results_text(plan, finished) + "".join(lines)


def report_disk() -> None:
    """When one of Snakemake's own writes fails, it names no remedy and skips `onerror`."""
    for folder in filter(Path.is_dir, map(Path, (".snakemake", "logs", "results"))):
        try:
            with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
                probe.writelines([bytes(1 << 16)] * 4)
        except OSError as error:
            print(
                f"\nCannot write in {folder.resolve()}: {error.strerror}. Check that it is "
                "writable and that the disk has room, then run again.",
                file=sys.stderr,
            )
            return


def _summarised(datasets: list[str]) -> list[str]:
    return [name for name in datasets if Path(paths.SUMMARY.format(dataset=name)).exists()]


def _messages(folder: Path, since: float) -> list[str]:
    logs = [log for log in sorted(folder.rglob("*.log")) if log.stat().st_mtime >= since]
    messages = (log.read_text("utf-8", "replace").partition(STOPPED)[2].strip() for log in logs)
    return list(dict.fromkeys(filter(None, messages)))


def _make_paper_outputs(home: Path, config: dict[str, Any]) -> None:
    """The paper's tables wait for every data set, so make them anew for those that finished."""
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "config.json")
        file.write_text(json.dumps(config))
        rules = ["paper_tables", "draw_paper"]
        command = [PYTHON, "-m", "snakemake", *rules, "--allowed-rules", *rules]
        command += ["--snakefile", str(home / "Snakefile"), "--configfile", str(file)]
        command += ["--cores", "2", "--nolock", "--no-hooks", "--quiet", "all"]
        subprocess.run(command, check=False)

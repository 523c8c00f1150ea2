"""Where the workflow keeps its files, and how settings are spelt in their names."""

from collections.abc import Mapping

Point = dict[str, float]  # a value for each axis that a method sweeps

SOURCE = "results/{dataset}/source"
DATASET = "results/{dataset}/dataset.h5"
COUNT = "results/{dataset}/n_clusters.h5"
VIEWS = "results/{dataset}/normalised/{scheme}/views.h5"
GRAPHS = "results/{dataset}/normalised/{scheme}/graphs.h5"
FIT = "results/{dataset}/fits/{method}/{point}/seeds-{seeds}.h5"
LABELS = "results/{dataset}/labels/{method}/{point}/seeds-{seeds}.h5"
SUMMARY = "results/{dataset}/summary.h5"
TRACES = "results/{dataset}/traces"
FIGURE = "results/{dataset}/figures/convergence.png"
MODEL = "results/{dataset}/model.h5"
REPORT = "results/{dataset}/report.html"
PROVENANCE = "results/{dataset}/provenance.json"
PAPER_TABLE = "results/paper/ablation.tsv"
PAPER_FIGURE = "results/paper/figure2.png"
KEPT = "results/{dataset}/selection/kept/{selector}.h5"
SELECTION_RUNS = "results/{dataset}/selection/runs/{selector}.h5"
SELECTION = "results/{dataset}/selection/summary.tsv"

BY_VIEW = "by-view"  # the {scheme} of a data set that names one for each view


def point_name(point: Mapping[str, float]) -> str:
    """Spell a point so that its name depends on its values alone: alpha=1_beta=0.01."""
    parts = (f"{axis}={repr(float(value)).removesuffix('.0')}" for axis, value in point.items())
    return "_".join(parts) or "all"


def seed_blocks(seeds: int, per_job: int) -> dict[str, list[int]]:
    blocks = (list(range(seeds)[first : first + per_job]) for first in range(0, seeds, per_job))
    return {f"{block[0]}-{block[-1]}": block for block in blocks}

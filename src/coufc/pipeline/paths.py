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
TRACE = "results/{dataset}/traces/{method}/{point}.h5"
SUMMARY = "results/{dataset}/summary.h5"
MODEL = "results/{dataset}/model.h5"

BY_VIEW = "by-view"  # the {scheme} of a data set that names one for each view
_NO_AXES = "all"


def point_name(point: Mapping[str, float]) -> str:
    """Spell a point so that its name depends on its values alone: alpha=1_beta=0.01."""
    parts = (f"{axis}={repr(float(value)).removesuffix('.0')}" for axis, value in point.items())
    return "_".join(parts) or _NO_AXES


def parse_point(name: str) -> Point:
    pairs = [] if name == _NO_AXES else [part.split("=") for part in name.split("_")]
    return {axis: int(value) if value.isdigit() else float(value) for axis, value in pairs}


def seed_blocks(seeds: int, per_job: int) -> list[str]:
    return [f"{first}-{min(first + per_job, seeds) - 1}" for first in range(0, seeds, per_job)]


def parse_seeds(block: str) -> list[int]:
    first, last = map(int, block.split("-"))
    return list(range(first, last + 1))

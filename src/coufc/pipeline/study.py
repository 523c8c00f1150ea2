"""The config, worked out for each data set and method."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import yaml

from coufc.core.errors import InputError
from coufc.methods import METHODS
from coufc.normalise.schemes import SCHEMES
from coufc.pipeline.outline import outline, settings_of
from coufc.pipeline.paths import BY_VIEW, Point
from coufc.pipeline.schema import checked, unknown
from coufc.pipeline.sources import Source, find_source, locate

OVERRIDABLE = (
    *("methods", "grid", "sweeps", "normalise"),
    *("graph", "dtype", "parameters", "convergence"),
)
RECOMMENDED = "stable"
PUBLISHED_METHOD = "coufc"
MOST_FIT_JOBS = 100_000


@dataclass
class Sweep:
    """One method, or variant of one, on one data set."""

    method: str  # the name in the registry
    title: str
    settings: dict[str, Any]  # of the estimator, the same at every point
    points: list[Point]
    uses_graphs: bool
    labels_itself: bool  # such a method also normalises, and builds its graph, for itself


@dataclass
class Study:
    """All that is done with one data set."""

    title: str
    source: Source
    n_clusters: int | str | None
    settings: dict[str, Any]  # a value for each key of OVERRIDABLE
    sweeps: dict[str, Sweep]

    @property
    def scheme(self) -> str:
        normalise = self.settings["normalise"]
        return BY_VIEW if isinstance(normalise, dict) else normalise or "none"

    @property
    def needs_count(self) -> bool:
        """Whether the number of clusters may have to be chosen from the data."""
        if self.n_clusters is None:
            return "labels" not in self.source.arguments
        return self.n_clusters == "auto"

    def preferred(self, method: str) -> str:
        """That method if it is run, else the first that is."""
        return method if method in self.sweeps else next(iter(self.sweeps))


def read_yaml(path: Path) -> Any:
    with path.open("rb") as file:
        return yaml.load(file, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def complete_config(config: dict[str, Any], home: Path) -> dict[str, Any]:
    """Check the config, and fill in the registry's entries and the published figures."""
    schema = read_yaml(home / "workflow/schemas/config.schema.yaml")
    config = checked(config, schema)
    datasets = read_yaml(home / "config/datasets.yaml")
    for name, entry in config.get("datasets", {}).items():
        own_files = "views" in entry or "file" in entry
        datasets[name] = entry if own_files else datasets.get(name, {}) | entry
    config = checked(config | {"datasets": datasets}, schema)
    for name in config["run"]:
        if name not in datasets:
            raise InputError(f"run: {unknown('data set', name, datasets)}")
        if name.lower() == "paper":
            raise InputError(f"run: The name {name!r} is kept for results/paper. Choose another.")
    if "published" in config:
        path = locate(config["published"], home)
        if path is None:
            raise InputError(f"published: The file {config['published']!r} does not exist.")
        config["published"] = read_yaml(path)
    return config


def make_study(name: str, config: dict[str, Any], home: Path) -> Study:
    entry = config["datasets"][name]
    settings = {key: config.get(key, {}) for key in OVERRIDABLE}
    for key in OVERRIDABLE:
        if key in entry:
            settings[key] = entry[key] if key == "normalise" else _merge(settings[key], entry[key])
    settings["grid"] = {axis: sorted(set(values)) for axis, values in settings["grid"].items()}
    normalise = settings["normalise"]
    for scheme in normalise.values() if isinstance(normalise, dict) else [normalise or "none"]:
        if scheme not in SCHEMES:
            raise InputError(f"normalise: {unknown('scheme', scheme, SCHEMES)}")
    variants = config.get("variants", {})
    if taken := [variant for variant in variants if variant in METHODS]:
        raise InputError(f"variants: {taken[0]!r} is the name of a method. Choose another.")
    for key in ("methods", "parameters"):
        for method in settings[key]:
            if method not in METHODS and method not in variants:
                raise InputError(f"{key}: {unknown('method', method, [*METHODS, *variants])}")
    papers_point = config.get("published", {}).get(name, {}).get("point")
    sweeps = {
        method: _make_sweep(method, variants.get(method, {}), settings, papers_point)
        for method in settings["methods"]
    }
    blocks = -(-config["seeds"] // config["seeds_per_job"])
    if (jobs := blocks * sum(len(sweep.points) for sweep in sweeps.values())) > MOST_FIT_JOBS:
        raise InputError(
            f"The grid and the seeds make {jobs:,} jobs for {name!r}, and the limit is "
            f"{MOST_FIT_JOBS:,}. Raise seeds_per_job, or use a smaller grid."
        )
    source = find_source(name, entry, home)
    return Study(entry.get("title", name), source, entry.get("n_clusters"), settings, sweeps)


def _merge(general: Any, particular: Any) -> Any:
    if not (isinstance(general, dict) and isinstance(particular, dict)):
        return particular
    return general | {key: _merge(general.get(key), value) for key, value in particular.items()}


def _make_sweep(
    name: str, variant: dict[str, Any], study: dict[str, Any], papers_point: Point | None
) -> Sweep:
    base = variant.get("method", name)
    if base not in METHODS:
        raise InputError(f"variants.{name}.method: {unknown('method', base, METHODS)}")
    method = METHODS[base]
    estimator = outline(method.home)
    uses_graphs = estimator.uses_graphs and not estimator.labels_itself
    shared = {"dtype": study["dtype"]}
    if not estimator.labels_itself:
        shared["normalise"] = study["normalise"]
    if uses_graphs:
        shared |= study["graph"]
    own = {"max_iter": study["sweeps"], "start": "random"} if base == PUBLISHED_METHOD else {}
    own |= study["parameters"].get(base, {}) | variant.get("parameters", {})
    own |= study["parameters"].get(name, {})
    set_elsewhere = {*shared, "n_clusters", "random_state", "view"}
    defaults = {
        key: value for key, value in settings_of(estimator).items() if key not in set_elsewhere
    }
    _check_parameters(name, own, defaults)

    axes = [axis for axis in method.axes if axis in study["grid"] and axis not in own]
    values = product(*(study["grid"][axis] for axis in axes))
    points = [dict(zip(axes, point, strict=True)) for point in values]
    if name == PUBLISHED_METHOD and papers_point:
        extra = {axis: papers_point[axis] for axis in axes}
        points += [] if extra in points else [extra]
    title = variant.get("title", name) if variant else method.title
    title += method.label.removeprefix(method.title)
    settings = dict(sorted((shared | own).items()))
    return Sweep(base, title, settings, points, uses_graphs, estimator.labels_itself)


def _check_parameters(method: str, given: dict[str, Any], defaults: dict[str, Any]) -> None:
    for key, value in given.items():
        if key not in defaults:
            raise InputError(f"parameters.{method}: {unknown('parameter', key, defaults)}")
        if type(defaults[key]) in (int, float):
            for number in value if isinstance(value, list) else [value]:
                if type(number) not in (int, float) or number < 0:
                    raise InputError(
                        f"parameters.{method}.{key}: Found {number!r}, which must be a number "
                        "of at least 0."
                    )

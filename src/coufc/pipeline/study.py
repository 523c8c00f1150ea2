"""The config, worked out for each data set and method."""

from dataclasses import dataclass, fields
from itertools import product
from typing import Any

from coufc.core.errors import InputError
from coufc.methods import METHODS, Method
from coufc.normalise.schemes import SCHEMES
from coufc.pipeline.config import merge, require_known
from coufc.pipeline.paths import BY_VIEW, Point
from coufc.pipeline.sources import Source

OVERRIDABLE = (
    *("methods", "grid", "sweeps", "normalise"),
    *("graph", "dtype", "parameters", "convergence"),
)
RECOMMENDED = "stable"
PUBLISHED_METHOD = "coufc"
MOST_FIT_FILES = 100_000


@dataclass
class Sweep:
    """One method, or variant of one, on one data set."""

    method: str  # the name in the registry
    title: str
    settings: dict[str, Any]  # of the estimator, the same at every point
    points: list[Point]
    takes: str  # the "dataset" as it was read, the normalised "views", or also their "graphs"


class Study:
    """All that is done with one data set."""

    def __init__(self, name: str, config: dict[str, Any], source: Source) -> None:
        self.name, self.source, self.entry = name, source, config["datasets"][name]
        self.title = self.entry.get("title", name)
        self.n_clusters = self.entry.get("n_clusters")
        self.published = config.get("published", {}).get(name, {})
        self.settings = _settings(config, self.entry)
        normalise = self.settings["normalise"]
        self.scheme = BY_VIEW if isinstance(normalise, dict) else normalise or "none"
        variants = config.get("variants", {})
        self.sweeps = {m: self._sweep(m, variants.get(m, {})) for m in self.settings["methods"]}
        self.final = self.preferred(RECOMMENDED)  # the method whose clusters the user takes away
        for key in ("batch", "weights"):
            if key in self.entry and self.sweeps[self.final].method != RECOMMENDED:
                raise InputError(
                    f"datasets.{name}.{key}: Only the method {RECOMMENDED!r} takes this. Add it "
                    "to `methods`."
                )
        blocks = -(-config["seeds"] // config["seeds_per_job"])
        if (count := blocks * sum(len(s.points) for s in self.sweeps.values())) > MOST_FIT_FILES:
            raise InputError(
                f"The grid and the seeds make {count:,} files of fits for {name!r}, and the limit "
                f"is {MOST_FIT_FILES:,}. Raise seeds_per_job, or use a smaller grid."
            )

    @property
    def needs_count(self) -> bool:
        """Whether the number of clusters may have to be chosen from the data."""
        if self.n_clusters is None:
            return "labels" not in self.source.arguments
        return self.n_clusters == "auto"

    def preferred(self, method: str) -> str:
        """That method if it is run, else the first that is."""
        return method if method in self.sweeps else next(iter(self.sweeps))

    def _sweep(self, name: str, variant: dict[str, Any]) -> Sweep:
        base, study = variant.get("method", name), self.settings
        require_known(f"variants.{name}.method", "method", base, METHODS)
        method = METHODS[base]
        takes = method.takes
        shared = {"dtype": study["dtype"]}
        if takes != "dataset":
            shared["normalise"] = study["normalise"]
        if takes == "graphs":
            shared |= study["graph"]
        if base == RECOMMENDED and (weights := self.entry.get("weights")):
            shared["view_weights"] = {view: float(weights[view]) for view in weights}
        own = study["parameters"].get(base, {}) | variant.get("parameters", {})
        own |= study["parameters"].get(name, {})
        check_parameters(f"parameters.{name}", method, own, [*shared, "view"])
        if base == PUBLISHED_METHOD:  # as the paper ran it, which is not the estimator's default
            own = {"max_iter": study["sweeps"], "start": "random"} | own

        axes = [axis for axis in method.axes if axis in study["grid"] and axis not in own]
        values = product(*(study["grid"][axis] for axis in axes))
        points = [dict(zip(axes, point, strict=True)) for point in values]
        if name == PUBLISHED_METHOD and "point" in self.published:
            extra = {axis: self.published["point"][axis] for axis in axes}
            points += [] if extra in points else [extra]
        title = variant.get("title", name) if variant else method.title
        title += method.label.removeprefix(method.title)
        return Sweep(base, title, dict(sorted((shared | own).items())), points, takes)


def _settings(config: dict[str, Any], entry: dict[str, Any]) -> dict[str, Any]:
    settings = {key: config.get(key, {}) for key in OVERRIDABLE}
    for key in entry.keys() & OVERRIDABLE:
        settings[key] = entry[key] if key == "normalise" else merge(settings[key], entry[key])
    settings["grid"] = {axis: sorted(set(values)) for axis, values in settings["grid"].items()}
    normalise = settings["normalise"]
    for scheme in normalise.values() if isinstance(normalise, dict) else [normalise or "none"]:
        require_known("normalise", "scheme", scheme, SCHEMES)
    variants = config.get("variants", {})
    if taken := [variant for variant in variants if variant in METHODS]:
        raise InputError(f"variants: {taken[0]!r} is the name of a method. Choose another.")
    for key in ("methods", "parameters"):
        for method in settings[key]:
            require_known(key, "method", method, [*METHODS, *variants])
    return settings


def check_parameters(place: str, method: Method, given: dict[str, Any], fixed: list[str]) -> None:
    """Refuse settings that the estimator lacks, or that the workflow has `fixed` elsewhere."""
    for key, value in given.items():  # so a config without any imports no estimator
        defaults = {
            field.name: field.default
            for field in fields(method.estimator())
            if field.name not in (*fixed, "n_clusters", "random_state")
        }
        require_known(place, "parameter", key, defaults)
        for number in value if isinstance(value, list) else [value]:
            is_number = type(number) in (int, float) and number >= 0
            if type(defaults[key]) in (int, float) and not is_number:
                raise InputError(
                    f"{place}.{key}: Found {number!r}, which must be a number of at least 0."
                )

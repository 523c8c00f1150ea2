"""The files and settings of each job. The rules call these methods with their wildcards."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from coufc.core.errors import InputError
from coufc.methods import METHODS
from coufc.pipeline import paths
from coufc.pipeline.fingerprint import code_fingerprint, file_stamp, module_file
from coufc.pipeline.paths import parse_point, parse_seeds, point_name
from coufc.pipeline.study import PUBLISHED_METHOD, RECOMMENDED, complete_config, make_study

Wildcards = Any
Files = dict[str, Any]

# `Estimator.factorise`, given its graphs and its number of clusters, calls none of these.
_UNUSED_BY_FACTORISE = tuple(
    ("coufc.models.base", f"coufc.{module}")
    for module in ("graph", "cluster", "models.explain", "models.extension", "models.saving")
)


class Plan:
    """What a config asks for. `home` is the Snakefile's folder."""

    def __init__(self, config: dict[str, Any], home: str | Path) -> None:
        self.home = Path(str(home))
        self.config = complete_config(config, self.home)
        self.studies = {
            name: make_study(name, self.config, self.home) for name in self.config["run"]
        }
        self.blocks = paths.seed_blocks(self.config["seeds"], self.config["seeds_per_job"])
        self.figures = self.config["figures"]
        self.published = self.config.get("published")
        _check_colours(self.figures["colours"])

    def code(self, script: str, method: str | None = None) -> str:
        """The fingerprint of a script, of the method that it runs, and of all that they import."""
        return _fingerprint(self.home / "workflow" / "scripts" / f"{script}.py", method)

    def source_inputs(self, w: Wildcards) -> list[str]:
        source = self.studies[w.dataset].source
        if source.downloads:
            return [paths.SOURCE.format(dataset=w.dataset)]
        # Snakemake would read a brace as a wildcard. The stamps still watch such a file.
        return [file for file in source.files if "{" not in file]

    def source_stamps(self, w: Wildcards) -> list[str]:
        source = self.studies[w.dataset].source
        return [] if source.downloads else [file_stamp(Path(file)) for file in source.files]

    def normalise_job(self, w: Wildcards) -> dict[str, Any]:
        settings = self.studies[w.dataset].settings
        normalise = settings["normalise"] if w.scheme == paths.BY_VIEW else w.scheme
        return {"normalise": normalise, "dtype": settings["dtype"]}

    def graphs(self, w: Wildcards) -> str:
        return paths.GRAPHS.format(dataset=w.dataset, scheme=self.studies[w.dataset].scheme)

    def count_input(self, w: Wildcards) -> Files:
        needed = self.studies[w.dataset].needs_count
        return {"count_file": paths.COUNT.format(dataset=w.dataset)} if needed else {}

    def fit_inputs(self, w: Wildcards) -> Files:
        study = self.studies[w.dataset]
        sweep = study.sweeps[w.method]
        data = paths.DATASET if sweep.labels_itself else paths.VIEWS
        files = {"data_file": data.format(dataset=w.dataset, scheme=study.scheme)}
        if sweep.uses_graphs:
            files["graphs_file"] = self.graphs(w)
        return files | self.count_input(w)

    def recipe(self, dataset: str, name: str, point: str) -> dict[str, Any]:
        """The fields of a `Recipe`."""
        study = self.studies[dataset]
        sweep = study.sweeps[name]
        method = METHODS[sweep.method]
        return {
            "name": name,
            "home": method.home,
            "axes": method.axes,
            "settings": sweep.settings | parse_point(point),
            "n_clusters": study.n_clusters,
        }

    def fit_job(self, w: Wildcards) -> dict[str, Any]:
        return {"recipe": self.recipe(w.dataset, w.method, w.point), "seeds": parse_seeds(w.seeds)}

    def method_code(self, script: str, dataset: str, name: str) -> str:
        return self.code(script, self.studies[dataset].sweeps[name].method)

    def kmeans_inputs(self, w: Wildcards) -> list[str]:
        return [
            paths.FIT.format_map(dict(w.items()) | {"point": point_name(point)})
            for point in self.studies[w.dataset].sweeps[w.method].points
            if _kmeans_group(point) == w.point
        ]

    def label_files(self, w: Wildcards) -> list[str]:
        files = []
        for name, sweep in self.studies[w.dataset].sweeps.items():
            pattern = paths.FIT if sweep.labels_itself else paths.LABELS
            group = point_name if sweep.labels_itself else _kmeans_group
            files += [
                pattern.format(dataset=w.dataset, method=name, point=point, seeds=block)
                for point in dict.fromkeys(map(group, sweep.points))
                for block in self.blocks
            ]
        return files

    def titles(self, w: Wildcards) -> dict[str, str]:
        return {name: sweep.title for name, sweep in self.studies[w.dataset].sweeps.items()}

    def trace_file(self, dataset: str, summary_file: str) -> str:
        """The trace at the point that the summary chose."""
        from coufc import store

        method = self.studies[dataset].preferred(PUBLISHED_METHOD)
        point = store.read(summary_file, "summary", ["chosen"])["chosen"].get(method, {})
        return paths.TRACE.format(dataset=dataset, method=method, point=point_name(point))

    def trace_job(self, w: Wildcards) -> dict[str, Any]:
        convergence = self.studies[w.dataset].settings["convergence"]
        return {
            "recipe": self.recipe(w.dataset, w.method, w.point),
            "seeds": list(range(min(convergence["seeds"], self.config["seeds"]))),
            "sweeps": convergence["sweeps"],
        }

    def recommended(self, w: Wildcards) -> str:
        return self.studies[w.dataset].preferred(RECOMMENDED)

    def is_tuned(self, w: Wildcards) -> bool:
        """Whether the recommended method has settings to choose from."""
        sweep = self.studies[w.dataset].sweeps[self.recommended(w)]
        return len(sweep.points) > 1 or "view" in METHODS[sweep.method].axes

    def model_recipe(self, w: Wildcards) -> dict[str, Any]:
        name = self.recommended(w)
        only = {} if self.is_tuned(w) else self.studies[w.dataset].sweeps[name].points[0]
        return self.recipe(w.dataset, name, point_name(only))

    def model_inputs(self, w: Wildcards) -> Files:
        files = {"data_file": paths.DATASET.format(dataset=w.dataset)} | self.count_input(w)
        if self.is_tuned(w):
            files["summary_file"] = paths.SUMMARY.format(dataset=w.dataset)
        return files

    def provenance_job(self, w: Wildcards) -> dict[str, Any]:
        study = self.studies[w.dataset]
        entry = self.config["datasets"][w.dataset]
        return {
            "files": study.source.files,
            "record": {
                "dataset": w.dataset,
                "config": entry | study.settings,
                "seeds": list(range(self.config["seeds"])),
                "methods": {
                    name: {
                        "method": sweep.method,
                        "settings": sweep.settings,
                        "code": self.code("factorise", sweep.method),
                    }
                    for name, sweep in study.sweeps.items()
                },
            },
        }

    def paper_datasets(self) -> list[dict[str, Any]]:
        """What the paper's tables and figures need to know of each data set, in panel order."""
        published = self.published or {}
        order: Iterable[str] = [name for name in published if name in self.studies]
        return [
            {
                "name": name,
                "title": self.studies[name].title,
                "published": published.get(name, {}),
                "ablations": [
                    variant
                    for variant, sweep in self.studies[name].sweeps.items()
                    if sweep.method == PUBLISHED_METHOD != variant
                ],
            }
            for name in dict.fromkeys([*order, *self.studies])
        ]


def _kmeans_group(point: paths.Point) -> str:
    """One K-means job takes the fits that differ only along the last axis."""
    return point_name(dict(list(point.items())[:-1]))


@cache
def _fingerprint(script: Path, method: str | None) -> str:
    home = None if method is None else module_file(METHODS[method].home.partition(":")[0])
    skip = _UNUSED_BY_FACTORISE if script.stem in ("factorise", "trace") else ()
    return code_fingerprint([script, *filter(None, [home])], skip)


def _check_colours(name: str) -> None:
    if name != "viridis":  # the default, which is not worth importing matplotlib for
        from matplotlib import colormaps

        if name not in colormaps:
            raise InputError(
                f"figures.colours: Found {name!r}, which must be the name of a matplotlib colour "
                "map, such as viridis, magma or Greys."
            )

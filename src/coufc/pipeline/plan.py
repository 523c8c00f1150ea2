"""Every job that a config asks for, with its files and settings."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from coufc.methods import METHODS
from coufc.normalise.schemes import SCHEMES
from coufc.pipeline import paths
from coufc.pipeline.config import complete_config, require_known
from coufc.pipeline.paths import Point, point_name
from coufc.pipeline.record import Job
from coufc.pipeline.sources import find_source
from coufc.pipeline.study import PUBLISHED_METHOD, RECOMMENDED, Study, check_parameters
from coufc.selection import CONTROLS, SELECTORS

Files = dict[str, Any]

FEW_RUNS = 20  # so many may share a job, since starting one takes longer than a small fit


class Plan:
    """`home` is the Snakefile's folder, and `place` puts a module's prefix before a path."""

    def __init__(
        self,
        config: dict[str, Any],
        home: Path,
        module: bool = False,
        place: Callable[[str], str] = str,
    ) -> None:
        self.home, self.place = home, place
        self.config = config = complete_config(config, home, module)
        self.jobs: dict[str, Job] = {}  # by first output, each after those that it needs
        self.studies: dict[str, Study] = {}
        self.targets: list[str] = []
        for name in dict.fromkeys(config["run"]):
            fetched = self.path(paths.SOURCE, dataset=name)
            source = find_source(name, config["datasets"][name], home, fetched, module)
            study = self.studies[name] = Study(name, config, source)
            steps = _Selection if "selection" in config else _Clustering
            self.targets += steps(self, study).targets()
        self.has_paper = "published" in config and "selection" not in config
        if self.has_paper:
            inputs, settings = self.paper(self.studies)
            tables, figure = self.path(paths.PAPER_TABLE), self.path(paths.PAPER_FIGURE)
            self.add("paper_tables", tables, inputs, settings)
            # Not read: it makes a redraw of the data sets' figures reach these too.
            drawn = {"drawn": [self.path(paths.FIGURE, dataset=name) for name in self.studies]}
            self.add("draw_paper", figure, inputs | drawn, settings | config["figures"])
            self.targets += [tables, figure]

    def path(self, pattern: str, **wildcards: str) -> str:
        return str(self.place(pattern.format_map(wildcards)))

    def add(self, script: str, output: str, inputs: Files, settings: Any, **more: Any) -> str:
        file = self.home / "workflow" / "scripts" / f"{script}.py"
        self.jobs.setdefault(output, Job(file, output, inputs, settings, **more))
        return output

    def paper(self, names: Iterable[str]) -> tuple[Files, dict[str, Any]]:
        """The inputs and settings of the paper's tables and figures, in its panels' order."""
        order = dict.fromkeys([*self.config["published"], *names])
        studies = [self.studies[name] for name in order if name in names]
        datasets = [
            {"name": s.name, "title": s.title, "published": s.published}
            | {"ablations": [v for v in s.sweeps if s.sweeps[v].method == PUBLISHED_METHOD != v]}
            for s in studies
        ]
        inputs = {
            key: [self.path(pattern, dataset=study.name) for study in studies]
            for key, pattern in (("summaries", paths.SUMMARY), ("traces", paths.TRACES))
        }
        return inputs, {"datasets": datasets}

    def current(self) -> set[str]:
        """The jobs that are current by their own records, as are all that they rest on."""
        current: set[str] = set()
        for output, job in self.jobs.items():
            if current.issuperset(self.jobs.keys() & job.files) and job.is_current():
                current.add(output)
        return current

    def edited(self) -> list[Path]:
        """Results that were changed by hand, and so must not be overwritten."""
        jobs = (part for job in self.jobs.values() for part in (*job.parts, job))
        return [file for job in jobs for file in job.edited()]


class _Steps:
    """One data set's jobs. A method plans one, and those before it, and returns its output."""

    def __init__(self, plan: Plan, study: Study) -> None:
        self.plan, self.study, self.config = plan, study, plan.config
        self.add, self.path = plan.add, partial(plan.path, dataset=study.name)
        if downloads := study.entry.get("download"):
            self.add("download", self.path(paths.SOURCE), {}, downloads)
        inputs, settings = {"files": study.source.files}, study.source.arguments
        self.dataset = self.add("read", self.path(paths.DATASET), inputs, settings)

    def views(self, scheme: str) -> str:
        given, output = self.study.settings, self.path(paths.VIEWS, scheme=scheme)
        normalise = given["normalise"] if scheme == paths.BY_VIEW else scheme
        settings = {"normalise": normalise, "dtype": given["dtype"]}
        return self.add("normalise", output, {"dataset": self.dataset}, settings)

    def graphs(self, scheme: str) -> str:
        output, settings = self.path(paths.GRAPHS, scheme=scheme), self.study.settings["graph"]
        return self.add("graph", output, {"views": self.views(scheme)}, settings)

    def data(self, takes: str, scheme: str) -> Files:
        """The inputs of a fit."""
        files = {"dataset": self.dataset} if takes == "dataset" else {"views": self.views(scheme)}
        files |= {"graphs": self.graphs(scheme)} if takes == "graphs" else {}
        if self.study.needs_count:
            settings = {"n_clusters": self.study.n_clusters}
            files["count"] = self.add(
                "count", self.path(paths.COUNT), self.counted_from(), settings
            )
        return files

    def counted_from(self) -> Files:
        return {"dataset": self.dataset}


class _Clustering(_Steps):
    def targets(self) -> list[str]:
        study, summary = self.study, self.summary()
        inputs: Files = {"summary": summary, "traces": self.traces(summary)}
        look = {"title": study.title} | self.config["figures"]
        results = [self.add("draw", self.path(paths.FIGURE), inputs, look), self.report()]
        folder = Path(summary).parent
        made = [job for job in self.plan.jobs.values() if folder in Path(job.output).parents]
        settings = {
            "dataset": study.name,
            "config": study.entry | study.settings,
            "seeds": list(range(self.config["seeds"])),
            "methods": {
                name: {"method": sweep.method, "settings": sweep.settings}
                for name, sweep in study.sweeps.items()
            },
        }
        inputs = {"results": results, "files": sorted({*study.source.files, *study.source.sheets})}
        records = [str(job.record_file) for job in made]
        output = self.path(paths.PROVENANCE)
        return [*results, self.add("provenance", output, inputs, settings, watched=records)]

    def summary(self) -> str:
        study = self.study
        inputs: Files = {"views": self.views(study.scheme), "graphs": self.graphs(study.scheme)}
        blocks = paths.seed_blocks(self.config["seeds"], self.config["seeds_per_job"])
        inputs["labels"] = [file for block in blocks.items() for file in self.labels(*block)]
        titles = {name: sweep.title for name, sweep in study.sweeps.items()}
        settings = {"title": study.title, "methods": titles}
        return self.add("score", self.path(paths.SUMMARY), inputs, settings)

    def labels(self, block: str, seeds: list[int]) -> list[str]:
        """A job for the points of a method that differ only along the last axis, or for more."""
        script = self.plan.home / "workflow" / "scripts" / "factorise.py"
        batches: dict[str, list[Job]] = {}
        batch: list[Job] = []
        for method, sweep in self.study.sweeps.items():
            inputs, path = self.fit_inputs(method), partial(self.path, method=method, seeds=block)
            for row, points in groupby(sorted(sweep.points, key=_row), _row):
                parts = []
                for point in points:
                    output = path(paths.FIT, point=point_name(point))
                    settings = {"recipe": self.recipe(method, point), "seeds": seeds}
                    parts.append(Job(script, output, inputs, settings))
                if not batch or (len(batch) + len(parts)) * len(seeds) > FEW_RUNS:
                    batch = batches[path(paths.LABELS, point=row)] = []
                batch += parts
        for output, parts in batches.items():
            inputs = {key: files for part in parts for key, files in part.inputs.items()}
            self.add("factorise", output, inputs, {}, parts=parts)
        return list(batches)

    def traces(self, summary: str) -> str:
        method = self.study.preferred(PUBLISHED_METHOD)
        convergence = self.study.settings["convergence"]
        inputs = self.fit_inputs(method)
        inputs |= {"summary": summary, "measure_graphs": self.graphs(self.study.scheme)}
        seeds = list(range(min(convergence["seeds"], self.config["seeds"])))
        settings = {"recipe": self.recipe(method), "seeds": seeds, "sweeps": convergence["sweeps"]}
        return self.add("trace", self.path(paths.TRACES), inputs, settings)

    def model(self) -> str:
        study, sweep = self.study, self.study.sweeps[self.study.final]
        inputs = {"dataset": self.dataset} | self.batch_inputs(study.final)
        if self.is_tuned():
            inputs["summary"] = self.path(paths.SUMMARY)
        recipe = self.recipe(study.final, {} if self.is_tuned() else sweep.points[0])
        return self.add("model", self.path(paths.MODEL), inputs, recipe)

    def report(self) -> str:
        source = self.study.source
        inputs = {"dataset": self.dataset, "model": self.model(), "sheets": source.sheets}
        settings = {"design": source.design, "tuned": self.is_tuned()}
        folder = Path(self.dataset).parent
        optional = [str(folder / "survival.pdf")] if "survival" in source.design else []
        return self.add("draw_report", self.path(paths.REPORT), inputs, settings, optional=optional)

    def counted_from(self) -> Files:
        """The methods are compared at the number of clusters that the user is given."""
        if self.study.sweeps[self.study.final].method == RECOMMENDED:
            return {"model": self.model()}
        return super().counted_from()

    def is_tuned(self) -> bool:
        """Whether the final method has settings to choose from."""
        sweep = self.study.sweeps[self.study.final]
        return len(sweep.points) > 1 or "view" in METHODS[sweep.method].axes

    def fit_inputs(self, name: str) -> Files:
        return self.data(self.study.sweeps[name].takes, self.study.scheme) | self.batch_inputs(name)

    def batch_inputs(self, name: str) -> Files:
        takes_batch = self.study.sweeps[name].method == RECOMMENDED and "batch" in self.study.entry
        return {"sheets": self.study.source.sheets} if takes_batch else {}

    def recipe(self, name: str, point: Point | None = None) -> dict[str, Any]:
        """The fields of a `Recipe`."""
        sweep, design = self.study.sweeps[name], self.study.source.design
        return {
            "name": name,
            "home": METHODS[sweep.method].home,
            "settings": sweep.settings | (point or {}),
            "n_clusters": self.study.n_clusters,
            "axes": METHODS[sweep.method].axes,
            "design": design | {"survival": None} if self.batch_inputs(name) else None,
        }


class _Selection(_Steps):
    def targets(self) -> list[str]:
        self.asked = asked = self.config["selection"]
        self.fractions = sorted(set(map(float, asked["fractions"])))
        require_known("selection.normalise", "scheme", asked["normalise"], SCHEMES)
        for key in ("methods", "parameters"):
            for name in asked[key]:
                require_known(f"selection.{key}", "selector", name, SELECTORS)
        for name, given in asked["parameters"].items():
            fixed = ["n_features", "normalise", "n_neighbors"]
            check_parameters(f"selection.parameters.{name}", SELECTORS[name], given, fixed)
        runs = [self.runs(name) for name in dict.fromkeys([*asked["methods"], *CONTROLS])]
        look = {"title": self.study.title, "dpi": self.config["figures"]["dpi"]}
        return [self.add("draw_selection", self.path(paths.SELECTION), {"runs": runs}, look)]

    def runs(self, name: str) -> str:
        inputs = self.data("views", self.asked["normalise"])
        inputs |= {} if name in CONTROLS else {"kept": self.kept(name)}
        settings = {
            "recipe": self.recipe(name, "", {}),
            "fractions": [1.0] if name == "all" else self.fractions,
            "seeds": self.config["seeds"],
        }
        output = self.path(paths.SELECTION_RUNS, selector=name)
        return self.add("score_selection", output, inputs, settings)

    def kept(self, name: str) -> str:
        selector, scheme = SELECTORS[name].estimator(), self.asked["normalise"]
        # A selector that takes samples with missing views clusters them as they were read.
        inputs = self.data("dataset" if selector.handles_missing else "views", scheme)
        inputs |= {"graphs": self.graphs(scheme)} if selector.uses_graphs else {}
        given = {"normalise": scheme if selector.handles_missing else None}
        if hasattr(selector, "n_neighbors"):
            given["n_neighbors"] = self.study.settings["graph"]["n_neighbors"]
        given |= self.asked["parameters"].get(name, {})
        recipe = self.recipe(name, SELECTORS[name].home, given)
        settings = {"recipe": recipe, "fractions": self.fractions}
        return self.add("select_features", self.path(paths.KEPT, selector=name), inputs, settings)

    def recipe(self, name: str, home: str, given: dict[str, Any]) -> dict[str, Any]:
        settings, n_clusters = dict(sorted(given.items())), self.study.n_clusters
        return {"name": name, "home": home, "settings": settings, "n_clusters": n_clusters}


def _row(point: Point) -> str:
    return point_name(dict(list(point.items())[:-1]))

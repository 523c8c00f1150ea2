"""The files and settings of the jobs that compare feature selectors."""

from dataclasses import fields
from typing import Any

from coufc.core.errors import InputError
from coufc.normalise.schemes import SCHEMES
from coufc.pipeline import paths
from coufc.pipeline.fingerprint import code_fingerprint, module_file
from coufc.pipeline.plan import Files, Plan, Wildcards
from coufc.pipeline.schema import unknown
from coufc.pipeline.study import read_yaml
from coufc.selection import CONTROLS, SELECTORS

KEPT = "results/{dataset}/selection/kept/{selector}.h5"
RUNS = "results/{dataset}/selection/runs/{selector}.h5"

_SET_ELSEWHERE = ("n_clusters", "n_features", "normalise", "random_state", "n_neighbors")


class SelectionPlan:
    """What the config's `selection` asks for. Keys that it lacks come from selection.yaml."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.datasets = list(plan.studies) if "selection" in plan.config else []
        defaults = read_yaml(plan.home / "config/selection.yaml")["selection"]
        given = defaults | plan.config.get("selection", {})
        self.methods = list(dict.fromkeys(given["methods"]))
        self.fractions = sorted(set(map(float, given["fractions"])))
        self.scheme, self.parameters = given["normalise"], given["parameters"]
        self._check()

    def select_inputs(self, w: Wildcards) -> Files:
        selector = SELECTORS[w.selector].estimator()
        # A selector that takes samples with missing views clusters them as they were read.
        files = {"data_file": paths.DATASET if selector.handles_missing else paths.VIEWS}
        if selector.uses_graphs:
            files["graphs_file"] = paths.GRAPHS
        return self._fill(files, w) | self.plan.count_input(w)

    def select_job(self, w: Wildcards) -> dict[str, Any]:
        selector, study = SELECTORS[w.selector].estimator(), self.plan.studies[w.dataset]
        settings = {"normalise": self.scheme if selector.handles_missing else None}
        if hasattr(selector, "n_neighbors"):
            settings["n_neighbors"] = study.settings["graph"]["n_neighbors"]
        settings |= self.parameters.get(w.selector, {})
        recipe = self._recipe(w, SELECTORS[w.selector].home, settings)
        return {"recipe": recipe, "fractions": self.fractions}

    def select_code(self, w: Wildcards) -> list[str]:
        home = module_file(SELECTORS[w.selector].home.partition(":")[0])
        return [self.plan.code("select_features"), code_fingerprint(filter(None, [home]))]

    def score_inputs(self, w: Wildcards) -> Files:
        files = {"data_file": paths.VIEWS} | ({} if w.selector in CONTROLS else {"kept_file": KEPT})
        return self._fill(files, w) | self.plan.count_input(w)

    def score_job(self, w: Wildcards) -> dict[str, Any]:
        fractions = [1.0] if w.selector == "all" else self.fractions
        seeds = self.plan.config["seeds"]
        return {"recipe": self._recipe(w, "", {}), "fractions": fractions, "seeds": seeds}

    def run_files(self, w: Wildcards) -> list[str]:
        return [RUNS.format(dataset=w.dataset, selector=s) for s in (*self.methods, *CONTROLS)]

    def results_text(self) -> str:
        return "".join(
            f"\n{self.plan.studies[name].title}, feature selection\n"
            f"  Tables:   results/{name}/selection/summary.tsv and scores.tsv\n"
            f"  Figure:   results/{name}/figures/selection.png, also as PDF\n"
            f"  Features: results/{name}/selection/features/\n"
            for name in self.datasets
        )

    def _fill(self, files: Files, w: Wildcards) -> Files:
        values = {"dataset": w.dataset, "selector": w.selector, "scheme": self.scheme}
        return {key: pattern.format_map(values) for key, pattern in files.items()}

    def _recipe(self, w: Wildcards, home: str, settings: dict[str, Any]) -> dict[str, Any]:
        return {
            "name": w.selector,
            "home": home,
            "axes": (),
            "settings": dict(sorted(settings.items())),
            "n_clusters": self.plan.studies[w.dataset].n_clusters,
        }

    def _check(self) -> None:
        if self.scheme not in SCHEMES:
            raise InputError(f"selection.normalise: {unknown('scheme', self.scheme, SCHEMES)}")
        for key, names in (("methods", self.methods), ("parameters", self.parameters)):
            for name in names:
                if name not in SELECTORS:
                    raise InputError(f"selection.{key}: {unknown('selector', name, SELECTORS)}")
        for name, given in self.parameters.items():
            settings = (field.name for field in fields(SELECTORS[name].estimator()))
            known = [setting for setting in settings if setting not in _SET_ELSEWHERE]
            for key in given:
                if key not in known:
                    problem = unknown("parameter", key, known)
                    raise InputError(f"selection.parameters.{name}: {problem}")

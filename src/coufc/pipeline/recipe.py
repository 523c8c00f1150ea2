"""How a job gets its data and builds its estimator."""

from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

import numpy as np

from coufc import store
from coufc.core.dataset import Dataset
from coufc.core.errors import InputError
from coufc.pipeline.record import Job


@dataclass
class Recipe:
    """A method at one point. It names the class, so that the registry is no part of a fit."""

    name: str
    home: str  # module:Class
    settings: dict[str, Any]
    n_clusters: int | str | None
    axes: tuple[str, ...] = ()
    design: dict[str, Any] | None = None  # where to find the batches, if the fit takes any

    def build(self, n_clusters: int | str, seed: int, **changes: Any) -> Any:
        settings = self.settings | changes
        return resolve_name(self.home)(n_clusters=n_clusters, random_state=seed, **settings)

    def count(self, dataset: Dataset, inputs: dict[str, Any]) -> int | str:
        """The number of clusters: as already chosen, as given, that of the classes, or "auto"."""
        if "count" in inputs:
            return int(store.read(inputs["count"], "count")["n_clusters"])
        return self.n_clusters or count_classes(dataset)

    def batch(self, dataset: Dataset) -> dict[str, Any]:
        """As a keyword argument of a fit."""
        if self.design is None:
            return {}
        from coufc.explain.design import Design

        return {"batch": Design.read(dataset, **self.design).batches}


def count_classes(dataset: Dataset) -> int | str:
    if dataset.labels is None:
        return "auto"
    if (count := len(set(np.unique(dataset.labels)) - {""})) < 2:
        raise InputError(
            f"The labels name {count} class(es), which gives no number of clusters. "
            "Set n_clusters in the data set's entry."
        )
    return count


def write_data(job: Job, dataset: Dataset) -> None:
    # The small parts stand alone too, so that scoring and planning do not load the views.
    content: dict[str, Any] = {
        "dataset": dataset,
        "classes": dataset.labels,
        "view_names": dataset.view_names,
    }
    content["n_classes"] = 0 if dataset.labels is None else len(np.unique(dataset.labels))
    store.write(job.output, "dataset", content | {"n_samples": dataset.n_samples}, job.settings)


def read_data(path: str) -> Dataset:
    return store.read(path, "dataset")["dataset"]


def in_id_order(dataset: Dataset) -> Dataset:
    """Sweeps run in this order, so that the order of a file's rows changes no score."""
    order = dataset.id_order()
    return dataset if (np.diff(order) > 0).all() else dataset.take(order)


def sweep_data(inputs: dict[str, Any]) -> tuple[Dataset, list[Any] | None]:
    """The data set and the graphs among a job's inputs, read once for all its parts."""
    return _ordered(inputs.get("views") or inputs["dataset"]), read_graphs(inputs.get("graphs"))


@cache
def _ordered(path: str) -> Dataset:
    return in_id_order(read_data(path))


@cache
def read_graphs(path: str | None) -> list[Any] | None:
    return store.read(path, "graphs")["graphs"] if path else None


def chosen_point(summary_file: str, method: str) -> dict[str, float]:
    return store.read(summary_file, "summary", ["chosen"])["chosen"][method]

"""How a job builds its estimator."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np

from coufc import store
from coufc.core.dataset import Dataset
from coufc.core.errors import InputError

if TYPE_CHECKING:
    from coufc.models.base import Estimator


@dataclass
class Recipe:
    """A method at one point. It names the class, so that the registry is no part of a fit."""

    name: str
    home: str  # module:Class
    axes: tuple[str, ...]
    settings: dict[str, Any]
    n_clusters: int | str | None

    def build(self, n_clusters: int, seed: int, **changes: Any) -> "Estimator":
        """The estimator for the data as they were read."""
        settings = self.settings | changes
        return resolve_name(self.home)(n_clusters=n_clusters, random_state=seed, **settings)

    def build_for_cache(self, n_clusters: int, seed: int, **changes: Any) -> "Estimator":
        """The estimator for the files that `Plan.fit_inputs` lists."""
        model = self.build(n_clusters, seed, **changes)
        return model if model.labels_itself else model.set_params(normalise=None)

    def count(self, dataset: Dataset, count_file: str | None) -> int:
        """The number of clusters: as chosen from the data, as given, or that of the classes."""
        if count_file:
            return int(store.read(count_file, "count")["n_clusters"])
        return self.n_clusters if isinstance(self.n_clusters, int) else count_classes(dataset)


def count_classes(dataset: Dataset) -> int:
    count = len(set(np.unique(dataset.labels if dataset.labels is not None else [])) - {""})
    if count < 2:
        raise InputError(
            f"The labels name {count} class(es), which gives no number of clusters. "
            "Set n_clusters in the data set's entry."
        )
    return count


def read_data(path: str) -> Dataset:
    return store.read(path, "dataset")["dataset"]


def read_graphs(path: str | None) -> list[Any] | None:
    return store.read(path, "graphs")["graphs"] if path else None

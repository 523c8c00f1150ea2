"""All that a study finds, worked out once for the tables, the figures and the report."""

from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.explain.associations import associations
from coufc.explain.depth import depths
from coufc.explain.design import Design
from coufc.explain.markers import Markers, find_markers
from coufc.explain.sample_map import model_map
from coufc.explain.verdict import Sentence, verdict
from coufc.normalise.columns import without_codes


@dataclass(eq=False)
class Findings:
    model: Any
    dataset: Dataset
    design: Design
    depths: dict[int, Array]
    places: Array
    markers: Markers
    associations: pd.DataFrame
    verdict: list[Sentence]

    @classmethod
    def of(cls, model: Any, dataset: Dataset, design: Design | None = None) -> "Findings":
        """Explain a model that was fitted on `dataset`."""
        clusters, design = model.labels_, design or Design.read(dataset)
        if model.stop_reason_ == "collapsed":
            raise InputError(
                "The fit collapsed, so there are no clusters to write. Check that the samples "
                "differ from one another, and lower beta if you set it."
            )
        if len(clusters) != dataset.n_samples:
            raise InputError(
                f"The model was fitted on {len(clusters):,} samples, not on these "
                f"{dataset.n_samples:,}. Give the views that it was fitted on."
            )
        views = zip(dataset.views, model.gap_codes(), strict=True)
        dataset = replace(dataset, views=[without_codes(*each) for each in views])
        totals = depths(model, dataset)
        tests = associations(
            clusters, design, {dataset.view_names[v]: depth for v, depth in totals.items()}
        )
        markers = find_markers(dataset, clusters, totals, design.batches)
        said = verdict(model, dataset, design, tests)
        return cls(model, dataset, design, totals, model_map(model), markers, tests, said)


def levels(model: Any) -> dict[int, Array]:
    """The labels for each number of clusters, coarse to fine. Most methods have only one."""
    return dict(sorted(getattr(model, "levels_", {model.n_clusters_: model.labels_}).items()))

"""The jobs that select features and score the selections."""

import logging

import numpy as np
import pandas as pd

from coufc import store
from coufc.core.dataset import Dataset
from coufc.core.errors import InputError
from coufc.pipeline.recipe import Recipe, sweep_data
from coufc.pipeline.record import Job
from coufc.selection.base import feature_count
from coufc.selection.evaluation import control, score_columns, selections
from coufc.tables.safe import write_table

log = logging.getLogger(__name__)


def select_features(job: Job, table: str) -> None:
    """Store the columns kept at each fraction, and list them by name."""
    method, fractions = Recipe(**job.settings["recipe"]), job.settings["fractions"]
    data, graphs = sweep_data(job.inputs)
    n_clusters = int(method.count(data, job.inputs))
    selector = method.build(n_clusters, 0)
    if not selector.handles_missing and not data.present.all():
        data, graphs = _complete_samples(data, n_clusters), None
    kept = selections(selector, data, _counts(data, fractions), graphs=graphs)
    store.write(job.output, "selection", {"kept": kept}, job.settings)
    views = np.repeat(data.view_names, [view.shape[1] for view in data.views])
    names = np.concatenate([data.features(v) for v in range(len(data.views))])
    parts = (
        {"fraction": part, "view": views[at], "feature": names[at], "rank": range(1, len(at) + 1)}
        for part, at in zip(fractions, kept, strict=True)
    )
    write_table(pd.concat(map(pd.DataFrame, parts)), table)


def score_selection(job: Job) -> None:
    """Store a K-means run for each fraction and seed, of a selector or of a control."""
    data, method = sweep_data(job.inputs)[0], Recipe(**job.settings["recipe"])
    fractions, seeds = job.settings["fractions"], job.settings["seeds"]
    if data.labels is None:
        raise InputError(
            "Comparing selectors needs known classes. Set labels in the data set's entry. To "
            "choose features without them, use `coufc select`."
        )
    n_clusters = int(method.count(data, job.inputs))
    data = _complete_samples(data, n_clusters)
    stored = store.read(job.inputs["kept"], "selection")["kept"] if "kept" in job.inputs else None
    runs = []
    for at, count in enumerate(_counts(data, fractions)):
        kept = [stored[at]] * seeds if stored else control(method.name, data, count, range(seeds))
        point = {"method": method.name, "fraction": fractions[at], "n_features": count}
        scores = score_columns(data, kept, n_clusters, range(seeds))
        runs += [point | {"seed": seed} | measures for seed, measures in enumerate(scores)]
    columns = {name: np.array([run[name] for run in runs]) for name in runs[0]}
    store.write(job.output, "selection runs", {"runs": columns}, job.settings)


def _counts(data: Dataset, fractions: list[float]) -> list[int]:
    total = sum(view.shape[1] for view in data.views)
    return [feature_count(float(fraction), total) for fraction in fractions]


def _complete_samples(data: Dataset, n_clusters: int) -> Dataset:
    rows = np.flatnonzero(data.present.all(axis=0))
    if len(rows) < n_clusters:
        raise InputError(
            f"Only {len(rows)} samples have every view, which is too few to compare selectors "
            f"on {n_clusters} clusters. Leave out the view that most samples lack."
        )
    if len(rows) == data.n_samples:
        return data
    log.info("Using the %d of %d samples that have every view.", len(rows), data.n_samples)
    return data.take(rows)

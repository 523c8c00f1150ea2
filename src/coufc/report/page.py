"""Gather what the report says about a fit, and fill in the page."""

from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from coufc.cluster.scores import score
from coufc.core.dataset import Dataset
from coufc.core.version import __version__
from coufc.figures.sample_map import group_colour, sample_map
from coufc.methods import METHODS, name_of
from coufc.models.base import Estimator
from coufc.models.stable import StableCoUFC
from coufc.normalise.schemes import SCHEMES
from coufc.report.charts import MAP_SIZE, line_chart, map_groups, map_pixels

UNSURE_BELOW = 0.5
_FEATURES_SHOWN = 5


def render_report(model: Estimator, dataset: Dataset) -> str:
    """One self-contained HTML page, with no script, in which all of the user's text is escaped."""
    pages = Environment(
        loader=PackageLoader("coufc.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(count="{:,}".format, percent="{:.0%}".format)
    labels = dataset.labels
    factors = model.top_factor_features(_FEATURES_SHOWN)
    return pages.get_template("report.html").render(
        version=__version__,
        model=model,
        method=METHODS[name_of(model)],
        clusters_its_graph=isinstance(model, StableCoUFC),
        dataset=dataset,
        views=_views(model, dataset),
        schemes=SCHEMES,
        clusters=_clusters(model, dataset),
        unsure=int(np.sum(model.confidence_ < UNSURE_BELOW)),
        unsure_below=UNSURE_BELOW,
        specific={name: top for name, top in factors.items() if " specific " in name and top},
        scores=None if labels is None else score(labels, model.labels_),
        n_labelled=0 if labels is None else int((labels != "").sum()),
        **_maps(model, dataset),
        **_curves(model),
    )


def runners_up(model: Estimator) -> list[int]:
    """The two numbers of clusters that came next after the chosen one."""
    evidence = model.k_evidence_ or {}
    return sorted((k for k in evidence if k != model.n_clusters_), key=lambda k: -evidence[k])[:2]


def _views(model: Estimator, dataset: Dataset) -> list[dict[str, Any]]:
    weights = model.view_weights_
    return [
        {
            "name": name,
            "features": dataset.views[v].shape[1],
            "samples": int(dataset.present[v].sum()),
            "filled": int(model.filled_cells_[v]),
            "scheme": model.normalisation_[v],
            "weight": None if weights is None else weights[v] / np.sum(weights),
            "variance": None if model.variance_ is None else model.variance_[v].tolist(),
        }
        for v, name in enumerate(dataset.view_names)
    ]


def _clusters(model: Estimator, dataset: Dataset) -> list[dict[str, Any]]:
    features = model.top_features(_FEATURES_SHOWN)
    clusters = []
    for number, rows in sorted(pd.Series(model.labels_).groupby(model.labels_).indices.items()):
        confidence = model.confidence_[rows]
        known = np.array([]) if dataset.labels is None else dataset.labels[rows]
        classes, counts = np.unique(known[known != ""], return_counts=True)
        clusters.append(
            {
                "number": int(number),
                "colour": group_colour(number),
                "size": len(rows),
                "confidence": float(np.median(confidence)),
                "unsure": float(np.mean(confidence < UNSURE_BELOW)),
                "features": features[number],
                "classes": [
                    (classes[at], counts[at] / counts.sum())
                    for at in np.argsort(-counts, kind="stable")[:5]
                    if counts[at] >= min(counts.max(), 0.1 * counts.sum())
                ],
            }
        )
    return clusters


def _maps(model: Estimator, dataset: Dataset) -> dict[str, Any]:
    rows, places = sample_map(model.embedding_, model.labels_)
    samples, clusters = dataset.samples[rows], model.labels_[rows]
    pixels, height = map_pixels(places)
    maps = {"cluster": map_groups(pixels, samples, clusters, clusters)}
    if dataset.labels is not None:
        maps["label"] = map_groups(pixels, samples, dataset.labels[rows], clusters)
    return {"maps": maps, "n_drawn": len(rows), "map_size": (MAP_SIZE, height)}


def _curves(model: Estimator) -> dict[str, Any]:
    curves: dict[str, Any] = {"evidence": None, "runners_up": [], "convergence": None}
    if evidence := model.k_evidence_:
        counts, scores = np.array(sorted(evidence.items())).T
        curves["runners_up"] = runners_up(model)
        if np.isfinite(scores).any():
            curves["evidence"] = line_chart(counts, scores, mark=model.n_clusters_)
    if len(objective := np.asarray(model.objective_, dtype=float)):
        curves["convergence"] = line_chart(np.arange(1, len(objective) + 1), objective)
    return curves

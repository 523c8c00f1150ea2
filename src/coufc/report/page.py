"""Gather what the report says about a study, and fill in the page."""

import base64
import hashlib
from importlib.resources import files
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.figure import Figure
from plotly.offline import get_plotlyjs

from coufc.core.dataset import Array
from coufc.core.version import __version__
from coufc.explain import verdict
from coufc.explain.findings import Findings, levels
from coufc.explain.markers import MOST_COMPARED, MOST_LISTED
from coufc.explain.scores import against_labels
from coufc.figures.groups import classes, group_colour, marker_names
from coufc.figures.style import inline_svg
from coufc.methods import METHODS, name_of
from coufc.report.map_data import map_data

_FEATURES_SHOWN = 5


def render_report(findings: Findings, figures: dict[str, Figure]) -> str:
    """One self-contained HTML page, in which all of the user's text is escaped."""
    pages = Environment(
        loader=PackageLoader("coufc.report", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(
        count="{:,}".format, percent="{:.0%}".format, p=verdict.p_text, colour=group_colour
    )
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    model, dataset = findings.model, findings.dataset
    scripts = [get_plotlyjs(), (files("coufc.report") / "templates/report.js").read_text("utf-8")]
    by_level = levels(model)
    factors = model.top_factor_features(_FEATURES_SHOWN)
    return pages.get_template("report.html").render(
        vars(findings),
        version=__version__,
        method=METHODS[name_of(model)],
        limits=verdict,
        most_listed=MOST_LISTED,
        most_compared=MOST_COMPARED,
        views=_views(findings),
        levels={k: _clusters(findings, labels) for k, labels in by_level.items()},
        labelled=None if dataset.labels is None else _confusion(dataset.labels, model.labels_),
        factors={name: top for name, top in factors.items() if top},
        tree=inline_svg(figures["levels"]) if len(by_level) > 1 else None,
        curves=inline_svg(figures["survival"]) if "survival" in figures else None,
        data={**map_data(findings), **_marker_data(findings), **_curve_data(model)},
        scripts=scripts,
        hashes=[base64.b64encode(hashlib.sha256(s.encode()).digest()).decode() for s in scripts],
    )


def _views(findings: Findings) -> list[dict[str, Any]]:
    """A row for each view, with those measures that the method has."""
    model, dataset = findings.model, findings.dataset
    weights = model.view_weights_
    measures = {
        "weight": None if weights is None else weights / np.sum(weights),
        "support": getattr(model, "view_support_", None),
        "influence": getattr(model, "view_influence_", None),
    }
    return [
        {
            "name": name,
            "features": dataset.views[v].shape[1],
            "samples": int(dataset.present[v].sum()),
            "filled": int(model.filled_cells_[v]),
            "preparation": verdict.preparation(model)[v],
            "variance": None if model.variance_ is None else model.variance_[v].tolist(),
            **{what: x[v] for what, x in measures.items() if x is not None and np.isfinite(x[v])},
        }
        for v, name in enumerate(dataset.view_names)
    ]


def _clusters(findings: Findings, labels: Array) -> list[dict[str, Any]]:
    """A row for each cluster of a level, with the reported clusters that its samples are in."""
    model, table = findings.model, findings.markers.table
    raised = table[table["auc"] > 0.5].sort_values("auc", ascending=False, kind="stable")
    stability = getattr(model, "stability_", None)
    reported = np.array_equal(labels, model.labels_)
    clusters = []
    for number, rows in sorted(pd.Series(labels).groupby(labels).indices.items()):
        shares = np.bincount(model.labels_[rows]) / len(rows)
        cluster: dict[str, Any] = {"number": int(number), "size": len(rows)}
        cluster["within"] = [(int(c), shares[c]) for c in np.argsort(-shares, kind="stable")[:8]]
        if reported:
            cluster["confidence"] = np.median(model.confidence_[rows])
            cluster["unsure"] = np.mean(model.confidence_[rows] < verdict.UNSURE_BELOW)
            cluster["stability"] = None if stability is None else stability[number]
            cluster["markers"] = raised[raised["cluster"] == number].head(_FEATURES_SHOWN)
        clusters.append(cluster)
    return clusters


def _confusion(labels: Array, clusters: Array) -> dict[str, Any]:
    """The scores, and the classes' counts in each cluster, ordered to lie along the diagonal."""
    known = labels != ""
    names, codes, _ = classes(labels[known])
    counts = np.zeros((len(names), clusters.max() + 1), int)
    np.add.at(counts, (codes, clusters[known]), 1)
    rows = sorted(zip(names, counts.tolist(), strict=True), key=lambda row: np.argmax(row[1]))
    return {"count": int(known.sum()), "scores": against_labels(labels, clusters), "rows": rows}


def _marker_data(findings: Findings) -> dict[str, Any]:
    table, best = findings.markers.table, findings.markers.best()
    short = {"log2_fold_change": "change", "mean_in_cluster": "inside", "mean_in_others": "outside"}
    listed = table.rename(columns=short).assign(key=[f"{v}:{column}" for v, column in table.index])
    return {
        "markers": listed.round({"auc": 3}).replace(np.nan, None).to_dict("records"),
        "heat": {
            "keys": [f"{v}:{column}" for v, column, *_ in best.index],
            "names": marker_names(best),
            "auc": best.round(2).replace(np.nan, None).to_numpy().tolist(),
        },
    }


def _curve_data(model: Any) -> dict[str, Any]:
    curves = {
        "evidence": sorted((model.k_evidence_ or {}).items()),
        "objective": enumerate(model.objective_, 1),
    }
    return {
        name: [[int(x), float(y)] for x, y in points if np.isfinite(y)]
        for name, points in curves.items()
    }

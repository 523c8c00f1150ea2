"""What the report's map needs: the samples' places, and every way to colour them.

A colouring is a short list of values, and each sample's place in that list. The samples are in
an order of which any start is a fair draw, so a colouring may stop early to keep the page small.
"""

import base64
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from coufc.core.dataset import Array
from coufc.core.matrices import to_dense
from coufc.explain.associations import as_variable
from coufc.explain.factors import factors
from coufc.explain.findings import Findings, levels
from coufc.explain.markers import own_values
from coufc.explain.sample_map import fair_order
from coufc.figures.groups import classes, group_colour, number_places

MOST_DRAWN = 100_000

_MOST_VALUES = 6_000_000  # of all markers and factors together
_FEWEST_DRAWN = 1000
_SHADES = 100
_GRID = 2**16 - 1

Colouring = dict[str, Any]


def map_data(findings: Findings) -> dict[str, Any]:
    model, dataset = findings.model, findings.dataset
    rows = fair_order(model.labels_)[:MOST_DRAWN]
    places = findings.places[rows] - findings.places[rows].min(axis=0)
    places = np.rint(places * _GRID / (places.max() or 1))
    scores, marked = factors(model), findings.markers.table.index.unique().sort_values()
    few = rows[: max(_FEWEST_DRAWN, _MOST_VALUES // (scores.shape[1] + len(marked)))]
    colourings = {
        **{f"k{k}": _clusters(labels[rows], places) for k, labels in levels(model).items()},
        "confidence": _numbers("Confidence", "Fit", model.confidence_[rows]),
        **{f"sample{at}": each for at, each in enumerate(_of_samples(findings, rows))},
        **{
            f"factor{at}": _numbers(name, "Factors", column.to_numpy()[few])
            for at, (name, column) in enumerate(scores.items())
        },
    }
    for v in marked.unique(level=0):
        values = own_values(dataset.views[v], few, findings.depths.get(v))
        names, view = dataset.features(v), dataset.view_names[v]
        for column in marked[marked.get_loc(v)].get_level_values(1):
            own = np.where(dataset.present[v, few], to_dense(values[:, [column]])[:, 0], np.nan)
            colourings[f"{v}:{column}"] = _numbers(f"{names[column]} ({view})", "Markers", own)
    return {
        "total": dataset.n_samples,
        "ids": dataset.samples[rows].tolist(),
        "x": _packed(places[:, 0]),
        "y": _packed(places[:, 1]),
        "colourings": colourings,
    }


def _of_samples(findings: Findings, rows: Array) -> Iterator[Colouring]:
    model, dataset, design = findings.model, findings.dataset, findings.design
    if np.any(outliers := getattr(model, "outliers_", False)):
        yield _classes("Outliers", "Fit", np.where(outliers, "outlier", "")[rows])
    for v, depth in findings.depths.items():
        yield _numbers(f"Depth of {dataset.view_names[v]}", "Fit", depth[rows])
    if dataset.labels is not None:
        yield _classes("Labels", "Samples", dataset.labels[rows], model.labels_[rows])
    for name in design.sheet:
        column = as_variable(name, design).iloc[rows]
        if column.dtype.kind == "f":
            yield _numbers(name, "Samples", column.to_numpy())
        else:
            yield _classes(name, "Samples", column.fillna("").to_numpy(str))


def _clusters(labels: Array, places: Array) -> Colouring:
    numbers = range(labels.max() + 1)
    return {
        "values": [f"cluster {number}" for number in numbers],
        "colours": [group_colour(number) for number in numbers],
        "codes": _packed(labels),
        "numbers": [[number, *at.tolist()] for number, at in number_places(places, labels).items()],
    }


def _classes(name: str, group: str, texts: Array, clusters: Array | None = None) -> Colouring:
    names, codes, colours = classes(texts, clusters)
    return {
        "name": name,
        "group": group,
        "values": names,
        "colours": colours,
        "codes": _packed(codes),
    }


def _numbers(name: str, group: str, numbers: Array) -> Colouring:
    """Many distinct numbers are rounded to the nearest percentile. A gap is past the list's end."""
    values = np.unique(numbers[np.isfinite(numbers)])
    if rounded := len(values) > _SHADES:
        values = values[np.linspace(0, len(values) - 1, _SHADES).round().astype(int)]
    codes = np.searchsorted((values[1:] + values[:-1]) / 2, numbers)
    return {
        "name": name,
        "group": group,
        "values": [float(f"{value:.{3 if rounded else 6}g}") for value in values.tolist()],
        "rounded": rounded,
        "codes": _packed(np.where(np.isfinite(numbers), codes, len(values))),
    }


def _packed(codes: Array) -> str:
    """All low bytes, then all high bytes, which compress well apart."""
    planes = codes.astype("<u2").view(np.uint8).reshape(-1, 2).T
    return base64.b64encode(zlib.compress(planes.tobytes(), 1)).decode()

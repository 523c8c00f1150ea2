"""A fitted model as plain values for the store, and back."""

import os
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from coufc import store
from coufc.core.dataset import Dataset
from coufc.factorise.solution import StopReason
from coufc.graph.joint import Metric
from coufc.methods import build, name_of
from coufc.normalise.scaling import Scaling
from coufc.stable.place import Stages

_TYPES: dict[str, Any] = {
    "scalings_": list[Scaling],
    "metrics_": list[Metric],
    "stages_": Stages,
    "stop_reason_": StopReason,
}
_NEW_IN_VERSION_2 = [
    *("structure_", "levels_", "stability_", "outliers_", "graph_", "coordinates_", "stages_"),
    *("preparation_", "view_support_", "view_influence_", "lone_views_", "confounded_batches_"),
]


def save(model: Any, path: str | os.PathLike[str]) -> None:
    name, settings = name_of(model), model.get_params()
    settings["dtype"] = np.dtype(model.dtype).name
    if isinstance(model.random_state, np.random.Generator | np.random.RandomState):
        settings["random_state"] = None
    fitted = {key: _plain(value) for key, value in vars(model).items() if key.endswith("_")}
    store.write(path, "model", {"method": name, "settings": settings, **fitted}, settings)


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model that ``save`` wrote, in this or any earlier release. Nothing is unpickled."""
    content = _migrated(store.read(path, "model"))
    model = build(content["method"], **content["settings"])
    fitted = (key for key in content if key.endswith("_"))
    vars(model).update({key: _typed(content[key], _TYPES.get(key)) for key in fitted})
    return model


def _migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Add what format version 1 lacks. Its StableCoUFC predicts as the other methods still do."""
    if content["method"] == "coufc":
        content["settings"].setdefault("start", "random")
    if content["method"] == "stable" and "stages_" not in content:
        content["lacking_"] = _NEW_IN_VERSION_2
    content.setdefault("n_features_in_", sum(v.shape[1] for v in content["references_"].views))
    return content


def _plain(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, Dataset):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return list(map(_plain, value)) if isinstance(value, list) else value


def _typed(value: Any, kind: Any) -> Any:
    """Undo ``_plain``, by the annotations of the dataclasses."""
    if value is None:
        return None
    if get_origin(kind) is UnionType:
        return _typed(value, get_args(kind)[0])
    if get_origin(kind) is list:
        return [_typed(item, get_args(kind)[0]) for item in value]
    if isinstance(kind, type) and is_dataclass(kind):
        hints = get_type_hints(kind)
        return kind(**{name: _typed(item, hints[name]) for name, item in value.items()})
    return StopReason(value) if kind is StopReason else value

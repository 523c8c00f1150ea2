"""A fitted model as plain values, for the store."""

import os
from dataclasses import asdict

import numpy as np

from coufc import store
from coufc.factorise.solution import StopReason
from coufc.graph.joint import Metric
from coufc.methods import build, name_of
from coufc.models.base import Estimator
from coufc.normalise.scaling import Scaling


def save_model(model: Estimator, path: str | os.PathLike[str]) -> None:
    settings = model.get_params()
    settings["dtype"] = np.dtype(model.dtype).name
    if isinstance(model.random_state, np.random.Generator | np.random.RandomState):
        settings["random_state"] = None
    fitted = {name: value for name, value in vars(model).items() if name.endswith("_")}
    fitted["scalings_"] = [asdict(scaling) for scaling in model.scalings_]
    fitted["metrics_"] = [asdict(metric) for metric in model.metrics_]
    store.write(path, "model", {"method": name_of(model), "settings": settings, **fitted}, settings)


def load_model(path: str | os.PathLike[str]) -> Estimator:
    content = store.read(path, "model")
    model = build(content["method"], **content["settings"])
    vars(model).update({name: value for name, value in content.items() if name.endswith("_")})
    model.scalings_ = [Scaling(**scaling) for scaling in content["scalings_"]]
    model.metrics_ = [Metric(**metric) for metric in content["metrics_"]]
    model.stop_reason_ = StopReason(content["stop_reason_"])
    return model

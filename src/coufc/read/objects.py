"""Take what a Python caller holds in memory as a data set."""

from typing import Any

from coufc.core.arrays import as_dataset
from coufc.core.dataset import Dataset


def to_dataset(views: Any, layer: str | None = None) -> Dataset:
    """Take all that `as_dataset` does, and an AnnData or a MuData as its file would be."""
    if not hasattr(views, "obs_names"):
        return as_dataset(views)
    from coufc.read.cells import as_text
    from coufc.read.match import match
    from coufc.read.parts import Contents, Part

    contents = Contents()
    for name, data in getattr(views, "mod", {"view1": views}).items():
        matrix = data.layers[layer] if layer in data.layers and layer else data.X
        part = Part(name, name, matrix, as_text(data.obs_names), as_text(data.var_names))
        split = data is views and "feature_types" in data.var
        contents.parts += (
            part.split_by_kind(as_text(data.var["feature_types"])) if split else [part]
        )
    return match(contents, complete=False)

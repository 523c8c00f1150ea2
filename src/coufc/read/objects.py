"""Take what a Python caller holds in memory as a data set."""

from typing import Any

from coufc.core.arrays import as_dataset
from coufc.core.dataset import Dataset
from coufc.core.errors import InputError


def to_dataset(views: Any, layer: str | None = None) -> Dataset:
    """Take all that `as_dataset` does, and an AnnData or a MuData as its file would be."""
    if not all(hasattr(type(views), part) for part in ("obs_names", "var_names")):
        if layer is not None:
            raise InputError(f"Only an AnnData or a MuData has layers, such as '{layer}'.")
        return as_dataset(views)
    from coufc.read.annotated import groups_of_object, split_modalities
    from coufc.read.match import match
    from coufc.read.parts import Options, Part

    home = f"the {type(views).__name__}"
    contents = split_modalities(groups_of_object(views), home, "view1", Options(layer=layer))
    parts = [part for part in contents.views if isinstance(part, Part)]
    return match(parts, contents, Options())

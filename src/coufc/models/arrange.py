"""Put samples, views and columns in the order in which a fit works on them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.models.checks import refuse_blank_samples
from coufc.read.objects import to_dataset


def reorder_samples(
    data: Dataset, graphs: list[csr_array] | None, order: Array
) -> tuple[Dataset, list[csr_array] | None, Array | slice]:
    """The samples and their graphs in that order, and the index that puts results back.

    Nothing is copied if they are in that order already.
    """
    if (np.diff(order) > 0).all():
        return data, graphs, slice(None)
    graphs = None if graphs is None else [graph[order][:, order] for graph in graphs]
    return data.take(order), graphs, np.argsort(order)


def with_columns(views: Any) -> Any:
    """Leave out the views of which a selector has kept nothing."""

    def is_kept(view: Any) -> bool:
        return getattr(view, "shape", ())[1:] != (0,)

    if hasattr(views, "ndim"):  # one matrix, even if it is a dict of cells
        return views
    if isinstance(views, Mapping):
        return {name: view for name, view in views.items() if is_kept(view)} or views
    return list(filter(is_kept, views)) or views if isinstance(views, list | tuple) else views


def match_views(views: Any, fitted: Dataset) -> Dataset:
    """Put new samples' views and columns in the fitted order.

    A list goes by position, with None for a view that all lack; anything else goes by name.
    """
    names = fitted.view_names
    views = [views] if hasattr(views, "ndim") and not hasattr(views, "obs") else with_columns(views)
    if isinstance(views, Sequence):
        if len(views) != len(names):
            raise InputError(
                f"The model has the views {names}, but {len(views)} were given. Put None in the "
                "place of a missing view, or pass a dict by name."
            )
        views = dict(zip(names, views, strict=True))
    if isinstance(views, Mapping):
        views = {name: view for name, view in views.items() if view is not None}
    new = to_dataset(views)
    if unknown := [name for name in new.view_names if name not in names]:
        raise InputError(f"The model has no view '{unknown[0]}'. Its views are {names}.")
    refuse_blank_samples(new)
    present = np.zeros((len(names), new.n_samples), bool)
    matrices: list[Matrix] = [csr_array((new.n_samples, view.shape[1])) for view in fitted.views]
    for source, name in enumerate(new.view_names):
        v, view = names.index(name), new.views[source]
        every = np.ones(fitted.views[v].shape[1], bool)
        columns = find_columns(
            name, view.shape, new.feature_names[source], fitted.feature_names[v], every
        )
        present[v] = new.present[source]
        in_order = np.array_equal(columns, np.arange(view.shape[1]))
        matrices[v] = view if in_order else view[:, columns]
    return Dataset(matrices, names, present, fitted.feature_names, new.sample_ids)


def find_columns(
    name: str, shape: tuple[int, ...], given: Array | None, fitted: Array | None, wanted: Array
) -> Array:
    """Where a new view has those fitted features that the mask ``wanted`` marks.

    They are found by name if there are both ``given`` and ``fitted`` names, else by position.
    """
    if given is None or fitted is None or np.array_equal(given, fitted):
        if shape[1:] != wanted.shape:
            raise InputError(
                f"View '{name}' has shape {shape}, but was fitted on {len(wanted)} features. "
                "Give the same features, with samples in rows."
            )
        return np.flatnonzero(wanted)
    places = {feature: column for column, feature in enumerate(given)}
    if lacking := [feature for feature in fitted[wanted] if feature not in places]:
        raise InputError(
            f"View '{name}' lacks {len(lacking)} of the model's features, the first being "
            f"'{lacking[0]}'. Add them, as empty columns if they were not measured."
        )
    if len(places) < len(given) or len(set(fitted)) < len(fitted):
        raise InputError(f"View '{name}' repeats feature names. Give them in the fitted order.")
    return np.array([places[feature] for feature in fitted[wanted]], int)

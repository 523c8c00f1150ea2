"""Check what users hand to an estimator."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.factorise.solution import Factors
from coufc.models.settings import require_number


def check_samples(
    dataset: Dataset,
    n_clusters: Any,
    handles_missing: bool,
    method: str,
    instead: str = "StableCoUFC or CoUFC",
) -> None:
    """Refuse too few samples, and missing views, for which it suggests the method ``instead``."""
    least = 3 if n_clusters == "auto" else max(2, n_clusters)
    if dataset.n_samples < least:
        raise InputError(
            f"n_clusters={n_clusters!r} needs at least {least} samples, but there are "
            f"{dataset.n_samples}. Ask for fewer clusters, and check that samples are in rows."
        )
    refuse_blank_samples(dataset)
    if not handles_missing and not dataset.present.all():
        v, row = np.argwhere(~dataset.present)[0]
        raise InputError(
            f"Sample '{dataset.samples[row]}' lacks the view '{dataset.view_names[v]}', and "
            f"{method} needs every view of every sample. Use {instead}, or keep only "
            "the complete samples (--complete, or `complete: true` in the config)."
        )


def check_batch(batch: Any, data: Dataset) -> Array:
    """Each sample's batch as text. A Series is matched by index if the samples have ids."""
    import pandas as pd

    if np.ndim(batch) != 1:
        raise InputError(
            f"batch is {type(batch).__name__}. Give a list with a value for each sample."
        )
    values = pd.Series(batch)
    if isinstance(batch, pd.Series) and data.sample_ids is not None:
        values = values.set_axis(values.index.map(str))
        if not np.array_equal(values.index, data.sample_ids):
            if values.index.has_duplicates:
                raise InputError("The index of batch repeats a sample id. Keep one row for each.")
            values = values.astype(object).reindex(data.sample_ids)
    if len(values) != data.n_samples:
        raise InputError(f"batch has {len(values)} values. Give one for each of {data.n_samples}.")
    if len(lacking := np.flatnonzero(values.isna() | (values == ""))):
        raise InputError(
            f"{len(lacking)} sample(s) have no batch, the first being "
            f"'{data.samples[lacking[0]]}'. Give each one, or leave them out."
        )
    codes, names = pd.factorize(values)
    # A column of whole numbers turns to floats on the way through many a table.
    whole = (int(x) if isinstance(x, float) and x.is_integer() else x for x in names.tolist())
    return np.array([str(name) for name in whole])[codes]


def check_view_weights(weights: Any, names: list[str]) -> Array:
    """A number for each view, from None, a list, or a dict in which unnamed views have 1."""
    weights = {} if weights is None else weights
    if isinstance(weights, Mapping):
        if unknown := [name for name in weights if name not in names]:
            raise InputError(f"A weight is given for '{unknown[0]}', but the views are {names}.")
        weights = [weights.get(name, 1) for name in names]
    if np.shape(weights) != (len(names),):
        raise InputError(f"view_weights={weights!r} is not allowed. Give one for each of {names}.")
    for name, weight in zip(names, weights, strict=True):
        require_number(f"view_weights['{name}']", weight)
    if not any(weights):
        raise InputError("All views have the weight 0. Give at least one a weight above it.")
    return np.array(weights, float)


def check_graphs(graphs: Any, data: Dataset) -> list[csr_array]:
    n = data.n_samples
    if not isinstance(graphs, list | tuple) or len(graphs) != len(data.views):
        raise InputError(f"graphs must be a list of {len(data.views)} sparse matrices, one a view.")
    checked = [csr_array(graph) for graph in graphs]
    for name, graph in zip(data.view_names, checked, strict=True):
        place = f"The graph of view '{name}'"
        if graph.shape != (n, n):
            raise InputError(f"{place} has shape {graph.shape}. It must be ({n}, {n}).")
        if not (np.isfinite(graph.data) & (graph.data >= 0)).all():
            raise InputError(f"{place} has negative or non-finite weights. Make them >= 0.")
    checked = [g if g.dtype.kind == "f" else g.astype(np.float64) for g in checked]
    for name, graph in zip(data.view_names, checked, strict=True):
        if np.abs((graph - graph.T).data).max(initial=0) > 1e-5 * graph.data.max(initial=0):
            raise InputError(f"The graph of view '{name}' is not symmetric. Pass W.maximum(W.T).")
    return checked


def check_init(init: Any, like: Factors) -> Factors:
    """Turn the user's starting factors into ``Factors`` of the same shapes as ``like``."""
    keys = [field.name for field in fields(Factors)]
    if not isinstance(init, Mapping) or set(init) != set(keys):
        raise InputError(f"init must be a dict with the keys {', '.join(keys)}.")
    for key in keys:
        given, needed = init[key], getattr(like, key)
        given, needed = ([given], [needed]) if key == "shared" else (given, needed)
        shapes, needed_shapes = [np.shape(a) for a in given], [a.shape for a in needed]
        if shapes != needed_shapes:
            raise InputError(f"init['{key}'] has shapes {shapes}. They must be {needed_shapes}.")
        if not all((np.isfinite(a) & np.greater_equal(a, 0)).all() for a in given):
            raise InputError(f"init['{key}'] has negative or non-finite values. Make them >= 0.")
    return Factors(np.asarray(init["shared"]), *(list(map(np.asarray, init[k])) for k in keys[1:]))


def refuse_blank_samples(dataset: Dataset) -> None:
    blank = np.flatnonzero(~dataset.present.any(axis=0))
    if len(blank):
        raise InputError(
            f"{len(blank)} sample(s) lack every view, the first being "
            f"'{dataset.samples[blank[0]]}'. Remove them."
        )

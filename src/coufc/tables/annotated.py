"""Put a fit into an AnnData or a MuData, where scanpy and muon look for it."""

import warnings
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, eye_array, issparse

from coufc.core.atomic import atomic_path
from coufc.core.dataset import Array, Dataset
from coufc.explain.design import ANNOTATED, Design
from coufc.explain.findings import levels
from coufc.read.cells import as_text
from coufc.read.parts import import_extra


def annotate(data: Any, model: Any, dataset: Dataset, key: str = "coufc") -> None:
    """Write in place. Samples and features that the fit left out get gaps."""
    rows = _positions(dataset.samples, data.obs_names)

    def categories(labels: Array) -> pd.Categorical:
        names = np.arange(labels.max() + 1).astype(str)
        return pd.Categorical.from_codes(np.r_[labels, -1][rows], names)

    earlier = [f"{key}_k{k}" for k in data.uns.get(key, {}).get("levels", ())]
    data.obs.drop(columns=earlier, errors="ignore", inplace=True)
    for name in (key, *earlier):
        data.uns.pop(f"{name}_colors", None)  # scanpy's, for another number of clusters
    data.obs[key] = categories(model.labels_)
    data.obs[f"{key}_confidence"] = _spread(model.confidence_, rows)
    if hasattr(model, "outliers_"):
        data.obs[f"{key}_outlier"] = np.r_[model.outliers_, False][rows]
    for k, labels in levels(model).items():
        data.obs[f"{key}_k{k}"] = categories(labels)
    data.obsm[f"X_{key}"] = _spread(model.embedding_, rows)
    params = {"method": "umap", "use_rep": f"X_{key}", "metric": "euclidean"}
    data.uns[key] = {"params": params, "levels": list(levels(model))}
    if hasattr(model, "graph_"):
        pick = eye_array(dataset.n_samples + 1, dataset.n_samples, format="csr")[rows]
        graph = csr_matrix(pick @ model.graph_ @ pick.T, dtype=np.float32)
        data.obsp[f"{key}_connectivities"] = graph / (graph.max() or 1)
        data.uns[key]["params"]["n_neighbors"] = max(2, graph.nnz // len(rows))
        for part in ("connectivities", "distances"):  # scanpy wants both keys, but not both graphs
            data.uns[key][f"{part}_key"] = f"{key}_{part}"
    if hasattr(model, "shared_"):
        _add_loadings(data, model, dataset, key)


def obs_sheet(data: Any, dataset: Dataset) -> pd.DataFrame:
    """`obs` as a sheet for the data set. A MuData's modalities fill in what the whole lacks."""
    sheet = pd.DataFrame(index=range(dataset.n_samples))
    for part in (data, *getattr(data, "mod", {}).values()):
        rows = _positions(dataset.samples, part.obs_names)
        sheet = sheet.combine_first(part.obs[rows >= 0].set_axis(rows[rows >= 0]).astype(object))
    return sheet.set_axis(dataset.samples)


def annotated_name(files: Sequence[Path], dataset: Dataset) -> str:
    """The name of the file to write. Refuses now if a library for it is missing."""
    single = (
        files[0].suffix.lower() == ".h5ad" if _is_one_object(files) else len(dataset.views) == 1
    )
    import_extra("anndata" if single else "mudata", "anndata", "--annotate")
    return "annotated.h5ad" if single else "annotated.h5mu"


def earlier_annotated(folder: Path) -> list[str]:
    """The annotated files there that hold a fit. Users give their own data this name too."""

    def holds_fit(path: Path) -> bool:
        with suppress(OSError), h5py.File(path, locking=False) as file:
            return "uns/coufc" in file
        return False

    return [name for name in ("annotated.h5ad", "annotated.h5mu") if holds_fit(folder / name)]


def write_annotated(
    model: Any, dataset: Dataset, design: Design, files: Sequence[Path], folder: Path
) -> None:
    """Write the fit and the sheet into a copy of the one input file, or beside the views."""
    path = folder / annotated_name(files, dataset)
    library = import_module("anndata" if path.suffix == ".h5ad" else "mudata")
    with warnings.catch_warnings(action="ignore"):  # on their own future defaults
        if _is_one_object(files):
            data = getattr(library, f"read_{path.suffix[1:]}")(files[0])
        elif len(dataset.views) == 1:
            data = _as_anndata(dataset, 0)
        else:
            names = enumerate(dataset.view_names)
            data = library.MuData({_key(name): _as_anndata(dataset, v) for v, name in names})
        rows = _positions(dataset.samples, data.obs_names)
        for name, column in design.sheet.reset_index(drop=True).reindex(rows).items():
            if _key(name) not in data.obs:
                numeric = pd.api.types.is_numeric_dtype(column)
                data.obs[_key(name)] = column.to_numpy() if numeric else pd.Categorical(column)
        annotate(data, model, dataset)
        with atomic_path(path) as partial:
            data.write(partial)


def _add_loadings(data: Any, model: Any, dataset: Dataset, key: str) -> None:
    """For the shared factors, on each modality and on the whole."""
    parts = getattr(data, "mod", {})
    name, width = f"{key}_loadings", model.shared_.shape[1]
    for part in [*parts.values()] or [data]:
        part.varm[name] = np.full((part.n_vars, width), np.nan, np.float32)
    for v, view in enumerate(dataset.view_names):
        part = parts[view if view in parts else _key(view)] if parts else data
        own = as_text(part.var.get("feature_types", [])) == view
        columns = np.flatnonzero(own) if own.any() else slice(None)
        at = _positions(dataset.features(v), part.var_names[columns])
        part.varm[name][columns] = _spread(model.shared_bases_[v], at)
    if parts and data.n_vars == sum(part.n_vars for part in parts.values()):
        data.varm[name] = np.vstack([part.varm[name] for part in parts.values()])


def _positions(ours: Array, theirs: pd.Index) -> Array:
    """Where each of their names is among ours, or -1. Repeats are paired in order."""

    def counted(names: Array) -> pd.MultiIndex:
        return pd.MultiIndex.from_arrays([names, pd.Series(names).groupby(names).cumcount()])

    found = counted(ours).get_indexer(counted(as_text(theirs)))
    renamed = len(ours) == len(theirs) and found.min() < 0  # as row numbers from 0 are
    return np.arange(len(ours)) if renamed else found


def _spread(values: Array, positions: Array) -> Array:
    return np.insert(values.astype(np.float32), len(values), np.nan, axis=0)[positions]


def _is_one_object(files: Sequence[Path]) -> bool:
    return len(files) == 1 and files[0].suffix.lower() in ANNOTATED


def _as_anndata(dataset: Dataset, v: int) -> Any:
    from anndata import AnnData

    rows = np.flatnonzero(dataset.present[v])
    values = dataset.views[v][rows]
    return AnnData(
        csr_matrix(values) if issparse(values) else values,
        pd.DataFrame(index=dataset.samples[rows]),
        pd.DataFrame(index=dataset.features(v)),
    )


def _key(name: str) -> str:
    return name.replace("/", "_")  # which HDF5 would take for a folder

"""Load AnnData and MuData, from a file or from memory, and only the matrices that are used."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd
from scipy import sparse

from coufc.core.dataset import Matrix
from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_text
from coufc.read.limits import need_nodes
from coufc.read.parts import Contents, Labels, Options, Part, import_extra, listing


@dataclass
class Modality:
    obs: pd.DataFrame
    layers: dict[str, Callable[[], tuple[Matrix, pd.DataFrame]]]  # each gives a matrix and its var


Modalities = dict[str | None, Modality]  # under None, an AnnData, or a MuData's own obs


def modalities_of_object(data: Any) -> Modalities:
    def load(matrix: Any, var: pd.DataFrame) -> tuple[Matrix, pd.DataFrame]:
        matrix = matrix.to_memory() if hasattr(matrix, "to_memory") else matrix  # backed by a file
        return matrix if sparse.issparse(matrix) else np.asarray(matrix), var

    def modality(own: Any) -> Modality:
        found = {} if own.raw is None else {"raw": (own.raw.X, own.raw.var)}
        found |= {name: (matrix, own.var) for name, matrix in [*own.layers.items(), ("X", own.X)]}
        keys = [name for name, (x, var) in found.items() if name and x is not None and len(var)]
        return Modality(own.obs, {name: partial(load, *found[name]) for name in keys})

    if not hasattr(data, "mod"):
        return {None: modality(data)}
    return {None: Modality(data.obs, {})} | {name: modality(own) for name, own in data.mod.items()}


@contextmanager
def modalities_of_file(path: Path) -> Iterator[Modalities]:
    anndata = import_extra("anndata", "anndata", f"Reading {path}")

    def read(node: Any) -> Any:
        need_nodes(node)
        return anndata.io.read_elem(node)

    def load(group: Any, place: str) -> tuple[Matrix, pd.DataFrame]:
        return read(group[place]), read(group["raw/var" if place == "raw/X" else "var"])

    def modality(group: Any) -> Modality:
        places = {"raw": "raw/X"} | {key: f"layers/{key}" for key in group.get("layers", ())}
        layers: dict[str, Any] = {}
        for name, place in (places | {"X": "X"}).items():
            node = group.get(place)
            shape = None if node is None else node.attrs.get("shape", getattr(node, "shape", [1]))
            if shape is not None and all(shape):
                layers[name] = partial(load, group, place)
        return Modality(read(group["obs"]), layers)

    with h5py.File(path, "r", locking=False) as file, warnings.catch_warnings(action="ignore"):
        if "mod" in file:
            order = as_text(file["mod"].attrs.get("mod-order", [])).tolist()
            found: Modalities = {None: Modality(read(file["obs"]), {})} if "obs" in file else {}
            keys = [key for key in dict.fromkeys([*order, *file["mod"]]) if key in file["mod"]]
            yield found | {key: modality(file["mod"][key]) for key in keys}
        elif "encoding-type" in file.attrs:
            yield {None: modality(file)}
        else:  # before anndata 0.8, the parts did not say how they are stored
            need_nodes(file)
            file.close()
            yield modalities_of_object(anndata.read_h5ad(path))


def read_annotated(path: Path, name: str, options: Options) -> Contents:
    with modalities_of_file(path) as found:
        return split_modalities(found, str(path), name, options)


def split_modalities(found: Modalities, home: str, name: str, options: Options) -> Contents:
    contents, is_single = Contents(), list(found) == [None]
    layers = listing(sorted({layer for own in found.values() for layer in own.layers})) or "none"
    if options.layer and not any(options.layer in own.layers for own in found.values()):
        raise InputError(
            f"{home} has no layer '{options.layer}'. Choose with --layer among: {layers}."
        )
    for key, own in found.items():
        source = home if key is None else f"'{key}' in {home}"
        ids = as_text(own.obs.index)
        _add_labels(contents, own.obs, source, key, options)
        if key is None and not is_single:
            contents.order = ids
        elif key in (set(options.select) & set(found) or found):
            layer = options.layer if options.layer in own.layers else "X"
            if layer not in own.layers:
                contents.notes.append(f"{source}: left out, as it has no X.")
                continue
            matrix, var = own.layers[layer]()
            parts = [Part(key or name, source, matrix, ids, as_text(var.index))]
            if is_single and "feature_types" in var:  # as read from Cell Ranger
                parts = parts[0].split_by_kind(as_text(var["feature_types"]))
            contents.views += parts
            taken = "the view" if len(parts) == 1 else "a view for each of its feature_types"
            contents.notes.append(f"{source}: took {layer} as {taken}.")
    if not contents.views:
        raise InputError(f"{home} has no X. Choose with --layer among: {layers}.")
    return contents


def read_obs(path: Path) -> pd.DataFrame:
    """The ids, then all of obs. A modality's is rna:donor, and also donor where they all agree."""
    with modalities_of_file(path) as found:
        frames = [own.obs.add_prefix(f"{key}:" if key else "") for key, own in found.items()]
    obs = pd.concat(frames, axis=1).astype(object)
    obs = obs.loc[:, ~obs.columns.duplicated()].copy()
    for name in dict.fromkeys(
        name for own in found.values() for name in own.obs if name not in obs
    ):
        twins = obs.filter([f"{key}:{name}" for key in found]).to_numpy()
        merged = twins[np.arange(len(twins)), pd.notna(twins).argmax(axis=1)]
        if (twins[pd.notna(twins)] == merged.repeat(pd.notna(twins).sum(axis=1))).all():
            obs[name] = merged
    return obs.reset_index(names="obs_names", allow_duplicates=True)


def _add_labels(
    contents: Contents, obs: pd.DataFrame, source: str, view: str | None, options: Options
) -> None:
    columns = [str(column) for column, dtype in obs.dtypes.items() if dtype.kind != "f"]
    contents.annotations += columns
    if options.label_name:  # MuData calls a modality's column rna:cell_type
        columns = [c for c in obs if options.label_name in (c, f"{view}:{c}")]
    else:
        columns = [column for column in columns if names.means(column, names.CLASS)]
    if len(columns) == 1:
        classes, ids = as_classes(obs[columns[0]]), as_text(obs.index)
        where = f"obs['{columns[0]}'] of {source}"
        contents.labels.append(Labels(where, classes, [ids], options.label_name or columns[0]))
    elif columns and not options.sample_counts:
        contents.notes.append(
            f"{source}: to score against one of {listing(columns)}, name it with --labels."
        )

"""Load AnnData and MuData, from a file or from memory, and only the matrices that are used.

A file is a tree of HDF5 groups. An object is given the same paths, so that one route reads both.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import pandas as pd

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_text
from coufc.read.limits import need_nodes
from coufc.read.parts import Contents, Labels, Options, Part, import_extra, listing

Groups = dict[str | None, Any]  # the whole under None, then each modality of a MuData


def groups_of_object(data: Any) -> Groups:
    if hasattr(data, "mod"):
        modalities = {name: groups_of_object(own)[None] for name, own in data.mod.items()}
        return {None: {"obs": data.obs}} | modalities
    group = {"obs": data.obs, "var": data.var, "X": data.X, "layers": data.layers}
    return {
        None: group
        | ({"raw/X": data.raw.X, "raw/var": data.raw.var} if data.raw is not None else {})
    }


@contextmanager
def _groups_of_file(path: Path) -> Iterator[Groups]:
    anndata = import_extra("anndata", "anndata", f"Reading {path}")
    with h5py.File(path, "r", locking=False) as file, warnings.catch_warnings(action="ignore"):
        if "mod" in file or "encoding-type" in file.attrs:
            modalities = file.get("mod", {})
            order = as_text(modalities.attrs.get("mod-order", [])).tolist() if modalities else []
            yield {None: file} | {
                k: modalities[k] for k in [*order, *modalities] if k in modalities
            }
        else:  # before anndata 0.8, the parts did not say how they are stored
            need_nodes(file)
            file.close()
            yield groups_of_object(anndata.read_h5ad(path))


def _loaded(node: Any) -> Any:
    if isinstance(node, h5py.HLObject):
        from anndata.io import read_elem

        need_nodes(node)
        return read_elem(node) if "encoding-type" in node.attrs else node[()]
    return node.to_memory() if hasattr(node, "to_memory") else node


def _layers(group: Any) -> dict[str, Any]:
    """The matrices that hold anything, not yet loaded."""
    found = {"raw": group.get("raw/X"), **group.get("layers", {}), "X": group.get("X")}
    return {name: node for name, node in found.items() if name and _has_cells(node)}


def _has_cells(node: Any) -> bool:
    shape = node.attrs.get("shape", [1]) if isinstance(node, h5py.Group) else np.shape(node)
    return bool(np.ndim(shape) and len(shape) and all(shape))


def read_annotated(path: Path, name: str, options: Options) -> Contents:
    with _groups_of_file(path) as groups:
        return split_modalities(groups, str(path), name, options)


def split_modalities(groups: Groups, home: str, name: str, options: Options) -> Contents:
    contents, is_single = Contents(), len(groups) == 1
    known = sorted({layer for group in groups.values() for layer in _layers(group)})
    choose = f"Choose with --layer among: {listing(known) or 'none'}."
    if options.layer not in (None, *known):
        raise InputError(f"{home} has no layer '{options.layer}'. {choose}")
    for key, group in groups.items():
        source, layers = home if key is None else f"'{key}' in {home}", _layers(group)
        layer = options.layer if options.layer in layers else "X"
        obs = _loaded(group.get("obs", pd.DataFrame()))
        ids = as_text(obs.index)
        _add_labels(contents, obs, source, key, options)
        if key is None and not is_single:
            contents.order = ids
        elif layer not in layers:
            contents.notes.append(f"{source}: left out, as it has no X.")
        elif key in (set(options.select) & set(groups) or groups):
            var = _loaded(group["raw/var" if layer == "raw" else "var"])
            part = Part(key or name, source, _loaded(layers[layer]), ids, as_text(var.index))
            kinds = var.get("feature_types", []) if is_single else []  # as read from Cell Ranger
            contents.views += (parts := part.split_by_kind(as_text(kinds)))
            taken = "the view" if len(parts) == 1 else "a view for each of its feature_types"
            contents.notes.append(f"{source}: took {layer} as {taken}.")
    if not contents.views:
        raise InputError(f"{home} has no X. {choose}")
    return contents


def read_obs(path: Path) -> pd.DataFrame:
    """The ids, then all of obs. A modality's is rna:donor, and also donor where they all agree."""
    with _groups_of_file(path) as groups:
        frames = {key: _loaded(group["obs"]) for key, group in groups.items() if "obs" in group}
    named = [own.add_prefix(f"{key}:" if key else "") for key, own in frames.items()]
    obs = pd.concat(named, axis=1).astype(object)
    obs = obs.loc[:, ~obs.columns.duplicated()].copy()
    for name in dict.fromkeys(name for own in frames.values() for name in own if name not in obs):
        twins = obs.filter([f"{key}:{name}" for key in frames])
        merged = twins.to_numpy()[range(len(obs)), twins.notna().to_numpy().argmax(axis=1)]
        if (twins.eq(merged, axis=0) | twins.isna()).all(axis=None):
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

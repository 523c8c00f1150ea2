"""Read AnnData (.h5ad) and MuData (.h5mu), loading only the matrices that are used."""

from pathlib import Path
from typing import Any

import h5py
import pandas as pd

from coufc.core.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_text
from coufc.read.parts import Contents, Labels, Options, Part, import_extra, listing


def read_annotated(path: Path, name: str, options: Options) -> Contents:
    read = import_extra("anndata.io", "anndata", path).read_elem
    contents = Contents()
    with h5py.File(path, "r", locking=False) as file:
        groups = {name: file}
        if "mod" in file:
            order = as_text(file["mod"].attrs.get("mod-order", list(file["mod"])))
            groups = {str(key): file["mod"][key] for key in order}
            if "obs" in file:
                _add_labels(contents, read(file["obs"]), str(path), "", options)
        if options.layer and not any(_layer(group, options.layer) for group in groups.values()):
            layers = {layer for group in groups.values() for layer in group.get("layers", ())}
            raise InputError(
                f"{path} has no layer '{options.layer}'. Choose with --layer among: "
                f"{listing(['X', *sorted(layers)])}."
            )
        for view, group in groups.items():
            source = str(path) if group is file else f"'{view}' in {path}"
            samples = read(group["obs"])
            _add_labels(contents, samples, source, view, options)
            if view not in (set(options.select) & set(groups) or groups):
                continue
            layer = options.layer if options.layer and _layer(group, options.layer) else "X"
            if not _layer(group, layer):
                own = listing(group.get("layers", ())) or "none"
                raise InputError(f"{source} has no X. Choose with --layer among: {own}.")
            features = read(group["raw/var" if _layer(group, layer) == "raw/X" else "var"])
            matrix = read(group[_layer(group, layer)])
            ids = as_text(samples.index)
            parts = [Part(view, source, matrix, ids, as_text(features.index))]
            if group is file and "feature_types" in features:  # as read from Cell Ranger
                parts = parts[0].split_by_kind(as_text(features["feature_types"]))
            contents.parts += parts
            taken = "the view" if len(parts) == 1 else "a view for each of its feature_types"
            contents.notes.append(f"{source}: took {_layer(group, layer)} as {taken}.")
    return contents


def _layer(group: Any, layer: str) -> str | None:
    """Where a group keeps a layer, if it has it."""
    places = {"X": ["X"], "raw": ["layers/raw", "raw/X"]}.get(layer, [f"layers/{layer}"])
    return next((place for place in places if place in group), None)


def _add_labels(
    contents: Contents, samples: pd.DataFrame, source: str, view: str, options: Options
) -> None:
    columns = [column for column in samples if samples[column].dtype.kind != "f"]
    contents.annotations += columns
    if options.label_name:  # MuData calls a modality's column rna:cell_type
        columns = [c for c in samples if options.label_name in (c, f"{view}:{c}")]
    else:
        columns = list(filter(names.names_label_column, columns))
    if len(columns) == 1:
        classes, ids = as_classes(samples[columns[0]]), as_text(samples.index)
        where = f"obs['{columns[0]}'] of {source}"
        contents.labels.append(Labels(where, classes, ids, options.label_name or columns[0]))
    elif columns and not options.sample_counts:
        contents.notes.append(
            f"{source}: to score against one of {listing(columns)}, name it with --labels."
        )

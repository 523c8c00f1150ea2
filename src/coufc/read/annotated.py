"""Read AnnData (.h5ad) and MuData (.h5mu), loading only the matrices that are used."""

from pathlib import Path
from typing import Any

import h5py
import pandas as pd

from coufc.errors import InputError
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
                contents.labels += _labels(read(file["obs"]), str(path), options)
        if options.layer and not any(_layer(group, options.layer) for group in groups.values()):
            layers = {layer for group in groups.values() for layer in group.get("layers", ())}
            raise InputError(
                f"{path} has no layer '{options.layer}'. Choose with --layer among: "
                f"{listing(['X', *sorted(layers)])}."
            )
        for view, group in groups.items():
            source = str(path) if group is file else f"'{view}' in {path}"
            layer = options.layer if options.layer and _layer(group, options.layer) else "X"
            if not _layer(group, layer):
                own = listing(group.get("layers", ())) or "none"
                raise InputError(f"{source} has no X. Choose with --layer among: {own}.")
            samples = read(group["obs"])
            features = read(group["raw/var" if _layer(group, layer) == "raw/X" else "var"])
            matrix = read(group[_layer(group, layer)])
            ids = as_text(samples.index)
            contents.parts.append(Part(view, source, matrix, ids, as_text(features.index)))
            contents.labels += _labels(samples, source, options)
            contents.notes.append(f"{source}: took {_layer(group, layer)} as the view.")
    return contents


def _layer(group: Any, layer: str) -> str | None:
    """Where a group keeps a layer, if it has it."""
    places = {"X": ["X"], "raw": ["layers/raw", "raw/X"]}.get(layer, [f"layers/{layer}"])
    return next((place for place in places if place in group), None)


def _labels(samples: pd.DataFrame, source: str, options: Options) -> list[Labels]:
    if options.label_name:
        columns = [column for column in samples if column == options.label_name]
    else:
        columns = [
            column
            for column in samples
            if names.names_label_column(column) and samples[column].dtype.kind != "f"
        ]
    ids = as_text(samples.index)
    return [
        Labels(f"obs['{column}'] of {source}", as_classes(samples[column]), ids, column)
        for column in columns
        if len(columns) == 1
    ]

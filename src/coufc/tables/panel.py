"""Write a selection: the ranked features, and the reduced views in files that read back."""

import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.io import mmwrite
from scipy.sparse import issparse

from coufc.core.atomic import atomic_path
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import to_dense
from coufc.tables.safe import write_table

FEATURES = "features.csv"
_MOST_TABLE_CELLS = 10_000_000  # a sparse view with more stays sparse
_EXACT_UP_TO = 2**53


class ViewFiles(NamedTuple):
    """A view is written as the table, or as the matrix with its two lists of names."""

    table: str
    matrix: str
    samples: str
    features: str


def view_files(dataset: Dataset) -> list[ViewFiles]:
    """The files that each view may take, under names that are safe and distinct on any system."""
    stems = [re.sub(r"[^\w-]+", "_", name).strip("_-")[:60] for name in dataset.view_names]
    if not all(stems) or len({stem.casefold() for stem in stems}) < len(stems):
        stems = [f"{number}-{stem}".rstrip("-") for number, stem in enumerate(stems, 1)]
    endings = ("csv", "mtx", "samples", "features")
    return [ViewFiles(*(f"views/{stem}.{ending}" for ending in endings)) for stem in stems]


def write_selection(selector: Any, dataset: Dataset, folder: Path) -> str:
    """Write the files for a fitted selector, and say how many features each view kept."""
    reduced = selector.transform(dataset)
    for v, files in enumerate(view_files(dataset)):
        rows = np.flatnonzero(reduced.present[v])
        written = _write_view(
            reduced.views[v][rows], reduced.samples[rows], reduced.features(v), folder, files
        )
        for stale in set(files) - set(written):  # of an earlier selection
            (folder / stale).unlink(missing_ok=True)
    table = pd.DataFrame(selector.selected_features(), columns=["view", "feature", "score"])
    table.insert(2, "rank", range(1, len(table) + 1))
    write_table(table, folder / FEATURES, float_format="%.6g")
    counts = ", ".join(
        f"{name} {kept.sum():,} of {len(kept):,}"
        for name, kept in zip(dataset.view_names, selector.get_support(), strict=True)
    )
    return f"{len(table):,} features: {counts}"


def _write_view(
    view: Matrix, samples: Array, features: Array, folder: Path, files: ViewFiles
) -> tuple[str, ...]:
    if not len(features):
        return ()
    if issparse(view) and len(samples) * len(features) > _MOST_TABLE_CELLS:
        with atomic_path(folder / files.matrix) as partial:
            mmwrite(partial, view.T, symmetry="general")
        for file, names in ((files.samples, samples), (files.features, features)):
            with atomic_path(folder / file) as partial:
                lines = (re.sub(r"[\t\r\n]", " ", name) + "\n" for name in names)
                partial.write_text("".join(lines), "utf-8")
        return files[1:]
    values = to_dense(view)
    if (
        values.dtype.kind == "f"
        and ((values == values.round()) & (abs(values) < _EXACT_UP_TO)).all()
    ):
        values = values.astype(np.int64)
    table = pd.DataFrame(values, columns=features)
    table.insert(0, "sample", samples, allow_duplicates=True)
    write_table(table, folder / files.table)
    return (files.table,)

"""Keep known classes out of the features, where no usual name gave them away."""

from collections.abc import Collection

import numpy as np
from scipy import sparse

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.core.matrices import to_dense
from coufc.read import names
from coufc.read.cells import as_classes, as_numbers
from coufc.read.parts import Part, listing


def remove_class_columns(dataset: Dataset, parts: list[Part], wanted: Collection[str]) -> None:
    tables = [view for view, part in enumerate(parts) if part.grid]
    if dataset.labels is None and len(tables) > 1:
        dataset.labels = _classes_in_every_table(dataset, tables, wanted)
    if dataset.labels is None:
        return
    for view, matrix in enumerate(dataset.views):
        features = dataset.feature_names[view]
        known = np.flatnonzero(dataset.present[view] & (dataset.labels != ""))
        kept = np.ones(matrix.shape[1], dtype=bool)
        for column in _copies_of_labels(matrix, known, dataset.labels[known]):
            kept[column] = _is_asked_for(dataset.features(view)[column], wanted)
        if kept.any() and not kept.all():
            dataset.notes.append(
                f"{parts[view].source}: left out column {listing(dataset.features(view)[~kept])}, "
                "which holds the labels."
            )
            rest = matrix[:, kept]
            dataset.views[view] = rest if sparse.issparse(rest) else np.ascontiguousarray(rest)
            dataset.feature_names[view] = None if features is None else features[kept]


def _is_asked_for(feature: str, wanted: Collection[str]) -> bool:
    """By its name, or as a category such as stage=II."""
    return feature in wanted or "=" in feature


def _copies_of_labels(matrix: Matrix, rows: Array, labels: Array) -> list[int]:
    """The columns that equal the labels of these rows, or number the same classes otherwise."""
    classes, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    if not 1 < len(classes) <= len(rows) / 2:
        return []
    columns = np.arange(matrix.shape[1])
    for at in np.linspace(0, len(rows) - 1, 30, dtype=int):  # a few rows rule out most columns
        own, first = to_dense(matrix[rows[[at, firsts[codes[at]]]]])[:, columns]
        columns = columns[own == first]
    numbers = to_dense(matrix[rows[firsts]][:, columns]).astype(float)
    distinct = (np.diff(np.sort(numbers, axis=0), axis=0) > 0).all(axis=0)
    spelt, _ = as_numbers(classes)
    copies = []
    for column, own in zip(columns[distinct], numbers.T[distinct], strict=True):
        # Among the features, a mark that tells two classes apart may well be a real one.
        telling = len(classes) > 2 or column in (0, matrix.shape[1] - 1)
        alike = (telling and not (own % 1).any()) or np.array_equal(own, spelt)
        if alike and np.array_equal(to_dense(matrix[:, [column]])[rows, 0], own[codes]):
            copies.append(int(column))
    return copies


def _classes_in_every_table(
    dataset: Dataset, tables: list[int], wanted: Collection[str]
) -> Array | None:
    """A first or last column of a few whole numbers that otherwise different tables all have."""
    views = [dataset.views[view] for view in tables]
    if not dataset.present[tables].all() or any(view.shape[1] < 2 for view in views):
        return None
    for column, inner in ((-1, -2), (0, 1)):
        cells = views[0][:, column]
        if (
            all(np.array_equal(view[:, column], cells) for view in views[1:])
            and not any(np.array_equal(view[:, inner], views[0][:, inner]) for view in views[1:])
            and not (cells % 1).any()
            and 1 < len(np.unique(cells)) <= len(cells) / 4
        ):
            side, name = "last" if column else "first", dataset.features(tables[0])[column]
            if _is_asked_for(name, wanted):
                continue
            if not name.isdigit() and not names.means(name, names.KIND):
                raise InputError(
                    f"The {side} column, '{name}', is the same in every table, and could hold "
                    f"known classes. Add --labels '{name}' if it does, --features '{name}' to keep "
                    f"it in every view, or --drop '{name}'."
                )
            dataset.notes.append(f"Took the {side} column, the same in every table, as labels.")
            return as_classes(cells)
    return None

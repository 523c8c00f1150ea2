"""Line up the parts of all files, and their labels, sample by sample."""

import re

import numpy as np
import pandas as pd
from scipy import sparse

from coufc.core.arrays import align, as_dataset, place_rows
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.core.matrices import to_dense
from coufc.read.cells import as_classes, as_numbers, is_number, is_whole
from coufc.read.parts import Contents, Labels, Part, listing

_PUNCTUATION = re.compile(r"[ ._]")
_BLOCK_ROWS = 256


def match(contents: Contents, complete: bool) -> Dataset:
    parts, notes = contents.parts, contents.notes
    for part in parts:
        _refuse_duplicates(part)
    file_order = _match_by_position(parts, notes)
    dataset = _place(parts, notes)
    _refuse_split_samples(dataset, parts)
    if contents.labels:
        dataset.labels = _merge_labels(contents.labels, dataset, file_order, notes)
    _remove_class_columns(dataset, parts)
    return _keep_samples(dataset, complete)


def _refuse_duplicates(part: Part) -> None:
    if part.ids is None:
        return
    for row in np.flatnonzero(pd.Index(part.ids).duplicated())[:1]:
        earlier = np.flatnonzero(part.ids == part.ids[row])[0]
        raise InputError(
            f"{part.source}: duplicate id '{part.ids[row]}', for samples {earlier + 1} and "
            f"{row + 1}. Give each sample an id of its own."
        )


def _refuse_split_samples(dataset: Dataset, parts: list[Part]) -> None:
    """Two ids that differ only in case or punctuation, and are never in one file, are a slip."""
    if dataset.sample_ids is None:
        return
    seen: dict[str, int] = {}
    for row in np.flatnonzero(~dataset.present.all(axis=0)).tolist():
        twin = seen.setdefault(_PUNCTUATION.sub("-", dataset.sample_ids[row].casefold()), row)
        first, second = dataset.present[:, twin], dataset.present[:, row]
        if first.any() and second.any() and not (first & second).any():
            raise InputError(
                f"'{dataset.sample_ids[twin]}' in {parts[first.argmax()].source} and "
                f"'{dataset.sample_ids[row]}' in {parts[second.argmax()].source} look like one "
                "sample. Spell its id the same way in every file, or give two samples ids that "
                "differ in more than case and punctuation."
            )


def _match_by_position(parts: list[Part], notes: list[str]) -> Array | None:
    """Make sure that parts without ids line up. Return the order of ids, if all files share one."""
    named = [part for part in parts if part.ids is not None]
    unnamed = [part for part in parts if part.ids is None]
    in_step = all(np.array_equal(part.ids, named[0].ids) for part in named)  # type: ignore[arg-type]
    order = named[0].ids if named and in_step else None
    if not unnamed:
        return order
    if not in_step:
        raise InputError(
            f"{unnamed[0].source} has no sample ids, and the files that have ids differ in their "
            "samples or their order, so its rows cannot be matched. Add a column of ids to it."
        )
    lengths = [part.matrix.shape[0] for part in parts]
    if len(set(lengths)) > 1:
        for part in unnamed:
            if part.is_table:
                part.matrix = part.matrix[~np.isnan(part.matrix).all(axis=1)]
    if len({part.matrix.shape[0] for part in parts}) > 1:
        found = listing(f"{part.source} has {n}" for part, n in zip(parts, lengths, strict=True))
        raise InputError(
            f"The files have unequal numbers of rows, and no sample ids to match them by: {found}. "
            "Add a column of ids to each file, or give every sample a row in each. For a file "
            "with samples in columns, add --transpose VIEW."
        )
    if len({part.source.rpartition(" in ")[2] for part in parts}) > 1:
        sources = listing(part.source for part in unnamed)
        notes.append(f"Matched by position, for want of sample ids: {sources}.")
    for part in unnamed:
        part.ids = order
    return order


def _place(parts: list[Part], notes: list[str]) -> Dataset:
    ids = None
    count = parts[0].matrix.shape[0]
    positions = [np.arange(count)] * len(parts)
    if parts[0].ids is not None:
        everyone, positions = align([part.ids.tolist() for part in parts if part.ids is not None])
        ids, count = np.array(everyone), len(everyone)
    features = [part.features for part in parts]
    present = np.zeros((len(parts), count), dtype=bool)
    dataset = Dataset([], [part.name for part in parts], present, features, ids, notes=notes)
    for view, (part, rows) in enumerate(zip(parts, positions, strict=True)):
        try:
            checked = as_dataset({part.name: part.matrix})
        except InputError as error:
            raise InputError(f"{part.source}: {error}") from None
        present[view, rows] = checked.present[0]
        if not present[view].any():
            raise InputError(f"{part.source} holds no numbers, only empty cells.")
        dataset.views.append(_move_rows(checked.views[0], rows, count))
        part.matrix = None  # frees the copy in the file's order
    return dataset


def _move_rows(matrix: Matrix, rows: Array, count: int) -> Matrix:
    in_order = np.array_equal(rows, np.arange(count))
    if sparse.issparse(matrix) or (
        in_order and matrix.flags.c_contiguous and matrix.dtype.isnative
    ):
        return place_rows(matrix, rows, count)[0]
    # Tables arrive column by column; in blocks that fit the cache, turning them is nearly free.
    moved = np.zeros((count, matrix.shape[1]), matrix.dtype.newbyteorder("="))
    for start in range(0, len(rows), _BLOCK_ROWS):
        moved[rows[start : start + _BLOCK_ROWS]] = matrix[start : start + _BLOCK_ROWS]
    return moved


def _merge_labels(
    found: list[Labels], dataset: Dataset, file_order: Array | None, notes: list[str]
) -> Array | None:
    """Each view's file may carry the classes of its own samples."""
    merged = _place_labels(found[0], dataset, file_order)
    for labels in found[1:]:
        own = _place_labels(labels, dataset, file_order)
        if ((own != merged) & (own != "") & (merged != "")).any():
            notes.append(f"Left out the labels in {labels.source}, which differ from the first.")
        else:
            merged = np.where(merged == "", own, merged)
    missing = int((merged == "").sum())
    classes = set(merged) - {""}
    fractions = [name for name in classes if is_number(name) and not is_whole(name)]
    if len(fractions) > max(10, (len(merged) - missing) / 2):
        raise InputError(
            f"{found[0].source} holds measurements, such as {min(fractions)}, rather than "
            "classes. Give --labels a column whose values name groups of samples."
        )
    notes.append(
        f"Took {found[0].source} as labels, for scoring only: {len(classes)} classes"
        + (f"; {missing} sample(s) have none." if missing else ".")
    )
    return None if missing == len(merged) else merged


def _place_labels(labels: Labels, dataset: Dataset, file_order: Array | None) -> Array:
    values, ids = labels.values, labels.ids
    if ids is None or dataset.sample_ids is None:
        if dataset.sample_ids is not None and file_order is None:
            raise InputError(
                f"The labels in {labels.source} have no sample ids, and the views differ in their "
                "samples or their order. Give the labels as two columns: id and class."
            )
        if dataset.n_samples not in labels.by_count:
            raise InputError(
                f"{labels.source} has {len(values)} labels, but the views have "
                f"{dataset.n_samples} samples. Give one label for each sample (NA for none), or "
                "add a column of ids to every file."
            )
        values = labels.by_count[dataset.n_samples]
        if file_order is None:
            row_numbers = ids is not None and set(ids[-len(values) :]) == set(dataset.samples)
            if ids is None or not row_numbers:
                return values
            ids = ids[-len(values) :]
        else:
            ids = file_order
    pairs = pd.DataFrame({"id": ids, "class": values}).drop_duplicates()
    for sample in pairs["id"][pairs["id"].duplicated()][:1]:
        raise InputError(
            f"{labels.source}: duplicate id '{sample}', with the classes "
            f"{listing(pairs['class'][pairs['id'] == sample])}. Give each sample one class."
        )
    rows = pd.Index(pairs["id"]).get_indexer(dataset.samples)
    if (rows < 0).all():
        raise InputError(
            f"{labels.source} and the views have no sample ids in common: it has "
            f"{listing(ids, 3)} and they have {listing(dataset.samples, 3)}. Spell each sample's "
            "id the same way in every file."
        )
    return np.where(rows < 0, "", pairs["class"].to_numpy(dtype=str)[rows])


def _remove_class_columns(dataset: Dataset, parts: list[Part]) -> None:
    """Take out of the views a column of classes that no usual name gave away."""
    tables = [view for view, part in enumerate(parts) if part.is_table]
    if dataset.labels is None and len(tables) > 1:
        dataset.labels = _classes_in_every_table(dataset, tables)
    if dataset.labels is None:
        return
    for view, matrix in enumerate(dataset.views):
        features = dataset.feature_names[view]
        known = np.flatnonzero(dataset.present[view] & (dataset.labels != ""))
        kept = np.ones(matrix.shape[1], dtype=bool)
        kept[_copies_of_labels(matrix, known, dataset.labels[known])] = False
        if kept.any() and not kept.all():
            dataset.notes.append(
                f"{parts[view].source}: left out column {listing(dataset.features(view)[~kept])}, "
                "which holds the labels."
            )
            rest = matrix[:, kept]
            dataset.views[view] = rest if sparse.issparse(rest) else np.ascontiguousarray(rest)
            dataset.feature_names[view] = None if features is None else features[kept]


def _copies_of_labels(matrix: Matrix, rows: Array, labels: Array) -> list[int]:
    """The columns that equal the labels of these rows, or number the same classes otherwise."""
    classes, firsts, codes = np.unique(labels, return_index=True, return_inverse=True)
    if not 1 < len(classes) <= len(rows) / 2:
        return []
    columns = np.arange(matrix.shape[1])
    for at in np.linspace(0, len(rows) - 1, 30, dtype=int):  # a few rows rule out most columns
        own, first = to_dense(matrix[rows[[at, firsts[codes[at]]]]])[:, columns]
        columns = columns[own == first]
    numbers = to_dense(matrix[:, columns][rows[firsts]]).astype(float)
    distinct = (np.diff(np.sort(numbers, axis=0), axis=0) > 0).all(axis=0)
    spelt, _ = as_numbers(pd.Series(classes))
    copies = []
    for column, own in zip(columns[distinct], numbers.T[distinct], strict=True):
        cells = to_dense(matrix[:, [column]])[rows, 0]
        # Among the features, a mark that tells two classes apart may well be a real one.
        telling = len(classes) > 2 or column in (0, matrix.shape[1] - 1)
        alike = (telling and not (own % 1).any()) or np.array_equal(own, spelt)
        if alike and np.array_equal(cells, own[codes]):
            copies.append(int(column))
    return copies


def _classes_in_every_table(dataset: Dataset, tables: list[int]) -> Array | None:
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
            side = "last" if column else "first"
            dataset.notes.append(f"Took the {side} column, the same in every table, as labels.")
            return as_classes(cells)
    return None


def _keep_samples(dataset: Dataset, complete: bool) -> Dataset:
    kept = dataset.present.sum(axis=0) >= (len(dataset.views) if complete else 1)
    if not kept.any():
        raise InputError("No sample has every view. Run without --complete to use them all.")
    if not kept.all():
        lack = "a view" if complete else "every view"
        dataset.notes.append(f"Left out {(~kept).sum()} sample(s) that lack {lack}.")
        if not kept[: kept.sum()].all():
            dataset.sample_ids = dataset.samples  # row numbers go on meaning the files' rows
        dataset = dataset.take(np.flatnonzero(kept))
    for name, present in zip(dataset.view_names, dataset.present, strict=True):
        if not present.all():
            dataset.notes.append(f"{(~present).sum()} of {len(present)} samples lack '{name}'.")
    return dataset

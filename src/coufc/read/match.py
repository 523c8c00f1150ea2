"""Line up the parts of all files, and their labels, sample by sample."""

import numpy as np
from scipy import sparse

from coufc.core.arrays import align, as_matrix, place_rows, refuse_values
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.read.cells import is_number, is_whole
from coufc.read.gaps import undo_codes
from coufc.read.leaks import remove_class_columns
from coufc.read.orient import stranger
from coufc.read.parts import Contents, Labels, Options, Part, listing
from coufc.read.spelling import count_shared, respell, rows_by_id

_BLOCK_ROWS = 256


def match(parts: list[Part], contents: Contents, options: Options) -> Dataset:
    """Samples come in the first part's order, followed by those that it lacks."""
    notes = contents.notes
    sides = dict.fromkeys(map(_describe_side, parts))
    _match_by_id(parts, notes)
    file_order = _match_by_position(parts, notes)
    dataset = _place(parts, contents.order, options, notes)
    if contents.labels:
        dataset.labels = _merge_labels(contents.labels, dataset, file_order, notes)
    remove_class_columns(dataset, parts, options.features)
    notes += sides
    return _keep_samples(dataset, options.complete)


def _describe_side(part: Part) -> str:
    side = "columns" if part.is_turned else "rows"
    ids = ", with no ids" if part.ids is None else f": {listing(part.ids, 3)}"
    file = part.source.rpartition("' in ")[2]
    return f"{file}: samples are in {side}{ids}."


def _match_by_id(parts: list[Part], notes: list[str]) -> None:
    """Give each sample one spelling, and make sure that the files meet."""
    for part in parts:
        part.refuse_duplicates()
        if part.ids is None and part.grid and part.grid.has_default_index:
            numbers = np.arange(part.matrix.shape[0]).astype(str)
            if any(other.ids is not None and np.isin(other.ids, numbers).all() for other in parts):
                part.ids = numbers
    named = [(part, part.ids) for part in parts if part.ids is not None]
    if all(np.array_equal(ids, named[0][1]) for _, ids in named):
        return
    first, known = named[0][0], dict.fromkeys(named[0][1].tolist())
    for at, (part, ids) in enumerate(named[1:], 1):
        earlier = listing(dict.fromkeys(other.source for other, _ in named[:at]))
        part.ids, found = respell(ids, list(known), part.source, earlier)
        notes += found
        known |= dict.fromkeys(part.ids.tolist())
    size = len(named[0][1])
    for part, ids in named if len(known) == size + 1 else ():
        ends = {(own[0], own[-1]) for own in (ids, named[0][1])}
        if ends == {("0", str(size - 1)), ("1", str(size))}:
            raise InputError(
                f"Of {first.source} and {part.source}, one numbers its rows from 0 and the other "
                "from 1. To match them row for row, add --id-column none."
            )
    lists = [part.ids for part, _ in named if part.ids is not None]
    if (apart := stranger(lists, exactly=True)) is not None:
        other = named[apart][0]
        may_turn = count_shared(first.features, other.features) and not first.is_turned
        hint = " If the columns are the samples, add --transpose all." if may_turn else ""
        raise InputError(
            f"{first.source} and {other.source} have no sample ids in common: the first has "
            f"{listing(lists[0], 3)} and the second {listing(lists[apart], 3)}. Spell each "
            f"sample's id the same way in every file.{hint}"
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
            if part.grid:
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


def _place(parts: list[Part], order: Array | None, options: Options, notes: list[str]) -> Dataset:
    ids, count = parts[0].ids, parts[0].matrix.shape[0]
    positions = [np.arange(count)] * len(parts)
    lists = [own for own in (order, *(part.ids for part in parts)) if own is not None]
    if any(not np.array_equal(own, lists[0]) for own in lists[1:]):
        everyone, positions = align([own.tolist() for own in lists])
        ids, count, positions = np.array(everyone), len(everyone), positions[-len(parts) :]
    features = [part.features for part in parts]
    present = np.zeros((len(parts), count), dtype=bool)
    dataset = Dataset([], [part.name for part in parts], present, features, ids, notes=notes)
    for view, (part, rows) in enumerate(zip(parts, positions, strict=True)):
        try:
            part.matrix = _sound(part)
        except InputError as error:
            raise InputError(f"{part.source}: {error}") from None
        except ValueError as error:
            raise InputError(f"{part.source} is damaged ({error}). Save it again.") from None
        undo_codes(part, options, notes)
        matrix, present[view] = _move_rows(part.matrix, rows, count)
        dataset.views.append(matrix)
        remedy = f"Put a number or a gap there, in {part.source}."
        refuse_values(dataset, view, np.isinf, "infinite", remedy)
        if not present[view].any():
            raise InputError(f"{part.source} holds no numbers, only empty cells.")
        part.matrix = None
        if part.grid:
            part.grid.numbers = np.empty((0, 0))  # frees the copy in the file's order
    return dataset


def _sound(part: Part) -> Matrix:
    """Check a sparse matrix's indices before anything follows them."""
    for names, size in zip((part.ids, part.features), part.matrix.shape, strict=False):
        if names is not None and len(names) != size:
            raise ValueError(f"{len(names)} names stand beside {size} rows or columns")
    getattr(part.matrix, "check_format", lambda: None)()
    return as_matrix(part.matrix, part.name)


def _move_rows(matrix: Matrix, rows: Array, count: int) -> tuple[Matrix, Array]:
    # Tables arrive column by column; in blocks that fit the cache, turning them is nearly free.
    if not (sparse.issparse(matrix) or (matrix.flags.c_contiguous and matrix.dtype.isnative)):
        columns, matrix = matrix, np.empty(matrix.shape, matrix.dtype.newbyteorder("="))
        for start in range(0, len(rows), _BLOCK_ROWS):
            matrix[start : start + _BLOCK_ROWS] = columns[start : start + _BLOCK_ROWS]
    return place_rows(matrix, rows, count)


def _merge_labels(
    found: list[Labels], dataset: Dataset, file_order: Array | None, notes: list[str]
) -> Array | None:
    """Each view's file may carry the classes of its own samples."""
    merged = _place_labels(found[0], dataset, file_order, notes)
    for labels in found[1:]:
        own = _place_labels(labels, dataset, file_order, notes)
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


def _place_labels(
    labels: Labels, dataset: Dataset, file_order: Array | None, notes: list[str]
) -> Array:
    values, ids = labels.values, labels.ids
    if not ids or dataset.sample_ids is None:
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
        ids = [own[-len(values) :] for own in ids]
        ids = [own for own in ids if set(own) == set(dataset.samples)]  # row numbers
        ids = ids if file_order is None else [file_order]
    if not ids or np.array_equal(ids[0], dataset.samples):
        return values
    _, rows, found = rows_by_id(values[:, None], ids, dataset.samples, labels.source)
    notes += found
    return np.where(rows < 0, "", values[rows])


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

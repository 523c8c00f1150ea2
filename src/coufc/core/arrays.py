"""Turn arrays, sparse matrices and data frames into an aligned data set."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError

_BLOCK_VALUES = 2**18


def as_dataset(views: Any) -> Dataset:
    """Check and align one view, a list, or a dict by name. The views are never modified.

    Data frames are matched by index, in order of first appearance. A row that is all NaN
    (in a sparse view: whose stored values are) means that the sample lacks the view.
    """
    if isinstance(views, Dataset):
        return views
    if hasattr(views, "ndim"):
        views = [views]
    if isinstance(views, list | tuple):
        views = {f"view{number}": view for number, view in enumerate(views, 1)}
    if not isinstance(views, Mapping) or not views:
        raise InputError(
            "Views must be a matrix with samples in rows, or a list or a dict of such matrices."
        )
    names = [str(name) for name in views]
    sources = list(views.values())
    matrices = [as_matrix(view, name) for view, name in zip(sources, names, strict=True)]
    sample_ids, positions = _match_rows(sources, matrices, names)
    n_samples = max(int(rows.max()) for rows in positions) + 1
    features = [_names(view.columns) if _is_frame(view) else None for view in sources]
    dataset = Dataset([], names, np.zeros((len(names), n_samples), bool), features, sample_ids)
    for v, (matrix, rows) in enumerate(zip(matrices, positions, strict=True)):
        placed, dataset.present[v] = place_rows(matrix, rows, n_samples)
        dataset.views.append(placed)
        refuse_values(
            dataset, v, np.isinf, "infinite", "Replace them, or set them to NaN to leave them out."
        )
    return dataset


def align(ids: Sequence[Sequence[Any]]) -> tuple[list[Any], list[Array]]:
    """Return all ids in order of first appearance, and where each view's rows go among them."""
    places: dict[Any, int] = {}
    positions = [np.array([places.setdefault(i, len(places)) for i in view]) for view in ids]
    return list(places), positions


def place_rows(matrix: Matrix, rows: Array, n_samples: int) -> tuple[Matrix, Array]:
    """Move a view's rows to their samples; return it with the mask of the samples that have it."""
    present = np.zeros(n_samples, bool)
    present[rows] = filled = ~_empty_rows(matrix)
    if present.all() and (rows[1:] > rows[:-1]).all():
        return matrix, present
    kept = np.flatnonzero(filled)
    ones = np.ones(len(kept), matrix.dtype)
    placed = csr_array((ones, (rows[kept], kept)), (n_samples, len(rows))) @ matrix
    if issparse(placed):
        placed.sort_indices()
    return placed, present


def refuse_values(dataset: Dataset, v: int, is_bad: Any, kind: str, remedy: str) -> None:
    """Raise an error that points at the first value of a view for which ``is_bad`` holds."""
    view = dataset.views[v]
    values = view.data if issparse(view) else view
    if not any(is_bad(block).any() for block in _blocks(values)):
        return
    bad = is_bad(values)
    first = int(np.argmax(bad))
    if issparse(view):
        row, column = np.searchsorted(view.indptr, first, "right") - 1, view.indices[first]
    else:
        row, column = divmod(first, view.shape[1])
    raise InputError(
        f"View '{dataset.view_names[v]}' has {bad.sum()} {kind} value(s), the first being "
        f"{view[row, column]:g} at sample '{dataset.samples[row]}', feature "
        f"'{dataset.features(v)[column]}'. {remedy}"
    )


def _is_frame(view: Any) -> bool:
    return hasattr(view, "columns") and hasattr(view, "iloc")


def _names(index: Any) -> Array:
    return np.array([str(name) for name in index])


def as_matrix(view: Any, name: str) -> Matrix:
    if _is_frame(view):
        view = _frame_values(view, name)
    matrix: Matrix = csr_array(view) if issparse(view) else np.asarray(view)
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise InputError(
            f"View '{name}' has shape {matrix.shape}, but needs samples in rows and features "
            "in columns, at least one of each."
        )
    if matrix.dtype.kind not in "biuf":
        raise InputError(f"View '{name}' holds {matrix.dtype} values. Convert it to real numbers.")
    if issparse(matrix) and not matrix.has_canonical_format:
        matrix = matrix.astype(matrix.dtype if matrix.dtype.kind == "f" else np.float64)
        matrix.sum_duplicates()
    return matrix.astype(np.float32) if matrix.dtype in (np.bool_, np.float16) else matrix


def _frame_values(frame: Any, name: str) -> Matrix:
    for column, dtype in frame.dtypes.items():
        if dtype.kind not in "biuf":
            raise InputError(
                f"View '{name}' has {dtype} values in column '{column}'. Make sample ids the "
                "index, and drop other columns that are not numbers, or turn categories into "
                "features with pandas.get_dummies."
            )
    if frame.shape[1] and all(getattr(dtype, "fill_value", None) == 0 for dtype in frame.dtypes):
        return frame.sparse.to_coo()
    dtypes = set(frame.dtypes)
    if len(dtypes) == 1 and isinstance(next(iter(dtypes)), np.dtype):
        return frame.to_numpy()
    return frame.to_numpy(np.float64, na_value=np.nan)


def _blocks(values: Array) -> Iterator[Array]:
    """Pieces that lie together in memory, so that a test of each value needs little more."""
    values = values.T if values.flags.f_contiguous else values
    step = max(1, _BLOCK_VALUES // max(1, values[:1].size))
    return (values[start : start + step] for start in range(0, len(values), step))


def _empty_rows(matrix: Matrix) -> Array:
    """Only the rows that begin with NaN need a closer look."""
    if not issparse(matrix):
        empty = np.isnan(matrix[:, 0])
        doubtful = np.flatnonzero(empty)
        for rows in np.array_split(doubtful, len(doubtful) * matrix.shape[1] // _BLOCK_VALUES + 1):
            empty[rows] = np.isnan(matrix[rows]).all(axis=1)
        return empty
    empty = matrix.indptr[1:] > matrix.indptr[:-1]
    starts = matrix.indptr[:-1][empty]
    if np.isnan(matrix.data[starts]).any():
        empty[empty] = np.isnan(np.fmax.reduceat(matrix.data, starts))
        return empty
    return np.zeros_like(empty)


def _match_rows(
    sources: list[Any], matrices: list[Matrix], names: list[str]
) -> tuple[Array | None, list[Array]]:
    indexes = {n: v.index for n, v in zip(names, sources, strict=True) if _is_frame(v)}
    first = next(iter(indexes.values()), None)
    if all(index.equals(first) for index in indexes.values()):
        lengths = [matrix.shape[0] for matrix in matrices]
        if len(set(lengths)) > 1:
            found = ", ".join(f"'{n}' has {size}" for n, size in zip(names, lengths, strict=True))
            raise InputError(
                f"The views differ in their number of rows: {found}. Samples must be in rows. "
                "Give a sample that lacks a view a row of NaN, or pass data frames indexed by id."
            )
        return None if first is None else _names(first), [np.arange(lengths[0])] * len(names)
    if len(indexes) < len(sources):
        raise InputError(
            "The data frames differ in their index, so the plain matrices beside them cannot be "
            "matched. Pass every view as a data frame indexed by sample id."
        )
    ids = [index.tolist() for index in indexes.values()]
    everyone, positions = align(ids)
    views_of_sample = np.bincount(np.concatenate(positions))
    for name, own, rows in zip(names, ids, positions, strict=True):
        repeated, count = Counter(own).most_common(1)[0]
        if count > 1:
            raise InputError(f"View '{name}' has {count} rows for id '{repeated}'. Keep one.")
        if views_of_sample[rows].max() == 1:
            raise InputError(
                f"View '{name}' shares no sample id with the others (its first is {own[0]!r}). "
                "Index every data frame by the same ids, of the same type."
            )
    return _names(everyone), positions

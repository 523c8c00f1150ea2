"""Learn a view's normalisation, and apply it to those or to new samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from coufc.core.arrays import refuse_values
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.core.matrices import (
    column_sums,
    narrow_indices,
    reciprocal,
    scale_rows,
    stored_values,
    to_dense,
    total_variance,
    unit_rows,
)
from coufc.core.parallel import map_pieces, row_blocks
from coufc.normalise.schemes import SCHEMES

Normalise: TypeAlias = str | Sequence[str | None] | Mapping[str, str | None] | None

SPARSE_BELOW = 0.15  # share of non-zeros
_MOST_CELLS_TO_SHIFT = 250_000_000
_BLOCK_CELLS = 2**18


@dataclass(eq=False)
class Scaling:
    """One view's normalisation: ``(x - offset) * factor`` by column, then the scheme's step."""

    scheme: str
    sparse: bool  # how the result is stored; it follows the values, not the input's type
    fill: Array  # column means, for empty cells
    offset: Array
    factor: Array
    filled_cells: int
    scale: float = 1.0

    def apply(self, view: Matrix, present: Array, dtype: Any) -> Matrix:
        """Return a normalised copy, in which absent samples are zero rows."""
        width = view.nnz // view.shape[0] + 1 if issparse(view) and self.sparse else view.shape[1]
        blocks = row_blocks(view.shape[0], _BLOCK_CELLS // width)
        if self.sparse:
            parts = map_pieces(lambda r: self._rows(view[r], present[r]).astype(dtype), blocks)
            result = vstack(parts, format="csr")
            result.eliminate_zeros()
            return narrow_indices(result)
        result = np.empty(view.shape, dtype)
        map_pieces(lambda r: np.copyto(result[r], self._rows(view[r], present[r])), blocks)
        return result

    def _rows(self, raw: Matrix, present: Array) -> Matrix:
        block: Matrix = (csr_array(raw) if self.sparse else to_dense(raw)).astype(np.float64)
        values = stored_values(block)
        columns = block.indices if self.sparse else slice(None)
        np.copyto(values, self.fill[columns], where=np.isnan(values))
        if self.scheme != "none":
            values -= self.offset[columns]
            np.maximum(values, 0, out=values)  # new samples may lie below the learnt range
        if self.scheme == "counts":
            np.log1p(values, out=values)
        values *= self.factor[columns]
        if self.scheme == "sqrt-range":
            np.sqrt(values, out=values)
        elif self.scheme in ("counts", "rows"):
            block = unit_rows(block)
        scale_rows(block, self.scale * present)
        return block


def normalise_dataset(
    dataset: Dataset, normalise: Normalise, dtype: Any = "float32", *, balance: bool = False
) -> tuple[Dataset, list[Scaling]]:
    """Normalise every view, and fill empty cells with their column's mean.

    Parameters
    ----------
    normalise
        One of ``SCHEMES`` or None for all views, a list of them, or a dict by view name in
        which unnamed views are ``auto``.
    balance
        Scale every view to total variance 1, as ``counts`` and ``sqrt-range`` always do.
    """
    views, scalings = [], []
    for v, scheme in enumerate(_schemes(normalise, dataset.view_names)):
        scaling = _learn(dataset, v, scheme)
        view = scaling.apply(dataset.views[v], dataset.present[v], dtype)
        if balance or scaling.scheme in ("counts", "sqrt-range"):
            variance = total_variance(view, dataset.present[v].sum())
            scaling.scale = variance**-0.5 if variance else 1.0
            stored_values(view)[...] *= scaling.scale
        views.append(view)
        scalings.append(scaling)
    return replace(dataset, views=views), scalings


def _schemes(normalise: Any, names: list[str]) -> list[str]:
    chosen: Sequence[str | None]
    if isinstance(normalise, Mapping):
        if unknown := [name for name in normalise if name not in names]:
            raise InputError(f"normalise names the view '{unknown[0]}', but the views are {names}.")
        chosen = [normalise.get(name, "auto") for name in names]
    else:
        chosen = normalise if isinstance(normalise, list | tuple) else [normalise] * len(names)
    if len(chosen) != len(names):
        raise InputError(f"normalise lists {len(chosen)} schemes. Give one for each of {names}.")
    for scheme in chosen:
        if scheme is not None and scheme not in list(SCHEMES):
            raise InputError(f"normalise={scheme!r} is unknown. Choose from {', '.join(SCHEMES)}.")
    return [scheme or "none" for scheme in chosen]


def _learn(dataset: Dataset, v: int, scheme: str) -> Scaling:
    name, present, view = dataset.view_names[v], dataset.present[v], dataset.views[v]
    if not present.any():
        raise InputError(f"View '{name}' is empty for every sample. Leave it out.")
    view = view if present.all() else view[present]
    n, d = view.shape
    low, high, mean, nonzero, empty = _column_summary(view)
    signed = bool((low < 0).any())
    mostly_zero = bool(nonzero.sum() < SPARSE_BELOW * (n * d - empty.sum()))
    if scheme == "auto":
        scheme = "counts" if mostly_zero and not signed else "sqrt-range"
    if signed and scheme in ("none", "counts"):
        remedy = "NMF needs values >= 0: normalise this view with 'auto', 'range' or 'rows'."
        refuse_values(dataset, v, lambda values: values < 0, "negative", remedy)
    if signed and mostly_zero and issparse(view) and n * d > _MOST_CELLS_TO_SHIFT:
        remedy = (
            f"Shifting them would make all {n * d:,} cells non-zero. Pass the positive and the "
            "negative parts as separate columns, or the values from before centring."
        )
        refuse_values(dataset, v, lambda values: values < 0, "negative", remedy)
    offset, factor = np.minimum(low, 0), np.ones(d)
    if scheme == "counts":
        # A root of the usual inverse document frequency, which favours one-off words too much.
        factor = (np.log((1 + n) / (1 + nonzero)) + 1) ** 0.25
    elif scheme in ("range", "sqrt-range"):
        offset, factor = low, reciprocal(high - low)
    return Scaling(scheme, mostly_zero and not signed, mean, offset, factor, int(empty.sum()))


def _column_summary(view: Matrix) -> tuple[Array, Array, Array, Array, Array]:
    """Each column's least, greatest and mean value, and its non-zero and empty cells."""
    gaps = view != view
    empty = column_sums(gaps)
    if issparse(view):
        low, high = view.nanmin(axis=0).toarray().ravel(), view.nanmax(axis=0).toarray().ravel()
    else:
        low, high = np.fmin.reduce(view), np.fmax.reduce(view)
    if empty.any():
        view = view.copy()
        np.nan_to_num(stored_values(view), copy=False)
    mean = column_sums(view) * reciprocal(view.shape[0] - empty)
    low, high = (np.nan_to_num(bound.astype(np.float64)) for bound in (low, high))
    return low, high, mean, column_sums(view != 0), empty

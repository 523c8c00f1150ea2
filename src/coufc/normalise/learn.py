"""Learn each view's normalisation."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import issparse

from coufc.core.arrays import refuse_values
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.errors import InputError
from coufc.core.matrices import (
    column_squares,
    column_sums,
    reciprocal,
    scale_columns,
    stored_values,
    total_variance,
)
from coufc.core.parallel import map_pieces, row_blocks
from coufc.normalise.columns import (
    SPARSE_BELOW,
    Columns,
    gap_codes,
    summarise,
    usual_range,
    without_codes,
)
from coufc.normalise.kinds import choose_scheme, is_adjacency
from coufc.normalise.scaling import Scaling
from coufc.normalise.schemes import SCHEMES

Normalise: TypeAlias = str | Sequence[str | None] | Mapping[str, str | None] | None

_UNBALANCED = ("range", "rows", "none")
_MOST_CELLS_TO_SHIFT = 250_000_000
_READS_POWER = 0.75  # of a column's deviation; at 1, genes that are seldom seen would count fully
_FLOOR = 0.1  # a column that deviates less is not scaled up further
_MOST_EMPHASIS = 2  # on a column that varies more than others of its unit
_SKEWED = 0.1  # the mean quantile skewness above which a root is taken
_IDF_POWER = 0.25  # the usual inverse document frequency favours one-off words too much


def normalise_dataset(
    dataset: Dataset,
    normalise: Normalise,
    dtype: Any = "float32",
    *,
    balance: bool = False,
    rows: Array | None = None,
) -> tuple[Dataset, list[Scaling]]:
    """Normalise every view, and fill empty cells with their column's mean.

    Parameters
    ----------
    normalise
        One of ``SCHEMES`` or None for all views, a list of them, or a dict by view name in
        which unnamed views are ``auto``.
    balance
        Scale every view to total variance 1, as all schemes but range, rows and none do.
    rows
        Learn on these samples alone, and return only them.
    """
    part = dataset if rows is None else dataset.take(rows)
    schemes = _schemes(normalise, dataset.view_names)

    def normalise_view(v: int) -> tuple[Matrix, Scaling]:
        n = part.present[v].sum()
        scaling = _learn(dataset, part, v, schemes[v])
        view = scaling.apply(part.views[v], part.present[v], dtype)
        if scaling.scheme in ("measurements", "reads"):
            evening = _evening(view, n, scaling)
            scale_columns(view, evening)
            scaling.factor *= evening ** (1 + scaling.root)
        if balance or scaling.scheme not in _UNBALANCED:
            variance = total_variance(view, n)
            scaling.scale = variance**-0.5 if variance else 1.0
            stored_values(view)[...] *= scaling.scale
        return view, scaling

    views, scalings = zip(*map_pieces(normalise_view, range(len(schemes))), strict=True)
    return replace(part, views=list(views)), list(scalings)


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


def _learn(whole: Dataset, part: Dataset, v: int, scheme: str) -> Scaling:
    present, view = part.present[v], part.views[v]
    if not present.any():
        raise InputError(f"View '{part.view_names[v]}' is empty for every sample. Leave it out.")
    view = view if present.all() else view[present]
    columns, codes = summarise(view), []
    if scheme in ("auto", "measurements", "reads", "components") and (
        codes := gap_codes(view, columns)
    ):
        view = without_codes(view, codes)
        columns = summarise(view)
    if scheme == "auto":
        scheme = "links" if is_adjacency(whole.views[v]) else choose_scheme(view, columns)
    elif scheme in ("none", "counts", "links") or (scheme == "reads" and columns.signed):
        remedy = f"The scheme '{scheme}' needs values >= 0: use 'auto', 'range' or 'rows'."
        refuse_values(whole, v, lambda values: values < 0, "negative", remedy)
    mostly_zero, cells = columns.density < SPARSE_BELOW, int(np.prod(view.shape))
    if columns.signed and mostly_zero and issparse(view) and cells > _MOST_CELLS_TO_SHIFT:
        remedy = (
            f"Shifting them would make all {cells:,} cells non-zero. Pass the positive and the "
            "negative parts as separate columns, or the values from before centring."
        )
        refuse_values(whole, v, lambda values: values < 0, "negative", remedy)
    scaling = Scaling(
        scheme,
        sparse=mostly_zero and not columns.signed,
        fill=columns.mean,
        offset=np.minimum(columns.low, 0),
        factor=np.ones(view.shape[1]),
        filled_cells=_count_gaps(whole.views[v], codes),
        codes=codes,
    )
    return replace(scaling, **_by_scheme(scheme, view, columns, whole.n_samples))


def _by_scheme(scheme: str, view: Matrix, columns: Columns, n_all: int) -> dict[str, Any]:
    """The fields of a ``Scaling`` that a scheme sets."""
    n = view.shape[0]
    if scheme == "counts":
        return {"factor": (np.log((1 + n) / (1 + columns.nonzero)) + 1) ** _IDF_POWER}
    if scheme == "reads":
        totals = view.sum(axis=1, dtype=np.float64)
        known = totals[totals > 0]
        return {"depth": float(np.median(known)) if len(known) else float(columns.mean.sum())}
    if scheme == "links":
        # Adding the mean degree keeps stray pairs of samples from leading the spectrum.
        degrees = columns.mean * n_all
        usual = float(degrees[degrees > 0].mean()) if degrees.any() else 1.0
        return {"factor": (degrees + usual) ** -0.5, "depth": usual}
    if scheme in ("range", "sqrt-range"):
        return {"offset": columns.low, "factor": reciprocal(columns.high - columns.low)}
    if scheme in ("measurements", "components"):
        return _fenced(view, columns, scheme == "measurements")
    return {}


def _fenced(view: Matrix, columns: Columns, mixed_units: bool) -> dict[str, Any]:
    """Keep each column near its usual range, so that a failed sample cannot squash the rest."""
    low, middle, high = usual_range(view)
    varies = high > low
    margin = np.where(varies, (high - low) * (1 if mixed_units else 10), np.inf)
    offset = np.maximum(columns.low, low - margin)
    span = np.minimum(columns.high, high + 2 * margin) - offset
    skew = (high + low - 2 * middle)[varies] / (high - low)[varies]
    root = mixed_units and not columns.signed and varies.any() and skew.mean() > _SKEWED
    factor = reciprocal(span if mixed_units else np.full(len(span), span.max()))
    return {"offset": offset, "ceiling": span, "factor": factor, "root": bool(root)}


def _evening(view: Matrix, n: int, scaling: Scaling) -> Array:
    """Column factors that even out variances. A floor spares columns that are seldom set."""
    mean = column_sums(view) / n
    variance = np.maximum(column_squares(view) / n - mean**2, 0)
    if scaling.ceiling is None:
        return (variance + _FLOOR**2) ** (-_READS_POWER / 2)
    # Where nearly all columns vary alike they share a unit, and one that varies more is a marker.
    spreads = np.sqrt(variance) * scaling.ceiling ** (1 - scaling.root / 2)
    low, usual, high = (
        np.quantile(spreads[spreads > 0], [0.1, 0.5, 0.6]) if spreads.any() else [1] * 3
    )
    emphasis = np.clip(spreads / usual, 1, _MOST_EMPHASIS) if high < 1.5 * low else 1
    return emphasis / np.sqrt(variance + _FLOOR**2)


def _count_gaps(view: Matrix, codes: list[float]) -> int:
    values = stored_values(view)
    blocks = row_blocks(len(values), 2**20 * len(values) // max(values.size, 1))
    return sum(int(np.count_nonzero(np.isnan(without_codes(values[b], codes)))) for b in blocks)

"""Tell numbers, gaps and text apart."""

import re

import numpy as np
import pandas as pd

from coufc.core.dataset import Array

GAPS = frozenset(
    ["", "NA", "N/A", "n/a", "na", "NaN", "nan", "NAN", "-nan", "#N/A", "<NA>", "NULL", "null"]
) | {"None", "?", "."}
TRUTH_VALUES = {"true": "1", "false": "0"}

_NUMBER = re.compile(r"[+\-−]?((\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?|inf(inity)?)|true|false", re.I)
_FLOAT = re.compile(r"-?(0|[1-9]\d{0,14})(\.0|\.\d+e[+-]\d+)?")
_GUARD = re.compile(r"^'(?=[=+\-@])")
_WHOLE = re.compile(r"[+-]?\d+")


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def is_whole(cell: str) -> bool:
    return bool(_WHOLE.fullmatch(cell))


def is_text(cell: str) -> bool:
    return cell not in GAPS and not is_number(cell)


def as_text(values: object) -> Array:
    """Spell names or classes as text: 3.0 becomes "3", and a missing value ""."""
    cells = np.asarray(values).ravel()
    if cells.dtype.kind in "iuUS" or pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return np.strings.strip(cells.astype(str))
    return np.array([spelling(cell) for cell in cells.tolist()], dtype=str)


def unguarded(text: Array) -> Array:
    """Take off the apostrophe that keeps a spreadsheet from running text such as =1+1."""
    for at in np.flatnonzero(np.strings.startswith(text, "'")):
        text[at] = _GUARD.sub("", text[at])
    return text


def spelling(cell: object) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if cell is None or cell is pd.NA or cell != cell:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)


def as_classes(values: object) -> Array:
    """Spell classes as text, with "" for a sample that has none."""
    distinct, codes = np.unique(as_text(values), return_inverse=True)
    classes = ["" if name in GAPS and name != "None" else name for name in distinct.tolist()]
    if all(_FLOAT.fullmatch(name) for name in classes if name):  # pandas' 1.0, NumPy's 1.0e+00
        classes = [name and spelling(float(name)) for name in classes]
    return np.array(classes, dtype=str)[codes]


def as_numbers(column: pd.Series, decimal: str = ".") -> tuple[Array, Array]:
    """Return a column as floats, and the positions of the cells that are not numbers."""
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float, na_value=np.nan), np.empty(0, dtype=int)
    text = pd.Series(as_text(column))
    gap = text.isin(GAPS)
    text = text.str.lower().replace(TRUTH_VALUES).str.replace("−", "-")
    if decimal == ",":
        text = text.str.translate(str.maketrans(",.", ".,"))
    numbers = pd.to_numeric(text.mask(gap), errors="coerce").to_numpy(dtype=float)
    return numbers, np.flatnonzero(np.isnan(numbers) & ~gap)

"""The variables of a MATLAB or NumPy container.

They arrive flat, under names such as ``X[2]`` (a cell) and ``data.rna`` (a field).
"""

import re
from collections.abc import Collection

import numpy as np
from scipy import sparse

from coufc.core.dataset import Array, Matrix
from coufc.read.cells import as_classes
from coufc.read.names import LABEL_VARIABLE, means

Variables = dict[str, Matrix]

_BOOKKEEPING = r"(.* )?(idx|ind|inds|index|indexes|indices|folds?|mask|split|perm)( .*)?"
_LABEL_MATRIX = re.compile(r"L(All)?|[LY]_?(tr|te|db|train|test)|.*[Ll]abels?")


def parent(name: str) -> str:
    """The cell array or struct that holds a variable; "" for one that stands alone."""
    return re.sub(r"\[\d+\]$|(^|\.)[^.\[]*$", "", name)


def leaf(name: str) -> str:
    return re.sub(r"\[\d+\]", "", name).rpartition(".")[2]


def members(variables: Collection[str], *wanted: str | None) -> list[str]:
    """The variables of these names, and everything inside the cell arrays or structs among them."""
    starts = [re.sub(r"[{(](\d+)[})]", r"[\1]", name) for name in wanted if name is not None]
    return [
        n for start in starts for n in variables if f"{n}.".startswith((f"{start}.", f"{start}["))
    ]


def is_numeric(value: Matrix) -> bool:
    return value.dtype.kind in "fiub" and value.ndim in (1, 2) and min(value.shape) > 0


def is_matrix(value: Matrix) -> bool:
    return value.ndim >= 2 and min(value.shape) > 1


def is_binary(value: Matrix) -> bool:
    return bool(np.isin(value.data if sparse.issparse(value) else value, (-1, 0, 1)).all())


def is_one_hot(name: str, value: Matrix) -> bool:
    """Whether a matrix outside any cell array does no more than put each sample in one group."""
    if name.endswith("]") or is_bookkeeping(name) or not is_matrix(value) or not is_numeric(value):
        return False
    short, long = sorted(value.shape)
    return short <= long / 2 and value.sum() == long and classes_of(value) is not None


def is_bookkeeping(name: str) -> bool:
    return means(leaf(name), _BOOKKEEPING)


def classes_of(value: Matrix) -> Array | None:
    """Read a vector of whole numbers or text, or a one-hot matrix, as classes."""
    if value.ndim not in (1, 2) or min(value.shape) == 0 or max(value.shape) < 2:
        return None
    if sparse.issparse(value):
        if value.nnz > max(value.shape) or min(value.shape) > 10_000:
            return None
        value = value.toarray()
    if is_matrix(value):
        if not is_numeric(value) or not is_binary(value):
            return None
        ones = (value if value.shape[0] >= value.shape[1] else value.T) == 1
        numbers = np.where(ones.any(axis=1), (ones.argmax(axis=1) + 1).astype(str), "")
        return numbers if ones.sum(axis=1).max() == 1 else None
    if value.dtype.kind == "f" and (value[np.isfinite(value)] % 1).any():
        return None
    return as_classes(value)


def sorts_into_groups(value: Matrix) -> bool:
    """Whether this is a vector with a few values, each of which many samples share."""
    classes = None if is_matrix(value) else classes_of(value)
    return classes is not None and 1 < len(set(classes)) <= len(classes) / 2


def could_be_view(name: str, value: Matrix) -> bool:
    """A matrix that is neither classes nor indices; or in a cell array, a vector of values."""
    is_named = means(leaf(name), LABEL_VARIABLE) or _LABEL_MATRIX.fullmatch(leaf(name))
    holds_classes = (is_named and is_binary(value)) or is_one_hot(name, value)
    is_narrow = name.endswith("]") and max(value.shape) > 1 and not sorts_into_groups(value)
    return (is_matrix(value) or is_narrow) and not (holds_classes or is_bookkeeping(name))

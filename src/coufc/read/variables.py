"""The variables of a MATLAB or NumPy container.

They arrive flat, under names such as ``X[2]`` (a cell) and ``data.rna`` (a field).
"""

import re
from collections.abc import Iterable

import numpy as np
from scipy import sparse

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.read.cells import as_classes, as_text
from coufc.read.names import words
from coufc.read.parts import listing

Variables = dict[str, Matrix]

_BOOKKEEPING = re.compile(
    r"(.* )?(idx|ind|inds|index|indexes|indices|folds?|mask|split|perm)( .*)?"
)
_SAMPLE_NAMES = re.compile(r"ids|(sample|obs|cell) (ids?|names?)|samples|barcodes")
_VIEW_NAMES = re.compile(r"(views?|modality) ?(names?|meanings?)|fea ?names?")


def parent(name: str) -> str:
    """The cell array or struct that holds a variable; "" for one that stands alone."""
    return re.sub(r"\[\d+\]$|(^|\.)[^.\[]*$", "", name)


def leaf(name: str) -> str:
    return re.sub(r"\[\d+\]", "", name).rpartition(".")[2]


def members(variables: Iterable[str], wanted: str) -> list[str]:
    """The variable of this name, or everything inside the cell array or struct of this name."""
    wanted = re.sub(r"[{(](\d+)[})]", r"[\1]", wanted)
    return [name for name in variables if re.match(re.escape(wanted) + r"($|[.\[])", name)]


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
    return bool(_BOOKKEEPING.fullmatch(words(leaf(name))))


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


def sample_names(variables: Variables, count: int) -> Array | None:
    return _named_list(variables, _SAMPLE_NAMES, count)


def feature_names(variables: Variables, view: str, count: int) -> Array | None:
    """The list called, for the view rna, rna_features or the like."""
    pattern = re.compile(rf"{re.escape(words(view))} (features|feature names|genes|columns)")
    texts = {name: value for name, value in variables.items() if value.dtype.kind in "US"}
    return _named_list(texts, pattern, count)


def view_titles(variables: Variables) -> dict[str, str]:
    """The names that a variable such as ``view_names`` gives to the cells of views."""
    cells: dict[str, list[str]] = {}
    for name, value in variables.items():
        if name.endswith("]") and is_matrix(value):
            cells.setdefault(parent(name), []).append(name)
    for group in cells.values():
        titles = _named_list(variables, _VIEW_NAMES, len(group))
        if titles is not None and len(set(titles) - {""}) == len(group):
            return dict(zip(group, titles.tolist(), strict=True))
    return {}


def ambiguity(source: str, problem: str, variables: Variables, remedy: str = "") -> InputError:
    """An error that lists the variables and shows how to choose among them."""
    sizes = (f"{name} ({' x '.join(map(str, v.shape)) or 1})" for name, v in variables.items())
    example = [name for name, value in variables.items() if is_matrix(value)][:2] or ["NAME"]
    remedy = remedy or (
        f"Name the views with --views, as in --views '{','.join(example)}', and the labels with "
        "--labels NAME."
    )
    return InputError(f"{source} {problem}. It holds: {listing(sizes, 40) or 'nothing'}. {remedy}")


def _named_list(variables: Variables, pattern: re.Pattern[str], count: int) -> Array | None:
    for name, value in variables.items():
        is_list = isinstance(value, np.ndarray) and value.size == count and not is_matrix(value)
        if is_list and pattern.fullmatch(words(leaf(name))):
            text = as_text(value)
            if value.dtype.kind == "U" or len(set(text)) == count:
                return text
    return None

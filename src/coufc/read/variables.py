"""Tell views from labels and other variables in a MATLAB or NumPy container.

Variables arrive flat, under names such as ``X[2]`` (a cell) and ``data.rna`` (a field).
"""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from coufc.errors import InputError
from coufc.read import names
from coufc.read.cells import as_classes, as_text
from coufc.read.dataset import Array, Matrix
from coufc.read.parts import Contents, Labels, Options, Part, listing

Variables = dict[str, Matrix]

_USUAL_HOME = re.compile(r"xs?|data|fea|feas|feats?|features?|views?")
_BOOKKEEPING = re.compile(
    r"(.* )?(idx|ind|inds|index|indexes|indices|folds?|mask|split|perm)( .*)?"
)
_SAMPLE_NAMES = re.compile(r"ids|(sample|obs|cell) (ids?|names?)|samples|barcodes")
_VIEW_NAMES = re.compile(r"(views?|modality) ?(names?|meanings?)|fea ?names?")
_FEWEST_IN_COLUMNS = 10


def split_variables(variables: Variables, source: str, options: Options, turn: bool) -> Contents:
    """Choose the views and labels. `turn` allows samples in columns without labels to prove it."""
    contents = Contents(names=set(options.drop) & set(variables))
    variables = {name: value for name, value in variables.items() if name not in options.drop}
    classes = _label_candidates(variables, options)
    counts = [len(values) for values in classes.values()] or list(options.sample_counts)
    matrices = {
        name: value
        for name, value in variables.items()
        if name not in classes and _is_numeric(value) and value.ndim <= 2 and min(value.shape) > 0
    }
    if options.select:
        contents.names |= {wanted for wanted in options.select if _members(matrices, wanted)}
        views = {n: matrices[n] for wanted in options.select for n in _members(matrices, wanted)}
        if not views:
            raise _choose(source, f"has no matrix called {listing(options.select)}", variables)
    else:
        views = _find_views(matrices, counts, source, variables)
    views = {name: view[:, None] if view.ndim == 1 else view for name, view in views.items()}
    count = _sample_count(views, counts, turn)
    if count is None:
        raise _choose(source, "has matrices with unequal numbers of samples", variables)

    ids = _named_text(variables, _SAMPLE_NAMES, count)
    contents.parts = _parts(views, count, ids, source, variables)
    turned = [name for name, view in views.items() if _in_columns(view, views.values(), count)]
    note = f"{source}: took {listing(views)} as views"
    if turned:
        note += (
            f", with samples in columns{'' if turned == list(views) else ' in ' + listing(turned)}"
        )
    unused = [name for name, value in matrices.items() if name not in views and _is_matrix(value)]
    contents.notes.append(note + (f"; left out {listing(unused)}." if unused else "."))
    if not classes and not options.label_name and not options.sample_counts:
        classes = _unnamed_classes(variables, views, count)
    if classes and not options.sample_counts:
        name = _pick_labels(classes, count, source, variables)
        chosen = options.label_name and _members(variables, options.label_name)
        column = options.label_name if chosen else name
        contents.labels.append(Labels(f"'{name}' in {source}", classes[name], ids, column))
    return contents


def labels_of_variables(variables: Variables, source: str, name: str | None) -> Labels:
    """Read a container that was given for its labels alone."""
    classes = _label_candidates(variables, Options(label_name=name))
    if not classes and len(variables) == 1 and name is None:
        classes = _label_candidates(variables, Options(label_name=next(iter(variables))))
    if not classes:
        raise InputError(
            f"{source} has no vector of labels that could be told by its name. It holds: "
            f"{_inventory(variables)}. Choose one with --labels FILE:NAME."
        )
    count = len(next(iter(classes.values())))
    values = classes[_pick_labels(classes, count, source, variables)]
    return Labels(source, values, _named_text(variables, _SAMPLE_NAMES, count))


def _is_numeric(value: Matrix) -> bool:
    return value.dtype.kind in "fiub" and value.ndim > 0


def _is_matrix(value: Matrix) -> bool:
    return value.ndim == 2 and min(value.shape) > 1


def _parent(name: str) -> str:
    """The cell array or struct that holds a variable; "" for one that stands alone."""
    return re.sub(r"\[\d+\]$|(^|\.)[^.\[]*$", "", name)


def _leaf(name: str) -> str:
    return re.sub(r"\[\d+\]", "", name).rpartition(".")[2]


def _members(variables: Iterable[str], wanted: str) -> list[str]:
    """The variable of this name, or everything inside the cell array or struct of this name."""
    wanted = re.sub(r"[{(](\d+)[})]", r"[\1]", wanted)
    return [name for name in variables if re.match(re.escape(wanted) + r"($|[.\[])", name)]


def _label_candidates(variables: Variables, options: Options) -> dict[str, Array]:
    named = _members(variables, options.label_name) if options.label_name else []
    usual = [name for name in variables if names.names_label_variable(_leaf(name))]
    found = {name: _classes(variables[name], bool(named)) for name in named or usual}
    chosen = {name for wanted in options.select for name in _members(variables, wanted)}
    return {
        name: values
        for name, values in found.items()
        if values is not None and not (name in chosen and _is_matrix(variables[name]))
    }


def _classes(value: Matrix, insist: bool = False) -> Array | None:
    """Read a vector or a one-hot matrix as classes; None if it is neither."""
    if (
        value.ndim not in (1, 2)
        or max(value.shape) < 2
        or (_is_matrix(value) and not _is_numeric(value))
    ):
        return None
    if sparse.issparse(value):
        if value.nnz > max(value.shape):
            return None
        value = value.toarray()
    if _is_matrix(value):
        members = (value if value.shape[0] >= value.shape[1] else value.T) == 1
        if not np.isin(value, (-1, 0, 1)).all() or members.sum(axis=1).max() != 1:
            return None
        return np.where(members.any(axis=1), (members.argmax(axis=1) + 1).astype(str), "")
    if value.dtype.kind == "f" and not insist and (value[np.isfinite(value)] % 1).any():
        return None
    return as_classes(value)


def _find_views(matrices: Variables, counts: list[int], source: str, all_: Variables) -> Variables:
    groups: dict[str, Variables] = {}
    for name, value in matrices.items():
        leaf = _leaf(name)
        several_labels = names.names_label_variable(leaf) and _is_binary(value)
        if _BOOKKEEPING.fullmatch(names.words(leaf)) or several_labels:
            continue
        if _is_matrix(value) or (name.endswith("]") and max(value.shape) > 1):
            groups.setdefault(_parent(name), {})[name] = value
    groups = {home: group for home, group in groups.items() if any(map(_is_matrix, group.values()))}
    if not groups:
        raise _choose(source, "has no matrix of numbers that could be a view", all_)
    fitting = {home: group for home, group in groups.items() if _fitting(group, counts)} or groups
    if all(len(group) == 1 for group in fitting.values()):  # such as view1.X and view2.X
        fitting = {"": {name: view for group in fitting.values() for name, view in group.items()}}
    homes = [home for home, group in fitting.items() if len(group) > 1] or list(fitting)
    homes = [home for home in homes if _USUAL_HOME.fullmatch(_leaf(home).lower())] or homes
    homes = [home for home in homes if home] or homes
    if len(homes) > 1:
        raise _choose(source, f"has several sets of views ({listing(homes)})", all_)
    views = fitting[homes[0]]
    return views if next(iter(views)).endswith("]") else _without_decoys(views, counts)


def _is_binary(value: Matrix) -> bool:
    return bool(np.isin(value.data if sparse.issparse(value) else value, (-1, 0, 1)).all())


def _fitting(matrices: Variables, counts: list[int]) -> Variables:
    return {name: value for name, value in matrices.items() if set(value.shape) & set(counts)}


def _without_decoys(matrices: Variables, counts: list[int]) -> Variables:
    """Leave out matrices that are about something else, and one that joins all the others."""
    fitting = _fitting(matrices, counts)
    sizes = [size for name in matrices.keys() - fitting for size in matrices[name].shape]
    if fitting and not any(0.5 < size / count < 2 for size in sizes for count in counts):
        matrices = fitting
    cells = {name: value.shape[0] * value.shape[1] for name, value in matrices.items()}
    largest = max(cells, key=cells.__getitem__)
    if len(cells) > 2 and 2 * cells[largest] == sum(cells.values()):
        sums = {name: value.sum(dtype=float) for name, value in matrices.items()}
        if np.isclose(2 * sums[largest], sum(sums.values()), rtol=1e-7):
            return {name: value for name, value in matrices.items() if name != largest}
    return matrices


def _sample_count(views: Variables, counts: list[int], turn: bool) -> int | None:
    shared = set.intersection(*(set(view.shape) for view in views.values()))
    for count, _ in Counter(counts).most_common():
        if count in shared:
            return count
    rows = {view.shape[0] for view in views.values()}
    if len(rows) == 1:
        return rows.pop()
    if turn and shared and max(shared) >= _FEWEST_IN_COLUMNS and not counts:
        return max(shared)
    return None


def _in_columns(view: Matrix, views: Iterable[Matrix], count: int) -> bool:
    if view.shape != (count, count):
        return view.shape[0] != count
    others = [other.shape[0] != count for other in views if other.shape != view.shape]
    return sum(others) > len(others) / 2  # a square view lies as most of the others do


def _parts(
    views: Variables, count: int, ids: Array | None, source: str, variables: Variables
) -> list[Part]:
    cells = _members(variables, _parent(next(iter(views))))
    given = _named_text(variables, _VIEW_NAMES, len(cells))
    titles = {} if given is None else dict(zip(cells, given.tolist(), strict=True))
    return [
        Part(
            titles.get(name, name),
            f"'{name}' in {source}",
            view.T if _in_columns(view, views.values(), count) else view,
            ids,
        )
        for name, view in views.items()
    ]


def _named_text(variables: Variables, pattern: re.Pattern[str], count: int) -> Array | None:
    for name, value in variables.items():
        is_list = isinstance(value, np.ndarray) and value.size == count and not _is_matrix(value)
        if is_list and pattern.fullmatch(names.words(_leaf(name))):
            text = as_text(value)
            if value.dtype.kind == "U" or len(set(text)) == count:
                return text
    return None


def _unnamed_classes(variables: Variables, views: Variables, count: int) -> dict[str, Array]:
    """The only vector that sorts the samples into a few groups, whatever it is called."""
    found = {
        name: values
        for name, value in variables.items()
        if name not in views and not _is_matrix(value) and count in value.shape
        if not re.search("train|test|batch", name.lower())
        if not _BOOKKEEPING.fullmatch(names.words(_leaf(name)))
        if (values := _classes(value)) is not None and 1 < len(set(values)) <= count / 2
    }
    return found if _all_agree(found.values()) else {}


def _all_agree(labellings: Iterable[Array]) -> bool:
    return len({pd.factorize(values)[0].tobytes() for values in labellings}) <= 1


def _pick_labels(classes: dict[str, Array], count: int, source: str, variables: Variables) -> str:
    fitting = {name: values for name, values in classes.items() if len(values) == count}
    if not fitting:
        name, values = next(iter(classes.items()))
        raise _choose(
            source, f"has {len(values)} labels in '{name}' for {count} samples", variables
        )
    grouping = {name: values for name, values in fitting.items() if len(set(values)) < count}
    if not _all_agree(grouping.values()):
        raise _choose(source, f"has labels that differ ({listing(grouping)})", variables)
    return next(iter(grouping or fitting))


def _inventory(variables: Variables) -> str:
    sizes = {name: " x ".join(map(str, value.shape)) or "1" for name, value in variables.items()}
    return listing((f"{name} ({size})" for name, size in sizes.items()), 40) or "nothing"


def _choose(source: str, problem: str, variables: Variables) -> InputError:
    example = [name for name, value in variables.items() if _is_matrix(value)][:2] or ["NAME"]
    return InputError(
        f"{source} {problem}. It holds: {_inventory(variables)}. Name the views with --views, "
        f"as in --views '{','.join(example)}', and the labels with --labels NAME."
    )

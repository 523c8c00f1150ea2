"""Tell the views from the labels and the other variables of a container."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from coufc.core.dataset import Array, Matrix
from coufc.read.names import LABEL_VARIABLE, means
from coufc.read.parts import Contents, Labels, Options, Part, listing
from coufc.read.variables import (
    Variables,
    ambiguity,
    classes_of,
    feature_names,
    is_binary,
    is_bookkeeping,
    is_matrix,
    is_numeric,
    is_one_hot,
    leaf,
    members,
    parent,
    sample_names,
    sorts_into_groups,
    view_titles,
)

Classes = dict[str, Array]

_USUAL_HOME = re.compile(r"xs?|data|fea|feas|feats?|features?|views?")
_LABEL_MATRIX = re.compile(r"L(All)?|[LY]_?(tr|te|db|train|test)|.*[Ll]abels?")
_SAY_ORIENTATION = "Add --transpose all if samples are in columns, or --transpose none if in rows."


def split_variables(variables: Variables, source: str, options: Options, matlab: bool) -> Contents:
    """Choose the views and the labels. Only in MATLAB are samples commonly in columns."""
    contents = Contents(names=set(options.drop) & set(variables))
    variables = {name: value for name, value in variables.items() if name not in options.drop}
    titles = view_titles(variables)
    classes = _label_candidates(variables, options)
    counts = [len(values) for values in classes.values()] or list(options.sample_counts)
    variables = {name: _images_as_rows(value, counts) for name, value in variables.items()}
    matrices = {
        n: value for n, value in variables.items() if n not in classes and is_numeric(value)
    }
    if options.select:
        views: Variables = {}
        for wanted in options.select:
            found = members(matrices, wanted) or [n for n in titles if titles[n] == wanted]
            views |= {name: matrices[name] for name in found}
            contents.names |= {wanted} if found else set()
        if not views:
            raise ambiguity(source, f"has no matrix called {listing(options.select)}", variables)
    else:
        views = _find_views(matrices, counts, source, variables)
    views = {name: view[:, None] if view.ndim == 1 else view for name, view in views.items()}
    contents.names |= set(views)

    if options.transpose is None:
        turned = _in_columns(views, _sample_count(views, counts, matlab, source, variables))
    else:
        turned = [name for name in views if options.turns(name, titles.get(name, name))]
    views = {name: view.T if name in turned else view for name, view in views.items()}
    count, *other_counts = {view.shape[0] for view in views.values()}
    if other_counts:
        raise ambiguity(source, "has matrices with unequal numbers of samples", variables)
    ids = sample_names(variables, count)
    for name, view in views.items():
        features = feature_names(variables, name, view.shape[1])
        place, is_turned = f"'{name}' in {source}", name in turned
        contents.views.append(
            Part(titles.get(name, name), place, view, ids, features, is_turned, False)
        )
    unused = [n for n in variables if is_matrix(variables[n]) and n not in views | classes]
    contents.notes.append(_describe(source, list(views), titles, turned, unused))

    classes = classes or _unnamed_classes(variables, views, count)
    if classes and not options.sample_counts:
        name = _pick_labels(classes, count, source, variables)
        column = (
            options.label_name
            if options.label_name and members(classes, options.label_name)
            else name
        )
        contents.labels.append(
            Labels(f"'{name}' in {source}", classes[name], [] if ids is None else [ids], column)
        )
    return contents


def labels_of_variables(variables: Variables, source: str, name: str | None) -> Labels:
    """Read a container that was given for its labels alone."""
    if name is None and len(variables) == 1:
        name = next(iter(variables))
    if name is None:
        classes = _label_candidates(variables, Options())
    else:
        classes = _readable_classes(variables, members(variables, name))
    if not classes:
        problem = "has no vector of classes" + (f" called '{name}'" if name else "")
        raise ambiguity(source, problem, variables, "Choose one with --labels FILE:NAME.")
    count = len(next(iter(classes.values())))
    values = classes[_pick_labels(classes, count, source, variables)]
    ids = sample_names(variables, count)
    return Labels(source, values, [] if ids is None else [ids], fills_its_file=len(variables) == 1)


def _images_as_rows(value: Matrix, counts: list[int]) -> Matrix:
    """Flatten a stack of images, one for each label. A stack of kernels is no such thing."""
    is_stack = value.ndim > 2 and value.shape[0] in counts and value.shape[1] not in counts
    return value.reshape(len(value), -1) if is_stack else value


def _readable_classes(variables: Variables, names: Iterable[str]) -> Classes:
    return {name: found for name in names if (found := classes_of(variables[name])) is not None}


def _label_candidates(variables: Variables, options: Options) -> Classes:
    if options.label_name and (named := members(variables, options.label_name)):
        return _readable_classes(variables, named)
    chosen = {name for wanted in options.select for name in members(variables, wanted)}
    usual = [name for name in variables if means(leaf(name), LABEL_VARIABLE) and name not in chosen]
    # A vector in which nothing repeats lists the classes' names.
    return {n: v for n, v in _readable_classes(variables, usual).items() if len(set(v)) < len(v)}


def _find_views(matrices: Variables, counts: list[int], source: str, all_: Variables) -> Variables:
    """Prefer a cell array or struct of several matrices to matrices that stand alone."""
    groups: dict[str, Variables] = {}
    for name, value in matrices.items():
        named = means(leaf(name), LABEL_VARIABLE) or _LABEL_MATRIX.fullmatch(leaf(name))
        holds_classes = (named and is_binary(value)) or is_one_hot(name, value)
        is_narrow_view = (
            name.endswith("]") and max(value.shape) > 1 and not sorts_into_groups(value)
        )
        if (is_matrix(value) or is_narrow_view) and not (holds_classes or is_bookkeeping(name)):
            groups.setdefault(parent(name), {})[name] = value
    groups = {home: group for home, group in groups.items() if any(map(is_matrix, group.values()))}
    if not groups:
        remedy = "Save each view as a matrix of two dimensions, with a row for each sample."
        raise ambiguity(source, "has no matrix of numbers that could be a view", all_, remedy)
    groups = {home: group for home, group in groups.items() if _fitting(group, counts)} or groups
    if all(len(group) == 1 for group in groups.values()):  # such as view1.X and view2.X
        groups = {"": {name: view for group in groups.values() for name, view in group.items()}}
    homes = [home for home, group in groups.items() if len(group) > 1] or list(groups)
    homes = [home for home in homes if _USUAL_HOME.fullmatch(leaf(home).lower())] or homes
    homes = [home for home in homes if home] or homes
    if len(homes) > 1:
        raise ambiguity(source, f"has several sets of views ({listing(homes)})", all_)
    views = groups[homes[0]]
    return views if next(iter(views)).endswith("]") else _without_decoys(views, counts)


def _fitting(matrices: Variables, counts: list[int]) -> Variables:
    return {name: value for name, value in matrices.items() if set(value.shape) & set(counts)}


def _without_decoys(matrices: Variables, counts: list[int]) -> Variables:
    """Leave out matrices that are about something else, and one that joins all the others."""
    fitting = _fitting(matrices, counts)
    sizes = [size for name in matrices.keys() - fitting for size in matrices[name].shape]
    if fitting and not any(0.5 <= size / count <= 2 for size in sizes for count in counts):
        matrices = fitting
    cells = {name: np.prod(value.shape) for name, value in matrices.items()}
    largest = max(cells, key=cells.__getitem__)
    if len(cells) > 2 and 2 * cells[largest] == sum(cells.values()):
        sums = {name: value.sum(dtype=float) for name, value in matrices.items()}
        if np.isclose(2 * sums[largest], sum(sums.values()), rtol=1e-7):
            return {name: value for name, value in matrices.items() if name != largest}
    return matrices


def _sample_count(
    views: Variables, counts: list[int], matlab: bool, source: str, variables: Variables
) -> int:
    """The size that all views share: that of the labels, or else that of the rows."""
    shared = set.intersection(*(set(view.shape) for view in views.values()))
    for count, _ in Counter(counts).most_common():
        if count in shared:
            return count
    rows = {view.shape[0] for view in views.values()}
    if len(rows) == 1:
        if matlab and len(views) > 1 and max(shared) >= 5 * min(rows):
            problem = "could have its samples in rows or in columns"
            raise ambiguity(source, problem, variables, _SAY_ORIENTATION)
        return min(rows)
    # A small shared size is more likely the width of two views that differ in their samples.
    groupings = {max(value.shape) for value in variables.values() if sorts_into_groups(value)}
    if matlab and shared and max(shared) > min(100, *rows) and not groupings & rows - shared:
        return max(shared)
    error = ambiguity(source, "has matrices with unequal numbers of samples", variables)
    raise type(error)(f"{error} {_SAY_ORIENTATION}") if shared else error


def _in_columns(views: Variables, count: int) -> list[str]:
    """A square view is taken to lie as most of the others do."""
    plain = {n: view.shape[0] != count for n, view in views.items() if view.shape != (count, count)}
    mostly = sum(plain.values()) > len(plain) / 2
    return [name for name in views if plain.get(name, mostly)]


def _describe(
    source: str, views: list[str], titles: dict[str, str], turned: list[str], unused: list[str]
) -> str:
    taken = listing(f"{name} ({titles[name]})" if name in titles else name for name in views)
    note = f"{source}: took {taken} as views"
    if turned:
        note += ", with samples in columns" + ("" if turned == views else f" in {listing(turned)}")
    return note + (f"; left out {listing(unused)}." if unused else ".")


def _unnamed_classes(variables: Variables, views: Variables, count: int) -> Classes:
    """The only vector that sorts the samples into a few groups, whatever it is called."""
    names = [
        name
        for name, value in variables.items()
        if name not in views and count in value.shape
        if sorts_into_groups(value) or is_one_hot(name, value)
        if not is_bookkeeping(name) and not re.search("train|test|batch", name.lower())
    ]
    found = _readable_classes(variables, names)
    return found if _all_agree(found.values()) else {}


def _all_agree(labellings: Iterable[Array]) -> bool:
    return len({pd.factorize(values)[0].tobytes() for values in labellings}) <= 1


def _pick_labels(classes: Classes, count: int, source: str, variables: Variables) -> str:
    fitting = {name: values for name, values in classes.items() if len(values) == count}
    if not fitting:
        name, values = next(iter(classes.items()))
        problem = f"has {len(values)} labels in '{name}' for {count} samples"
        raise ambiguity(source, problem, variables)
    if not _all_agree(fitting.values()):
        raise ambiguity(source, f"has labels that differ ({listing(fitting)})", variables)
    return next(iter(fitting))

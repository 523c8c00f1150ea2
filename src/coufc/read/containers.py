"""Tell the views from the labels and the other variables of a MATLAB or NumPy container."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from coufc.core.dataset import Array, Matrix
from coufc.core.errors import InputError
from coufc.read.cells import as_text
from coufc.read.names import LABEL_VARIABLE, means, words
from coufc.read.parts import Contents, Labels, Options, Part, listing
from coufc.read.variables import (
    Variables,
    classes_of,
    could_be_view,
    is_bookkeeping,
    is_matrix,
    is_numeric,
    is_one_hot,
    leaf,
    members,
    parent,
    sorts_into_groups,
)

_USUAL_HOME = r"xs?|data|fea|feas|feats?|features?|views?"
_SAMPLE_NAMES = r"ids|(sample|obs|cell) (ids?|names?)|samples|barcodes"
_VIEW_NAMES = r"(views?|modality) ?(names?|meanings?)|fea ?names?"
_CHOOSE = "Name the views with --views, as in --views '{}', and the labels with --labels NAME."
_TURN = "Add --transpose all if samples are in columns, or --transpose none if in rows."
_UNEQUAL = "has matrices with unequal numbers of samples"


class Container:
    """A file's variables, with those that the user or their names make the labels."""

    def __init__(self, variables: Variables, source: str, options: Options) -> None:
        self.source, self.options, self.dropped = source, options, {*options.drop} & {*variables}
        self.variables = {n: value for n, value in variables.items() if n not in self.dropped}
        self.named = members(self.variables, options.label_name)
        chosen = members(self.variables, *options.select)
        usual = [n for n in self.variables if means(leaf(n), LABEL_VARIABLE) and n not in chosen]
        # A vector in which nothing repeats lists the classes' names.
        classes = {n: own for n, own in self._as_classes(usual).items() if len(set(own)) < len(own)}
        self.classes = self._as_classes(self.named) if self.named else classes
        self.counts = [len(own) for own in self.classes.values()] or list(options.sample_counts)

    def split(self, is_matlab: bool) -> Contents:
        """Only in MATLAB are samples commonly in columns."""
        options, views, titles = self.options, self._views(), self._titles()
        if options.transpose is None:
            turned = _in_columns(views, self._sample_count(views, is_matlab))
        else:
            turned = [name for name in views if options.turns(name, titles.get(name, name))]
        views = {name: view.T if name in turned else view for name, view in views.items()}
        count, *other_counts = {view.shape[0] for view in views.values()}
        if other_counts:
            raise self._ambiguity(_UNEQUAL)
        found = {name for name in options.select if members(views, name)}
        contents = Contents(names={*self.dropped, *found, *views})
        ids = self._list(_SAMPLE_NAMES, count)
        for name, view in views.items():
            lists = rf"{re.escape(words(name))} (features|feature names|genes|columns)"
            features = self._list(lists, view.shape[1], kinds="US")
            part = Part(titles.get(name, name), f"'{name}' in {self.source}", view, ids, features)
            part.is_turned, part.can_turn = name in turned, False
            contents.views.append(part)
        used = views | self.classes
        unused = listing(n for n, own in self.variables.items() if is_matrix(own) and n not in used)
        rest = f"; left out {unused}" if unused else ""
        contents.notes.append(f"{self.source}: took {listing(views)} as views{rest}.")
        self.classes = self.classes or self._unnamed_classes(views, count)
        if self.classes and not options.sample_counts:
            contents.labels.append(self.labels(count))
        return contents

    def labels(self, count: int | None = None) -> Labels:
        """For this many samples; or for any number, in a file that is given for its labels."""
        if not self.classes:
            raise self._ambiguity("has no such classes", "Choose them with --labels FILE:NAME.")
        count = count or self.counts[0]
        fitting = {name: own for name, own in self.classes.items() if len(own) == count}
        if not fitting:
            raise self._ambiguity(f"has labels ({listing(self.classes)}) not for {count} samples")
        if not _all_agree(fitting.values()):
            raise self._ambiguity(f"has labels that differ ({listing(fitting)})")
        name, ids = next(iter(fitting)), self._list(_SAMPLE_NAMES, count)
        place = f"'{name}' in {self.source}" if name else self.source
        labels = Labels(place, fitting[name], [] if ids is None else [ids])
        labels.column = self.options.label_name if self.named else name
        labels.fills_its_file = len(self.variables) == 1
        return labels

    def _views(self) -> Variables:
        flat = {n: _images_as_rows(own, self.counts) for n, own in self.variables.items()}
        matrices = {n: own for n, own in flat.items() if n not in self.classes and is_numeric(own)}
        if self.options.select:
            cells = {title: name for name, title in self._titles().items()}
            wanted = (cells.get(name, name) for name in self.options.select)
            views = {name: matrices[name] for name in members(matrices, *wanted)}
            if not views:
                raise self._ambiguity(f"has no matrix called {listing(self.options.select)}")
        else:
            views = self._find_views(matrices)
        return {name: view[:, None] if view.ndim == 1 else view for name, view in views.items()}

    def _find_views(self, matrices: Variables) -> Variables:
        """Prefer a cell array or struct of several matrices to matrices that stand alone."""
        groups: dict[str, Variables] = {}
        for name, value in matrices.items():
            if could_be_view(name, value):
                groups.setdefault(parent(name), {})[name] = value
        groups = {home: own for home, own in groups.items() if any(map(is_matrix, own.values()))}
        if not groups:
            remedy = "Save each view as a matrix of two dimensions, with a row for each sample."
            raise self._ambiguity("has no matrix of numbers that could be a view", remedy)
        groups = {home: own for home, own in groups.items() if _fitting(own, self.counts)} or groups
        if all(len(own) == 1 for own in groups.values()):  # such as view1.X and view2.X
            groups = {"": {name: view for own in groups.values() for name, view in own.items()}}
        homes = [home for home, own in groups.items() if len(own) > 1] or list(groups)
        homes = [home for home in homes if means(leaf(home), _USUAL_HOME)] or homes
        homes = [home for home in homes if home] or homes
        if len(homes) > 1:
            raise self._ambiguity(f"has several sets of views ({listing(homes)})")
        views = groups[homes[0]]
        return views if next(iter(views)).endswith("]") else _without_decoys(views, self.counts)

    def _sample_count(self, views: Variables, is_matlab: bool) -> int:
        """The size that all views share: that of the labels, or else that of the rows."""
        shared = set.intersection(*(set(view.shape) for view in views.values()))
        for count, _ in Counter(self.counts).most_common():
            if count in shared:
                return count
        rows = {view.shape[0] for view in views.values()}
        if len(rows) == 1:
            if is_matlab and len(views) > 1 and max(shared) >= 5 * min(rows):
                raise self._ambiguity("could have its samples in rows or in columns", _TURN)
            return min(rows)
        # A small shared size is more likely the width of two views that differ in their samples.
        groupings = {max(own.shape) for own in self.variables.values() if sorts_into_groups(own)}
        if is_matlab and shared and max(shared) > min(100, *rows) and not groupings & rows - shared:
            return max(shared)
        raise self._ambiguity(_UNEQUAL, f"{_CHOOSE} {_TURN}" if shared else _CHOOSE)

    def _unnamed_classes(self, views: Variables, count: int) -> dict[str, Array]:
        """The only vector that sorts the samples into a few groups, whatever it is called."""
        found = self._as_classes(
            name
            for name, value in self.variables.items()
            if name not in views and count in value.shape
            if sorts_into_groups(value) or is_one_hot(name, value)
            if not is_bookkeeping(name) and not re.search("train|test|batch", name.lower())
        )
        return found if _all_agree(found.values()) else {}

    def _as_classes(self, names: Iterable[str]) -> dict[str, Array]:
        return {n: own for n in names if (own := classes_of(self.variables[n])) is not None}

    def _titles(self) -> dict[str, str]:
        """The names that a variable such as ``view_names`` gives to the cells of views."""
        cells = [n for n, own in self.variables.items() if n.endswith("]") and is_matrix(own)]
        titles = self._list(_VIEW_NAMES, len(cells), kinds="U")
        if titles is None or len(set(titles) - {""}) < len(cells):
            return {}
        return dict(zip(cells, titles.tolist(), strict=True))

    def _list(self, pattern: str, count: int, kinds: str = "USfiu") -> Array | None:
        """The first list of this many names whose own name fits."""
        for name, value in self.variables.items():
            is_list = isinstance(value, np.ndarray) and value.size == count and not is_matrix(value)
            if is_list and value.dtype.kind in kinds and means(leaf(name), pattern):
                text = as_text(value)
                if value.dtype.kind == "U" or len(set(text)) == count:
                    return text
        return None

    def _ambiguity(self, problem: str, remedy: str = _CHOOSE) -> InputError:
        """An error that lists the variables and shows how to choose among them."""
        sizes = (f"{n} ({' x '.join(map(str, v.shape)) or 1})" for n, v in self.variables.items())
        example = [name for name, own in self.variables.items() if is_matrix(own)][:2] or ["NAME"]
        return InputError(
            f"{self.source} {problem}. It holds: {listing(sizes, 40) or 'nothing'}. "
            + remedy.format(",".join(example))
        )


def _images_as_rows(value: Matrix, counts: list[int]) -> Matrix:
    """Flatten a stack of images, one for each label. A stack of kernels is no such thing."""
    is_stack = value.ndim > 2 and value.shape[0] in counts and value.shape[1] not in counts
    return value.reshape(len(value), -1) if is_stack else value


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


def _in_columns(views: Variables, count: int) -> list[str]:
    """A square view is taken to lie as most of the others do."""
    plain = {n: view.shape[0] != count for n, view in views.items() if view.shape != (count, count)}
    mostly = sum(plain.values()) > len(plain) / 2
    return [name for name in views if plain.get(name, mostly)]


def _all_agree(labellings: Iterable[Array]) -> bool:
    return len({pd.factorize(values)[0].tobytes() for values in labellings}) <= 1

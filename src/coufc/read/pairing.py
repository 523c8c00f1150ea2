"""Find which of a model's views each new file holds."""

import re
from itertools import compress, product

import numpy as np

from coufc.core.dataset import Dataset
from coufc.core.errors import InputError
from coufc.read.names import words
from coufc.read.parts import listing


def _signs(new: Dataset, v: int, fitted: Dataset, w: int) -> tuple[bool, ...]:
    """That the new view `v` is the fitted view `w`, the strongest first."""
    name, wanted = new.view_names[v], fitted.view_names[w]
    same_width = has_features = new.views[v].shape[1] == fitted.views[w].shape[1]
    are_named = new.feature_names[v] is not None and fitted.feature_names[w] is not None
    if are_named:
        has_features = set(new.features(v)) >= set(fitted.features(w))
    telling = _words(wanted).difference(*(_words(n) for n in fitted.view_names if n != wanted))
    return (
        name == wanted,
        are_named and has_features and same_width,
        f" {words(wanted)} " in f" {words(name)} ",  # rna_batch2 for rna
        has_features and bool(telling & _words(name)),  # test_rna for train_rna
        has_features,
        same_width,
        v == w and len(new.views) == len(fitted.views),
    )


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", words(name)))


def pair_views(new: Dataset, fitted: Dataset) -> Dataset:
    """Give new views the fitted views' names. The result's notes say what was paired."""
    candidates = list(product(range(len(new.views)), range(len(fitted.views))))
    pairs: dict[int, int] = {}
    for sign in np.transpose([_signs(new, v, fitted, w) for v, w in candidates]):
        found = [(v, w) for v, w in compress(candidates, sign) if v not in pairs]
        found = [(v, w) for v, w in found if w not in pairs.values()]
        pairs |= {v: w for v, w in found if sum(v == x or w == y for x, y in found) == 1}
    strangers = [name for v, name in enumerate(new.view_names) if v not in pairs]
    if strangers and len(pairs) < len(fitted.views):
        widths = zip(fitted.view_names, fitted.views, strict=True)
        raise InputError(
            f"Cannot tell which of the model's views '{strangers[0]}' is. They are: "
            f"{listing(f'{name} ({view.shape[1]} features)' for name, view in widths)}. "
            "Give each file as NAME=FILE."
        )
    notes = [f"Left out '{name}', which the model does not have." for name in strangers]
    notes += [
        f"Took '{new.view_names[v]}' as the model's view '{fitted.view_names[w]}'."
        for v, w in pairs.items()
        if new.view_names[v] != fitted.view_names[w]
    ]
    paired = Dataset(
        [new.views[v] for v in pairs],
        [fitted.view_names[w] for w in pairs.values()],
        new.present[np.array(list(pairs))],
        [new.feature_names[v] for v in pairs],
        new.samples if strangers else new.sample_ids,
        new.labels,
        notes,
    )
    known = paired.present.any(axis=0)  # others were only in a view that is left out
    return paired if known.all() else paired.take(np.flatnonzero(known))

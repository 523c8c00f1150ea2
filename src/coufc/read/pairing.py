"""Find which of a model's views each new file holds."""

import re

import numpy as np

from coufc.core.dataset import Dataset
from coufc.core.errors import InputError
from coufc.read.names import words
from coufc.read.parts import listing


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W\d]+", words(name)))


def pair_views(new: Dataset, fitted: Dataset) -> Dataset:
    """Give new views the fitted views' names. The result's notes say what was paired.

    The evidence, strongest first: the view's name, its features' names, a name such as
    ``rna_batch2`` for ``rna`` or ``train_rna``, having the features or as many, and the order of
    the files.
    """

    def same_name(v: int, w: int) -> bool:
        return new.view_names[v] == fitted.view_names[w]

    def same_features(v: int, w: int) -> bool:
        own, wanted = new.feature_names[v], fitted.feature_names[w]
        return own is not None and wanted is not None and set(own) == set(wanted)

    def same_width(v: int, w: int) -> bool:
        return new.views[v].shape[1] == fitted.views[w].shape[1]

    def similar_name(v: int, w: int) -> bool:
        return f" {words(fitted.view_names[w])} " in f" {words(new.view_names[v])} "

    def shared_word(v: int, w: int) -> bool:
        others = [_words(name) for at, name in enumerate(fitted.view_names) if at != w]
        own = _words(fitted.view_names[w]).difference(*others)
        return not own.isdisjoint(_words(new.view_names[v])) and has_features(v, w)

    def has_features(v: int, w: int) -> bool:
        own, wanted = new.feature_names[v], fitted.feature_names[w]
        return same_width(v, w) if own is None or wanted is None else set(own) >= set(wanted)

    def same_place(v: int, w: int) -> bool:
        return v == w and len(new.views) == len(fitted.views)

    pairs: dict[int, int] = {}
    tests = same_name, same_features, similar_name, shared_word, has_features, same_width
    for agree in (*tests, same_place):
        left = [v for v in range(len(new.views)) if v not in pairs]
        free = [w for w in range(len(fitted.views)) if w not in pairs.values()]
        found = [(v, w) for v in left for w in free if agree(v, w)]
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
        if not same_name(v, w)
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

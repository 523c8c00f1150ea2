"""Find which of a model's views each new file holds."""

import numpy as np

from coufc.errors import InputError
from coufc.read.dataset import Dataset
from coufc.read.names import words
from coufc.read.parts import listing


def pair_views(new: Dataset, fitted: Dataset) -> Dataset:
    """Give new views the fitted views' names. The result's notes say what was paired.

    The evidence, strongest first: the view's name, its features' names, a name such as
    ``rna_batch2`` for ``rna``, the number of features, and the order of the files.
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

    def same_place(v: int, w: int) -> bool:
        return v == w and len(new.views) == len(fitted.views)

    pairs: dict[int, int] = {}
    for agree in (same_name, same_features, similar_name, same_width, same_place):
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
    return Dataset(
        [new.views[v] for v in pairs],
        [fitted.view_names[w] for w in pairs.values()],
        new.present[np.array(list(pairs))],
        [new.feature_names[v] for v in pairs],
        new.sample_ids,
        new.labels,
        notes,
    )

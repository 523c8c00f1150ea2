"""Settle, with all files in sight, where each one has its samples and their ids."""

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read.parts import Contents, Options, Part, listing


def orient(contents: Contents, options: Options) -> None:
    """Turn the parts so that samples are in rows, and make sure that their ids meet."""
    parts = contents.parts
    label_ids = next((labels.ids for labels in contents.labels if labels.ids is not None), None)
    for part in [part for part in parts if _first_column_holds_ids(part, parts, label_ids)]:
        part.ids = part.possible_ids
        part.remove_column(0)
        contents.notes.append(
            f"{part.source}: took the first column as ids, like the other files'."
        )

    for part in [part for part in parts if part.ids is None and part.default_index is not None]:
        if any(count_shared(part.default_index, other.ids) for other in parts):
            part.ids = part.default_index

    if options.transpose is None:
        turned = _views_in_columns(parts, label_ids)
    else:
        turned = [part for part in parts if options.turns(part.name) and not part.is_oriented]
    for part in turned:
        part.transpose()
        contents.notes.append(f"{part.source}: took the columns as samples.")

    for part in parts:
        if part.ids is None and part.possible_ids is not None and len(part.possible_ids) >= 30:
            contents.notes.append(
                f"{part.source}: took the first column, of distinct whole numbers, as a feature. "
                "If it holds ids, say so with --id-column first."
            )
    named = [part for part in parts if part.ids is not None]
    if stranger := _stranger(named, [part.ids for part in named]):
        raise InputError(_no_ids_in_common(named[0], stranger))


def count_shared(first: Array | None, second: Array | None) -> int:
    if first is None or second is None:
        return 0
    if np.array_equal(first, second):
        return len(first)
    return int(pd.Index(first).isin(second).sum())


def _first_column_holds_ids(part: Part, parts: list[Part], label_ids: Array | None) -> bool:
    if part.possible_ids is None:
        return False
    others = [
        ids for other in parts if other is not part for ids in (other.ids, other.possible_ids)
    ]
    if part.ids is not None:  # its row numbers would match any other file's
        others = [ids for ids in others if count_shared(part.ids, ids) < len(part.ids) / 2]
    enough = max(len(part.possible_ids) / 2, 4)
    return any(count_shared(part.possible_ids, ids) > enough for ids in [label_ids, *others])


def _stranger(parts: list[Part], ids: list[Array | None]) -> Part | None:
    """A part that no chain of shared ids links to the first."""
    linked, apart = ids[:1], list(zip(parts, ids, strict=True))[1:]
    for known in linked:
        meets = [count_shared(known, own) > 0 for _, own in apart]
        linked += [own for (_, own), met in zip(apart, meets, strict=True) if met]
        apart = [pair for pair, met in zip(apart, meets, strict=True) if not met]
    return apart[0][0] if apart else None


def _views_in_columns(parts: list[Part], label_ids: Array | None) -> list[Part]:
    """Column names that agree are no proof alone: unrelated tables often have x1, x2, ..."""
    named = [part for part in parts if part.ids is not None]
    marked = [part for part in named if part.rows_look_like_features]
    guesses = [marked, []]
    longest_first = sorted(named, key=lambda part: -part.matrix.shape[0])
    for ids in [label_ids, *(part.ids for part in longest_first)]:
        guesses.append([part for part in named if _columns_are(part, ids)])
    linked = []
    for turned in guesses:
        sample_ids = [part.features if part in turned else part.ids for part in named]
        if not _stranger(named, sample_ids):
            if label_ids is None or any(count_shared(ids, label_ids) for ids in sample_ids):
                return turned
            linked.append(turned)
    return linked[0] if linked else []


def _columns_are(part: Part, ids: Array | None) -> bool:
    if part.features is None or ids is None:
        return False
    shared = count_shared(part.features, ids)
    by_chance = np.strings.isdigit(part.features).all() and shared < len(ids)  # column numbers
    return shared > count_shared(part.ids, ids) and not by_chance


def _no_ids_in_common(first: Part, other: Part) -> str:
    assert first.ids is not None and other.ids is not None
    message = (
        f"{first.source} and {other.source} have no sample ids in common: the first has "
        f"{listing(first.ids, 3)} and the second {listing(other.ids, 3)}. Spell each sample's id "
        "the same way in every file."
    )
    if count_shared(first.features, other.features):
        message += " If the columns are the samples, add --transpose all."
    return message

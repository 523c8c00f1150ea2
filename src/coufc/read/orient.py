"""Settle, with all files in sight, which of them have their samples in columns."""

import numpy as np

from coufc.core.dataset import Array
from coufc.core.errors import InputError
from coufc.read import rules
from coufc.read.evidence import Axes
from coufc.read.parts import listing
from coufc.read.spelling import count_shared

Reading = tuple[bool, ...]  # whether each view is turned


def find_turned(views: list[Axes], label_ids: list[Array]) -> Reading:
    """Of the readings under which the files share samples, take the one that the names favour."""
    leans = [rules.lean(view) if view.can_turn else 0 for view in views]
    own = tuple(lean >= rules.TURN for lean in leans)
    readings = [own, (False,) * len(views), tuple(lean >= rules.ASK_AT for lean in leans)]
    anchors = [*label_ids, *(view.rows for view in views if len(views) > 1)]
    anchors += [view.columns for view, lean in zip(views, leans, strict=True) if lean > 0]
    if len(views) > 1 or label_ids:
        readings += [tuple(_has_in_columns(view, ids) for view in views) for ids in anchors]

    def samples(reading: Reading) -> list[Array]:
        sides = (v.columns if turned else v.rows for v, turned in zip(views, reading, strict=True))
        return [ids for ids in sides if ids is not None]

    def weight(reading: Reading) -> int:
        return sum(lean for lean, turned in zip(leans, reading, strict=True) if turned)

    linked = [reading for reading in dict.fromkeys(readings) if stranger(samples(reading)) is None]
    labelled = [
        reading
        for reading in linked
        if any(count_shared(ids, known) for ids in samples(reading) for known in label_ids)
    ]
    if len(labelled) == 1 or not linked:
        return (labelled or [own])[0]
    best, *others = sorted(labelled or linked, key=weight, reverse=True)
    # Column names that agree are no proof alone: unrelated tables often have x1, x2, ...
    stay = [v for v, turned in zip(views, best, strict=True) if not turned and v.rows is not None]
    is_weak = not stay and max(leans) < rules.TURN
    is_tied = any(weight(other) == weight(best) and any(other) for other in others)
    for view, lean, turned in zip(views, leans, best, strict=True):
        if turned and (is_weak or is_tied or lean <= -rules.STRONG or view.columns is None):
            raise _question(view, "")
        if not turned and lean >= rules.TURN and rules.like_samples(view.rows) <= 0:
            raise _question(view, "With the columns as samples, the files have no ids in common. ")
    return best


def stranger(lists: list[Array], exactly: bool = False) -> int | None:
    """The first list that no chain of shared ids links to the first."""
    linked, apart = [0], list(range(1, len(lists)))
    for known in linked:
        met = [at for at in apart if count_shared(lists[known], lists[at], exactly)]
        linked += met
        apart = [at for at in apart if at not in met]
    return apart[0] if apart else None


def _has_in_columns(view: Axes, ids: Array | None) -> bool:
    in_rows = count_shared(view.rows, ids)
    if view.columns is None or ids is None or not view.can_turn or in_rows == len(ids):
        return False
    shared = count_shared(view.columns, ids)
    are_numbers = np.strings.isdigit(view.columns).all()
    by_chance = are_numbers and (shared < len(ids) or view.rows is None)
    by_chance |= shared < min(len(view.columns), len(ids)) / 4
    return not by_chance and shared > in_rows


def _question(view: Axes, reason: str) -> InputError:
    rows, columns = (
        "unnamed" if ids is None else listing(ids, 3) for ids in (view.rows, view.columns)
    )
    hint = " Files that hold one sample each must first be joined." if view.columns is None else ""
    return InputError(
        f"{view.source} could have its samples in rows ({rows}) or in columns ({columns}). {reason}"
        "Add --transpose all, or --transpose VIEW, for samples in columns, or --transpose none "
        f"for samples in rows.{hint}"
    )

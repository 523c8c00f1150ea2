"""The fitted stages, applied to any samples: the rest of a large data set, or new ones."""

from dataclasses import dataclass, fields

import numpy as np

from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import stored_values
from coufc.core.parallel import map_pieces, row_blocks
from coufc.stable.atlas import Atlas
from coufc.stable.batches import Alignment
from coufc.stable.centres import Centres, neighbours_votes
from coufc.stable.factorise import Factorisation, stack
from coufc.stable.focus import Space
from coufc.stable.landmarks import Distinct
from coufc.stable.level import Levelling, level_views
from coufc.stable.prepare import Preparation
from coufc.stable.reduce import Reduced, Reduction, reduce_rows
from coufc.stable.trust import Trust, blanks

_BLOCK_CELLS = 2**21
_BLOCK_ROWS = 4096
_MOST_TO_ADMIT = 5000  # samples of a new batch from which its shift is learnt
_VOTE = 3.0  # less than among landmarks, which have many more neighbours
_CODE_PASSES = 6  # of coordinate descent, from the neighbours' mean codes


@dataclass(eq=False)
class Placed:
    """What the model says of some samples, a row each."""

    labels: Array
    confidence: Array
    strangeness: Array  # see ``Trust.judge``
    coordinates: Array
    codes: Array  # the shared and the specific factors, side by side
    nearest: Array  # landmarks
    remoteness: Array  # the squared distance to the last of them
    twin: Array  # the landmark that it is a copy of, or -1

    def empty(self, n_samples: int) -> "Placed":
        parts = (getattr(self, field.name) for field in fields(self))
        return Placed(*(np.empty((n_samples, *part.shape[1:]), part.dtype) for part in parts))

    def take(self, rows: Array) -> "Placed":
        return Placed(*(getattr(self, field.name)[rows] for field in fields(self)))

    def put(self, rows: Array, part: "Placed") -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(part, field.name)


@dataclass(eq=False)
class Stages:
    """A fitted model. It is saved as it is."""

    preparations: list[Preparation]
    reductions: list[Reduction]
    alignment: Alignment | None
    levellings: list[Levelling]
    space: Space
    centres: Centres
    factorisation: Factorisation
    atlas: Atlas
    trust: Trust
    landmarks: Placed
    keys: Array  # the landmarks', by which their copies are known

    def place(self, data: Dataset, distinct: Distinct, batches: Array | None) -> Placed:
        """Place each distinct sample once. A landmark, or a copy of one, keeps its result."""
        order = np.argsort(self.keys)
        twins = order[np.searchsorted(self.keys, distinct.keys, sorter=order) % len(order)]
        known = self.keys[twins] == distinct.keys
        placed, rows = self.landmarks.empty(data.n_samples), distinct.rows[~known]
        placed.put(distinct.rows[known], self.landmarks.take(twins[known]))
        alignment, codes = self._admit(data, rows, batches)

        def place_block(block: slice) -> None:
            part = data.take(rows[block])
            views = reduce_rows(self.preparations, self.reductions, part)
            if alignment and codes is not None:
                views = alignment.apply(views, codes[block])
            placed.put(rows[block], self._place(views, part.present))

        cells = sum(stored_values(view).size for view in data.views) // data.n_samples + 1
        if len(rows):
            map_pieces(place_block, row_blocks(len(rows), min(_BLOCK_CELLS // cells, _BLOCK_ROWS)))
        originals = distinct.rows[distinct.of_sample]
        copies = np.flatnonzero(originals != np.arange(data.n_samples))
        placed.put(copies, placed.take(originals[copies]))
        return placed

    def _admit(
        self, data: Dataset, rows: Array, batches: Array | None
    ) -> tuple[Alignment | None, Array | None]:
        """The alignment with any new batches added, and the batch of each of ``rows`` in it."""
        if (alignment := self.alignment) is None:
            return None, None
        given = np.full(len(rows), "") if batches is None else batches[rows]
        names, codes = np.unique(given, return_inverse=True)
        for code, name in enumerate(names.tolist()):
            if name not in alignment.names:
                members = rows[codes == code][:_MOST_TO_ADMIT]
                alignment = alignment.admit(
                    name, reduce_rows(self.preparations, self.reductions, data.take(members))
                )
        return alignment, np.array([alignment.names.index(name) for name in names], int)[codes]

    def _place(self, views: list[Reduced], present: Array) -> Placed:
        coordinates, seen = self.space.apply(level_views(self.levellings, views))
        near = self.atlas.search(coordinates)
        closeness = self.centres.closeness(coordinates)
        votes = neighbours_votes(near.links, self.landmarks.labels)
        labels = self.centres.decide(closeness, votes, _VOTE)
        pull = near.links @ self.landmarks.codes
        codes = pull.copy()
        self.factorisation.improve(codes, stack(views), pull, np.ones(len(codes)), _CODE_PASSES)
        confidence, strangeness = self.trust.judge(
            self.centres.chance(closeness, votes, labels, seen),
            self.atlas.distances(views, near),
            near.links,
            blanks(views, present),
        )
        found = labels, confidence, strangeness, coordinates, codes
        return Placed(*found, near.nearest, near.squares[:, -1], twin=np.full(len(labels), -1))

"""Take batch effects out of the views' components.

Each round groups the samples, coarsely at first, and moves each batch towards the centres of its
samples' groups. So batches may hold the groups in different shares.
"""

from dataclasses import dataclass, replace

import numpy as np

from coufc.cluster.kmeans import kmeans
from coufc.cluster.members import cluster_means, membership, soft_members
from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal, row_squares
from coufc.stable.reduce import Reduced, principal_axes

# For each round: groups for each cluster, and the samples' worth of belief that a batch shifts all
# groups alike. A group that holds two clusters would take their shares for a shift of its own.
_ALIKE = 1e4
_ROUNDS = ((1, _ALIKE), (1, _ALIKE), (2, _ALIKE), (2, _ALIKE), (2, 30), (4, 30), (4, 10), (8, 10))
_LEAST_CLUSTERS, _MOST_GROUPS = 4, 100
_LEAST_GROUP = 20
_ONE_GROUP = 0.25
_SOFTNESS = 0.03
_NO_SAY = 1e-4  # a gain that hides a view in distances, and that can be undone as 0 cannot
_NEW_BATCH_DOUBT = 3  # samples' worth of belief that a new batch needs no correction


@dataclass(eq=False)
class Round:
    centres: Array
    belief: float
    shifts: Array  # (batches, groups, components)


@dataclass(eq=False)
class Alignment:
    names: list[str]
    offsets: Array  # each batch's mean
    gains: Array  # for each component, so that the views count alike in distances
    rounds: list[Round]
    kept: list[str]  # batches of one group, which are left as they are

    def apply(self, views: list[Reduced], codes: Array) -> list[Reduced]:
        """Correct samples whose batches are ``names[codes]``."""
        scores, known = _join(views)
        scores = (scores - self.offsets[codes]) * self.gains * known
        for each in self.rounds:
            scores = _move(scores, known, codes, _members(scores, known, each.centres), each.shifts)
        # What the components leave holds a batch's effect too, so it tells nothing.
        edges = np.cumsum([view.scores.shape[1] for view in views])[:-1]
        parts = np.split(scores / self.gains, edges, axis=1)
        return [Reduced(p, 0 * v.rest, v.usable) for p, v in zip(parts, views, strict=True)]

    def admit(self, name: str, views: list[Reduced]) -> "Alignment":
        """Add a batch that was not fitted, from some of its samples."""
        scores, known = _join(views)
        codes = np.zeros(len(scores), int)
        mean = _batch_means(scores, known, codes)[0]
        trials = []
        # Its mean is a poor guess at its shift if it holds few of the groups.
        for offset in self.offsets.mean(axis=0), mean:
            moved, shifts = (scores - offset) * self.gains * known, []
            for each in self.rounds:
                members = _members(moved, known, each.centres)
                doubt = len(scores) / (len(scores) + _NEW_BATCH_DOUBT * len(self.rounds))
                shifts.append(doubt * _shifts(moved, known, codes, members, each))
                moved = _move(moved, known, codes, members, shifts[-1])
            error = row_squares((moved - members @ each.centres) * known).sum()
            trials.append((error, offset, shifts))
        better = trials[1][0] < 0.95 * trials[0][0] and len(scores) >= _LEAST_GROUP
        _, offset, shifts = trials[int(better)]
        rounds = [
            replace(each, shifts=np.concatenate([each.shifts, new]))
            for each, new in zip(self.rounds, shifts, strict=True)
        ]
        return Alignment(
            [*self.names, name], np.vstack([self.offsets, offset]), self.gains, rounds, self.kept
        )


def fit_alignment(
    views: list[Reduced], names: list[str], codes: Array, counted: Array, n_clusters: int, seed: int
) -> Alignment:
    """All views are corrected, but only the ``counted`` ones decide the samples' groups."""
    scores, known = _join(views)
    offsets = _batch_means(scores, known, codes)
    scores = (scores - offsets[codes]) * known
    widths = [view.scores.shape[1] for view in views]
    sizes = [row_squares(part).sum() for part in np.split(scores, np.cumsum(widths)[:-1], axis=1)]
    gains = np.repeat(np.sqrt(len(scores) / np.maximum(sizes, 1e-9)), widths).astype(np.float32)
    gains[np.repeat(~counted, widths)] *= _NO_SAY
    kept = _hold_one_group(scores * gains, codes)
    moves = (offsets - offsets[~kept].mean(axis=0)) * kept[:, np.newaxis]
    offsets, scores, rounds = offsets - moves, (scores + moves[codes] * known) * gains, []
    most = max(min(len(scores) // _LEAST_GROUP, _MOST_GROUPS), 1)
    for multiple, belief in _ROUNDS:
        count = min(multiple * max(n_clusters, _LEAST_CLUSTERS), most)
        belief = belief if count >= 2 * n_clusters else _ALIKE
        groups = kmeans(scores, count, seed, n_init=2)
        centres = cluster_means(scores, groups) * reciprocal(cluster_means(known, groups))
        rounds.append(Round(centres.astype(np.float32), belief, np.empty(0)))
        members = _members(scores, known, rounds[-1].centres)
        rounds[-1].shifts = (
            _shifts(scores, known, codes, members, rounds[-1]) * ~kept[:, None, None]
        )
        scores = _move(scores, known, codes, members, rounds[-1].shifts)
    return Alignment(names, offsets, gains, rounds, np.array(names)[kept].tolist())


def confounded(coordinates: Array, labels: Array, codes: Array) -> Array:
    """For each batch, whether its effect cannot be told from a group's.

    That is so if it holds about one group, or has a cluster to itself.
    """
    centres = cluster_means(coordinates, labels)[labels]
    spreads = row_squares(centres - cluster_means(centres, codes)[codes])
    table = (membership(codes).T @ membership(labels)).toarray()
    sizes = table.sum(axis=1)
    narrow = np.bincount(codes, spreads) / sizes < 0.2 * centres.var(axis=0).sum()
    owned = (table > 0.95 * table.sum(axis=0)) & (table >= _LEAST_GROUP)
    return narrow | (owned.any(axis=1) & (sizes < 0.7 * len(codes)))


def _hold_one_group(centred: Array, codes: Array) -> Array:
    """For each batch, whether it hardly varies in the ways that the batches mostly do.

    Nothing then tells its effect from a difference between groups.
    """
    axes, spreads = principal_axes(centred, 3)
    along = np.bincount(codes, row_squares(centred @ (axes * spreads**2)))
    shares = along * reciprocal(np.bincount(codes, row_squares(centred)))
    return (shares < _ONE_GROUP * along.sum() / (row_squares(centred).sum() or 1)) & (
        np.bincount(codes) >= 10
    )


def _join(views: list[Reduced]) -> tuple[Array, Array]:
    """The views' scores side by side, and which of them are known."""
    known = [np.broadcast_to(view.usable[:, np.newaxis], view.scores.shape) for view in views]
    return np.hstack([view.scores for view in views]), np.hstack(known, dtype=np.float32)


def _batch_means(scores: Array, known: Array, codes: Array) -> Array:
    batches = membership(codes).T
    return (batches @ scores * reciprocal(batches @ known)).astype(np.float32)


def _members(scores: Array, known: Array, centres: Array) -> Array:
    closeness = 2 * scores @ centres.T - known @ (centres**2).T
    return soft_members(closeness / _SOFTNESS)


def _shifts(scores: Array, known: Array, codes: Array, members: Array, stage: Round) -> Array:
    """Each batch's mean distance from each centre, drawn towards its mean over all centres."""
    shifts = []
    for batch in range(codes.max() + 1):
        rows = codes == batch
        counts = members[rows].T @ known[rows]
        sums = members[rows].T @ scores[rows] - counts * stage.centres
        common = sums.sum(axis=0) * reciprocal(counts.sum(axis=0))
        shifts.append((sums + stage.belief * common) / (counts + stage.belief))
    return np.array(shifts, np.float32)


def _move(scores: Array, known: Array, codes: Array, members: Array, shifts: Array) -> Array:
    moved = scores.copy()
    for batch in np.unique(codes):
        rows = codes == batch
        moved[rows] -= members[rows] @ shifts[batch]
    return moved * known

"""What a fit on landmarks says about all samples, and about itself."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.members import by_size
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces, row_blocks
from coufc.graph.lists import listed_graph, widen
from coufc.stable.batches import confounded
from coufc.stable.fit import Fit
from coufc.stable.place import Placed
from coufc.stable.variance import split_variance
from coufc.stable.views import influence, support

_LINKS = 4  # from each sample that is no landmark


@dataclass(eq=False)
class Evidence:
    variance: Array
    support: Array
    influence: Array
    confounded_batches: list[str]


def find_evidence(fit: Fit, seed: int) -> Evidence:
    relations, landmarks = fit.relations, fit.stages.landmarks
    labels, factorisation = landmarks.labels, fit.stages.factorisation
    codes = [landmarks.codes[:, columns] for columns in factorisation.columns]
    batches: list[str] = []
    if relations.alignment and fit.landmarks.batches is not None:
        names, members = np.unique(fit.landmarks.batches, return_inverse=True)
        # If nothing is left, the batches were all that told the samples apart.
        flags = confounded(landmarks.coordinates, labels, members) | (fit.structure == "none")
        flags |= np.isin(names, relations.alignment.kept)
        batches = names[flags].tolist() if len(names) > 1 else []
    return Evidence(
        split_variance(relations.views, relations.sharing, codes),
        np.array(map_pieces(lambda own: support(own, labels), relations.links.own)),
        influence(relations.likenesses, relations.weights, labels, seed),
        batches,
    )


def all_levels(fit: Fit, placed: Placed) -> dict[int, Array]:
    """Every sample's cluster at each level, by the vote of its nearest landmarks."""
    levels = {int(placed.labels.max()) + 1: placed.labels}
    others = fit.survey.levels if fit.survey and fit.structure != "none" else []
    blocks = [placed.nearest[rows] for rows in row_blocks(len(placed.labels), 2**15)]
    for labels in map(by_size, others):
        voted = np.concatenate(map_pieces(partial(_commonest, labels), blocks))
        voted = np.where(placed.twin >= 0, labels[placed.twin], voted)
        levels.setdefault(int(labels.max()) + 1, voted)
    return dict(sorted(levels.items()))


def _commonest(labels: Array, nearest: Array) -> Array:
    votes = labels[nearest]
    counts = (votes[:, :, np.newaxis] == votes[:, np.newaxis]).sum(axis=2)
    return votes[np.arange(len(votes)), counts.argmax(axis=1)]


def all_links(fit: Fit, placed: Placed) -> csr_array:
    """The landmarks' graph, with every other sample linked to its nearest landmarks."""
    n, rows = len(placed.labels), fit.landmarks.rows.astype(np.int32)
    graph = widen(fit.relations.graph, rows, n)
    if len(rows) == n:
        return graph
    ends = rows[placed.nearest[:, :_LINKS]]
    weights = np.full(ends.shape, 0.5 / ends.shape[1], np.float32)
    weights[rows] = 0
    half = listed_graph(ends, weights) + graph * np.float32(0.5)
    return half + half.T

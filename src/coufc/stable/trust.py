"""How far to trust each landmark's cluster, and what is needed to say so of any sample."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array
from coufc.stable.atlas import Atlas, Neighbours
from coufc.stable.centres import neighbours_votes
from coufc.stable.partition import Partition
from coufc.stable.redraw import redraw
from coufc.stable.reduce import Reduced
from coufc.stable.relate import Relations

OUTLYING = 6.0  # strangeness, in robust standard deviations
_LEAST_NOVEL = 3.0  # strangeness below which no new sample is novel
_LEAST_SPREAD = 0.08  # of log squared distances
_RARE_BLANKS = 0.02  # of the samples; where blank rows are commoner, they make no outliers


@dataclass(eq=False)
class Trust:
    firmness: Array  # around each landmark, how much of a cluster's odds the redraws bear out
    local: Array  # each landmark's log distances from its neighbours
    centre: Array  # by how much a sample's usually exceed its neighbours'
    spread: Array
    failing: Array  # for each view, whether a blank row is rare enough to be a failure
    novel_from: float = np.inf

    def judge(
        self, chance: Array, distances: Array, links: csr_array, blank: Array
    ) -> tuple[Array, Array]:
        """Confidence; and strangeness, the most by which a sample lies too far off in any view."""
        excess = (distances - links @ self.local - self.centre) / self.spread
        failed = (blank & self.failing).any(axis=1) | np.isnan(distances[:, 0])
        strangeness = np.where(failed, np.inf, np.fmax.reduce(excess, axis=1))
        # The odds between clusters mean little for a sample that is in none.
        return chance * (links @ self.firmness) / (1 + (strangeness > OUTLYING)), strangeness


@dataclass(eq=False)
class Assessment:
    trust: Trust
    stability: Array
    confidence: Array
    strangeness: Array


def assess(
    relations: Relations,
    clusters: Partition,
    atlas: Atlas,
    near: Neighbours,
    present: Array,
    seed: int,
) -> Assessment:
    labels, centres, links = clusters.labels, clusters.centres, near.links
    closeness = centres.closeness(clusters.coordinates, labels)
    votes = neighbours_votes(relations.graph, labels)
    chance = centres.chance(closeness, votes, labels, clusters.seen)
    # The odds take the clusters for true, and know nothing of other ways to cut.
    redrawn = redraw(relations.links.joint, clusters.spectrum, labels, seed)
    stayed, promised = (links @ np.column_stack([redrawn.kept, chance])).T
    firmness = np.minimum((stayed + 0.05) / (promised + 1e-9), 1)

    distances, blank = atlas.distances(relations.views, near), blanks(relations.views, present)
    known = ~np.isnan(distances)
    usual = [np.median(d[k]) if k.any() else 0 for d, k in zip(distances.T, known.T, strict=True)]
    local = np.where(known, distances, usual).astype(np.float32)
    excess = np.where(known.any(axis=0), distances - links @ local, 0)
    middle, high = np.nanquantile(excess, [0.5, 0.9], axis=0)
    spread = np.maximum((high - middle) / 1.28, _LEAST_SPREAD)  # as if the upper half were normal
    rare = blank.sum(axis=0) <= max(_RARE_BLANKS * len(blank), 2)
    trust = Trust(firmness, local, middle, spread, rare)

    confidence, strangeness = trust.judge(chance, distances, links, blank)
    ordinary = np.where(strangeness < OUTLYING, strangeness, 0)
    trust.novel_from = max(float(np.quantile(ordinary, 0.99)), _LEAST_NOVEL)
    return Assessment(trust, redrawn.stability, confidence, strangeness)


def blanks(views: list[Reduced], present: Array) -> Array:
    """For each sample and view, whether the sample has the view but no measurement in it."""
    return (present & ~np.array([view.usable for view in views])).T

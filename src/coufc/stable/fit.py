"""StableCoUFC's stages, in order."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.core.parallel import side_by_side
from coufc.factorise.solution import Solution
from coufc.normalise.learn import Normalise
from coufc.stable.atlas import make_atlas
from coufc.stable.count import Survey, survey
from coufc.stable.factorise import Objective, factorise
from coufc.stable.landmarks import (
    Landmarks,
    draw_landmarks,
    find_distinct,
    prepare_landmarks,
)
from coufc.stable.partition import partition
from coufc.stable.place import Placed, Stages
from coufc.stable.polish import polish
from coufc.stable.rare import find_missed
from coufc.stable.relate import Relations, relate
from coufc.stable.trust import assess

LANDMARKS = 4000
_LANDMARKS_PER_CLUSTER = 20


@dataclass(frozen=True)
class Plan:
    """The estimator's settings, checked."""

    n_clusters: int  # 0 to choose
    normalise: Normalise
    view_weights: Array
    n_neighbors: int | None
    n_landmarks: int | None
    objective: Objective
    seed: int


@dataclass(eq=False)
class Fit:
    """The stages, and what was found among the landmarks on the way to them."""

    stages: Stages
    landmarks: Landmarks
    relations: Relations
    stability: Array
    survey: Survey | None
    structure: str
    solution: Solution


def fit_and_place(data: Dataset, batches: Array | None, plan: Plan) -> tuple[Fit, Placed]:
    """Fit the stages on landmarks, and apply them to all samples."""
    distinct = find_distinct(data)
    plan = replace(plan, n_clusters=_within_reach(plan.n_clusters, len(distinct.rows)))

    def fit_on(chosen: Array) -> tuple[Fit, Placed]:
        landmarks = prepare_landmarks(data, distinct, chosen, batches, plan.normalise, plan.seed)
        fit = fit_stages(landmarks, data, batches, plan)
        return fit, fit.stages.place(data, distinct, batches)

    most = max(plan.n_landmarks or data.n_samples, _LANDMARKS_PER_CLUSTER * plan.n_clusters)
    chosen = draw_landmarks(data, distinct, most, plan.seed)
    fit, placed = fit_on(chosen)
    # A random draw misses rare groups, which then lie far from all landmarks.
    remoteness = placed.remoteness[distinct.rows]
    if len(missed := find_missed(fit.stages, data, distinct.rows, remoteness, chosen, plan.seed)):
        del fit, placed  # to free their memory
        return fit_on(np.union1d(chosen, missed))
    return fit, placed


def fit_stages(landmarks: Landmarks, data: Dataset, batches: Array | None, plan: Plan) -> Fit:
    seed, given_weights = plan.seed, plan.view_weights
    surveyed = None if plan.n_clusters else survey(landmarks, given_weights, plan.n_neighbors, seed)
    k = surveyed.best if surveyed else plan.n_clusters
    relations = relate(landmarks, k, given_weights, plan.n_neighbors, seed)
    clusters = partition(landmarks, relations, k, seed, number_given=not surveyed)
    clusters = polish(clusters, landmarks, relations, data, batches, seed)
    atlas = make_atlas(clusters.coordinates, relations.views, seed)
    near = atlas.search(clusters.coordinates, skip=1)
    factorised, assessed = side_by_side(
        lambda: factorise(relations, near.links, clusters.labels, plan.objective, seed),
        lambda: assess(relations, clusters, atlas, near, landmarks.present, seed),
    )
    factorisation, codes, solution = factorised
    placed = Placed(
        clusters.labels,
        assessed.confidence,
        assessed.strangeness,
        clusters.coordinates,
        codes,
        near.nearest,
        remoteness=near.squares[:, -1],
        twin=np.arange(len(codes), dtype=np.int32),
    )
    stages = Stages(
        landmarks.preparations,
        relations.reductions,
        relations.alignment,
        relations.levellings,
        clusters.space,
        clusters.centres,
        factorisation,
        atlas,
        assessed.trust,
        placed,
        landmarks.keys,
    )
    return Fit(
        stages, landmarks, relations, assessed.stability, surveyed, clusters.structure, solution
    )


def choose_n_clusters(data: Dataset, seed: int = 0) -> tuple[int, dict[int, float]]:
    """The best number of clusters from 2 on, and each one's score, for use by other methods."""
    distinct = find_distinct(data)
    if count := _within_reach(0, len(distinct.rows)):
        return count, {count: 1.0}
    chosen = draw_landmarks(data, distinct, LANDMARKS, seed)
    landmarks = prepare_landmarks(data, distinct, chosen, None, "auto", seed)
    found = survey(landmarks, np.ones(len(data.views)), None, seed)
    return found.best, found.evidence


def _within_reach(n_clusters: int, n_distinct: int) -> int:
    """The number of clusters to make of so many distinct samples; 0 if it is still to choose."""
    if n_distinct == 1:
        raise InputError(
            "All samples are identical, so there is nothing to cluster. Check the data."
        )
    if n_clusters > n_distinct:
        warnings.warn(
            f"There are only {n_distinct} distinct samples, and identical ones share a cluster, "
            f"so there are {n_distinct} clusters and not {n_clusters}.",
            stacklevel=6,
        )
    return min(n_clusters, n_distinct) if n_clusters or n_distinct > 3 else n_distinct

"""StableCoUFC's stages, in order."""

import warnings
from dataclasses import dataclass, replace

import numpy as np

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.factorise.solution import OnSweep, Solution
from coufc.normalise.learn import Normalise
from coufc.stable.atlas import fit_norms, make_atlas
from coufc.stable.centres import neighbours_votes, refine
from coufc.stable.count import Survey, survey
from coufc.stable.cut import cut, find_spectrum
from coufc.stable.factorise import Objective, factorise
from coufc.stable.focus import fit_space
from coufc.stable.landmarks import Distinct, draw_landmarks, find_distinct, uncovered
from coufc.stable.link import symmetric
from coufc.stable.place import Placed, Stages, blanks, doubt
from coufc.stable.prepare import prepare
from coufc.stable.redraw import find_firmness, redraw
from coufc.stable.relate import Landmarks, Relations, relate
from coufc.stable.structure import find_structure

LANDMARKS = 4000
_SURVEY_CLUSTERS = 20  # that the graph is made for while their number is unknown
_SURVEY_NEIGHBOURS = 20
_LANDMARKS_PER_CLUSTER = 20


@dataclass(frozen=True)
class Plan:
    n_clusters: int | None  # None to choose
    normalise: Normalise
    view_weights: Array
    n_neighbors: int | None
    n_landmarks: int | None
    objective: Objective
    seed: int
    on_sweep: OnSweep | None = None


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
    plan = _within_reach(plan, len(distinct.rows))
    most = max(plan.n_landmarks or data.n_samples, _LANDMARKS_PER_CLUSTER * (plan.n_clusters or 1))
    chosen = draw_landmarks(data, distinct, most, plan.seed)
    fit = fit_stages(_landmarks(data, distinct, chosen, batches, plan), plan)
    placed = fit.stages.place(data, distinct, batches)
    # A random draw misses rare groups, which then lie far from all landmarks.
    if len(missed := uncovered(placed.remoteness[distinct.rows], chosen, plan.seed)):
        del fit, placed
        chosen = np.union1d(chosen, missed)
        fit = fit_stages(_landmarks(data, distinct, chosen, batches, plan), plan)
        placed = fit.stages.place(data, distinct, batches)
    return fit, placed


def fit_stages(landmarks: Landmarks, plan: Plan) -> Fit:
    seed = plan.seed
    surveyed = None if plan.n_clusters else survey_levels(landmarks, plan)
    k = surveyed.best if surveyed else plan.n_clusters
    assert k

    relations = relate(landmarks, k, plan.view_weights, plan.n_neighbors, seed)
    views, graph = relations.views, relations.graph
    levelled = [each.apply(view) for each, view in zip(relations.levellings, views, strict=True)]
    space = fit_space(levelled, relations.weights, graph, relations.rank)
    coordinates, seen = space.apply(levelled)

    spectrum = find_spectrum(graph, max(k, 2), seed)
    centres, labels = refine(coordinates, graph, cut(relations, spectrum, max(k, 2), seed))
    structure = find_structure(landmarks, relations, labels, seed)
    if k == 1 or (surveyed and structure == "none"):
        centres, labels = refine(coordinates, graph, 0 * labels)

    atlas = make_atlas(coordinates, views, seed)
    nearest, gaps = atlas.search(coordinates, skip=1)
    links = atlas.links(nearest)
    factorisation, codes, solution = factorise(
        relations.reductions, views, symmetric(links), labels, plan.objective, seed, plan.on_sweep
    )

    distances, blank = atlas.distances(views, links, gaps), blanks(views, landmarks.present)
    norms = fit_norms(distances, links, blank)
    closeness = centres.closeness(coordinates, labels)
    chance = centres.chance(closeness, neighbours_votes(graph, labels), labels, seen)
    redrawn = redraw(relations.links.joint, spectrum, labels, seed)
    firmness = find_firmness(chance, redrawn.kept, links)
    chance *= firmness
    confidence, strangeness = doubt(chance, norms.strangeness(distances, links, blank), coordinates)
    found = labels, confidence, strangeness, gaps[:, -1], coordinates, codes, nearest
    stages = Stages(
        landmarks.preparations,
        relations.reductions,
        relations.alignment,
        relations.levellings,
        space,
        centres,
        factorisation,
        atlas,
        norms,
        firmness,
        Placed(*found, twin=np.arange(len(labels), dtype=np.int32)),
        landmarks.keys,
    )
    return Fit(stages, landmarks, relations, redrawn.stability, surveyed, structure, solution)


def survey_levels(landmarks: Landmarks, plan: Plan) -> Survey:
    n = len(landmarks.rows)
    k, count = (
        int(np.clip(n // 20, 2, _SURVEY_CLUSTERS)),
        int(np.clip(n // 8, 3, _SURVEY_NEIGHBOURS)),
    )
    relations = relate(landmarks, k, plan.view_weights, plan.n_neighbors or count, plan.seed)
    return survey(relations, plan.seed)


def _landmarks(
    data: Dataset, distinct: Distinct, chosen: Array, batches: Array | None, plan: Plan
) -> Landmarks:
    rows = distinct.rows[chosen]
    return Landmarks(
        rows,
        distinct.keys[chosen],
        distinct.copies[chosen],
        data.present[:, rows],
        None if batches is None else batches[rows],
        *prepare(data, rows, plan.normalise, plan.seed),
    )


def _within_reach(plan: Plan, n_distinct: int) -> Plan:
    if n_distinct == 1:
        raise InputError(
            "All samples are identical, so there is nothing to cluster. Check the data."
        )
    if (plan.n_clusters or 0) > n_distinct:
        warnings.warn(
            f"There are only {n_distinct} distinct samples, and identical ones share a cluster, "
            f"so there are {n_distinct} clusters and not {plan.n_clusters}.",
            stacklevel=6,
        )
    elif plan.n_clusters or n_distinct > 3:
        return plan
    return replace(plan, n_clusters=n_distinct)


def choose_n_clusters(data: Dataset, seed: int = 0) -> tuple[int, dict[int, float]]:
    """The best number of clusters from 2 on, and each one's score, for use by other methods."""
    distinct, weights = find_distinct(data), np.ones(len(data.views))
    plan = Plan(None, "auto", weights, None, LANDMARKS, Objective([], 0, 0, 0, 0, 0), seed)
    if count := _within_reach(plan, len(distinct.rows)).n_clusters:
        return count, {count: 1.0}
    chosen = draw_landmarks(data, distinct, LANDMARKS, seed)
    found = survey_levels(_landmarks(data, distinct, chosen, None, plan), plan)
    return found.best, found.evidence

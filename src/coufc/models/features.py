"""The features that mark a cluster or a factor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coufc.cluster.members import membership
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import column_squares, column_sums, reciprocal, to_dense
from coufc.factorise.solution import Factors


class Feature(NamedTuple):
    view: str
    name: str
    score: float


def cluster_contrasts(view: Matrix, present: Array, labels: Array) -> Array:
    """(features, clusters): the cluster's mean less the overall one, in standard deviations."""
    members, n = membership(labels).T.tocsr(), max(present.sum(), 1)
    sizes = members @ present.astype(np.float64)
    mean = column_sums(view) / n
    variance = column_squares(view) / n - mean**2
    spread = np.sqrt(np.where(variance > 1e-9 * mean**2, variance, 0))
    gaps = (to_dense(members @ view).T * reciprocal(sizes) - mean[:, None]) * (sizes > 0)
    return (gaps * reciprocal(spread)[:, None]).astype(np.float32)


def top_features(data: Dataset, scores: Sequence[Array], count: int) -> list[list[Feature]]:
    """For each column of the per-view ``scores``, the features with the highest positive ones."""
    views = np.repeat(data.view_names, [len(part) for part in scores])
    names = np.concatenate([data.features(v) for v in range(len(scores))])
    return [_highest(views, names, column, count) for column in np.vstack(scores).T]


def top_factor_features(data: Dataset, factors: Factors, count: int) -> dict[str, list[Feature]]:
    """Rank features by how far their loading on a factor exceeds their mean loading."""
    loadings = [u * factors.shared.std(axis=0) for u in factors.shared_bases]
    shared = top_features(data, [_above_mean(part) for part in loadings], count)
    ranked = {f"shared {j}": features for j, features in enumerate(shared)}
    for v, name in enumerate(data.view_names):
        scores = _above_mean(factors.specific_bases[v] * factors.specific[v].std(axis=0))
        views = np.full(len(scores), name)
        for j, column in enumerate(scores.T):
            ranked[f"{name} specific {j}"] = _highest(views, data.features(v), column, count)
    return ranked


def _above_mean(loadings: Array) -> Array:
    return loadings - loadings.mean(axis=1, keepdims=True) if loadings.shape[1] > 1 else loadings


def _highest(views: Array, names: Array, scores: Array, count: int) -> list[Feature]:
    best = np.argsort(-scores, kind="stable")[:count]
    return [Feature(str(views[j]), str(names[j]), float(scores[j])) for j in best if scores[j] > 0]

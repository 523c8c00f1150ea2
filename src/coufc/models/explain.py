"""What a fit says about the views and their features."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coufc.cluster.members import membership
from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import column_squares, column_sums, reciprocal, to_dense, total_variance
from coufc.factorise.solution import Factors
from coufc.factorise.state import State


class Feature(NamedTuple):
    view: str
    name: str
    score: float


def variance_shares(data: Dataset, factors: Factors) -> Array:
    """Split each view's variance into shared, specific and left over.

    Shared is what a linear regression of the view on the shared factors explains, and specific
    is what the view's own factors add to that. So the shares sum to 1, and do not depend on
    how the factors are scaled.
    """
    state = State(data.views, data.present, factors)
    # Centred factors make the products covariances, with no cancellation.
    state.shared -= state.shared.mean(axis=0, dtype=np.float64).astype(state.dtype)
    state.sweep_rows(None)
    shares = np.tile([0.0, 0.0, 1.0], (len(data.views), 1))
    for v, (view, present) in enumerate(zip(data.views, data.present, strict=True)):
        n = present.sum()
        if not (total := n * total_variance(view, n)):
            continue
        sums = np.r_[
            column_sums(state.shared[present]), column_sums(state.specific[:, state.own[v]])
        ]
        cross = state.cross[v] - np.outer(column_sums(view), sums / n)
        gram = state.grams[v] - np.outer(sums, sums / n)
        k = state.k
        shared = min(_regression_sum(cross[:, :k], gram[:k, :k]) / total, 1)
        both = np.clip(_regression_sum(cross, gram) / total, shared, 1)
        shares[v] = shared, both - shared, 1 - both
    return shares


def _regression_sum(cross: Array, gram: Array) -> float:
    scale = reciprocal(np.sqrt(np.maximum(np.diag(gram), 0)))
    inverse = np.linalg.pinv(gram * np.outer(scale, scale), rcond=1e-5, hermitian=True)
    return max(float(np.vdot(cross * scale @ inverse, cross * scale)), 0)


def cluster_contrasts(data: Dataset, labels: Array) -> list[Array]:
    """For each view, (features, clusters): the cluster's mean less the overall one, in SDs."""
    members = membership(labels).T.tocsr()
    contrasts = []
    for view, present in zip(data.views, data.present, strict=True):
        sizes = members @ present.astype(np.float64)
        mean = column_sums(view) / present.sum()
        variance = column_squares(view) / present.sum() - mean**2
        spread = np.sqrt(np.where(variance > 1e-9 * mean**2, variance, 0))
        gaps = (to_dense(members @ view).T * reciprocal(sizes) - mean[:, None]) * (sizes > 0)
        contrasts.append((gaps * reciprocal(spread)[:, None]).astype(np.float32))
    return contrasts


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

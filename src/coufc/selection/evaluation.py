"""Judge selections by how well K-means on the kept columns finds known classes."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from coufc.cluster.scores import score
from coufc.core.dataset import Array, Dataset
from coufc.selection.columns import Columns, side_by_side, wide_kmeans

if TYPE_CHECKING:
    from coufc.selection.base import Selector


def selections(selector: "Selector", views: Any, counts: Sequence[int], **fit: Any) -> list[Array]:
    """For each count, the kept features' positions in the views side by side, best first."""

    def order(count: int) -> Array:
        selector.set_params(n_features=count).fit(views, **fit)
        return np.argsort(np.concatenate(selector.ranking_))

    shared = order(max(counts)) if selector.nested else None
    return [(order(count) if shared is None else shared)[:count] for count in counts]


def control(name: str, data: Dataset, count: int, seeds: Sequence[int]) -> list[Array]:
    """What one of ``CONTROLS`` keeps in each seed's run; a random subset is drawn anew for each."""
    total = sum(view.shape[1] for view in data.views)
    if name == "random":
        return [np.random.default_rng(seed).permutation(total)[:count] for seed in seeds]
    if name == "variance":
        return [np.argsort(-Columns(data).variation, kind="stable")[:count]] * len(seeds)
    return [np.arange(total)] * len(seeds)


def score_columns(
    data: Dataset, kept: Iterable[Array], n_clusters: int, seeds: Sequence[int]
) -> list[dict[str, float]]:
    """The scores of one single-start K-means for each seed, on that seed's kept columns."""
    points = side_by_side(data.views)
    return [
        score(data.labels, wide_kmeans(points[:, np.sort(columns)], n_clusters, seed))
        for columns, seed in zip(kept, seeds, strict=True)
    ]

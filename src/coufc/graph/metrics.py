"""Learn, without labels, which parts of the views should decide who is a neighbour."""

import numpy as np

from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import column_squares, column_sums, reciprocal
from coufc.graph.components import centred, leading_components, orthonormal
from coufc.graph.joint import Metric

_BEATS_CHANCE = 1.25  # noise does a little better than chance, as it helped to make the embedding


def focused_metric(data: Dataset, embedding: Array) -> Metric:
    """Weigh features and views by how well a regression on the embedding predicts them.

    A weight is the square root of the share of variance explained; for a view, beyond chance.
    A view that does not clearly beat chance gets none.
    """
    lenses: list[Array | None] = []
    weights = []
    for view, present in zip(data.views, data.present, strict=True):
        n = max(present.sum(), 1)
        basis = orthonormal(centred(embedding, present))
        total = column_squares(view) - column_sums(view) ** 2 / n
        explained = np.square(view.T @ basis).sum(axis=1)
        varies = total > 1e-6 * column_squares(view)
        lenses.append(np.sqrt(explained * reciprocal(total * varies)).astype(np.float32))
        share = explained[varies].sum() / total[varies].sum() if varies.any() else 0
        chance = basis.shape[1] / n
        weights.append(np.sqrt(share - chance) if share > _BEATS_CHANCE * chance else 0.0)
    return Metric(lenses, np.array(weights))


def damped_metric(data: Dataset, rank: int, seed: int) -> Metric:
    """Shrink each view along the directions that the other views cannot predict.

    Each view is cut to its ``rank`` leading components, and scaled along their canonical
    directions by the correlation with the others' components, corrected for chance. The
    others' components must be fewer than the samples that have the view.
    """
    rng = np.random.default_rng(seed)
    parts = [
        leading_components(*view, rank, rng) for view in zip(data.views, data.present, strict=True)
    ]
    lenses: list[Array | None] = []
    for v, (left, values, right) in enumerate(parts):
        others = np.hstack([part[0] for u, part in enumerate(parts) if u != v])
        span = orthonormal(centred(others, data.present[v]))
        overlap = left.T @ span
        squared_correlations, directions = np.linalg.eigh(overlap @ overlap.T)
        chance = span.shape[1] / data.present[v].sum()
        kept = np.sqrt(np.clip((squared_correlations - chance) / (1 - chance), 0, 1))
        damping = (directions * kept) @ directions.T
        lenses.append(((right / values) @ damping * values).astype(np.float32))
    return Metric(lenses, np.ones(len(lenses)))

"""Whether the data hold clusters, a gradient, or nothing."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.special import ndtr

from coufc.core.dataset import Array
from coufc.core.matrices import spaced_rows, to_dense
from coufc.stable.gaps import find_gaps
from coufc.stable.landmarks import Landmarks
from coufc.stable.prepare import Prepared
from coufc.stable.reduce import find_components
from coufc.stable.relate import Relations

_FALSE_DEPENDENCE = 0.001  # a bound on the chance of finding any in noise
_HALF_RANK = 3  # the components that are compared, of each half of a view
_FEW_VALUES = 12  # a column with no more distinct values is discrete


def find_structure(landmarks: Landmarks, relations: Relations, labels: Array, seed: int) -> str:
    counted = np.flatnonzero(relations.weights).tolist()
    gap = relations.links.islands.any() or any(find_gaps(relations, labels))
    schemes = [preparation.scaling.scheme for preparation in landmarks.preparations]
    # Answers on a scale have gaps between them even when they are given at random.
    if gap and not all(is_discrete(landmarks.prepared[v], schemes[v]) for v in counted):
        return "clusters"
    rng = np.random.default_rng(seed)
    if not are_dependent([h for v in counted for h in _halves(landmarks, relations, v, rng)]):
        return "none"
    return "clusters" if gap else "gradient"


def are_dependent(halves: list[Array]) -> bool:
    """Whether the leading components of any half of a view's columns go with another half's.

    Unlike a comparison of singular values with those of noise, this assumes nothing of the noise.
    """
    chances = [p for a, b in combinations(halves, 2) for p in _chance_of_independence(a, b)]
    return min(chances, default=1) * len(chances) < _FALSE_DEPENDENCE and bool(chances)


def is_discrete(view: Prepared, scheme: str) -> bool:
    """Whether most columns take only a few values, or are counts too few to hide their zeros."""
    if scheme in ("reads", "counts"):
        return view.log_depth is None
    rows = np.sort(to_dense(spaced_rows(view.values, 200)[:, :500]), axis=0)
    counts = np.count_nonzero(np.diff(rows, axis=0), axis=0) + 1
    return bool(np.mean(counts[counts > 1] <= _FEW_VALUES) > 0.5) if counts.max() > 1 else True


def _halves(
    landmarks: Landmarks, relations: Relations, v: int, rng: np.random.Generator
) -> Iterator[Array]:
    """The leading components, of length one, of two random halves of a view's columns."""
    prepared, reduction = landmarks.prepared[v], relations.reductions[v]
    rows = np.flatnonzero(prepared.usable)
    values, varying = prepared.values[rows], np.flatnonzero(reduction.directions.any(axis=1))
    if landmarks.preparations[v].scaling.scheme == "components":  # which were made uncorrelated
        values = values[:, varying] @ np.linalg.qr(rng.normal(size=(len(varying),) * 2))[0]
        varying = np.arange(len(varying))
    design = [np.ones(len(rows))]
    if prepared.log_depth is not None:
        design += [
            (prepared.log_depth[rows] - reduction.usual_depth) ** power for power in (1, 2, 3)
        ]
    if landmarks.batches is not None:
        design += [landmarks.batches[rows] == name for name in np.unique(landmarks.batches)[1:]]
    known = np.column_stack(design).astype(np.float32)
    for columns in np.array_split(rng.permutation(varying), 2):
        if len(columns):
            part = values[:, np.sort(columns)]
            trend = (np.linalg.pinv(known.astype(np.float64)) @ part).astype(np.float32)
            directions, spreads = find_components(part, known, trend, _HALF_RANK, rng)
            scores = np.zeros((len(prepared.usable), len(spreads)))
            scores[rows] = part @ directions - known @ (trend @ directions)
            yield scores / (spreads * np.sqrt(len(rows)))


def _chance_of_independence(a: Array, b: Array) -> Array:
    """Two-sided p-values of the correlations between columns, robust to unequal noise."""
    products = a.T @ b
    variances = [
        (a[:, i] ** 2 @ (b - np.outer(a[:, i], products[i])) ** 2) for i in range(a.shape[1])
    ]
    errors = np.sqrt(np.maximum(np.reshape(variances, products.shape), (1 - products**2) / len(a)))
    return 2 * ndtr(-np.abs(products) / (errors + 1e-12)).ravel()

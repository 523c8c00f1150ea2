"""Starting factors from K-means, for data on which a random start ends in noise."""

from typing import Any

import numpy as np

from coufc.cluster.kmeans import kmeans
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import reciprocal, row_squares
from coufc.factorise.solution import Factors
from coufc.graph.components import centred

_POWER_ITERATIONS = 10
_SPARE_DIRECTIONS = 8
_LLOYD_STEPS = 10
_NOISE = 0.05  # a multiplicative step cannot move a zero
# The graph term grows with the square of V's scale, and the data term does not depend on it.
# At this share of a row's length, the default alpha mends the clusters without dissolving them.
_SCALE = 0.05


def kmeans_factors(data: Dataset, noise: Factors, seed: int) -> Factors:
    """``V`` near the indicator of K-means clusters, ``U_v`` near their means, and little else.

    ``noise`` holds random factors on (0, 1] of the shapes wanted.
    """
    k = noise.shared.shape[1]
    members = _kmeans_of_views(data, k, seed)
    scale = _SCALE * np.sqrt(np.mean([row_squares(view).mean() for view in data.views])) or 1
    start = Factors(scale * (members + _NOISE / k * noise.shared), [], [], [])
    for v, (view, present) in enumerate(zip(data.views, data.present, strict=True)):
        means = view.T @ members * reciprocal(members[present].sum(axis=0)) / scale
        little = _NOISE * means.mean()
        start.shared_bases.append(means + little * noise.shared_bases[v])
        start.specific.append(_NOISE * scale * noise.specific[v])
        start.specific_bases.append(little * noise.specific_bases[v])
    return start


def _kmeans_of_views(data: Dataset, k: int, seed: int) -> Array:
    """The indicator of clusters of the views side by side. A view that a sample lacks is average.

    They are found in the leading components, where K-means is seldom trapped, and then refined
    on all columns. Each view is divided by its usual singular value: at equal total variance,
    the noise of a narrow view would drown the signal of a wide one.
    """
    real, views = data.views[0].dtype, list(zip(data.views, data.present, strict=True))
    rng = np.random.default_rng(seed)
    image = rng.standard_normal((data.n_samples, k + _SPARE_DIRECTIONS)).astype(real)
    units = [_usual_singular_value(view, present, image) for view, present in views]

    def gram_times(columns: Array) -> Any:
        return sum(
            centred(view @ (view.T @ centred(columns / unit, present) / unit), present)
            for (view, present), unit in zip(views, units, strict=True)
        )

    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(image)[0]
        image = gram_times(basis)
    squares, rotation = np.linalg.eigh(basis.T @ image)
    labels = kmeans(basis @ rotation[:, -k:] * np.sqrt(np.abs(squares[-k:])), k, seed)
    for _ in range(_LLOYD_STEPS):
        members = np.eye(k, dtype=real)[labels]
        averaging = members / np.maximum(members.sum(axis=0), 1)
        products = gram_times(averaging)  # of each sample with each centre
        labels = np.argmax(2 * products - np.einsum("ic,ic->c", averaging, products), axis=1)
    return np.eye(k, dtype=real)[labels]


def _usual_singular_value(view: Matrix, present: Array, probes: Array) -> float:
    """Estimate ``sqrt(sum s^4 / sum s^2)`` over the centred view's singular values ``s``."""

    def length(matrix: Array) -> float:
        return float(np.sqrt(row_squares(matrix).sum())) or 1.0

    directions = view.T @ centred(probes, present)
    return length(centred(view @ (directions / length(directions)), present))

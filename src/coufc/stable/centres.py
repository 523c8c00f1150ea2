"""The chance of each cluster for a sample, from its place and from its neighbours' clusters."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.members import by_size, cluster_means, indicator, soft_members
from coufc.core.dataset import Array
from coufc.core.matrices import row_squares

_RIDGE = 0.1  # of the covariance, towards a sphere
_VOTE = 12.0  # what a unanimous vote of the neighbours adds to the log odds
_ROUNDS = 2  # of moving samples
_SOFT_ROUNDS = 5  # of fitting the mixture in ``_temperature``
_OVERFIT = 7.0  # the squared separation that chance gives if dimensions x clusters = samples
_MISFIT = 0.04  # the share of contradicted samples at which the centres are not trusted at all


@dataclass(eq=False)
class Centres:
    """Gaussian clusters of one covariance."""

    whitening: Array
    means: Array  # whitened
    sizes: Array
    within: float  # the share of the variance that lies within clusters
    trust: float  # 0 where clusters are curved, so that their centres mislead
    temperature: float = 1.0  # how much too far apart they are

    def closeness(self, coordinates: Array, own: Array | None = None) -> Array:
        """Log odds of each cluster. Rows that are in the means are left out of their ``own``."""
        points = coordinates @ self.whitening
        distances = row_squares(self.means, np.float32) - 2 * points @ self.means.T
        distances += row_squares(points, np.float32)[:, np.newaxis]
        if own is not None:
            distances[np.arange(len(own)), own] *= (self.sizes / (self.sizes - 1).clip(1))[own] ** 2
        # The mean of few samples is itself uncertain.
        distances *= self.sizes / (self.sizes + 1)
        return np.log(self.sizes) - distances / 2

    def decide(self, closeness: Array, votes: Array, vote: float) -> Array:
        """Each row's cluster, where a unanimous vote adds ``vote`` to the log odds."""
        return np.argmax(self.trust * closeness + vote * votes, axis=1)

    def chance(self, closeness: Array, votes: Array, labels: Array, seen: Array) -> Array:
        """Of each sample's label. What it has not ``seen`` of the space adds to its noise."""
        noise = self.temperature + (1 / seen - 1) / self.within
        chances = (
            self.trust * soft_members(closeness / noise[:, np.newaxis]) + (1 - self.trust) * votes
        )
        return np.minimum(chances[np.arange(len(labels)), labels], 1)


def refine(coordinates: Array, graph: csr_array, labels: Array) -> tuple[Centres, Array]:
    """Move samples by centres and votes; a graph alone is noisy at the clusters' borders."""
    for _ in range(_ROUNDS):
        votes = neighbours_votes(graph, labels)
        centres = fit_centres(coordinates, labels, votes)
        moved = centres.decide(centres.closeness(coordinates, labels), votes, _VOTE)
        emptied = np.bincount(moved, minlength=labels.max() + 1) < np.bincount(labels) / 2
        moved = np.where(emptied[labels], labels, moved)
        labels = moved if len(np.unique(moved)) == labels.max() + 1 else labels
    labels = by_size(labels)
    centres = fit_centres(coordinates, labels, neighbours_votes(graph, labels))
    return replace(centres, temperature=_temperature(centres, coordinates)), labels


def neighbours_votes(links: csr_array, labels: Array) -> Array:
    """For each row, the share of its weight that goes to each cluster."""
    votes = links @ indicator(labels)
    return votes / (votes.sum(axis=1, keepdims=True) + np.float32(1e-20))


def fit_centres(coordinates: Array, labels: Array, votes: Array) -> Centres:
    means = cluster_means(coordinates, labels).astype(np.float32)
    residuals, (n, width) = coordinates - means[labels], coordinates.shape
    values, vectors = np.linalg.eigh(residuals.T @ residuals / max(n - len(means), 1))
    ridge = min(_RIDGE + width / n, 1)
    values = (1 - ridge) * values.clip(0) + ridge * max(values.mean(), 1e-9)
    whitening = (vectors / np.sqrt(values)).astype(np.float32)
    within = float(values.sum() / (coordinates.var(axis=0).sum() + 1e-9))
    centres = Centres(
        whitening, means @ whitening, np.bincount(labels).astype(np.float32), within, 1.0
    )
    # Centres that contradict all of a sample's neighbours do not fit the clusters' shapes.
    sure = votes[np.arange(n), labels] > 0.9
    wrong = centres.closeness(coordinates).argmax(axis=1) != labels
    centres.trust = float(np.clip(1 - (sure & wrong).sum() / (_MISFIT * max(sure.sum(), 25)), 0, 1))
    return centres


def _temperature(centres: Centres, coordinates: Array) -> float:
    """Borders drawn through overlapping groups push their means apart, and shrink their spread.

    Returns the separation of the means over what is left of it in a mixture with no borders.
    """
    points = coordinates @ centres.whitening
    n, means, sizes = len(points), centres.means, centres.sizes
    squares, separations = points.T @ points / n, []
    for _ in range(_SOFT_ROUNDS + 1):
        within = squares - (means.T * (sizes / n)) @ means
        slopes = np.linalg.solve(within + _RIDGE * np.eye(len(within), dtype=np.float32), means.T)
        products = means @ slopes
        gaps = np.add.outer(products.diagonal(), products.diagonal()) - 2 * products
        separations.append(np.average(np.sort(gaps)[:, min(1, len(gaps) - 1)], weights=sizes))
        members = soft_members(points @ slopes - products.diagonal() / 2 + np.log(sizes))
        sizes = members.sum(axis=0) + 1e-6
        means = members.T @ points / sizes[:, np.newaxis]
    chance = _OVERFIT * np.sqrt(len(within) * len(means) / n)
    return float(np.clip(separations[0] / max(separations[-1] - chance, 1e-9), 1, 10))

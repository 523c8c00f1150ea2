"""Our selector: add the features that bring the samples' similarities closest to the clusters."""

import warnings
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy.sparse import csc_array

from coufc.cluster.members import membership
from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import reciprocal, row_squares
from coufc.models.stable import StableCoUFC
from coufc.normalise.learn import Normalise
from coufc.selection.base import Candidates, Ranking, Selector
from coufc.selection.columns import Columns, squared_deviations

_EVENNESS = 0.02  # per sample
_GROWTH = 16  # a step adds one feature for each so many that are chosen already
_MOST_PROBES = 16
_CLEAR_SHARE, _FAINT_SHARE = 0.5, 0.25  # of a feature's variance, between the clusters
_LEAST = 1e-300


@dataclass(eq=False, kw_only=True)
class AlignmentSelector(Selector):
    """Greedy selection by kernel alignment with the clusters of ``StableCoUFC``.

    Features are judged together, so one that repeats those already chosen gains little.
    Samples may lack views.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        The clusters that the features were chosen for.
    objective_ : ndarray of shape (n_selected_,)
        The alignment, from 0 to 1, of the first 1, 2, ... features. Past its peak, more
        features no longer sharpen the clusters.
    scores_ : list of ndarray
        The share of each feature's variance that lies between the clusters. The ranking does
        not follow it, because it ignores what features have in common.
    """

    normalise: Normalise = "auto"
    dtype: Any = "float32"

    handles_missing: ClassVar[bool] = True

    def _rank(self, candidates: Candidates) -> Ranking:
        schemes = self._schemes(candidates.raw)
        model = StableCoUFC(
            self.n_clusters, normalise=schemes, dtype=self.dtype, random_state=candidates.seed
        )
        if model.factorise(candidates.raw).n_clusters_ == 1:
            warnings.warn(
                "The samples show no clusters, so the features are chosen for an arbitrary split "
                "in two, and another seed may choose others.",
                stacklevel=3,
            )
            model.set_params(n_clusters=2).factorise(candidates.raw)
        labels = model.labels_
        alignment = Alignment(candidates.data, labels, candidates.seed)
        order, values = greedy_order(alignment, candidates.n_wanted, candidates.constant)
        scores = np.where(candidates.constant, -np.inf, alignment.shares)
        return Ranking(order, scores, values, labels=labels)


class Alignment:
    """The measure ``sum_j between_j / sqrt((k - 1) (|K|^2 + w |diag K - its mean|^2))``.

    ``K`` is the samples' Gram matrix on the chosen centred columns; it is never formed. With
    ``w = 0`` this is the cosine between ``K`` and the clusters' own Gram matrix. The second
    term keeps samples about equally far from the centre, without which K-means spends its
    clusters on outliers.
    """

    def __init__(self, data: Dataset, labels: Array, seed: int) -> None:
        self.columns, self._squares = Columns(data), Columns(squared_deviations(data))
        self._evenness, self._rank = _EVENNESS * data.n_samples, max(1, labels.max())
        self._rng = np.random.default_rng(seed)
        indicators = membership(labels).toarray() / np.sqrt(np.bincount(labels))
        self.between = row_squares(self.columns.products(indicators))
        self.shares = self.between * reciprocal(self.columns.variation)
        self._alone = self.columns.variation**2 + self._evenness * self._squares.variation
        self._shared = np.zeros_like(self._alone)  # each feature's products with the chosen ones
        self._top = self._bottom = 0.0

    def value(self) -> float:
        return self._top / (self._rank * self._bottom) ** 0.5 if self._bottom > 0 else 0.0

    def prospects(self) -> Array:
        """For each feature, a multiple of the value that adding it would give."""
        bottoms = np.maximum(self._bottom + self._alone + 2 * self._shared, _LEAST)
        return (self._top + self.between) / np.sqrt(bottoms)

    def add(self, batch: Array) -> None:
        """Choose more features, with one pass over the columns and one over their squares.

        A large batch is folded, with random signs, into a few probes. That leaves the expected
        sum of its squared products with each column as it is.
        """
        size, width = len(batch), len(self.between)
        n_probes = min(size, _MOST_PROBES)
        cells = batch, np.arange(size) % n_probes
        folding = csc_array((self._rng.choice([-1.0, 1.0], size), cells), (width, n_probes))
        overlap = row_squares(self.columns.products(self.columns.combine(folding)))
        summing = csc_array((np.ones(size), batch, [0, size]), (width, 1))
        overlap += self._evenness * self._squares.products(self._squares.combine(summing)).ravel()
        self._top += self.between[batch].sum()
        self._bottom += (2 * self._shared[batch] + overlap[batch]).sum()
        self._shared += overlap


def greedy_order(alignment: Alignment, count: int, constant: Array) -> tuple[Array, Array]:
    """Add the most promising features until there are ``count``.

    The steps grow with the chosen set, so their number follows the logarithm of ``count``.
    Faint features wait until no clear one is left: near its peak, the measure would rather
    take harmless noise than one more marker of a cluster that has many.

    Returns
    -------
    order : ndarray of shape (n_features,)
        The chosen features, then the others by their prospects.
    values : ndarray of shape (count,)
        The alignment after each chosen feature, interpolated within a step.
    """
    free, clear, faint = ~constant, alignment.shares > _CLEAR_SHARE, alignment.shares < _FAINT_SHARE
    chosen: list[int] = []
    sizes, values = [0], [0.0]
    while len(chosen) < count and free.any():
        allowed = free & ~faint if (free & clear).any() else free
        size = min(max(1, len(chosen) // _GROWTH), int(np.count_nonzero(allowed)))
        batch = _highest(np.where(allowed, alignment.prospects(), -np.inf), size)
        alignment.add(batch)
        free[batch] = False
        chosen += batch.tolist()
        sizes.append(len(chosen))
        values.append(alignment.value())
    priority = np.where(free, alignment.prospects(), -np.inf)
    priority[chosen] = np.inf
    order = np.argsort(-priority, kind="stable")
    order[: len(chosen)] = chosen
    return order, np.interp(np.arange(1, count + 1), sizes, values)


def _highest(values: Array, count: int) -> Array:
    """The positions of the highest values, from the top; ties go to the first."""
    if count == 1:
        return values.argmax(axis=0, keepdims=True)
    leaders = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return leaders[np.argsort(-values[leaders], kind="stable")[:count]]

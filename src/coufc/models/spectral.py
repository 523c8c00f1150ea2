"""The baseline to beat: scikit-learn's spectral clustering of the views side by side."""

import warnings
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array, hstack, issparse
from sklearn.cluster import k_means
from sklearn.manifold import spectral_embedding
from sklearn.neighbors import kneighbors_graph

from coufc.cluster.kmeans import renumber
from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import column_sums, narrow_indices
from coufc.factorise.solution import Solution, StopReason
from coufc.models.base import Estimator, Task
from coufc.normalise.learn import Normalise

_ARPACK_UP_TO = 5000  # samples; its sparse LU factors grow much faster than the graph


@dataclass(eq=False, kw_only=True)
class Spectral(Estimator):
    """scikit-learn's nearest-neighbour ``SpectralClustering``, on StableCoUFC's normalised views.

    Its steps are called one by one so as to keep the embedding. A missing view is filled with
    its column means.
    """

    n_neighbors: int = 15
    normalise: Normalise = "auto"

    handles_missing: ClassVar[bool] = True
    labels_itself: ClassVar[bool] = True
    balances_views: ClassVar[bool] = True

    def _solve(self, task: Task) -> Solution:
        self._require_number("n_neighbors", least=1, whole=True)
        n, k = task.data.n_samples, task.n_clusters
        views = list(map(_filled, task.data.views, task.data.present))
        sparse = any(map(issparse, views))
        joined = (
            narrow_indices(hstack(list(map(csr_array, views)), "csr"))
            if sparse
            else np.hstack(views)
        )
        nearest = kneighbors_graph(joined, min(self.n_neighbors, n), include_self=True)
        random_state = np.random.RandomState(task.seed)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Graph is not fully connected")  # clusters are apart
            embedding = spectral_embedding(
                (nearest + nearest.T) / 2,
                n_components=min(k, n - 1),
                eigen_solver="arpack" if n <= _ARPACK_UP_TO else "lobpcg",
                random_state=random_state,
                drop_first=False,
            )
        labels = renumber(k_means(embedding, k, random_state=random_state, n_init=10)[1])
        return Solution(
            embedding.astype(joined.dtype), np.empty(0), StopReason.CONVERGED, labels=labels
        )


def _filled(view: Matrix, present: Array) -> Matrix:
    if present.all():
        return view
    means = (column_sums(view) / present.sum()).astype(view.dtype)
    if issparse(view):
        return view + csr_array(~present[:, np.newaxis]) @ csr_array(means[np.newaxis])
    return view + np.outer(~present, means)

"""StableCoUFC, the recommended model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.blend import blend, support
from coufc.cluster.consensus import find_consensus
from coufc.cluster.kmeans import kmeans
from coufc.cluster.own_groups import own_groups
from coufc.core.dataset import Array, Dataset, draw_rows
from coufc.core.errors import InputError
from coufc.core.matrices import unit_rows
from coufc.factorise.solution import Solution
from coufc.factorise.stable import Penalties, solve_stable, start_from_clusters
from coufc.graph.joint import link
from coufc.graph.knn import widen
from coufc.models.base import Estimator, Task
from coufc.models.extension import NEIGHBOURS
from coufc.models.settings import specific_counts
from coufc.normalise.scaling import Normalise

_LANDMARKS_PER_CLUSTER = 20


@dataclass(eq=False, kw_only=True)
class StableCoUFC(Estimator):
    """Shared and view-specific factors, and clusters, with no labels and no tuning.

    Builds one neighbour graph of what the views have in common, factorises the views on it
    from its clusters, and clusters the graph and the shared factors together. Samples may lack
    views. docs/stable.md gives the method.

    Parameters
    ----------
    n_clusters : int or "auto"
        The number of clusters, and of shared factors.
    n_specific : int or list of int
        Specific factors for each view.
    alpha : float
        Weight of the graph term.
    beta : float
        Weight of row sparsity in the shared bases. Near 1, most features drop out.
    specific_cost : float
        How much dearer structure is in the specific factors than in the shared ones.
    n_neighbors : int or None
        None takes half the size of an average cluster, within 10 to 30.
    n_landmarks : int or None
        With more samples than this, neighbours are sought among that many, drawn at random.
        None searches all, in quadratic time.
    max_iter, tol
        Stop after ``max_iter`` sweeps, or when one changes the objective by at most ``tol`` of
        its value and of what the fit explains. ``tol=0`` runs exactly ``max_iter``.
    normalise : str, None, or a list or dict of them
        See ``coufc.normalise.schemes``. Every view is then scaled to total variance 1.
    dtype : "float32" or "float64"
    random_state : int, Generator, RandomState or None

    The fitted attributes are listed in ``coufc.models.base.Estimator``.
    """

    n_specific: int | Sequence[int] = 4
    alpha: float = 3.0
    beta: float = 0.0
    specific_cost: float = 1.0
    n_neighbors: int | None = None
    n_landmarks: int | None = 12_000
    max_iter: int = 300
    tol: float = 1e-3
    normalise: Normalise = "auto"

    handles_missing: ClassVar[bool] = True
    labels_itself: ClassVar[bool] = True
    balances_views: ClassVar[bool] = True

    def _solve(self, task: Task) -> Solution:
        self._check(task)
        data, k, seed = task.data, task.n_clusters, task.seed
        counts = specific_counts(self.n_specific, len(data.views))
        graph, embedding, leak = self._graph(data, k, seed)
        labels = kmeans(embedding, k, seed)
        own = own_groups(data, labels, counts, seed)
        solution = solve_stable(
            data.views,
            graph,
            start_from_clusters(data.views, [labels, *own], k, counts, seed),
            Penalties(self.alpha, self.beta, self.specific_cost),
            max_iter=self.max_iter,
            tol=self.tol,
            present=data.present,
            on_sweep=task.on_sweep,
        )
        assert solution.factors
        self.labels_ = kmeans(blend(embedding, leak, solution.factors, data), k, seed)
        self.confidence_ = support(graph, self.labels_)
        return solution

    def _check(self, task: Task) -> None:
        if task.init is not None or task.graphs is not None:
            raise InputError("StableCoUFC makes its own graph and start. CoUFC takes yours.")
        self._require_number("alpha", "beta", "specific_cost", "tol")
        self._require_number("max_iter", least=1, whole=True)
        optional = (n for n in ("n_neighbors", "n_landmarks") if getattr(self, n) is not None)
        self._require_number(*optional, least=2, whole=True)

    def _graph(self, data: Dataset, k: int, seed: int) -> tuple[csr_array, Array, float]:
        """The graph of all samples, its embedding and leak; by way of landmarks if need be."""
        n = data.n_samples
        rows = draw_rows(n, max(self.n_landmarks or n, _LANDMARKS_PER_CLUSTER * k), seed)
        landmarks = data if len(rows) == n else data.take(rows)
        consensus = find_consensus(landmarks, k, self.n_neighbors, seed)
        self.metrics_ = consensus.metrics
        weights = consensus.metrics[-1].weights
        self.view_weights_ = weights / weights.sum()
        embedding, leak = consensus.diffusion.embedding, consensus.diffusion.leak
        if len(rows) == n:
            return consensus.graph, embedding, leak
        others = np.setdiff1d(np.arange(n), rows, assume_unique=True)
        links = link(landmarks, consensus.metrics, data, NEIGHBOURS, others)
        extended = np.empty((n, embedding.shape[1]), embedding.dtype)
        extended[rows], extended[others] = embedding, unit_rows(links @ embedding)
        links.data /= 2
        links = widen(links, others, n, rows)
        return links + links.T + widen(consensus.graph, rows, n), extended, leak

"""CoUFC as published."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from coufc.core.errors import InputError
from coufc.factorise.multiplicative import solve_coufc
from coufc.factorise.solution import Solution, random_factors
from coufc.factorise.start import kmeans_factors
from coufc.models.base import GraphEstimator, Task
from coufc.models.checks import check_init
from coufc.models.settings import specific_counts
from coufc.normalise.learn import Normalise


@dataclass(eq=False)
class CoUFC(GraphEstimator):
    """Co-learning of correlated and uncorrelated features (Zhao et al. 2020).

    Factorises each view as ``V U_v' + S_v B_v'`` by the paper's multiplicative updates, and
    clusters the rows of ``V`` by K-means. Long runs wear the clusters down, so ``max_iter`` is a
    parameter of the method. The fitted attributes are those of ``coufc.models.base.Estimator``.

    Parameters
    ----------
    n_clusters : int or "auto"
        The number of clusters, and of shared factors.
    n_specific : int or list of int
        Specific factors for each view.
    alpha, beta : float
        Weights of the graph term and of the row-sparsity term.
    start : "kmeans" or "random"
        Start from K-means on the views' principal components or, as the paper does, from
        uniform random factors.
    max_iter : int
        The most sweeps to take.
    tol : float
        Stop when a sweep changes the objective by at most this share; 0 never stops early.
    n_neighbors : int
        Neighbours in each view's graph; see ``coufc.graph.knn.knn_graph``.
    weights : "binary" or "heat"
        The weights of the graphs' edges.
    search : "auto", "exact" or "approximate"
        How neighbours are found.
    normalise : str, None, or a list or dict of them
        See ``coufc.normalise.schemes``. None takes the views as they are.
    dtype : "float32" or "float64"
        The precision of the work.
    random_state : int, Generator, RandomState or None
        Makes a fit repeatable.
    """

    n_specific: int | Sequence[int] = 2
    alpha: float = 30.0
    beta: float = 0.01
    max_iter: int = 20
    tol: float = 1e-5
    _: KW_ONLY
    start: str = "kmeans"
    normalise: Normalise = "auto"

    handles_missing: ClassVar[bool] = True

    def _solve(self, task: Task) -> Solution:
        self._require_number("alpha", "beta", "tol")
        self._require_number("max_iter", least=1, whole=True)
        if self.start not in ("kmeans", "random"):
            raise InputError(f"start={self.start!r} is unknown. Choose from kmeans, random.")
        views = task.data.views
        counts = specific_counts(self.n_specific, len(views))
        start = random_factors(views, task.n_clusters, counts, np.random.default_rng(task.seed))
        if task.init is not None:
            start = check_init(task.init, start)
        elif self.start == "kmeans":
            start = kmeans_factors(task.data, start, task.seed)
        return solve_coufc(
            views,
            self._graphs(task) if self.alpha else [],
            start,
            alpha=self.alpha,
            beta=self.beta,
            max_iter=self.max_iter,
            tol=self.tol,
            present=task.data.present,
            on_sweep=task.on_sweep,
        )

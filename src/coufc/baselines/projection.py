"""The baselines that split off the specific part once, and then learn projections."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.baselines.base import Baseline
from coufc.core.dataset import Matrix
from coufc.core.matrices import unit_rows
from coufc.factorise.solution import Solution, descend, random_factors
from coufc.factorise.split_projection import Penalties, Projection
from coufc.graph.knn import knn_graph
from coufc.models.base import GraphEstimator, Task
from coufc.models.checks import check_init
from coufc.models.settings import require_above, specific_counts


@dataclass(eq=False, kw_only=True)
class _Projecting(Baseline, GraphEstimator):
    n_specific: int | Sequence[int] = 2

    def _project(self, task: Task, penalties: Penalties) -> Solution:
        views = task.data.views
        counts = specific_counts(self.n_specific, len(views))
        start = random_factors(views, task.n_clusters, counts, np.random.default_rng(task.seed))
        projection = Projection(
            views,
            self._graphs(task),
            [self._feature_graph(view) if penalties.features else None for view in views],
            start if task.init is None else check_init(task.init, start),
            penalties,
        )
        solution = descend(projection.sweeps(), self.max_iter, self.tol, task.on_sweep)
        solution.factors = projection.factors
        if penalties.exponent:
            solution.view_weights = projection.view_weights
        return solution

    def _feature_graph(self, view: Matrix) -> csr_array:
        columns = view.T.tocsr() if issparse(view) else view.T
        return knn_graph(unit_rows(columns), self.n_neighbors, self.weights, search=self.search)


@dataclass(eq=False, kw_only=True)
class UMCFL(_Projecting):
    """Sparse projections to one smooth encoding. Reconstructed after Zhao et al. 2018.

    The formulas are ours, and may differ from the authors'.

    Parameters
    ----------
    n_specific : int or list of int
        Specific factors for each view, which are split off before the first sweep.
    alpha, beta : float
        Weights of the graph term and of the projections' row sparsity.
    """

    alpha: float = 1.0
    beta: float = 0.01
    max_iter: int = 100

    def _solve(self, task: Task) -> Solution:
        self._check(task, "alpha", "beta")
        return self._project(task, Penalties(samples=self.alpha, sparsity=self.beta))


@dataclass(eq=False, kw_only=True)
class ADMFL(_Projecting):
    """Projections on sample and feature graphs. Reconstructed after Qiu et al. 2019.

    The formulas are ours, and may differ from the authors'. Long runs flatten the encoding, so
    ``max_iter`` is a parameter of the method.

    Parameters
    ----------
    n_specific : int or list of int
        Specific factors for each view, which are split off before the first sweep.
    lam, eta : float
        Weights of the sample graphs and of the feature graphs.
    u : float
        The weight of the l1,2 penalty on the encoding.
    gamma : float
        The exponent of the views' learnt weights, above 1. Higher keeps them more equal.
    """

    lam: float = 50.0
    eta: float = 50.0
    u: float = 1.2
    gamma: float = 1.3
    max_iter: int = 30

    def _solve(self, task: Task) -> Solution:
        self._check(task, "lam", "eta", "u")
        require_above("gamma", self.gamma, 1)
        penalties = Penalties(self.lam, self.eta, exclusive=self.u, exponent=self.gamma)
        return self._project(task, penalties)

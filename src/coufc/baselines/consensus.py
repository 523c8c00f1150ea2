"""The baselines that pull an encoding of each view to a consensus."""

from dataclasses import dataclass

import numpy as np

from coufc.baselines.base import Baseline
from coufc.core.errors import InputError
from coufc.factorise.multinmf import Manifold, consensus_rounds
from coufc.factorise.solution import Solution, descend
from coufc.models.base import GraphEstimator, Task
from coufc.models.settings import require_above


@dataclass(eq=False, kw_only=True)
class _Consensus(Baseline):
    max_iter: int = 50

    def _agree(
        self, task: Task, pull: float, n_common: int, manifold: Manifold | None = None
    ) -> Solution:
        """Pull the leading ``n_common`` columns; embed as their consensus and each view's rest."""
        if task.init is not None:
            raise InputError(f"{type(self).__name__} makes its own start. Leave init out.")
        pulls = pull * (np.arange(task.n_clusters) < n_common)
        rounds = consensus_rounds(
            task.data.views, pulls, np.random.default_rng(task.seed), manifold
        )
        sweeps = (
            (value, np.hstack([consensus[:, :n_common], *(own[:, n_common:] for own in codes)]))
            for value, consensus, codes in rounds
        )
        return descend(sweeps, self.max_iter, self.tol, task.on_sweep)


@dataclass(eq=False, kw_only=True)
class MultiNMF(_Consensus):
    """Multi-view NMF (Liu et al. 2013). A sweep is ten steps on each view and a new consensus.

    Parameters
    ----------
    lam : float
        The pull of the consensus on each view's encoding.
    """

    lam: float = 0.01

    def _solve(self, task: Task) -> Solution:
        self._check(task, "lam")
        return self._agree(task, self.lam, task.n_clusters)


@dataclass(eq=False, kw_only=True)
class CLFL(_Consensus):
    """MultiNMF with some columns left free. Reconstructed after Zheng et al. 2019.

    The formulas are ours, and may differ from the authors'.

    Parameters
    ----------
    beta : float
        The share of the columns that are common to the views, from 0 to 1; at least one is.
    gamma : float
        The pull of the consensus on the common columns.
    """

    beta: float = 0.7
    gamma: float = 0.005

    def _solve(self, task: Task) -> Solution:
        self._check(task, "beta", "gamma")
        if self.beta > 1:
            raise InputError(f"beta={self.beta!r} is not allowed. Give a share from 0 to 1.")
        return self._agree(task, self.gamma, max(1, int(self.beta * task.n_clusters + 0.5)))


@dataclass(eq=False, kw_only=True)
class MMNMFRC(_Consensus, GraphEstimator):
    """MultiNMF with a consensus that is smooth on the graphs. Reconstructed after Zong et al. 2017.

    The formulas are ours, and may differ from the authors' MMNMF-R-C.

    Parameters
    ----------
    gamma : float
        The pull of the consensus on each view's encoding, above 0.
    eta : float
        The weight of the graph term.
    beta : float
        The exponent of the graphs' learnt weights, above 1. Higher keeps them more equal.
    """

    beta: float = 2.0
    gamma: float = 1.0
    eta: float = 1.0

    def _solve(self, task: Task) -> Solution:
        self._check(task, "eta")
        require_above("gamma", self.gamma, 0)
        require_above("beta", self.beta, 1)
        graphs = [graph.astype(task.data.views[0].dtype) for graph in self._graphs(task)]
        manifold = Manifold(graphs, self.eta, self.beta)
        solution = self._agree(task, self.gamma, task.n_clusters, manifold)
        solution.view_weights = manifold.view_weights
        return solution

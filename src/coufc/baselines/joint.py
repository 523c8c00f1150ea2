"""The baselines with one encoding for all views: CoUFC with no specific factors."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy.sparse import csr_array

from coufc.baselines.base import Baseline
from coufc.core.errors import InputError
from coufc.factorise.balance import rescale
from coufc.factorise.multiplicative import solve_coufc
from coufc.factorise.solution import Factors, Solution, random_factors
from coufc.models.base import GraphEstimator, Task
from coufc.models.checks import check_init


@dataclass(eq=False, kw_only=True)
class _Joint(Baseline):
    handles_missing: ClassVar[bool] = True

    def _encode(
        self, task: Task, chosen: slice, graphs: Sequence[csr_array] = (), lam: float = 0
    ) -> tuple[Solution, Factors]:
        views = task.data.views[chosen]
        rng = np.random.default_rng(task.seed)
        start = random_factors(views, task.n_clusters, [0] * len(views), rng)
        if task.init is not None:
            given = check_init(task.init, start)
            bases = [u.astype(views[0].dtype) for u in given.shared_bases]
            start = replace(start, shared=given.shared.astype(views[0].dtype), shared_bases=bases)
        rescale(start.shared, start.shared_bases, 2)
        solution = solve_coufc(
            views,
            graphs,
            start,
            alpha=lam,
            beta=0,
            max_iter=self.max_iter,
            tol=self.tol,
            present=task.data.present[chosen],
            on_sweep=task.on_sweep,
        )
        assert solution.factors is not None
        rescale(solution.factors.shared, solution.factors.shared_bases, 2)
        solution.embedding = solution.factors.shared
        return solution, solution.factors


@dataclass(eq=False, kw_only=True)
class BSNMF(_Joint):
    """NMF of a single view (Lee and Seung 2001).

    The paper's "best single view" is picked with labels, so that is left to the evaluation.

    Parameters
    ----------
    view : int
        The position of the view to fit, from 0. The bases of the others are zero.
    """

    view: int = 0

    def _solve(self, task: Task) -> Solution:
        self._require_number("view", whole=True)
        data, v = task.data, self.view
        if v >= len(data.views):
            raise InputError(f"view={v} is not allowed. Give 0 to {len(data.views) - 1}.")
        if not data.present[v].all():
            raise InputError(
                f"Sample '{data.samples[data.present[v].argmin()]}' lacks the view "
                f"'{data.view_names[v]}', the only one that BSNMF fits. Choose another view, or "
                "keep only the complete samples."
            )
        self._check(task, views=[v])
        solution, factors = self._encode(task, slice(v, v + 1))
        fitted = factors.shared_bases[0]
        bases = [np.zeros((view.shape[1], task.n_clusters), fitted.dtype) for view in data.views]
        bases[v] = fitted
        solution.factors = Factors(
            factors.shared, factors.specific * len(bases), bases, [u[:, :0] for u in bases]
        )
        return solution


@dataclass(eq=False, kw_only=True)
class ConcatNMF(_Joint):
    """NMF of the views side by side (Lee and Seung 2001)."""

    def _solve(self, task: Task) -> Solution:
        self._check(task)
        return self._encode(task, slice(None))[0]


@dataclass(eq=False, kw_only=True)
class MultiGNMF(_Joint, GraphEstimator):
    """Graph-regularised NMF (Cai et al. 2011), with one encoding and the views' graphs summed.

    The objective has no minimum, so ``max_iter`` is a parameter of the method.

    Parameters
    ----------
    lam : float
        The weight of the graph term.
    """

    lam: float = 100.0
    max_iter: int = 100

    def _solve(self, task: Task) -> Solution:
        self._check(task, "lam")
        return self._encode(task, slice(None), self._graphs(task) if self.lam else (), self.lam)[0]

"""StableCoUFC, the recommended model."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.core.parallel import own_threads, side_by_side
from coufc.models.base import Estimator, Task
from coufc.models.checks import check_view_weights
from coufc.models.features import cluster_contrasts
from coufc.models.settings import float_type, specific_counts
from coufc.normalise.learn import Normalise
from coufc.stable.factorise import Objective
from coufc.stable.fit import LANDMARKS, Fit, Plan, fit_and_place
from coufc.stable.landmarks import find_distinct
from coufc.stable.place import Placed
from coufc.stable.summary import all_levels, all_links, find_evidence
from coufc.stable.trust import OUTLYING


@dataclass(eq=False, kw_only=True)
class StableCoUFC(Estimator):
    """Clusters, how far to trust them, and shared and view-specific factors, with no tuning.

    Prepares each view by what it holds, cuts one neighbour graph of all views, and factorises
    the views from its clusters. Samples may lack views. Beside the fitted attributes below, it
    has those of ``coufc.models.base.Estimator``.

    Parameters
    ----------
    n_clusters : int or "auto"
        The number of clusters, and of shared factors.
    view_weights : None, or a list or a dict by view name of numbers
        Multiplies the learnt weights. 0 leaves a view out of the clustering, but describes it.
    n_specific : int or list of int
        Specific factors for each view.
    alpha : float
        Weight of the factorisation's graph term.
    beta : float
        Weight of row sparsity in the shared bases. Near 1, most features drop out.
    specific_cost : float
        How much dearer structure is in the specific factors than in the shared ones.
    n_neighbors : int or None
        None takes two thirds of an average cluster, within 3 to 50.
    n_landmarks : int or None
        The stages are fitted on about this many samples. None takes all, in quadratic time.
    max_iter : int
        The most sweeps of the factorisation.
    tol : float
        Stop when a sweep gains at most this share of the objective, for each ten clusters; 0
        never stops early.
    normalise : str, None, or a list or dict of them
        See ``coufc.normalise.schemes``. Every view is then scaled to total variance 1.
    dtype : "float32" or "float64"
        The type of the factors.
    random_state : int, Generator, RandomState or None
        Makes a fit repeatable.

    Attributes
    ----------
    structure_ : "clusters", "gradient" or "none"
        Whether there are gaps between the clusters, structure with no gap, or only noise.
    levels_ : dict
        Labels for up to five numbers of clusters, coarse to fine; with a number given, for it.
    stability_ : ndarray of shape (n_clusters,)
        How well each cluster comes back when the samples are redrawn, from 0 to 1.
    outliers_ : ndarray of shape (n_samples,)
        Whether each sample is like no other.
    graph_, coordinates_
        The sparse graph that was cut, and the samples' places in the space of all views.
    preparation_ : list of str
        What each view was taken for, and what was done with it.
    view_support_, view_influence_ : ndarray of shape (n_views,)
        How far each view has the clusters by itself, and how much they change without it.
    lone_views_, confounded_batches_ : list of str
        The views that agree with no other, and the batches that cannot be told from a group.
    """

    view_weights: Sequence[float] | Mapping[str, float] | None = None
    n_specific: int | Sequence[int] = 4
    alpha: float = 0.1
    beta: float = 0.0
    specific_cost: float = 0.1
    n_neighbors: int | None = None
    n_landmarks: int | None = LANDMARKS
    max_iter: int = 300
    tol: float = 1e-4
    normalise: Normalise = "auto"

    handles_missing: ClassVar[bool] = True
    labels_itself: ClassVar[bool] = True
    takes_batches: ClassVar[bool] = True
    copies_of_views: ClassVar[int] = 1

    def is_novel(self, views: Any, batch: Any = None) -> Array:
        """For each new sample, whether it is unlike all that were fitted."""
        with own_threads():
            placed = self._place(*self._new_samples(views, batch))
        return placed.strangeness > self.stages_.trust.novel_from

    def gap_codes(self) -> list[list[float]]:
        if "stages_" not in vars(self):  # not fitted, or of format version 1
            return super().gap_codes()
        return [preparation.scaling.codes for preparation in self.stages_.preparations]

    def _fit(self, task: Task, in_full: bool) -> dict[str, Any]:
        data = task.data
        fit, placed = fit_and_place(data, task.batches, self._plan(task))
        scalings = [preparation.scaling for preparation in fit.stages.preparations]
        factors = fit.stages.factorisation.factors(placed.codes, float_type(self.dtype))
        fitted = vars(factors) | {
            "embedding": factors.shared,
            "labels": placed.labels,
            "n_clusters": int(placed.labels.max()) + 1,
            "k_evidence": fit.survey.evidence if fit.survey else None,
            "structure": fit.structure,
            "objective": fit.solution.objective,
            "n_iter": len(fit.solution.objective),
            "stop_reason": fit.solution.stop_reason,
            "view_weights": fit.relations.weights,
            "normalisation": [scaling.scheme for scaling in scalings],
            "filled_cells": [scaling.filled_cells for scaling in scalings],
        }
        return fitted | self._findings(task, fit, placed) if in_full else fitted

    def _plan(self, task: Task) -> Plan:
        if task.init is not None or task.graphs is not None:
            raise InputError("StableCoUFC makes its own graph and start. CoUFC takes yours.")
        self._require_number("alpha", "beta", "specific_cost", "tol")
        self._require_number("max_iter", least=1, whole=True)
        optional = (n for n in ("n_neighbors", "n_landmarks") if getattr(self, n) is not None)
        self._require_number(*optional, least=2, whole=True)
        if task.batches is not None and (count := len(set(task.batches))) > len(task.batches) / 3:
            raise InputError(
                f"There are {count} batches for {len(task.batches)} samples, so correcting them "
                "would leave nothing. Give a coarser batch, such as the plate or the run."
            )
        counts = specific_counts(self.n_specific, len(task.data.views))
        return Plan(
            task.n_clusters,
            self.normalise,
            check_view_weights(self.view_weights, task.data.view_names),
            self.n_neighbors,
            self.n_landmarks,
            Objective(
                counts,
                self.alpha,
                self.beta,
                self.specific_cost,
                self.max_iter,
                self.tol,
                task.on_sweep,
            ),
            task.seed,
        )

    def _findings(self, task: Task, fit: Fit, placed: Placed) -> dict[str, Any]:
        data = task.data
        evidence, graph = side_by_side(
            lambda: find_evidence(fit, task.seed), lambda: all_links(fit, placed)
        )
        if names := evidence.confounded_batches:
            warnings.warn(
                f"{len(names)} batch(es) cannot be told from a group ({', '.join(names[:5])}), "
                "so a real difference may have been removed, or a false one left.",
                stacklevel=5,
            )
        prepared, labels = fit.landmarks.prepared, fit.stages.landmarks.labels
        return {
            "confidence": placed.confidence,
            "outliers": placed.strangeness > OUTLYING,
            "coordinates": placed.coordinates,
            "graph": graph,
            "levels": all_levels(fit, placed),
            "stability": fit.stability,
            "variance": evidence.variance,
            "view_support": evidence.support,
            "view_influence": evidence.influence,
            "lone_views": [data.view_names[v] for v in np.flatnonzero(fit.relations.sharing.lone)],
            "confounded_batches": evidence.confounded_batches,
            "preparation": [each.describe() for each in fit.stages.preparations],
            "cluster_contrasts": [cluster_contrasts(v.values, v.usable, labels) for v in prepared],
            "references": replace(data.take(np.arange(0)), sample_ids=None, labels=None, notes=[]),
            "stages": fit.stages,
        }

    def _extend(self, new: Dataset, batches: Array | None) -> tuple[Array, Array, Array]:
        if "lacking_" in vars(self):  # of format version 1: it votes, as the other methods do
            _refuse_batches(batches)
            return super()._extend(new, batches)
        placed = self._place(new, batches)
        factors = self.stages_.factorisation.factors(placed.codes, self.embedding_.dtype)
        return placed.labels, placed.confidence, factors.shared

    def _place(self, new: Dataset, batches: Array | None) -> Placed:
        if self.stages_.alignment is None:
            _refuse_batches(batches)
        return self.stages_.place(new, find_distinct(new), batches)


def _refuse_batches(batches: Array | None) -> None:
    if batches is not None:
        raise InputError("The model was fitted without batches. Fit it with them, or give none.")

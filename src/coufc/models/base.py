"""What every method has in common: scikit-learn's interface, and the usual way to clusters."""

import os
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.core.parallel import own_threads
from coufc.factorise.solution import Factors, OnSweep, Solution
from coufc.graph.joint import Metric, link
from coufc.graph.knn import view_graphs
from coufc.models import features
from coufc.models.arrange import match_views, reorder_samples, with_columns
from coufc.models.checks import check_batch, check_graphs, check_samples
from coufc.models.extension import NEIGHBOURS, choose_references, confidence, vote
from coufc.models.memory import require_memory
from coufc.models.settings import Settings, draw_seed, float_type
from coufc.normalise.learn import Normalise, normalise_dataset
from coufc.read.objects import to_dataset
from coufc.stable.fit import choose_n_clusters
from coufc.stable.variance import variance_of_factors


@dataclass(eq=False)
class Task:
    """What a method is given to solve."""

    data: Dataset  # normalised by the time that ``_solve`` sees it
    n_clusters: int  # 0 while it is still to be chosen
    seed: int
    graphs: list[csr_array] | None = None
    init: Any = None
    batches: Array | None = None
    on_sweep: OnSweep | None = None


@dataclass(eq=False)
class Estimator(Settings):
    """Base of all methods. A method adds its settings as fields and writes ``_solve``.

    Attributes
    ----------
    labels_, confidence_ : ndarray of shape (n_samples,)
        Each sample's cluster, and how firmly it sits there, from 0 to 1.
    embedding_ : ndarray with a row a sample
        What ``fit_transform`` returns: the shared factors, for a method that has them.
    objective_, n_iter_, stop_reason_
        The objective after each sweep, the number of sweeps, and why there were no more.
    shared_, specific_, shared_bases_, specific_bases_
        The factors, for methods that have one shared factor; per-view ones are lists.
    variance_ : ndarray of shape (n_views, 3), or None
        The shares of each view's variance that are shared, specific and left over.
    n_clusters_, k_evidence_
        The number of clusters and, after ``n_clusters="auto"``, each candidate's score.
    view_names_, normalisation_, filled_cells_, view_weights_
        For each view: its name, scheme, number of empty cells, and weight if one is learnt.
    """

    n_clusters: int | str = "auto"
    _: KW_ONLY
    normalise: Normalise = "rows"
    dtype: Any = "float32"
    random_state: Any = None

    uses_graphs: ClassVar[bool] = False
    handles_missing: ClassVar[bool] = False  # whether samples may lack views
    labels_itself: ClassVar[bool] = False  # or leaves that to K-means on its embedding
    balances_views: ClassVar[bool] = False  # whether every view is scaled to total variance 1
    takes_batches: ClassVar[bool] = False
    copies_of_views: ClassVar[int] = 2  # in memory during a fit

    def _solve(self, task: Task) -> Solution:
        """Check the method's own settings and fit it."""
        raise NotImplementedError

    def fit(
        self,
        views: Any,
        y: Any = None,
        *,
        batch: Any = None,
        graphs: Any = None,
        init: Any = None,
        on_sweep: OnSweep | None = None,
    ) -> Self:
        """Cluster the samples.

        Parameters
        ----------
        views : array, sparse matrix or data frame; a list or a dict of them; AnnData or MuData
            Samples in rows. A row that is all NaN means that the sample lacks the view.
        y : None
            Ignored, as by scikit-learn's clusterers.
        batch : list or Series, optional
            For ``StableCoUFC``: each sample's batch, whose effect is taken out.
        graphs : list of sparse (n_samples, n_samples) matrices, optional
            Symmetric edge weights, one graph a view, instead of the nearest-neighbour graphs.
        init : dict, optional
            Starting factors: ``shared``, ``specific``, ``shared_bases``, ``specific_bases``.
        on_sweep : callable, optional
            Called after each sweep with its number and the embedding, which later sweeps reuse.
        """
        return self._run(views, batch, graphs, init, on_sweep, in_full=True)

    def factorise(
        self,
        views: Any,
        *,
        batch: Any = None,
        graphs: Any = None,
        init: Any = None,
        on_sweep: OnSweep | None = None,
    ) -> Self:
        """The solver's part of ``fit``: no K-means, no evidence, and nothing for new samples."""
        return self._run(views, batch, graphs, init, on_sweep, in_full=False)

    def fit_predict(self, views: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit, and return ``labels_``."""
        return self.fit(views, **fit_params).labels_

    def fit_transform(self, views: Any, y: Any = None, **fit_params: Any) -> Array:
        """Fit, and return ``embedding_``."""
        return self.fit(views, **fit_params).embedding_

    def transform(self, views: Any, batch: Any = None) -> Array:
        """Place new samples in the embedding."""
        return self._extended(views, batch)[2]

    def predict(self, views: Any, batch: Any = None) -> Array:
        """The clusters of new samples, which may lack views."""
        return self._extended(views, batch)[0]

    def assign(self, views: Any, batch: Any = None) -> tuple[Array, Array]:
        """The clusters of new samples, and the confidence in each."""
        return self._extended(views, batch)[:2]

    def top_features(self, count: int = 10) -> list[list[features.Feature]]:
        """For each cluster, the features that are most raised in it, in standard deviations."""
        self._require_fitted("references_")
        return features.top_features(self.references_, self.cluster_contrasts_, count)

    def top_factor_features(self, count: int = 10) -> dict[str, list[features.Feature]]:
        """For each shared and specific factor, the features whose loadings stand out in it."""
        self._require_fitted("references_")
        if self.variance_ is None:
            return {}
        factors = Factors(self.shared_, self.specific_, self.shared_bases_, self.specific_bases_)
        return features.top_factor_features(self.references_, factors, count)

    def gap_codes(self) -> list[list[float]]:
        """For each view, the numbers, such as -999, that the fit took for empty cells."""
        self._require_fitted("references_")
        return [scaling.codes for scaling in self.scalings_]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model as HDF5. It tells much of the samples: share it as the data."""
        from coufc.models import saving  # h5py takes a while to import

        self._require_fitted("references_")
        saving.save(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Estimator":
        """Read a model that ``save`` wrote."""
        from coufc.models import saving

        return saving.load(path)

    def __getattr__(self, name: str) -> Any:
        """Say why a model of format version 1 lacks an attribute."""
        if name in (lacking := vars(self).get("lacking_", ())):
            raise AttributeError(
                f"This model was saved by coufc 0.1, which kept no {', '.join(lacking)}. It still "
                "predicts; fit it again for the rest."
            )
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def _run(
        self, views: Any, batch: Any, graphs: Any, init: Any, on_sweep: Any, in_full: bool
    ) -> Self:
        """Set the fitted attributes all at once, so that a failed fit leaves none."""
        self._forget_fit()
        if self.n_clusters != "auto":
            self._require_number("n_clusters", least=1, whole=True)
        k = 0 if self.n_clusters == "auto" else int(self.n_clusters)
        require_memory(views, k or 2, float_type(self.dtype).itemsize, self.copies_of_views)
        data = to_dataset(with_columns(views))
        check_samples(data, self.n_clusters, self.handles_missing, type(self).__name__)
        graphs = None if graphs is None else check_graphs(graphs, data)
        seed, batches = draw_seed(self.random_state), self._batches(batch, data)
        with own_threads():
            fitted = self._fit(Task(data, k, seed, graphs, init, batches, on_sweep), in_full)
        fitted |= {"view_names": data.view_names, "sample_ids": data.sample_ids}
        fitted["n_features_in"] = sum(view.shape[1] for view in data.views)
        vars(self).update({f"{name}_": value for name, value in fitted.items()})
        return self

    def _fit(self, task: Task, in_full: bool) -> dict[str, Any]:
        """Normalise, solve and cluster. Return the fitted attributes, without their underscore."""
        raw, seed = task.data, task.seed
        k, evidence = (task.n_clusters, None) if task.n_clusters else choose_n_clusters(raw, seed)
        # Random starts are drawn in the order of the ids, so that a file's order decides nothing.
        order = raw.id_order() if task.init is None else np.arange(raw.n_samples)
        raw, graphs, back = reorder_samples(raw, task.graphs, order)
        dtype = float_type(self.dtype)
        data, scalings = normalise_dataset(raw, self.normalise, dtype, balance=self.balances_views)
        solution = self._solve(replace(task, data=data, n_clusters=k, graphs=graphs))
        fitted = {
            "embedding": solution.embedding[back],
            "n_clusters": k,
            "k_evidence": evidence,
            "objective": solution.objective,
            "n_iter": len(solution.objective),
            "stop_reason": solution.stop_reason,
            "view_weights": solution.view_weights,
            "normalisation": [scaling.scheme for scaling in scalings],
            "filled_cells": [scaling.filled_cells for scaling in scalings],
        }
        if factors := solution.factors:
            specific = [part[back] for part in factors.specific]
            fitted |= vars(replace(factors, shared=factors.shared[back], specific=specific))
        if (labels := solution.labels) is None and in_full:
            labels = kmeans(solution.embedding, k, seed)
        if labels is not None:
            fitted["labels"] = labels[back]
        if labels is None or not in_full:
            return fitted
        kept = choose_references(labels, seed)
        views = zip(data.views, data.present, strict=True)
        return fitted | {
            "confidence": confidence(solution.embedding, labels)[back],
            "variance": factors and variance_of_factors(data, factors, seed),
            "cluster_contrasts": [features.cluster_contrasts(*view, labels) for view in views],
            "scalings": scalings,
            "metrics": [Metric.plain(len(data.views))],
            "reference_rows": order[kept],
            "references": replace(data.take(kept), sample_ids=None, labels=None, notes=[]),
        }

    def _extend(self, new: Dataset, batches: Array | None) -> tuple[Array, Array, Array]:
        """New samples' labels, confidence and embedding, from their nearest fitted samples."""
        stages = zip(self.scalings_, new.views, new.present, strict=True)
        views = [each.apply(view, present, self.embedding_.dtype) for each, view, present in stages]
        links = link(self.references_, self.metrics_, replace(new, views=views), NEIGHBOURS)
        rows = self.reference_rows_
        return *vote(links, self.labels_[rows]), links @ self.embedding_[rows]

    def _extended(self, views: Any, batch: Any) -> tuple[Array, Array, Array]:
        with own_threads():
            return self._extend(*self._new_samples(views, batch))

    def _new_samples(self, views: Any, batch: Any) -> tuple[Dataset, Array | None]:
        self._require_fitted("references_")
        new = match_views(views, self.references_)
        return new, self._batches(batch, new)

    def _batches(self, batch: Any, data: Dataset) -> Array | None:
        if batch is not None and not self.takes_batches:
            raise InputError(f"{type(self).__name__} cannot take batches out. Use StableCoUFC.")
        return None if batch is None else check_batch(batch, data)


@dataclass(eq=False, kw_only=True)
class GraphEstimator(Estimator):
    """Base of the methods that take a nearest-neighbour graph of each view."""

    n_neighbors: int = 5
    weights: str = "binary"
    search: str = "auto"

    uses_graphs: ClassVar[bool] = True

    def _graphs(self, task: Task) -> list[csr_array]:
        self._require_number("n_neighbors", least=1, whole=True)
        return task.graphs or view_graphs(
            task.data, self.n_neighbors, self.weights, search=self.search
        )

"""What every method has in common: the path from views to clusters, and new samples."""

import os
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, ClassVar, Self

from scipy.sparse import csr_array

from coufc.cluster.kmeans import kmeans
from coufc.core.arrays import as_dataset
from coufc.core.dataset import Array, Dataset
from coufc.core.parallel import own_threads
from coufc.factorise.solution import Factors, OnSweep, Solution
from coufc.graph.joint import Metric, link
from coufc.graph.knn import view_graphs
from coufc.models import explain
from coufc.models.checks import check_graphs, check_samples, match_views
from coufc.models.extension import NEIGHBOURS, choose_references, confidence, vote
from coufc.models.memory import require_memory
from coufc.models.settings import Settings, draw_seed, float_type
from coufc.normalise.scaling import Normalise, normalise_dataset


@dataclass(eq=False)
class Task:
    """What a method is given to solve."""

    data: Dataset  # normalised
    n_clusters: int
    seed: int
    graphs: list[csr_array] | None = None
    init: Any = None
    on_sweep: OnSweep | None = None


@dataclass(eq=False)
class Estimator(Settings):
    """Base of all methods. A method adds its settings as fields and writes ``_solve``.

    Attributes
    ----------
    labels_, confidence_ : ndarray of shape (n_samples,)
        Each sample's cluster, and how firmly it sits there, from 0 to 1.
    embedding_ : ndarray with a row a sample
        The rows that were clustered.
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
    handles_missing: ClassVar[bool] = False
    labels_itself: ClassVar[bool] = False
    balances_views: ClassVar[bool] = False

    def _solve(self, task: Task) -> Solution:
        """Check the method's own settings and fit it; set ``labels_`` if it labels itself."""
        raise NotImplementedError

    def fit(
        self,
        views: Any,
        graphs: Any = None,
        init: Any = None,
        *,
        y: Any = None,
        on_sweep: OnSweep | None = None,
    ) -> Self:
        """Cluster the samples.

        Parameters
        ----------
        views : list, or dict by name, of arrays, sparse matrices or data frames
            Samples in rows. A row that is all NaN means that the sample lacks the view.
        graphs : list of sparse (n_samples, n_samples) matrices, optional
            Symmetric edge weights, one graph a view, instead of the nearest-neighbour graphs.
        init : dict, optional
            Starting factors: ``shared``, ``specific``, ``shared_bases``, ``specific_bases``.
        y
            Ignored, as by scikit-learn's clusterers.
        on_sweep : callable, optional
            Called after each sweep with its number and the embedding, which later sweeps reuse.
        """
        with own_threads():
            task, factors = self._factorise(views, graphs, init, on_sweep)
            if not self.labels_itself:
                self.labels_ = kmeans(self.embedding_, self.n_clusters_, task.seed)
            data = task.data
            if not hasattr(self, "confidence_"):
                self.confidence_ = confidence(self.embedding_, self.labels_)
            self.variance_ = None if factors is None else explain.variance_shares(data, factors)
            self.cluster_contrasts_ = explain.cluster_contrasts(data, self.labels_)
            self.reference_rows_ = choose_references(self.labels_, task.seed)
            self.references_ = replace(
                data.take(self.reference_rows_), sample_ids=None, labels=None, notes=[]
            )
        return self

    def factorise(
        self, views: Any, graphs: Any = None, init: Any = None, *, on_sweep: OnSweep | None = None
    ) -> Self:
        """The solver's part of ``fit``: no K-means, and nothing for new samples."""
        with own_threads():
            self._factorise(views, graphs, init, on_sweep)
        return self

    def fit_predict(self, views: Any, y: Any = None, **fit_params: Any) -> Array:
        return self.fit(views, **fit_params).labels_

    def fit_transform(self, views: Any, y: Any = None, **fit_params: Any) -> Array:
        return self.fit(views, **fit_params).embedding_

    def transform(self, views: Any) -> Array:
        """Place new samples in the embedding, at the weighted mean of their fitted neighbours."""
        return self._neighbours(views) @ self.embedding_[self.reference_rows_]

    def predict(self, views: Any) -> Array:
        """The clusters of new samples, which may lack views."""
        return self.assign(views)[0]

    def assign(self, views: Any) -> tuple[Array, Array]:
        """The clusters of new samples, and the share of their neighbours' vote that each won."""
        return vote(self._neighbours(views), self.labels_[self.reference_rows_])

    def top_features(self, count: int = 10) -> list[list[explain.Feature]]:
        """For each cluster, the features that are most raised in it, in standard deviations."""
        self._require_fitted("references_")
        return explain.top_features(self.references_, self.cluster_contrasts_, count)

    def top_factor_features(self, count: int = 10) -> dict[str, list[explain.Feature]]:
        """For each shared and specific factor, the features whose loadings stand out in it."""
        self._require_fitted("references_")
        if not hasattr(self, "shared_bases_"):
            return {}
        factors = Factors(self.shared_, self.specific_, self.shared_bases_, self.specific_bases_)
        return explain.top_factor_features(self.references_, factors, count)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model as HDF5. It holds normalised rows of the fitted samples."""
        from coufc.models.saving import save_model

        self._require_fitted("references_")
        save_model(self, path)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Estimator":
        """Read a model that ``save`` wrote."""
        from coufc.models.saving import load_model

        return load_model(path)

    def _factorise(
        self, views: Any, graphs: Any, init: Any, on_sweep: OnSweep | None
    ) -> tuple[Task, Factors | None]:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        if self.n_clusters != "auto":
            self._require_number("n_clusters", least=1, whole=True)
        dtype = float_type(self.dtype)
        require_memory(
            views, 2 if isinstance(self.n_clusters, str) else self.n_clusters, dtype.itemsize
        )
        dataset = as_dataset(views)
        check_samples(dataset, self.n_clusters, self.handles_missing, type(self).__name__)
        seed = draw_seed(self.random_state)
        data, self.scalings_ = normalise_dataset(
            dataset, self.normalise, dtype, balance=self.balances_views
        )
        self.view_names_, self.sample_ids_ = data.view_names, data.sample_ids
        self.normalisation_ = [scaling.scheme for scaling in self.scalings_]
        self.filled_cells_ = [scaling.filled_cells for scaling in self.scalings_]
        self.view_weights_: Array | None = None
        self.metrics_ = [Metric.plain(len(data.views))]
        self.k_evidence_: dict[int, float] | None = None
        if isinstance(self.n_clusters, str):
            from coufc.cluster.count import choose_n_clusters

            self.n_clusters_, self.k_evidence_ = choose_n_clusters(dataset, seed)
        else:
            self.n_clusters_ = int(self.n_clusters)
        graphs = None if graphs is None else check_graphs(graphs, data)
        task = Task(data, self.n_clusters_, seed, graphs, init, on_sweep)
        solution = self._solve(task)
        self.embedding_, self.objective_ = solution.embedding, solution.objective
        self.n_iter_, self.stop_reason_ = len(solution.objective), solution.stop_reason
        if factors := solution.factors:
            self.shared_, self.specific_ = factors.shared, factors.specific
            self.shared_bases_, self.specific_bases_ = factors.shared_bases, factors.specific_bases
        return task, factors

    def _neighbours(self, views: Any) -> csr_array:
        self._require_fitted("references_")
        new = match_views(views, self.references_)
        new.views = [
            scaling.apply(view, present, self.embedding_.dtype)
            for scaling, view, present in zip(self.scalings_, new.views, new.present, strict=True)
        ]
        with own_threads():
            return link(self.references_, self.metrics_, new, NEIGHBOURS)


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

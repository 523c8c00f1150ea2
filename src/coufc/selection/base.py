"""What every selector has in common: from views to a ranking, and the reduced views."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.core.parallel import own_threads
from coufc.factorise.solution import StopReason
from coufc.models.arrange import find_columns, reorder_samples
from coufc.models.checks import check_graphs, check_samples
from coufc.models.features import Feature
from coufc.models.settings import Settings, draw_seed, float_type
from coufc.normalise.learn import Normalise, normalise_dataset
from coufc.read.objects import to_dataset
from coufc.selection.columns import constant_columns


@dataclass(eq=False)
class Candidates:
    """What a selector is given. Features are numbered through the views, side by side."""

    raw: Dataset
    data: Dataset  # normalised
    n_wanted: int
    constant: Array  # a mask of the features
    seed: int
    graphs: list[csr_array] | None


@dataclass(eq=False)
class Ranking:
    """What a selector returns: all features, best first; each one's score; and how it got there."""

    order: Array
    scores: Array
    objective: Array
    stop_reason: StopReason | None = None
    view_weights: Array | None = None
    labels: Array | None = None


@dataclass(eq=False)
class Selector(Settings):
    """Base of all selectors. A selector adds its settings as fields and writes ``_rank``.

    Parameters
    ----------
    n_clusters : int or "auto"
        The number of clusters that the features should tell apart.
    n_features : int or float
        How many features to keep over all views: a count, or a fraction in (0, 1].
    normalise : str, None, or a list or dict of them
        See ``coufc.normalise.schemes``. "plain", the published selectors' default, is ``rows``
        for a view of counts or text and ``range`` for any other.
    dtype : "float32" or "float64"
        The precision of the work.
    random_state : int, Generator, RandomState or None
        Makes a fit repeatable.

    Attributes
    ----------
    ranking_, scores_ : list of ndarray, one a view
        Each feature's rank over all views, from 1, and its score. Constant features come last.
    n_selected_, n_features_in_ : int
        How many features are kept, and of how many.
    objective_ : ndarray
        The objective after each step.
    n_iter_ : int
        The number of steps.
    view_weights_ : ndarray or None
        The views' weights, if the selector learns any.
    """

    n_clusters: int | str = "auto"
    n_features: int | float = 0.2
    _: KW_ONLY
    normalise: Normalise = "plain"
    dtype: Any = "float64"
    random_state: Any = None

    handles_missing: ClassVar[bool] = False
    uses_graphs: ClassVar[bool] = False
    nested: ClassVar[bool] = True  # whether a smaller selection is the head of a larger one

    def _rank(self, candidates: Candidates) -> Ranking:
        """Check the selector's own settings, and rank the features."""
        raise NotImplementedError

    def fit(self, views: Any, y: Any = None, *, graphs: Any = None) -> Self:
        """Rank the features.

        Parameters
        ----------
        views : array, sparse matrix or data frame, or a list or dict of them
            Samples in rows. Empty cells count as their column's mean.
        y : None
            Ignored.
        graphs : list of sparse (n_samples, n_samples) matrices, optional
            For ``AUMFS``: one graph a view, instead of the nearest-neighbour graphs.
        """
        self._forget_fit()
        if self.n_clusters != "auto":
            self._require_number("n_clusters", least=2, whole=True)
        given = to_dataset(views)
        method = type(self).__name__
        check_samples(given, self.n_clusters, self.handles_missing, method, "AlignmentSelector")
        widths = [view.shape[1] for view in given.views]
        count = feature_count(self.n_features, sum(widths))
        if graphs is not None:
            if not self.uses_graphs:
                raise InputError(f"{method} takes no graphs. Leave them out.")
            graphs = check_graphs(graphs, given)
        # So that the order of the files' rows changes nothing.
        raw, graphs, back = reorder_samples(given, graphs, given.id_order())
        with own_threads():
            data = normalise_dataset(raw, self._schemes(raw), float_type(self.dtype))[0]
            constant = constant_columns(raw) | constant_columns(data)
            if constant.all():
                raise InputError("Every feature is constant, so there is nothing to choose from.")
            seed = draw_seed(self.random_state)
            ranking = self._rank(Candidates(raw, data, count, constant, seed, graphs))

        edges = np.cumsum(widths)[:-1]
        self.ranking_ = np.split(np.argsort(ranking.order) + 1, edges)
        self.scores_ = np.split(ranking.scores, edges)
        self.n_selected_, self.n_features_in_ = count, sum(widths)
        self.view_names_, self.feature_names_ = raw.view_names, raw.feature_names
        self.objective_, self.n_iter_ = ranking.objective, len(ranking.objective)
        self.stop_reason_, self.view_weights_ = ranking.stop_reason, ranking.view_weights
        self.labels_ = None if ranking.labels is None else ranking.labels[back]
        return self

    def fit_transform(self, views: Any, y: Any = None, **fit_params: Any) -> Any:
        """Rank the features, and return the kept columns."""
        return self.fit(views, **fit_params).transform(views)

    def get_support(self) -> list[Array]:
        """For each view, the mask of the kept features."""
        self._require_fitted("ranking_")
        return [ranks <= self.n_selected_ for ranks in self.ranking_]

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """The names of the columns that ``transform`` gives, view after view."""
        kept = np.concatenate(self.get_support())
        if input_features is None:
            input_features = np.concatenate([self._names(v) for v in range(len(self.ranking_))])
        return np.asarray(input_features, object)[kept]

    def selected_features(self) -> list[Feature]:
        """The kept features, best first. Unnamed ones go by their column number, from 1."""
        ranked = {
            rank: Feature(self.view_names_[v], str(name), float(score))
            for v, kept in enumerate(self.get_support())
            for rank, name, score in zip(
                self.ranking_[v][kept], self._names(v)[kept], self.scores_[v][kept], strict=True
            )
        }
        return [ranked[rank] for rank in sorted(ranked)]

    def transform(self, views: Any) -> Any:
        """The kept columns, with their own values and order, in the form that ``views`` has.

        A view from which nothing is kept comes back with no columns. An AnnData or a MuData
        comes back as a ``Dataset``.
        """
        self._require_fitted("ranking_")
        if hasattr(views, "obs_names"):
            views = to_dataset(views)
        if isinstance(views, Dataset):
            pairs = zip(views.view_names, views.views, views.feature_names, strict=True)
            kept = [self._kept(name, view.shape, features) for name, view, features in pairs]
            return replace(
                views,
                views=[view[:, columns] for view, columns in zip(views.views, kept, strict=True)],
                feature_names=[views.features(v)[columns] for v, columns in enumerate(kept)],
            )
        if isinstance(views, Mapping):
            return {name: self._reduce(str(name), view) for name, view in views.items()}
        if hasattr(views, "ndim") and len(self.view_names_) == 1:
            return self._reduce(self.view_names_[0], views)
        if not isinstance(views, list | tuple) or len(views) != len(self.view_names_):
            raise InputError(f"Give a list, or a dict by name, of the views {self.view_names_}.")
        return list(map(self._reduce, self.view_names_, views))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _names(self, v: int) -> Array:
        names = self.feature_names_[v]
        return np.arange(1, len(self.ranking_[v]) + 1).astype(str) if names is None else names

    def _reduce(self, name: str, view: Any) -> Any:
        if hasattr(view, "iloc") and view.ndim == 2:
            return view.iloc[:, self._kept(name, view.shape, np.array(list(map(str, view))))]
        view = view.tocsr() if issparse(view) else np.asarray(view)
        return view[:, self._kept(name, view.shape, None)]

    def _kept(self, name: str, shape: tuple[int, ...], features: Array | None) -> Array:
        """Where a view has the kept features: by name if both sides have names."""
        if name not in self.view_names_:
            raise InputError(f"No view '{name}' was fitted. The views are {self.view_names_}.")
        v = self.view_names_.index(name)
        kept = self.ranking_[v] <= self.n_selected_
        return find_columns(name, shape, features, self.feature_names_[v], kept)

    def _schemes(self, raw: Dataset) -> Normalise:
        if self.normalise != "plain":
            return self.normalise
        return ["rows" if each.sparse else "range" for each in normalise_dataset(raw, "auto")[1]]


def feature_count(n_features: Any, total: int) -> int:
    """A count as it is, or a fraction of ``total`` rounded to the nearest count, at least 1."""
    if isinstance(n_features, Real) and not isinstance(n_features, bool):
        if isinstance(n_features, Integral) and 1 <= int(n_features) <= total:
            return int(n_features)
        if 0 < float(n_features) <= 1:
            return max(1, int(float(n_features) * total + 0.5))
    raise InputError(
        f"Cannot keep {n_features!r} of the {total:,} features. Give a whole number from 1 to "
        f"{total:,}, or a fraction such as 0.2."
    )


def by_score(scores: Array, constant: Array) -> tuple[Array, Array]:
    """The features from the highest score down, ties by position, and the constant ones last."""
    scores = np.where(constant, -np.inf, scores)
    return np.argsort(-scores, kind="stable"), scores

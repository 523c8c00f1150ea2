"""What every selector has in common: from views to a ranking, and the reduced views."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array, issparse

from coufc.core.arrays import as_dataset
from coufc.core.dataset import Array, Dataset
from coufc.core.errors import InputError
from coufc.core.parallel import own_threads
from coufc.factorise.solution import Solution
from coufc.models.checks import check_graphs, check_samples
from coufc.models.explain import Feature
from coufc.models.settings import Settings, draw_seed, float_type
from coufc.normalise.scaling import Normalise, normalise_dataset
from coufc.selection.columns import constant_columns


@dataclass(eq=False)
class Choice:
    """What a selector is given. Features are numbered through the views, side by side."""

    raw: Dataset
    data: Dataset  # normalised
    count: int
    constant: Array
    seed: int
    graphs: list[csr_array] | None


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
    dtype, random_state
        As for the clustering methods.

    Attributes
    ----------
    ranking_, scores_ : list of ndarray, one a view
        Each feature's rank over all views, from 1, and its score. Constant features come last.
    n_selected_ : int
    objective_ : ndarray
    view_weights_ : ndarray or None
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

    def _rank(self, choice: Choice) -> tuple[Array, Array]:
        """Check the selector's own settings; return all features, best first, and their scores."""
        raise NotImplementedError

    def fit(self, views: Any, y: Any = None, *, graphs: Any = None) -> Self:
        """Rank the features.

        Parameters
        ----------
        views : list, or dict by name, of arrays, sparse matrices or data frames
            Samples in rows. Empty cells count as their column's mean.
        y
            Ignored.
        graphs : list of sparse (n_samples, n_samples) matrices, optional
            For ``AUMFS``: one graph a view, instead of the nearest-neighbour graphs.
        """
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        if self.n_clusters != "auto":
            self._require_number("n_clusters", least=2, whole=True)
        raw = as_dataset(views)
        self._check_samples(raw)
        if graphs is not None and not self.uses_graphs:
            raise InputError(f"{type(self).__name__} takes no graphs. Leave them out.")
        widths = [view.shape[1] for view in raw.views]
        count = feature_count(self.n_features, sum(widths))
        self.view_weights_: Array | None = None
        with own_threads():
            data = normalise_dataset(raw, self._schemes(raw), float_type(self.dtype))[0]
            constant = constant_columns(raw) | constant_columns(data)
            if constant.all():
                raise InputError("Every feature is constant, so there is nothing to choose from.")
            graphs = None if graphs is None else check_graphs(graphs, data)
            seed = draw_seed(self.random_state)
            order, scores = self._rank(Choice(raw, data, count, constant, seed, graphs))
        edges = np.cumsum(widths)[:-1]
        self.view_names_, self.feature_names_ = raw.view_names, raw.feature_names
        self.scores_, self.n_selected_ = np.split(scores, edges), count
        self.ranking_ = np.split(np.argsort(order) + 1, edges)
        return self

    def fit_transform(self, views: Any, y: Any = None, **fit_params: Any) -> Any:
        return self.fit(views, **fit_params).transform(views)

    def get_support(self) -> list[Array]:
        """For each view, the mask of the kept features."""
        self._require_fitted("ranking_")
        return [ranks <= self.n_selected_ for ranks in self.ranking_]

    def selected_features(self) -> list[Feature]:
        """The kept features, best first. Unnamed ones go by their column number, from 1."""
        ranked = {}
        for v, kept in enumerate(self.get_support()):
            names = self.feature_names_[v]
            for j in np.flatnonzero(kept):
                name = str(j + 1 if names is None else names[j])
                score = float(self.scores_[v][j])
                ranked[self.ranking_[v][j]] = Feature(self.view_names_[v], name, score)
        return [ranked[rank] for rank in sorted(ranked)]

    def transform(self, views: Any) -> Any:
        """The kept columns, with their own values and order, in the form that ``views`` has.

        A view from which nothing is kept comes back with no columns.
        """
        self._require_fitted("ranking_")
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
        if not isinstance(views, list | tuple) or len(views) != len(self.view_names_):
            raise InputError(f"Give a list, or a dict by name, of the views {self.view_names_}.")
        return list(map(self._reduce, self.view_names_, views))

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
        fitted, kept = self.feature_names_[v], self.ranking_[v] <= self.n_selected_
        if features is None or fitted is None or np.array_equal(features, fitted):
            if shape[1:] != kept.shape:
                raise InputError(
                    f"View '{name}' has shape {shape}, but the selector was fitted on "
                    f"{len(kept)} features. Give the same features, with samples in rows."
                )
            return np.flatnonzero(kept)
        places = {feature: column for column, feature in enumerate(features)}
        if len(places) < len(features) or len(set(fitted)) < len(fitted):
            raise InputError(f"View '{name}' repeats a feature name. Give the fitted order.")
        if lacking := [feature for feature in fitted[kept] if feature not in places]:
            raise InputError(f"View '{name}' lacks the kept feature '{lacking[0]}'. Add it.")
        return np.array([places[feature] for feature in fitted[kept]], int)

    def _schemes(self, raw: Dataset) -> Normalise:
        if self.normalise != "plain":
            return self.normalise
        return ["rows" if each.sparse else "range" for each in normalise_dataset(raw, "auto")[1]]

    def _check_samples(self, raw: Dataset) -> None:
        check_samples(raw, self.n_clusters, True, type(self).__name__)
        if not self.handles_missing and not raw.present.all():
            v, row = np.argwhere(~raw.present)[0]
            raise InputError(
                f"Sample '{raw.samples[row]}' lacks the view '{raw.view_names[v]}', and "
                f"{type(self).__name__} needs every view of every sample. Use AlignmentSelector, "
                "or keep only the complete samples."
            )

    def _record(self, solution: Solution, view_weights: Array) -> None:
        self.objective_, self.stop_reason_ = solution.objective, solution.stop_reason
        self.n_iter_, self.view_weights_ = len(solution.objective), view_weights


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

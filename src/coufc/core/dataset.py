"""Several views of the same samples, aligned row by row."""

import re
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # an Array or a scipy.sparse.csr_array, samples in rows


@dataclass(eq=False)
class Dataset:
    """What every reader returns and every later stage takes.

    Attributes
    ----------
    views : list of ndarray or csr_array, each of shape (n_samples, n_features_v)
        NaN marks an empty cell. The row of a sample that lacks the view is zero.
    view_names : list of str
    present : bool ndarray of shape (n_views, n_samples)
        Whether each sample has each view.
    feature_names : list of (str ndarray or None)
        None where the source does not name a view's columns.
    sample_ids : str ndarray or None
        None where samples are known by position alone.
    labels : str ndarray or None
        Known classes, for scoring only; "" where a sample has none.
    notes : list of str
        Sentences that tell the user how the source was understood.
    """

    views: list[Matrix]
    view_names: list[str]
    present: Array
    feature_names: list[Array | None]
    sample_ids: Array | None = None
    labels: Array | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def n_samples(self) -> int:
        return int(self.present.shape[1])

    @property
    def samples(self) -> Array:
        """The sample ids, or the row numbers from 1 where there are none."""
        return _named_or_numbered(self.sample_ids, self.n_samples)

    def features(self, view: int) -> Array:
        """A view's feature names, or its column numbers from 1 where there are none."""
        return _named_or_numbered(self.feature_names[view], self.views[view].shape[1])

    def id_order(self) -> Array:
        """The samples' positions when sorted by id, with s2 before s10; as they are without ids."""
        if self.sample_ids is None:
            return np.arange(self.n_samples)
        ids = self.sample_ids.tolist()
        pieces = re.split(r"([0-9]+)", "\0".join(ids))
        width = max(map(len, pieces[1::2]), default=0)
        pieces[1::2] = [digits.zfill(width) for digits in pieces[1::2]]
        keys = "".join(pieces).split("\0")
        if len(set(keys)) < len(keys):  # 007 and 7
            keys = [f"{key}\0{name}" for key, name in zip(keys, ids, strict=True)]
        return np.array(sorted(range(len(ids)), key=keys.__getitem__), dtype=int)

    def take(self, rows: Array) -> "Dataset":
        """Keep the samples at the given positions."""
        return Dataset(
            [view[rows] for view in self.views],
            self.view_names,
            self.present[:, rows],
            self.feature_names,
            None if self.sample_ids is None else self.sample_ids[rows],
            None if self.labels is None else self.labels[rows],
            self.notes,
        )


def draw_rows(n_rows: int, most: int, seed: int) -> Array:
    """The positions, ascending, of at most that many random rows."""
    return np.sort(np.random.default_rng(seed).choice(n_rows, min(most, n_rows), replace=False))


def _named_or_numbered(names: Array | None, count: int) -> Array:
    return np.arange(1, count + 1).astype(str) if names is None else names

"""One space for all views, in which a direction counts by how well neighbours agree on it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal
from coufc.stable.level import lift_for, on_sphere
from coufc.stable.reduce import principal_axes

_SHARPNESS = 0.5  # the power of its agreement by which a direction is scaled
_WIDER = 2  # directions that are tried for each that is kept


@dataclass(eq=False)
class Space:
    gains: Array  # for each view
    centre: Array
    covariance: Array  # of the weighted views side by side
    axes: Array  # from those to coordinates
    variance: float
    lift: float

    def apply(self, levelled: list[Array]) -> tuple[Array, Array]:
        """Unit rows, and the share of their variance that each sample's views account for.

        A view that a sample lacks is predicted from its others.
        """
        joined = np.hstack(levelled)
        patterns = np.column_stack([rows[:, -1] > 0 for rows in levelled])
        widths = [rows.shape[1] for rows in levelled]
        joined -= self.centre
        joined *= np.repeat(self.gains, widths)
        seen = np.ones(len(joined), np.float32)
        for rows, known, slopes in _regressions(patterns, widths, self.covariance):
            joined[np.ix_(rows, ~known)] = joined[np.ix_(rows, known)] @ slopes
            axes = self.axes[known] + slopes @ self.axes[~known]
            seen[rows] = np.vdot(axes, self.covariance[np.ix_(known, known)] @ axes) / self.variance
        return on_sphere(joined @ self.axes, self.lift), seen.clip(0.01, 1)


def fit_space(levelled: list[Array], weights: Array, graph: csr_array, rank: int) -> Space:
    patterns = np.column_stack([rows[:, -1] > 0 for rows in levelled])
    widths = [rows.shape[1] for rows in levelled]
    centres = [
        rows.sum(axis=0) / max(n, 1)
        for rows, n in zip(levelled, patterns.sum(axis=0).tolist(), strict=True)
    ]
    variances = np.array([1 - centre @ centre for centre in centres])
    gains = np.sqrt(weights * reciprocal(variances * (variances > 1e-5))).astype(np.float32)
    centre, known = np.concatenate(centres), np.repeat(patterns, widths, axis=1)
    joined = (np.hstack(levelled) - centre) * np.repeat(gains, widths) * known
    covariance = joined.T @ joined / len(joined)
    if not patterns.all():
        # Each pair of views is seen together only in the samples that have both.
        both = np.repeat(np.repeat(patterns.T @ (patterns / len(joined)), widths, 0), widths, 1)
        values, vectors = np.linalg.eigh(covariance / np.maximum(both, 0.05))
        covariance = (vectors * values.clip(0) @ vectors.T).astype(np.float32)
        for rows, has, slopes in _regressions(patterns, widths, covariance):
            joined[np.ix_(rows, ~has)] = joined[np.ix_(rows, has)] @ slopes
    directions, spreads = principal_axes(joined, _WIDER * rank)
    standard = joined @ (directions / spreads)
    agreement, rotation = np.linalg.eigh(standard.T @ (graph @ standard) / len(standard))
    focusing = rotation * np.clip(agreement, 0.01, 1) ** _SHARPNESS @ rotation.T * spreads
    leading, lengths = principal_axes(standard @ focusing, rank)
    axes = directions / spreads @ focusing @ leading
    return Space(
        gains,
        centre,
        covariance,
        axes,
        float(np.vdot(axes, covariance @ axes)) + 1e-9,
        lift_for(lengths**2),
    )


def _regressions(
    patterns: Array, widths: list[int], covariance: Array
) -> Iterator[tuple[Array, Array, Array]]:
    """For each set of views that some samples are left with: those samples, the columns that
    they have, and the ridge regression of the other columns on these."""
    partial = np.flatnonzero(~patterns.all(axis=1))
    kinds, kind_of = np.unique(patterns[partial], axis=0, return_inverse=True)
    for kind, pattern in enumerate(kinds):
        known = np.repeat(pattern, widths)
        within, across = covariance[np.ix_(known, known)], covariance[np.ix_(known, ~known)]
        ridge = (within.trace() / max(len(within), 1) + 1e-9) * np.eye(len(within))
        yield partial[kind_of == kind], known, np.linalg.solve(within + ridge, across)

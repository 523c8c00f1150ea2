"""One space for all views, in which a direction counts by how well neighbours agree on it."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.core.dataset import Array
from coufc.core.matrices import reciprocal
from coufc.stable.level import lift_for, on_sphere
from coufc.stable.reduce import fill_gaps, principal_axes

_SHARPNESS = 0.5
_WIDER = 2


@dataclass(eq=False)
class Space:
    gains: Array  # for each view
    centre: Array
    directions: Array  # of the views side by side
    spreads: Array
    axes: Array  # from the directions' scores to coordinates
    lift: float

    def apply(self, levelled: list[Array]) -> Array:
        """Unit rows. A view that a sample lacks is predicted from its others."""
        joined, gaps = _side_by_side(levelled, self.gains)
        joined -= self.centre
        if gaps is not None:
            joined = fill_gaps(joined, gaps, self.directions, self.spreads)
        return on_sphere(joined @ (self.directions @ self.axes), self.lift)


def fit_space(levelled: list[Array], weights: Array, graph: csr_array, rank: int) -> Space:
    usable = [rows[rows[:, -1] > 0] for rows in levelled]
    centres = [rows.sum(axis=0) / max(len(rows), 1) for rows in usable]
    variances = np.array([1 - centre @ centre for centre in centres])
    gains = np.sqrt(weights * reciprocal(variances * (variances > 1e-5))).astype(np.float32)
    joined, gaps = _side_by_side(levelled, gains)
    centre = np.concatenate([part * gain for part, gain in zip(centres, gains, strict=True)])
    joined -= centre
    filled = joined if gaps is None else np.where(gaps, 0, joined)
    directions, spreads = principal_axes(filled, _WIDER * rank)
    if gaps is not None:
        filled = fill_gaps(joined, gaps, directions, spreads)
        directions, spreads = principal_axes(filled, _WIDER * rank)
    standard = filled @ (directions / spreads)
    agreement, rotation = np.linalg.eigh(standard.T @ (graph @ standard) / len(standard))
    focusing = rotation * np.clip(agreement, 0.01, 1) ** _SHARPNESS @ rotation.T
    axes = focusing * spreads / spreads[:, np.newaxis]
    leading, lengths = principal_axes(standard @ (focusing * spreads), rank)
    return Space(gains, centre, directions, spreads, axes @ leading, lift_for(lengths**2))


def _side_by_side(levelled: list[Array], gains: Array) -> tuple[Array, Array | None]:
    """The weighted views in one matrix, and the cells of those that a sample lacks, if any."""
    joined = np.hstack(levelled)
    widths = [rows.shape[1] for rows in levelled]
    joined *= np.repeat(gains, widths)
    lacking = np.column_stack([rows[:, -1] == 0 for rows in levelled])
    return joined, np.repeat(lacking, widths, axis=1) if lacking.any() else None

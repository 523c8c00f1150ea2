"""Reduce a prepared view to its leading components, free of sequencing depth."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import issparse

from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import column_squares, column_sums, reciprocal, row_squares, scale_rows
from coufc.graph.components import orthonormal
from coufc.stable.prepare import Depth, Preparation, Prepared

_EXACT_UP_TO = 256  # columns
_POWER_ITERATIONS = 4
_FILL_ROUNDS = 10
_REFITS = 4  # of the components, each time with the empty cells filled anew


@dataclass(eq=False)
class Reduced:
    """Some rows of one view."""

    scores: Array  # zero where not usable
    rest: Array  # the squared length of what the components leave
    usable: Array


@dataclass(eq=False)
class Reduction:
    """``values ~ [1, log depth] @ trend + scores @ directions.T``."""

    trend: Array  # the centre, and for wide counts the slope with depth
    usual_depth: float
    directions: Array
    spreads: Array  # the standard deviation along each direction
    width: int  # columns that vary
    used: float  # of those, how many a row has a value in: few, in a short text
    noise_edge: float  # the greatest spread that independent columns would give

    def apply(self, rows: Prepared) -> Reduced:
        design = _design(rows, self.usual_depth)
        values = rows.values
        if rows.gaps is not None:
            centred = values - design @ self.trend
            values = _fill_gaps(centred, rows.gaps, self.directions, self.spreads)
            values += design @ self.trend
        axes = np.hstack([self.directions, self.trend.T])
        products, offsets, rank = values @ axes, design @ (self.trend @ axes), len(self.spreads)
        scores = (products[:, :rank] - offsets[:, :rank]) * rows.usable[:, np.newaxis]
        shift = np.einsum("ij,ij->i", design, offsets[:, rank:] - 2 * products[:, rank:])
        rest = row_squares(values, np.float32) + shift - row_squares(scores, np.float32)
        return Reduced(scores, np.maximum(rest, 0) * rows.usable, rows.usable)

    def scores_beyond(self, rows: Prepared, rank: int, seed: int) -> Array:
        """The leading components of what ours leave of some rows, each scaled to length one."""
        if self.width < 2 * len(self.spreads):  # too little is left to tell from noise
            return np.empty((0, 0))
        reduced, values = self.apply(rows), rows.values.copy()
        factors = reciprocal(np.sqrt(reduced.rest)).astype(np.float32)
        scale_rows(values, factors)
        design = (
            np.hstack([_design(rows, self.usual_depth), reduced.scores]) * factors[:, np.newaxis]
        )
        known = np.vstack([self.trend, self.directions.T])
        found = find_components(values, design, known, rank, np.random.default_rng(seed))[0]
        return values @ found - design @ (known @ found)


def component_count(n_clusters: int) -> int:
    """Enough for the clusters, for what else a view holds, and to see where its noise begins."""
    return 2 * n_clusters + 20


def reduce_rows(
    preparations: list[Preparation], reductions: list[Reduction], data: Dataset
) -> list[Reduced]:
    """Prepare and reduce each view of some raw samples."""
    stages = zip(preparations, reductions, data.views, data.present, strict=True)
    return [reduction.apply(each.apply(view, present)) for each, reduction, view, present in stages]


def fit_reduction(rows: Prepared, rank: int, depth: Depth | None, seed: int) -> Reduction:
    values = rows.values if rows.usable.all() else rows.values[rows.usable]
    n, rng = max(values.shape[0], 1), np.random.default_rng(seed)
    squares, centre = column_squares(values) / n, column_sums(values) / n
    variances = squares - centre**2
    varying = np.flatnonzero(variances > 1e-6 * squares)
    usual = 0.0 if rows.log_depth is None else float(rows.log_depth @ rows.usable / n)
    design, trend = _design(rows, usual)[rows.usable], centre[np.newaxis].astype(np.float32)
    if depth:
        logs = design[:, 1]
        trend = np.vstack([trend, (logs @ values - logs.sum() * trend) / (logs @ logs + 1)])

    part = values if len(varying) == values.shape[1] else values[:, varying]
    found, spreads = find_components(part, design, trend[:, varying], rank, rng)
    if rows.gaps is not None:
        # Column means in the gaps would make the pattern of gaps a direction of its own.
        centred, gaps = part - design @ trend[:, varying], rows.gaps[rows.usable][:, varying]
        for _ in range(_REFITS):
            filled = _fill_gaps(centred, gaps, found, spreads)
            found, spreads = find_components(filled, design, 0 * trend[:, varying], rank, rng)
    directions = np.zeros((values.shape[1], len(spreads)), np.float32)
    directions[varying] = found

    if depth:
        # Groups may differ in depth. So along the directions, among which is that of the fitted
        # slope, only the slope that depth is known to cause is taken out.
        apart = trend[1] - directions @ (directions.T @ trend[1])
        if depth.may_mark_groups and (length := np.linalg.norm(apart)) > 1e-6:
            directions = np.column_stack([directions, apart / length])
            spreads = np.append(spreads, spreads[-1:] if len(spreads) else length)
        trend[1] += directions @ (directions.T @ (depth.slope - trend[1]))
    used = values.count_nonzero() / n if issparse(values) else len(varying)
    edge = _noise_edge(variances[varying], n)
    return Reduction(trend, usual, directions, spreads, len(varying), used, edge)


def _noise_edge(variances: Array, n_samples: int) -> float:
    """About the greatest spread that independent columns would show (Marchenko and Pastur)."""
    total = variances.sum() or 1
    return float(np.sqrt(variances @ variances / total) + np.sqrt(total / n_samples))


def _fill_gaps(centred: Array, gaps: Array, directions: Array, spreads: Array) -> Array:
    """A copy in which each gap holds what the row's other cells predict through the components."""
    filled, rows = np.where(gaps, 0, centred), np.flatnonzero(gaps.any(axis=1))
    if not len(rows) or not len(spreads):
        return filled
    signal = np.maximum(1 - (1.5 * np.median(spreads) / spreads) ** 2, 0)
    axes = directions[:, signal > 0] * np.sqrt(signal[signal > 0], dtype=np.float32)
    part, holes = filled[rows], gaps[rows]
    for _ in range(_FILL_ROUNDS):
        np.copyto(part, part @ axes @ axes.T, where=holes)
    filled[rows] = part
    return filled


def principal_axes(centred: Array, rank: int) -> tuple[Array, Array]:
    """The leading directions of a matrix with few columns, and the spread along each."""
    values, vectors = np.linalg.eigh((centred.T @ centred).astype(np.float64))
    kept = np.flatnonzero(values > max(1e-6 * values.max(initial=0), 1e-12))[::-1][:rank]
    spreads = np.sqrt(values[kept] / max(len(centred), 1))
    return vectors[:, kept].astype(np.float32), spreads.astype(np.float32)


def _design(rows: Prepared, usual_depth: float) -> Array:
    ones = np.ones((len(rows.usable), 1), np.float32)
    if rows.log_depth is None:
        return ones
    return np.column_stack([ones, rows.log_depth - np.float32(usual_depth)])


def find_components(
    values: Matrix, design: Array, trend: Array, rank: int, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Of ``values - design @ trend``, which is never formed for a sparse or a wide view."""
    n, width = values.shape
    if not width or (width <= _EXACT_UP_TO and not issparse(values)):
        return principal_axes(values - design @ trend if width else np.zeros((n, 0)), rank)
    left = rng.standard_normal((n, min(rank + 10, n, width)), np.float32)
    for _ in range(_POWER_ITERATIONS + 1):
        right = orthonormal(values.T @ left - trend.T @ (design.T @ left))
        left = values @ right - design @ (trend @ right)
    rotation, spreads = principal_axes(left, rank)
    return right @ rotation, spreads

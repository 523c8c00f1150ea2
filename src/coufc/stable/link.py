"""Link each landmark to its nearest others."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, issparse, vstack

from coufc.core.dataset import Array, Matrix
from coufc.core.matrices import reciprocal, row_squares, scale_rows, spaced_rows
from coufc.core.parallel import map_pieces, row_blocks, side_by_side
from coufc.graph.components import orthonormal
from coufc.graph.exact import subtract_products
from coufc.stable.level import Levelling, on_sphere
from coufc.stable.prepare import Prepared
from coufc.stable.reduce import Reduced, Reduction

MOST_NEIGHBOURS = 50
_BLOCK_CELLS = 2**18
_OWN_SHARE = 1 / 3  # of a sample's weight, for its neighbours in single views
_TAIL_BUDGET = 1e10  # multiplications in a dense product
_SPARSE_COST = 25  # of one in a sparse product
_TIE = 1e-6  # likenesses that differ by less differ by rounding


@dataclass(eq=False)
class Likeness:
    """The likeness of all pairs of rows: ``left @ right.T``, plus ``sparse @ sparse.T``."""

    left: Array
    right: Array
    sparse: Matrix | None = None

    def __post_init__(self) -> None:
        self.columns = None if self.sparse is None else self.sparse.T.tocsr() * np.float32(-0.5)

    def block(self, rows: slice, out: Array | None = None) -> Array:
        likeness = np.matmul(self.left[rows], self.right.T, out=out)
        if self.sparse is not None:
            subtract_products(likeness, self.sparse, rows, self.columns)
        return likeness

    def take(self, rows: Array) -> "Likeness":
        sparse = None if self.sparse is None else self.sparse[rows]
        return Likeness(self.left[rows], self.right[rows], sparse)


@dataclass(eq=False)
class Links:
    graph: csr_array
    joint: csr_array  # its part that is over all views
    own: list[csr_array]  # each view's alone, directed
    islands: Array  # each landmark's; see ``islands.py``


def neighbour_count(n_samples: int, n_clusters: int, most: int = MOST_NEIGHBOURS) -> int:
    """Two thirds of an average cluster, from 3 to ``most``."""
    return int(np.clip(n_samples / (1.5 * n_clusters), 3, most))


def view_likeness(
    prepared: Prepared, reduction: Reduction, reduced: Reduced, levelling: Levelling
) -> Likeness:
    """Cosines in the levelled view, in standard deviations from their mean; zero if unknown.

    In text, much lies beyond the leading components, so that counts too where it is affordable.
    """
    values, usable, sparse = prepared.values, reduced.usable, None
    if levelling.tail_gain and reduced.rest.any() and _cost(values) <= _TAIL_BUDGET:
        span = orthonormal(np.hstack([reduction.directions, reduction.trend.T]))
        gain, inside = np.float32(levelling.tail_gain), values @ span
        rest = gain**2 * np.maximum(row_squares(values) - row_squares(inside), 0)
        rows = (
            on_sphere(reduced.scores @ levelling.axes, levelling.lift, rest) * usable[:, np.newaxis]
        )
        factors = rows[:, -1:] * (gain / np.float32(levelling.lift))
        if issparse(values):
            sparse, inside = values.copy(), inside * factors
            scale_rows(sparse, factors[:, 0])
            left, right = np.hstack([rows, -inside]), np.hstack([rows, inside])
        else:
            left = right = np.hstack([rows, (values - inside @ span.T) * factors])
    else:
        left = right = levelling.apply(reduced)
    trial = Likeness(left, right, sparse).take(spaced_rows(np.flatnonzero(usable), 256))
    pairs = trial.block(slice(0, len(trial.left)))[np.triu_indices(len(trial.left), 1)]
    mean, scale = (pairs.mean(), 1 / max(pairs.std(), 1e-4)) if len(pairs) else (0, 0)
    known = usable.astype(np.float32)[:, np.newaxis]
    return Likeness(
        np.hstack([left, -mean * known]) * np.float32(scale),
        np.hstack([right, known]),
        None if sparse is None else sparse * np.float32(np.sqrt(scale)),
    )


def link_views(
    views: list[Likeness],
    weights: Array,
    copies: Array,
    count: int,
    n_clusters: int,
    islands: Array,
) -> Links:
    """One symmetric graph, mostly of the neighbours over all views and partly of each one's own.

    No link crosses from one island to another, unless there are more of those than clusters.
    """
    alone = list(np.eye(len(views))) if len(views) > 1 else []
    joint, *own = link(views, [weights, *alone], count)
    own = own or [joint]
    shares = (_OWN_SHARE * weights).astype(np.float32)
    parts = (graph * share for graph, share in zip(own, shares, strict=True) if share)
    graphs = side_by_side(
        lambda: symmetric(sum(parts, joint * np.float32(1 - _OWN_SHARE))), lambda: symmetric(joint)
    )
    apart = 0 < islands.max() < n_clusters
    masses = np.sqrt(copies / copies.mean(), dtype=np.float32)
    for graph in graphs:
        sources = np.repeat(np.arange(len(copies)), np.diff(graph.indptr))
        graph.data *= masses[sources] * masses[graph.indices]
        if apart:
            graph.data *= islands[sources] == islands[graph.indices]
            graph.eliminate_zeros()
    return Links(graphs[0], graphs[1], own, islands)


def link(views: list[Likeness], weightings: list[Array], count: int) -> list[csr_array]:
    """For each weighting, the directed graph by the weighted sum of the views' likenesses."""
    n = len(views[0].left)

    def link_block(rows: slice) -> list[csr_array]:
        blocks = np.empty((len(views), rows.stop - rows.start, n), np.float32)
        for view, block in zip(views, blocks, strict=True):
            view.block(rows, block)
            np.fill_diagonal(block[:, rows], -1e9)
        return [_nearest(_weighted_sum(blocks, weights), count) for weights in weightings]

    blocks = map_pieces(link_block, row_blocks(n, max(_BLOCK_CELLS // n, 64)))
    return [vstack(parts, format="csr") for parts in zip(*blocks, strict=True)]


def _weighted_sum(blocks: Array, weights: Array) -> Array:
    if np.count_nonzero(weights) == 1:
        return blocks[weights.argmax()]
    return np.tensordot((weights / weights.sum()).astype(np.float32), blocks, 1)


def symmetric(graph: csr_array) -> csr_array:
    return (graph + graph.T) * np.float32(0.5)


def _nearest(likeness: Array, count: int) -> csr_array:
    """Spread a weight of 1 over each row's ``count`` highest, falling linearly to the next."""
    n_rows, n = likeness.shape
    count = max(min(count, n - 2), 1)
    edge = np.partition(likeness, max(n - count - 1, 0), axis=1)[:, max(n - count - 1, 0)]
    cells = np.flatnonzero(likeness > (edge + _TIE)[:, np.newaxis])
    rows, columns = np.divmod(cells, n)
    strengths = likeness.ravel()[cells] - edge[rows]
    strengths *= reciprocal(np.bincount(rows, strengths, n_rows))[rows]
    starts = np.searchsorted(rows, np.arange(n_rows + 1)).astype(np.int32)
    return csr_array((strengths, columns.astype(np.int32), starts), likeness.shape)


def _cost(values: Matrix) -> float:
    """Of ``values @ values.T``, in the unit of ``_TAIL_BUDGET``."""
    if not issparse(values):
        return float(len(values) * np.count_nonzero(values.any(axis=0)) * len(values))
    holders = np.bincount(values.indices).astype(np.float64)
    return float(_SPARSE_COST * holders @ holders)

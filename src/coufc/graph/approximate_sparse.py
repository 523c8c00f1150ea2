"""Approximate neighbours of sparse rows, from an inverted index whose long lists are cut short."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.core.matrices import column_sums, reciprocal, row_squares
from coufc.core.parallel import map_pieces, own_threads, row_blocks
from coufc.graph.approximate import Shortlists
from coufc.graph.space import Points, listed_distances, place

_DEPTH = 256  # the rows that the index keeps for a feature
_CENTRAL = 2048  # the rows that it keeps whole, and at most a tenth of all
_CANDIDATES = 64
_FOLLOWED = 12  # the neighbours whose own neighbours are tried
_BLOCKS = 64


def index_reads(points: csr_array) -> tuple[float, float]:
    """The entries that a query reads on average in the whole index, and in the pruned one."""
    n, holders = points.shape[0], np.bincount(points.indices).astype(np.float64)
    kept = np.minimum(holders, _DEPTH + holders * _CENTRAL / n)
    return holders @ holders / n, holders @ kept / n


def sparse_neighbours(points: csr_array, count: int, seed: int) -> tuple[Array, Array]:
    """Each row's ``count`` nearest other rows found, and their squared distances.

    The distances are in a unit of their own, which keeps them within float32.
    """
    n = points.shape[0]
    rows = points.copy()
    rows.sum_duplicates()
    rows.data /= np.abs(rows.data).max(initial=0) or 1
    rows = rows.astype(np.float32, copy=False)
    squares = row_squares(rows).astype(np.float32)
    space = place(rows, np.ones(n, bool), None, np.zeros(rows.shape[1], np.float32))
    space = replace(space, usable=np.ones(n, bool))
    lists = Shortlists(n, min(max(count, _FOLLOWED), n - 1))
    index, priors = _pruned_index(rows, squares, seed)
    # Of the rows that share no feature with a query, the shortest are nearest. They fill its list.
    shortest = np.argsort(squares, kind="stable")[: lists.nearest.shape[1] + 1].astype(np.int32)

    def from_index(block: slice) -> Array:
        queries = rows.indptr[block.start : block.stop + 1], rows.indices, rows.data
        holders = index.indptr, index.indices, index.data
        found = _candidates(*queries, *holders, priors, _CANDIDATES + count)
        return np.hstack([found, np.tile(shortest, (len(found), 1))])

    with own_threads():
        _measure(space, lists, from_index)
        known = lists.nearest[:, :_FOLLOWED].copy()
        _measure(space, lists, lambda b: known[known[b]].reshape(b.stop - b.start, -1))
    return lists.nearest[:, :count], lists.distances[:, :count]


def _pruned_index(rows: csr_array, squares: Array, seed: int) -> tuple[csr_array, Array]:
    """For each feature, the rows of which it makes the largest part; ties are drawn by lot.

    Also each row's score before the index is read: its squared length, less twice the product of
    its dropped entries with the mean row, which stands in for the query.
    """
    n, index = len(squares), rows.T.tocsr()
    scales = reciprocal(np.sqrt(squares)) * (1 + 1e-4 * np.random.default_rng(seed).random(n))
    mean = column_sums(rows) / n
    from_mean = squares - 2 * (rows @ mean)
    # Where common features rule the distances, the rows nearest the mean are near to most others.
    ordinary = np.ones(n, bool)
    ordinary[np.argsort(from_mean, kind="stable")[: min(_CENTRAL, n // 10)]] = False
    for feature in np.flatnonzero(np.diff(index.indptr) > _DEPTH):
        entries = slice(index.indptr[feature], index.indptr[feature + 1])
        values, holders = index.data[entries], index.indices[entries]
        light = np.argpartition(np.abs(values) * scales[holders], -_DEPTH)[:-_DEPTH]
        values[light[ordinary[holders[light]]]] = 0
    index.eliminate_zeros()
    return index, (from_mean + 2 * (mean @ index)).astype(np.float32)


def _measure(space: Points, lists: Shortlists, propose: Callable[[slice], Array]) -> None:
    """Offer each block's proposed candidates at their true distances."""

    def work(block: slice) -> None:
        candidates = propose(block)
        parts = space.rows[block], space.shift[block], space.length[block], space.usable[block]
        distances = listed_distances(Points(*parts, space.centre), space, candidates, (0,))[0]
        lists.offer(np.arange(block.start, block.stop), candidates, distances)

    n = len(space.length)
    map_pieces(work, row_blocks(n, max(n // _BLOCKS, 256)))
    lists.offer_back()


@kernel
def _candidates(
    starts: Array,
    features: Array,
    values: Array,
    holder_starts: Array,
    holders: Array,
    held: Array,
    priors: Array,
    count: int,
) -> Array:
    """The rows that the index puts nearest to each query. Unfilled places hold row 0."""
    found = np.zeros((len(starts) - 1, count), np.int32)
    best = np.empty(count, np.float32)
    scores = np.column_stack((priors, priors))  # side by side, the two share a cache line
    for i in range(len(found)):
        for entry in range(starts[i], starts[i + 1]):
            twice, feature = values[entry] + values[entry], features[entry]
            first, last = np.uint64(holder_starts[feature]), np.uint64(holder_starts[feature + 1])
            for at in range(first, last):
                scores[np.uint64(holders[at]), 0] -= twice * held[at]
        best[:] = np.inf
        limit = best[-1]
        for feature in features[starts[i] : starts[i + 1]]:
            first, last = np.uint64(holder_starts[feature]), np.uint64(holder_starts[feature + 1])
            for at in range(first, last):
                j = np.uint64(holders[at])
                score, scores[j, 0] = scores[j, 0], scores[j, 1]
                if score < limit and score < scores[j, 1]:
                    slot = count - 1
                    while slot > 0 and best[slot - 1] > score:
                        best[slot], found[i, slot] = best[slot - 1], found[i, slot - 1]
                        slot -= 1
                    best[slot], found[i, slot] = score, j
                    limit = best[-1]
    return found

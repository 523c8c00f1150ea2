"""K-means for embeddings: few columns, many rows, and no scikit-learn to import."""

from typing import NamedTuple

import numpy as np

from coufc.core.compiled import kernel
from coufc.core.dataset import Array
from coufc.core.parallel import map_pieces, own_threads, row_blocks

_TILE = 256  # points handled together, so that the loops over them vectorise
_BLOCK_ROWS = 32 * _TILE
_LEAST_SAMPLE = 2048
_SAMPLE_PER_CLUSTER = 24
_MAX_ITER = 100
_SETTLED_BELOW = 1e-4  # relative gain of one iteration
_GAIN = 0.999  # that moving a centre must reach


class _Run(NamedTuple):
    inertia: float
    centres: Array
    labels: Array
    gaps: Array  # each point's squared distance to its centre


def kmeans(points: Array, n_clusters: int, seed: int = 0, n_init: int = 10) -> Array:
    """Label the rows 0, 1, ... in order of first appearance.

    The best of ``n_init`` runs from greedy k-means++ starts is kept, and its least needed
    centre is moved for as long as that helps. On many rows this happens on a sample, and the
    result is then refined on all. Fewer clusters come back only if there are fewer distinct rows.
    """
    centred = points - points.mean(axis=0, dtype=np.float64)
    centred /= np.abs(centred).max(initial=0) or 1
    columns = np.ascontiguousarray(centred.T, np.float32)
    n = len(points)
    rng = np.random.default_rng(seed)
    size = max(_LEAST_SAMPLE, _SAMPLE_PER_CLUSTER * n_clusters)
    sample = columns
    if n > size:
        sample = np.ascontiguousarray(columns[:, _sample_rows(centred, size, rng)])
    draws = rng.random((n_init, n_clusters, 2 + int(np.log(n_clusters))))
    with own_threads():
        runs = map_pieces(lambda draw: _lloyd(sample, _spread_centres(sample, draw)), list(draws))
        best = min(runs, key=lambda run: run.inertia)
        while (moved := _lloyd(sample, _relocated(sample, best))).inertia < best.inertia * _GAIN:
            best = moved
        if n > size:
            best = _lloyd(columns, best.centres)
    return renumber(best.labels)


def renumber(labels: Array) -> Array:
    """Number the clusters 0, 1, ... in order of first appearance."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[codes]


def _sample_rows(centred: Array, size: int, rng: np.random.Generator) -> Array:
    """Favour far points for half of the sample, so that small distant clusters are in it."""
    far = np.einsum("ij,ij->i", centred, centred)
    chance = far + (far.mean() or 1)
    return np.sort(rng.choice(len(far), size, replace=False, p=chance / chance.sum()))


def _spread_centres(columns: Array, draws: Array) -> Array:
    """Greedy k-means++: of a few points drawn by squared gap, take the one that helps most."""
    width, n = columns.shape
    centres, candidate = np.empty((len(draws), width), np.float32), np.empty(width, np.float32)
    gaps = np.full((3, n), 4 * width, np.float32)  # no two scaled points are further apart
    _draw_centres(columns, draws, centres, candidate, *gaps)
    return centres


def _lloyd(columns: Array, centres: Array) -> _Run:
    n = columns.shape[1]
    labels, gaps = np.empty(n, np.int32), np.empty(n, np.float32)
    blocks = row_blocks(n, _BLOCK_ROWS)

    def assign(rows: slice) -> Array:
        totals, scratch = np.zeros((len(centres), len(columns) + 1)), np.empty(_TILE, np.float32)
        _assign(columns, centres, rows.start, rows.stop, labels, gaps, totals, scratch)
        return totals

    previous = np.inf
    for _ in range(_MAX_ITER):
        parts = map_pieces(assign, blocks) if len(blocks) > 1 else [assign(blocks[0])]
        totals = sum(parts[1:], parts[0])
        inertia, refilled = _move_centres(columns, centres, totals, gaps)
        if not refilled and inertia >= previous * (1 - _SETTLED_BELOW):
            break
        previous = inertia
    return _Run(inertia, centres, labels, gaps)


def _relocated(columns: Array, run: _Run) -> Array:
    """Merge the two clusters that are cheapest to merge, and split the loosest of the others.

    Restarts rarely get every one of many clusters right; this mends them one at a time.
    """
    centres, k = run.centres.copy(), len(run.centres)
    if k < 3:
        return centres
    sizes = np.bincount(run.labels, minlength=k) + 1e-9
    products = centres @ centres.T
    squares = np.diag(products)
    costs = (np.add.outer(squares, squares) - 2 * products) / np.add.outer(1 / sizes, 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    pair = list(divmod(int(costs.argmin()), k))
    centres[pair] = sizes[pair] @ centres[pair] / sizes[pair].sum()
    errors = np.bincount(run.labels, run.gaps, k)
    errors[pair] = -1
    loosest = errors.argmax()
    far = columns[:, np.argmax(run.gaps * (run.labels == loosest))]
    centres[pair[0]] = centres[loosest] + (far - centres[loosest]) / 100
    return centres


@kernel
def _move_centres(columns: Array, centres: Array, totals: Array, gaps: Array) -> tuple[float, bool]:
    """Move each centre to its points' mean, or, if it has none, to the worst-served point."""
    inertia, refilled = 0.0, False
    for gap in gaps:
        inertia += gap
    for c in range(len(centres)):
        count, worst = totals[c, -1], 0
        if count == 0:
            for i in range(len(gaps)):
                if gaps[i] > gaps[worst]:
                    worst = i
            refilled |= gaps[worst] > 0
            gaps[worst] = 0
        for f in range(len(columns)):
            centres[c, f] = totals[c, f] / count if count else columns[f, worst]
    return inertia, refilled


@kernel
def _assign(
    columns: Array,
    centres: Array,
    first: int,
    last: int,
    labels: Array,
    gaps: Array,
    totals: Array,
    scratch: Array,
) -> None:
    """Fill in nearest centres and squared gaps, and add up each cluster's sums, then its size."""
    width = len(columns)
    for start in range(first, last, _TILE):
        stop = min(start + _TILE, last)
        nearest, best, distance = labels[start:stop], gaps[start:stop], scratch[: stop - start]
        for c in range(len(centres)):
            _distances(columns, centres[c], start, distance)
            for i in range(len(distance)):
                closer = c == 0 or distance[i] < best[i]
                nearest[i] = c if closer else nearest[i]
                best[i] = distance[i] if closer else best[i]
        for i in range(len(nearest)):
            for f in range(width):
                totals[nearest[i], f] += columns[f, start + i]
            totals[nearest[i], width] += 1


@kernel
def _distances(columns: Array, centre: Array, start: int, out: Array) -> None:
    """Squared distances to ``centre`` from the points that begin at ``start``."""
    size, width = len(out), len(columns)
    for i in range(size):
        out[i] = 0
    for f in range(0, width - 3, 4):
        a, b = columns[f, start:], columns[f + 1, start:]
        c, d = columns[f + 2, start:], columns[f + 3, start:]
        p, q, r, s = centre[f], centre[f + 1], centre[f + 2], centre[f + 3]
        for i in range(size):
            w, x, y, z = a[i] - p, b[i] - q, c[i] - r, d[i] - s
            out[i] += w * w + x * x + y * y + z * z
    for f in range(width - width % 4, width):
        a, p = columns[f, start:], centre[f]
        for i in range(size):
            out[i] += (a[i] - p) * (a[i] - p)


@kernel
def _draw_centres(
    columns: Array,
    draws: Array,
    centres: Array,
    candidate: Array,
    gaps: Array,
    trial: Array,
    kept: Array,
) -> None:
    width, n = columns.shape
    total = 4.0 * width * n
    for c in range(len(draws)):
        least = np.inf
        for attempt in range(1 if c == 0 else draws.shape[1]):
            chosen, passed = 0, np.float64(gaps[0])
            while passed <= draws[c, attempt] * total and chosen < n - 1:
                chosen += 1
                passed += gaps[chosen]
            for f in range(width):
                candidate[f] = columns[f, chosen]
            _distances(columns, candidate, 0, trial)
            left = 0.0
            for i in range(n):
                trial[i] = min(trial[i], gaps[i])
                left += trial[i]
            if left < least:
                least, trial, kept = left, kept, trial
                for f in range(width):
                    centres[c, f] = candidate[f]
        gaps, kept, total = kept, gaps, least

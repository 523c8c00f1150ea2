"""Approximate neighbours of dense rows: faiss cuts them into cells, and searches the near ones."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import isqrt

import faiss
import numpy as np

from coufc.core.dataset import Array
from coufc.core.matrices import row_squares
from coufc.core.parallel import map_pieces, own_threads, row_blocks
from coufc.graph.approximate import Shortlists
from coufc.graph.lists import listed_graph

_CELL_ROWS = 512
_PROBES = 24  # the cells that a row searches, and at most a quarter of all
_TRAINING_ROWS = 32  # for each cell
_CROWDED = 16  # a cell offers at most this many times its share of the rows
_QUERY_ROWS = 4096
_BATCH = 64  # searches whose results are held at once


def dense_neighbours(points: Array, count: int, seed: int) -> tuple[Array, Array]:
    """Each row's ``count`` nearest other rows found, and their squared distances.

    The distances are in a unit of their own, which keeps them within float32.
    """
    points = _centred(points)
    eligible = _first_copies(points, count + 1)
    lists = Shortlists(len(points), count)

    def search(job: tuple[Array, Array]) -> tuple[Array, Array, Array]:
        rows, members = job
        # Measuring from a member keeps the digits that a tight, distant cell would lose.
        queries, held = points.take(rows, axis=0), points[members] - points[members[0]]
        queries -= points[members[0]]
        distances, places = _knn(queries, held, count + 1)
        return rows, members[places], distances

    def run(jobs: list[tuple[Array, Array]]) -> None:
        for batch in row_blocks(len(jobs), _BATCH):
            for found in map_pieces(search, jobs[batch]):
                lists.offer(*found)

    with own_threads():
        run(_visits(points, eligible, seed))
        # A row whose cells held too few others is compared with all.
        run(_jobs(np.flatnonzero(lists.nearest[:, -1] < 0), np.flatnonzero(eligible)))
    return lists.nearest, lists.distances


def _centred(points: Array) -> Array:
    """The rows in float32, from a centre that outliers cannot move, and at most 1 in size."""
    moved = points - np.median(points[:: len(points) // 1000 + 1], axis=0)
    moved /= max(moved.max(), -moved.min()) or 1
    return np.ascontiguousarray(moved, np.float32)


def _first_copies(points: Array, most: int) -> Array:
    """False for the copies of a row beyond its first ``most``, which would lose every tie."""
    seen: Counter[int] = Counter()
    first = np.empty(len(points), bool)
    for i, row in enumerate(points):
        seen[key := hash(row.tobytes())] += 1
        first[i] = seen[key] <= most
    return first


def _visits(points: Array, eligible: Array, seed: int) -> list[tuple[Array, Array]]:
    """Pairs of the rows that search a cell and the cell's members."""
    rows = np.flatnonzero(eligible)
    n_cells = max(len(rows) // _CELL_ROWS, min(isqrt(len(rows)), 4 * _PROBES))
    centres = _centres(points, rows, n_cells, seed)
    probes = min(_PROBES, -(-n_cells // 4))
    near = np.vstack(
        map_pieces(
            lambda block: _knn(points[block], centres, probes)[1].astype(np.int32),
            row_blocks(len(points), _QUERY_ROWS),
        )
    )
    most = _CROWDED * len(rows) // n_cells
    members = (
        _central(points, rows[own], centre, most)
        for own, centre in zip(_holders(near[rows, :1], n_cells), centres, strict=True)
    )
    cells = zip(_holders(near, n_cells), members, strict=True)
    return [job for cell in cells for job in _jobs(*cell)]


def _central(points: Array, members: Array, centre: Array, most: int) -> Array:
    """Of too many members, those nearest the centre, since they are near to most others."""
    if len(members) <= most:
        return members
    gaps = row_squares(points[members] - centre)
    return members[np.sort(np.argsort(gaps, kind="stable")[:most])]


def _centres(points: Array, rows: Array, n_cells: int, seed: int) -> Array:
    """K-means centres of a sample of the given rows."""
    sample = np.random.default_rng(seed).permutation(rows)[: _TRAINING_ROWS * n_cells]
    means = faiss.Kmeans(points.shape[1], n_cells, niter=10, min_points_per_centroid=1)
    with _one_thread():
        means.train(points[sample])
    return np.asarray(means.centroids)


def _holders(cells: Array, n_cells: int) -> list[Array]:
    """For each cell, the rows that list it."""
    by_cell = listed_graph(cells, np.ones(cells.shape, bool), n_cells).tocsc()
    return np.split(by_cell.indices, by_cell.indptr[1:-1])


def _jobs(rows: Array, members: Array) -> list[tuple[Array, Array]]:
    if not (len(rows) and len(members)):
        return []
    return [(rows[block], members) for block in row_blocks(len(rows), _QUERY_ROWS)]


def _knn(queries: Array, points: Array, count: int) -> tuple[Array, Array]:
    with _one_thread():
        return faiss.knn(queries, points, min(count, len(points)))


@contextmanager
def _one_thread() -> Iterator[None]:
    """Keep faiss on the calling thread. OpenMP holds this setting for each thread separately."""
    before = faiss.omp_get_max_threads()
    faiss.omp_set_num_threads(1)
    try:
        yield
    finally:
        faiss.omp_set_num_threads(before)

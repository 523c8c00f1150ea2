"""CoUFC's sweep and defaults, the first fit, and plain NMF and K-means against scikit-learn's."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from benchmarks import naive
from benchmarks.harness import Row, best_times, race, ratio, seconds, sized
from benchmarks.inputs import ROOT, blobs, public_set, public_sets, topics
from coufc import CoUFC
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import accuracy
from coufc.core.arrays import as_dataset
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import row_squares
from coufc.factorise.nmf import nmf
from coufc.factorise.steps import squared_error
from coufc.graph.knn import view_graphs
from coufc.normalise.learn import normalise_dataset

PAPER = {"start": "random", "normalise": "rows"}
# Clusters, the views' widths, and two levels of noise.
OVERLAPS = [
    (20, (64, 64, 64), (2.5, 3.5)),
    (40, (64, 64), (2, 3)),
    (6, (30, 20), (2, 3)),
    (3, (200, 100), (5, 8)),
    (10, (500,), (4, 6)),
    (5, (500, 20), (5, 8)),
    (10, (3, 3, 3), (0.5, 1)),
]
_FIT = "from benchmarks.inputs import *; import coufc; coufc.{}(10).fit(public_set('mfeat'))"
_MOST_ITERATIONS = sized(200, 100)
_CLOSE = 1.001  # times the higher of the two final losses


def run() -> Iterator[Row]:
    digits = public_set("mfeat")
    many = as_dataset(blobs(11_040, 100, (64, 64), noise=1)[0])
    yield from _sweep("Multiple Features", digits, 10, faster=5)
    yield from _sweep("11,040 x 128, k = 100", many, 100, faster=4)
    with threadpool_limits(1):
        times = _sweep_times(CoUFC(10, **PAPER), digits, None, 1005)
    late, early = times[-11:].min(), times[4:15].min()
    yield ratio("Sweep 1,000 over sweep 10 (least of 11 each)", late, early, at_most=1.05)
    yield from map(_first_fit, ("CoUFC", "StableCoUFC"))
    yield from _defaults()
    n = sized(20_000, 4000)
    yield _plain_nmf("dense pixels, 2,000 x 240", digits.views[0].astype(np.float32), 10)
    yield _plain_nmf(f"dense {n:,} x 500", np.abs(blobs(n, 20, [500], noise=1)[0][0]), 20)
    yield _plain_nmf(f"sparse {n:,} x {n // 2:,}", topics(n, 20, [n // 2])[0][0], 20)
    yield _kmeans(CoUFC(100, random_state=0, **PAPER).factorise(many).embedding_, 100)


def _sweep_times(model: CoUFC, data: Dataset, graphs: list[Matrix] | None, count: int) -> Array:
    stamps: list[float] = []
    model.set_params(max_iter=count, tol=0, random_state=0)
    model.factorise(data, graphs=graphs, on_sweep=lambda *_: stamps.append(time.perf_counter()))
    return np.diff(stamps)


def _sweep(name: str, dataset: Dataset, k: int, faster: float) -> Iterator[Row]:
    data = normalise_dataset(dataset, "rows")[0]
    graphs = view_graphs(data)
    views, weights = ([x.astype(np.float64) for x in part] for part in (data.views, graphs))
    rng = np.random.default_rng(0)
    start = naive.random_start(views, k, 2, rng)
    codes = rng.random((k + 2, data.n_samples), np.float32)
    bases = [rng.random((k + 2, view.shape[1]), np.float32) for view in views]
    others = (
        lambda: naive.objective(views, weights, naive.sweep(views, weights, start, 100, 1), 100, 1),
        lambda: [(a @ x.T, codes @ x) for x, a in zip(data.views, bases, strict=True)],
    )

    def ours(threads: int, dtype: str) -> float:
        with threadpool_limits(threads):
            return _sweep_times(CoUFC(k, dtype=dtype, **PAPER), dataset, graphs, 8).min()

    with threadpool_limits(1):
        rounds = [
            [ours(1, "float32"), ours(2, "float32"), ours(1, "float64"), *best_times(*others)]
            for _ in range(sized(5, 2))
        ]
    single, two_cores, double, slow, bare = np.min(rounds, axis=0)
    yield ratio(f"{name}: the naive sweep over ours, in float32", slow, single, at_least=faster)
    yield ratio(f"{name}: the same with both in float64", slow, double)
    yield ratio(f"{name}: our sweep over the two bare products", single, bare)
    yield ratio(f"{name}: our sweep on one core over two", single, two_cores, at_least=1)


def _first_fit(estimator: str) -> Row:
    with tempfile.TemporaryDirectory() as empty:
        command = [sys.executable, "-c", _FIT.format(estimator)]
        env = os.environ | {"NUMBA_CACHE_DIR": empty}
        first, later = (
            seconds(partial(subprocess.check_call, command, env=env, cwd=ROOT)) for _ in range(2)
        )
    what = f"{estimator} on Multiple Features: the first process less a later one"
    return Row(what, first - later, "s", at_most=5, detail=f"{first:.1f} s - {later:.1f} s")


def _defaults() -> Iterator[Row]:
    for n in sized((1800, 6000, 20_000), (1800,)):
        pairs = []
        for k, widths, noises in OVERLAPS:
            for noise in noises:
                views, truth = blobs(n, k, widths, noise, seed=1)
                theirs = KMeans(k, n_init=10, random_state=0).fit_predict(np.hstack(views))
                ours = CoUFC(k, random_state=0).fit_predict(views)
                pairs.append((accuracy(truth, theirs), accuracy(truth, ours)))
        detail = "mean ACC: K-means {:.3f}, CoUFC {:.3f}".format(*np.mean(pairs, axis=0))
        what = f"CoUFC's defaults, {len(pairs)} mixtures of {n:,}: most ACC lost to K-means"
        yield Row(what, max(a - b for a, b in pairs), "", at_most=0.1, detail=detail)

    def mean_accuracy(data: Dataset, k: int, **settings: str) -> float:
        models = (CoUFC(k, random_state=seed, **settings) for seed in range(sized(5, 1)))
        return np.mean([accuracy(data.labels, model.fit_predict(data)) for model in models])

    pairs = [(mean_accuracy(d, k), mean_accuracy(d, k, **PAPER)) for _, d, k in public_sets()]
    ours, papers = np.mean(pairs, axis=0)
    detail = f"from a random start on unit rows: {papers:.3f}"
    yield Row(f"CoUFC's defaults, mean over {len(pairs)} sets", ours, "ACC", detail=detail)


def _plain_nmf(name: str, matrix: Matrix, rank: int) -> Row:
    """Each side takes just the iterations that it needs to come close to a loss that both reach."""

    def their_fit(count: int) -> tuple[Array, Array]:
        model = NMF(rank, max_iter=count, tol=0, random_state=0)
        with warnings.catch_warnings(action="ignore"):
            return model.fit_transform(matrix), model.components_.T

    def their_loss(count: int) -> float:
        codes, bases = their_fit(count)  # its own figure is summed in float32, and too rough
        codes = codes.astype(np.float64)
        return squared_error(row_squares(matrix).sum(), matrix.T @ codes, bases, codes.T @ codes)

    losses = nmf(matrix, rank, max_iter=_MOST_ITERATIONS, tol=0).objective
    goal = _CLOSE * max(losses[-1], their_loss(_MOST_ITERATIONS))
    ours = int(np.argmax(losses <= goal)) + 1
    theirs = bisect_left(range(_MOST_ITERATIONS), True, 1, key=lambda c: their_loss(c) <= goal)
    works = partial(their_fit, theirs), partial(nmf, matrix, rank, max_iter=ours, tol=0)
    what = f"Plain NMF to the same loss, {name}: scikit-learn over ours"
    row = race(what, *works)
    row.detail += f"; {theirs} and {ours} iterations"
    return row


def _kmeans(points: Array, k: int) -> Row:
    """Both make ten starts on a sample of 24 rows a cluster, and refine the best on all rows."""

    def their_labels() -> Array:
        sample = np.random.default_rng(0).choice(points, 24 * k, replace=False)
        centres = KMeans(k, n_init=10, random_state=0).fit(sample).cluster_centers_
        return KMeans(k, init=centres, n_init=1).fit_predict(points)

    def inertia(labels: Array) -> float:
        return sum(points[labels == c].var(axis=0).sum() * np.sum(labels == c) for c in set(labels))

    works = their_labels, partial(kmeans, points, k)
    what = f"K-means, {len(points):,} x {k}, k = {k}: scikit-learn over ours"
    row = race(what, *works)
    row.detail += f"; its inertia is {inertia(works[0]()) / inertia(works[1]()):.2f} of ours"
    return row

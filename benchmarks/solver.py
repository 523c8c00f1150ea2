"""A CoUFC sweep on one thread, and plain NMF against scikit-learn's."""

import time
import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from benchmarks import naive
from benchmarks.harness import Row, best_times, ratio, seconds
from benchmarks.inputs import blobs, public_set, topics
from coufc import CoUFC
from coufc.cluster.kmeans import kmeans
from coufc.core.arrays import as_dataset
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import row_squares
from coufc.factorise.nmf import nmf
from coufc.factorise.steps import fit_value
from coufc.graph.knn import view_graphs
from coufc.normalise.scaling import normalise_dataset


def run() -> Iterator[Row]:
    digits = public_set("mfeat")
    many = as_dataset(blobs(11_040, 100, (64, 64), noise=1)[0])
    with threadpool_limits(1):
        yield from _sweep("Multiple Features", digits, 10, faster=5, within=2)
        yield from _sweep("11,040 x 128, k = 100", many, 100, faster=4, within=None)
        times = _sweep_times(digits, 10, None, 1005)
        late, early = times[-11:].min(), times[4:15].min()
        yield ratio("Sweep 1,000 over sweep 10 (least of 11 each)", late, early, at_most=1.05)
    yield _plain_nmf("dense pixels, 2,000 x 240", digits.views[0].astype(np.float32), 10)
    yield _plain_nmf("dense 20,000 x 500", np.abs(blobs(20_000, 20, [500], noise=1)[0][0]), 20)
    yield _plain_nmf("sparse 20,000 x 10,000", topics(20_000, 20, [10_000])[0][0], 20)
    points = CoUFC(100, random_state=0).factorise(many).embedding_
    theirs, ours = best_times(
        lambda: KMeans(100, n_init=10).fit(points), lambda: kmeans(points, 100), repeats=2
    )
    yield ratio("K-means, 11,040 x 100, k = 100: scikit-learn over ours", theirs, ours)


def _sweep_times(dataset: Dataset, k: int, graphs: list[Matrix] | None, count: int) -> Array:
    stamps: list[float] = []
    model = CoUFC(k, start="random", normalise="rows", max_iter=count, tol=0, random_state=0)
    model.factorise(dataset, graphs, on_sweep=lambda *_: stamps.append(time.perf_counter()))
    return np.diff(stamps)


def _sweep(
    name: str, dataset: Dataset, k: int, faster: float, within: float | None
) -> Iterator[Row]:
    data = normalise_dataset(dataset, "rows")[0]
    graphs = view_graphs(data)
    views, weights = ([x.astype(np.float64) for x in part] for part in (data.views, graphs))
    rng = np.random.default_rng(0)
    start = naive.random_start(views, k, 2, rng)
    codes = rng.random((data.n_samples, k + 2), np.float32)
    bases = [rng.random((view.shape[1], k + 2), np.float32) for view in views]
    works = (
        lambda: naive.objective(views, weights, naive.sweep(views, weights, start, 100, 1), 100, 1),
        lambda: [(x @ a, x.T @ codes) for x, a in zip(data.views, bases, strict=True)],
    )
    rounds = [
        [_sweep_times(dataset, k, graphs, 6).min(), *(best_times(w)[0] for w in works)]
        for _ in range(5)
    ]
    ours, slow, bare = np.min(rounds, axis=0)
    yield ratio(f"{name}: the naive sweep over ours", slow, ours, at_least=faster)
    yield ratio(f"{name}: our sweep over the two bare products", ours, bare, at_most=within)


def _plain_nmf(name: str, matrix: Matrix, rank: int) -> Row:
    peer = NMF(rank, random_state=0)
    with warnings.catch_warnings(action="ignore"):
        theirs = min(seconds(lambda: peer.fit(matrix)) for _ in range(3))
        codes = peer.fit_transform(matrix).astype(np.float64)
    # Its own figure is summed in float32, and too rough to aim at. The allowance is rounding.
    loss = fit_value(
        row_squares(matrix).sum(), matrix.T @ codes, peer.components_.T, codes.T @ codes
    )
    reached = np.flatnonzero(nmf(matrix, rank, max_iter=200, tol=0).objective <= loss * 1.000001)
    what = f"Plain NMF, {name}: time to scikit-learn's loss, theirs over ours"
    if not len(reached):
        return Row(what, 0, at_least=2, detail="we stopped at a higher loss")
    (ours,) = best_times(lambda: nmf(matrix, rank, max_iter=int(reached[0]) + 1, tol=0), repeats=3)
    return ratio(what, theirs, ours, at_least=2)

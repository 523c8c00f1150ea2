"""Approximate against exact neighbours: accuracy of CoUFC, time, and the rival libraries."""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, ratio, seconds, sized
from benchmarks.inputs import blobs, public_sets, topics
from coufc import CoUFC
from coufc.cluster.scores import accuracy
from coufc.core.arrays import as_dataset
from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import unit_rows
from coufc.graph.knn import find_neighbours, view_graphs
from coufc.normalise.learn import normalise_dataset

COUNT = 5


def zipf_text(
    n: int, k: int = 10, widths: Iterable[int] = (20_000, 20_000), own: float = 0.2, seed: int = 0
) -> tuple[list[csr_array], Array]:
    """Word counts that follow Zipf's law. A share ``own`` of them follow the cluster's ranking."""
    rng = np.random.default_rng(seed)
    labels = rng.integers(k, size=n)
    views = []
    for width in widths:
        lengths = np.ceil(rng.lognormal(4.6, 0.6, n)).astype(int)
        rows = np.repeat(np.arange(n, dtype=np.int32), lengths)
        words = (width ** rng.random(len(rows))).astype(np.int32) - 1
        rankings = np.array([rng.permutation(width) for _ in range(k)])
        topical = rng.random(len(rows)) < own
        words[topical] = rankings[labels[rows[topical]], words[topical]]
        views.append(csr_array((np.ones(len(rows), np.float32), (rows, words)), (n, width)))
    return views, labels


def recall(found: Array, true: Array) -> float:
    """The share of the true neighbours that were found."""
    return float((found[:, :, np.newaxis] == true[:, np.newaxis]).any(axis=1).mean())


def normalised(views: object) -> Dataset:
    return normalise_dataset(as_dataset(views), "rows", np.dtype("float32"))[0]


def accuracy_cost(name: str, data: Dataset, labels: Array, seeds: int) -> Iterator[Row]:
    """From a random start, where the graph decides the most."""
    k, means, times = len(np.unique(labels)), [], []
    for search in ("exact", "approximate"):
        start = time.perf_counter()
        graphs = view_graphs(data, COUNT, search=search)
        times.append(time.perf_counter() - start)
        fits = (
            CoUFC(k, start="random", normalise=None, random_state=seed) for seed in range(seeds)
        )
        means.append(
            np.mean([accuracy(labels, fit.fit(data, graphs=graphs).labels_) for fit in fits])
        )
    detail = f"exact {means[0]:.3f}, approximate {means[1]:.3f}, {seeds} seeds"
    yield Row(f"ACC lost, {name}", round(means[0] - means[1], 4), "", at_most=0.01, detail=detail)
    if data.n_samples > 15_000:
        yield ratio(f"Exact / approximate time, {name}", *times)


def _faiss_hnsw(points: Array) -> Array:
    import faiss

    index = faiss.IndexHNSWFlat(points.shape[1], 16)
    index.hnsw.efSearch = 32
    with threadpool_limits(1):
        index.add(points)
        return index.search(points, COUNT + 1)[1]


def _usearch(points: Array) -> Array:
    from usearch.index import Index

    settings = {"connectivity": 16, "expansion_add": 40, "expansion_search": 32}
    index = Index(ndim=points.shape[1], metric="l2sq", dtype="f32", **settings)
    index.add(None, points, threads=1)
    return index.search(points, COUNT + 1, threads=1).keys.astype(int)


def _pynndescent(points: Array) -> Array:
    from pynndescent import NNDescent

    return NNDescent(points, n_neighbors=15, random_state=0, n_jobs=1).neighbor_graph[0]


def libraries(n: int) -> Iterator[Row]:
    """Each installed library on one thread, after a small search that imports and compiles it."""
    points = normalised(blobs(n, widths=[64])[0]).views[0]
    rivals: list[tuple[str, str, Callable[[Array], Array]]] = [
        ("faiss", "faiss cells (ours)", lambda x: find_neighbours(x, COUNT, 0, "approximate")[0]),
        ("faiss", "faiss HNSW", _faiss_hnsw),
        ("usearch", "usearch", _usearch),
        ("pynndescent", "pynndescent", _pynndescent),
    ]
    with threadpool_limits(1):
        start = time.perf_counter()
        true = find_neighbours(points, COUNT, search="exact")[0]
        exact = time.perf_counter() - start
        for module, name, search in rivals:
            if find_spec(module):
                search(points[:2000])
                start = time.perf_counter()
                found = search(points)[:, : COUNT + 1]
                row = ratio(f"Exact / {name} time, {n:,} rows", exact, time.perf_counter() - start)
                row.detail += f", recall {recall(found, true):.2f}"
                yield row


def growth(name: str, view: Array | csr_array) -> Row:
    """How the approximate search's time grows from a tenth of the rows to all."""
    n = view.shape[0]
    large, small = (
        seconds(lambda part=part: find_neighbours(part, COUNT, search="approximate"))
        for part in (view, view[: n // 10])
    )
    return ratio(f"Search time, {n:,} / {n // 10:,} rows, {name}", large, small)


def run() -> Iterator[Row]:
    for name, dataset, _ in public_sets():
        yield from accuracy_cost(name, normalised(dataset), dataset.labels, seeds=sized(20, 2))
    planted = {
        "blobs": blobs,
        "blobs, noise 2.3": partial(blobs, noise=2.3),
        "topics": topics,
        "Zipf text": zipf_text,
        "Zipf text, 40% topical": partial(zipf_text, own=0.4),
    }
    n = sized(50_000, 2000)
    for name, make in planted.items():
        views, labels = make(n)
        yield from accuracy_cost(f"{n:,} {name}", normalised(views), labels, seeds=sized(5, 1))
    yield from libraries(sized(100_000, 10_000))
    yield growth("topics", unit_rows(topics(10 * n, widths=[20_000])[0][0]))

"""Whole fits against what users would run instead, and against other multi-view packages."""

import random
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from time import perf_counter
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.decomposition import PCA
from sklearn.neighbors import kneighbors_graph
from sklearn.preprocessing import minmax_scale, scale

from benchmarks.harness import Row, sized
from benchmarks.inputs import blobs, cells, public_set
from coufc.cluster.scores import ari
from coufc.core.dataset import Array
from coufc.methods import METHODS, build

Clusterer = Callable[[list[Any], int], Array]
_LEVEL_ARI = 0.005  # a smaller loss counts as equal


def run() -> Iterator[Row]:
    data = public_set("mfeat")
    digits = data.views, data.labels
    yield from _race("The 2,000 digits", *digits, [("spectral clustering", _spectral, 0.5)])
    n = sized(20_000, 10_000)
    rivals = [("PCA + Leiden", _pca_leiden, 2)]
    yield from _race(f"{n:,} x 192", *blobs(n, noise=2.5), rivals)
    if _installed("scanpy"):
        n = sized(50_000, 5000)
        yield from _race(f"{n:,} cells", *cells(n), [("scanpy's usual recipe", _scanpy, 2)])
    n = sized(1_000_000, 50_000)
    rivals = [
        ("PCA + K-means with ten starts", partial(_pca_kmeans, starts=10), 5),
        ("PCA + K-means with one start", partial(_pca_kmeans, starts=1), None),
    ]
    yield from _race(f"{n:,} x 192", *blobs(n, noise=2.5), rivals)
    step = sized(1, 4)
    what, few = f"{2000 // step:,} digits", ([v[::step] for v in data.views], data.labels[::step])
    if _installed("mvlearn"):
        rivals = [("mvlearn's co-regularised spectral clustering", _coregularised, 20)]
        yield from _race(what, *few, rivals)
    if _installed("imml"):
        yield from _race(what, *few, [("iMML's JNMF", _jnmf, 4)])
        yield from _race(what, *few, [("iMML's JNMF", _jnmf, 10)], method="coufc")


def neighbour_graph(points: Array, count: int = 15) -> Any:
    import igraph

    return igraph.Graph(len(points), np.column_stack(kneighbors_graph(points, count).nonzero()))


def leiden(graph: Any, resolution: float = 1.0, seed: int = 0) -> Array:
    import igraph

    igraph.set_random_number_generator(random.Random(seed))
    found = graph.community_leiden("modularity", resolution=resolution, n_iterations=2)
    return np.array(found.membership)


def _installed(package: str) -> bool:
    if find_spec(package) is None:
        print(f"| {package} | skipped | | not installed; see docs/benchmarks.md |")
    return find_spec(package) is not None


def _race(
    what: str,
    views: list[Any],
    truth: Array,
    rivals: list[tuple[str, Clusterer, float | None]],
    method: str = "stable",
) -> Iterator[Row]:
    def fit(views: list[Any], k: int) -> Array:
        return build(method, n_clusters=k, random_state=0).fit_predict(views)

    ours, our_ari = _measure(fit, views, truth)
    for title, rival, target in rivals:
        with warnings.catch_warnings(action="ignore"):
            theirs, their_ari = _measure(rival, views, truth)
        detail = f"{theirs:.3g} s at ARI {their_ari:.3f} / {ours:.3g} s at ARI {our_ari:.3f}"
        detail += " (ours is less accurate)" if our_ari < their_ari - _LEVEL_ARI else ""
        race = f"{what}: {title} over {METHODS[method].title}"
        yield Row(race, theirs / ours, at_least=target, detail=detail)


def _measure(fit: Clusterer, views: list[Any], truth: Array) -> tuple[float, float]:
    """The least time of the runs that start within a few seconds, and the ARI."""
    k, times = len(np.unique(truth)), []
    fit([view[:: max(len(truth) // 5000, 5)] for view in views], k)  # imports and compiles
    while len(times) < 5 and sum(times) < sized(8, 1):
        start = perf_counter()
        labels = fit(views, k)
        times.append(perf_counter() - start)
    return min(times), ari(truth, labels)


def _components(views: list[Array]) -> Array:
    return np.hstack([PCA(30, random_state=0).fit_transform(z) for z in map(scale, views)])


def _pca_kmeans(views: list[Array], k: int, starts: int) -> Array:
    return KMeans(k, n_init=starts, random_state=0).fit(_components(views)).labels_


def _pca_leiden(views: list[Array], k: int) -> Array:
    """At the default resolution, since a search for ``k`` would slow it."""
    return leiden(neighbour_graph(_components(views)))


def _spectral(views: list[Array], k: int) -> Array:
    fastest = {"affinity": "nearest_neighbors", "n_neighbors": 15, "eigen_solver": "lobpcg"}
    return SpectralClustering(k, random_state=0, **fastest).fit(scale(np.hstack(views))).labels_


def _scanpy(views: list[Any], k: int) -> Array:
    """With exact neighbours, which at this size are faster than its approximate ones."""
    import scanpy

    def reduce(counts: Any) -> Array:
        assay = scanpy.AnnData(csr_matrix(counts, copy=True))
        scanpy.pp.normalize_total(assay)
        scanpy.pp.log1p(assay)
        if counts.shape[1] > 2000:
            scanpy.pp.highly_variable_genes(assay, n_top_genes=2000, subset=True)
        scores = scanpy.pp.pca(assay.X, n_comps=30)
        return scores / scores.std()

    joined = scanpy.AnnData(np.hstack([reduce(view) for view in views]))
    scanpy.pp.neighbors(joined, use_rep="X", transformer="sklearn")
    scanpy.tl.leiden(joined, flavor="igraph", n_iterations=2)
    return joined.obs["leiden"].cat.codes.to_numpy()


def _coregularised(views: list[Array], k: int) -> Array:
    from mvlearn.cluster import MultiviewCoRegSpectralClustering

    model = MultiviewCoRegSpectralClustering(k, affinity="nearest_neighbors", random_state=0)
    return model.fit_predict([scale(view) for view in views])


def _jnmf(views: list[Array], k: int) -> Array:
    from imml.decomposition import JNMF

    codes = JNMF(n_components=k, random_state=0).fit_transform(list(map(minmax_scale, views)))
    return KMeans(k, n_init=10, random_state=0).fit_predict(np.asarray(codes))

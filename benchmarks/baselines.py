"""Each baseline's sweep, against its bare matrix products and scikit-learn's NMF."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.sparse import csr_array
from sklearn.decomposition import NMF
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, best_times, race, ratio, sized
from benchmarks.inputs import blobs, topics
from coufc.core.arrays import as_dataset
from coufc.core.dataset import Dataset, Matrix
from coufc.graph.lists import listed_graph
from coufc.methods import METHODS, build
from coufc.normalise.learn import normalise_dataset
from coufc.selection.columns import side_by_side

NAMES = [name for name, method in METHODS.items() if method.home.startswith("coufc.baselines")]
K = 10
_SWEEPS = 6
_INPUTS = {
    "dense 2,000 x 600": lambda: blobs(2000, K, (300, 200, 100)),
    "dense 50,000 x 192": lambda: blobs(50_000, K),
    "sparse 500 x 6,000": lambda: topics(500, K, (3000, 3000)),
    "sparse 20,000 x 20,000": lambda: topics(20_000, K, (10_000, 10_000), words=50),
}


def run() -> Iterator[Row]:
    for size, make in list(_INPUTS.items())[:: sized(1, 2)]:
        data = normalise_dataset(as_dataset(make()[0]), "rows")[0]
        graphs = [_random_graph(data.n_samples, seed) for seed in range(len(data.views))]
        for name in NAMES:
            what = f"{METHODS[name].label}, {size}"
            with threadpool_limits(1):
                ours = _sweep_seconds(name, data, graphs)
                (bare,) = best_times(_bare_products(name, data.views, graphs))
            yield ratio(f"{what}: a sweep over its bare products", ours, bare)
        yield race(f"scikit-learn's NMF over ConcatNMF, 100 sweeps, {size}", *_whole_fits(data))


def _random_graph(n: int, seed: int) -> csr_array:
    """As many edges as a 5-neighbour graph has, without the search."""
    nearest = np.random.default_rng(seed).integers(n, size=(n, 5), dtype=np.int32)
    directed = listed_graph(nearest, np.ones((n, 5), np.float32))
    return directed.maximum(directed.T)


def _sweep_seconds(name: str, data: Dataset, graphs: list[csr_array]) -> float:
    ends: list[float] = []
    model = build(name, n_clusters=K, normalise=None, max_iter=_SWEEPS, tol=0, random_state=0)
    model.factorise(data, graphs=graphs, on_sweep=lambda *_: ends.append(time.perf_counter()))
    return float(np.diff(ends).min())


def _bare_products(name: str, views: list[Matrix], graphs: list[csr_array]) -> Callable[[], None]:
    """``X U``, ``X' V`` and ``W V``, as often and as wide as a sweep needs them."""
    family = METHODS[name].home
    repeats, width = 10 if "consensus" in family else 1, 2 * K if "projection" in family else K
    views = views[:1] if name == "bsnmf" else views
    summed = sum(graphs[1:], graphs[0])
    by_method = {"multignmf": [summed], "mmnmf": [summed] * 10 + graphs}
    used = graphs if "projection" in family else by_method.get(name, [])
    codes, wide = (np.ones((views[0].shape[0], each), np.float32) for each in (K, width))
    triples = [(view, view.T, np.ones((view.shape[1], K), np.float32)) for view in views]

    def products() -> None:
        for view, transposed, bases in triples * repeats:
            view @ bases, transposed @ wide
        for graph in used:
            graph @ codes

    return products


def _whole_fits(data: Dataset) -> tuple[Callable[[], object], ...]:
    common = {"max_iter": 100, "tol": 0, "random_state": 0}
    theirs = NMF(K, init="random", solver="mu", **common)
    ours = build("concatnmf", n_clusters=K, normalise=None, **common)
    return partial(theirs.fit_transform, side_by_side(data.views)), partial(ours.factorise, data)

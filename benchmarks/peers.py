"""Whole fits on Multiple Features against other multi-view packages, if they are installed."""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import minmax_scale, scale

from benchmarks.harness import Row, best_times
from benchmarks.inputs import public_set
from coufc.cluster.scores import accuracy
from coufc.core.dataset import Array
from coufc.methods import METHODS, build


def run() -> Iterator[Row]:
    data = public_set("mfeat")
    contests = (
        ("mvlearn", "co-regularised spectral clustering", _coregularised, {"stable": 20}),
        ("imml", "JNMF", _jnmf, {"stable": 4, "coufc": 10}),
    )
    for package, title, peer, targets in contests:
        if find_spec(package) is None:
            print(f"| {package} | skipped | | not installed; see docs/benchmarks.md |")
            continue
        with warnings.catch_warnings(action="ignore"):
            theirs, their_acc = _measure(peer(data.views), data.labels, repeats=2)
        for method, target in targets.items():
            fit = partial(build(method, n_clusters=10, random_state=0).fit_predict, data.views)
            ours, our_acc = _measure(fit, data.labels, repeats=5)
            detail = f"{theirs:.3g} s at ACC {their_acc:.3f} / {ours:.3g} s at ACC {our_acc:.3f}"
            what = f"{package}'s {title} over {METHODS[method].title}"
            yield Row(what, theirs / ours, at_least=target, detail=detail)


def _measure(fit: Callable[[], Array], truth: Array, repeats: int) -> tuple[float, float]:
    return best_times(fit, repeats=repeats)[0], accuracy(truth, fit())


def _coregularised(views: list[Array]) -> Callable[[], Array]:
    from mvlearn.cluster import MultiviewCoRegSpectralClustering

    model = MultiviewCoRegSpectralClustering(10, affinity="nearest_neighbors", random_state=0)
    return partial(model.fit_predict, [scale(view) for view in views])


def _jnmf(views: list[Array]) -> Callable[[], Array]:
    from imml.decomposition import JNMF

    scaled = [minmax_scale(view) for view in views]

    def fit() -> Array:
        codes = JNMF(n_components=10, random_state=0).fit_transform(scaled)
        return KMeans(10, n_init=10, random_state=0).fit_predict(np.asarray(codes))

    return fit

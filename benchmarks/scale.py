"""Whole fits on up to a million samples, each in a new process so that its memory is its own."""

import resource
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np

from benchmarks.harness import Row, ratio, seconds
from benchmarks.inputs import ROOT, blobs, topics
from coufc.cluster.scores import accuracy
from coufc.methods import METHODS, build

SIZES = (10_000, 30_000, 100_000, 1_000_000)


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the process's peak, with the input
    acc: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB, ACC {self.acc:.3f}"


def run() -> Iterator[Row]:
    curves = {method: [measure(method, n) for n in SIZES] for method in ("stable", "coufc")}
    limit = 5 * 0.768 + 2
    for method, (*_, tenth, million) in curves.items():
        title, stable = METHODS[method].title, method == "stable"
        what = f"{title}, 1,000,000 x 192"
        yield Row(what, million.seconds, "s", at_most=300 if stable else None, detail=str(million))
        yield Row(f"{what}: memory", million.gigabytes, "GB", at_most=limit if stable else None)
        yield ratio(f"{what}: time over 100,000", million.seconds, tenth.seconds, at_most=13)
        sparse = measure(method, 100_000, sparse=True)
        what = f"{title}, 100,000 x 2 sparse views of 20,000: memory"
        yield Row(what, sparse.gigabytes, "GB", at_most=3, detail=str(sparse))
    for sparse in False, True:
        few, full = (measure("stable", 50_000, sparse, n_landmarks=n) for n in (12_000, None))
        what = f"StableCoUFC, 50,000 {'sparse' if sparse else 'dense'}: ACC lost to landmarks"
        yield Row(what, full.acc - few.acc, "", at_most=0.01, detail=f"{few}; exact: {full}")
    ours, peer = measure("stable", 200_000), measure("spectral", 200_000)
    what = "200,000: scikit-learn's spectral clustering (LOBPCG) over StableCoUFC"
    yield Row(what, peer.seconds / ours.seconds, at_least=3, detail=f"{peer}; ours: {ours}")
    _draw(curves)


def measure(method: str, n: int, sparse: bool = False, **settings: Any) -> Cost:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_fit, method, n, sparse, settings).result()


def _fit(method: str, n: int, sparse: bool, settings: dict[str, Any]) -> Cost:
    views, truth = topics(n) if sparse else blobs(n)
    model = build(method, n_clusters=len(np.unique(truth)), random_state=0, **settings)
    model.fit([view[:500] for view in views])  # loads the compiled kernels
    time = seconds(lambda: model.fit(views))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    return Cost(time, peak / 1e9, accuracy(truth, model.labels_))


def _draw(curves: dict[str, list[Cost]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 2.8), layout="constrained")
    labels = "Fit time (s)", "Peak memory (GB)"
    for column, (axes, label) in enumerate(zip(figure.subplots(1, 2), labels, strict=True)):
        for method, costs in curves.items():
            axes.loglog(SIZES, [cost[column] for cost in costs], "o-", label=METHODS[method].title)
        axes.set(xlabel="Samples (3 views of 64 features)", ylabel=label)
        axes.grid(alpha=0.3)
    figure.axes[0].legend(frameon=False)
    (ROOT / "results").mkdir(exist_ok=True)
    figure.savefig(ROOT / "results" / "scaling.png", dpi=130)

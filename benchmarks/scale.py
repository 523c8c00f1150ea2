"""Whole fits on up to a million samples, each in a new process so that its memory is its own."""

import resource
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from benchmarks.harness import Row, ratio, seconds, sized
from benchmarks.inputs import ROOT, blobs, cells, topics
from coufc.cluster.scores import accuracy
from coufc.methods import METHODS, build

Maker = Callable[[int], tuple[list[Any], Any]]


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the process's peak, with the input, Python and its libraries
    given: float  # the input's gigabytes
    acc: float

    def __str__(self) -> str:
        memory = f"{self.gigabytes:.2f} GB on {self.given:.2f} GB"
        return f"{self.seconds:.3g} s, {memory}, ACC {self.acc:.3f}"


def run() -> Iterator[Row]:
    # CoUFC takes minutes for a million.
    sizes = {
        "stable": sized((10_000, 30_000, 100_000, 1_000_000), (10_000, 100_000)),
        "coufc": sized((10_000, 30_000, 100_000), (1000, 10_000)),
    }
    curves = {method: {n: measure(blobs, n, method) for n in sizes[method]} for method in sizes}
    _draw(curves)
    yield from _growth("x 192", curves["stable"])
    n, cost = max(curves["coufc"].items())
    yield Row(f"CoUFC, {n:,} x 192", cost.seconds, "s", detail=str(cost))
    counts = sized((50_000, 500_000), (2000, 20_000))
    yield from _growth("cells", {n: measure(cells, n) for n in counts})

    n, k = sized((50_000, 20), (5000, 5))
    few, many = (measure(partial(blobs, k=count), n) for count in (k, 10 * k))
    what, detail = f"{n:,} x 192: time of {10 * k} clusters over {k}", f"{many}; {few}"
    yield Row(what, many.seconds / few.seconds, at_most=10, detail=detail)

    n = sized(20_000, 6000)
    for kind, make in sized(
        {"dense": blobs, "words": topics, "cells": cells}, {"dense": blobs}
    ).items():
        usual, exact = measure(make, n), measure(make, n, n_landmarks=None)
        what, detail = f"{n:,}, {kind}: ACC lost to landmarks", f"{usual}; with none: {exact}"
        yield Row(what, exact.acc - usual.acc, "", at_most=0.01, detail=detail)


def measure(make: Maker, n: int, method: str = "stable", **settings: Any) -> Cost:
    # A spawned process would report its parent's peak as its own.
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_fit, make, n, method, settings).result()


def _growth(kind: str, costs: dict[int, Cost]) -> Iterator[Row]:
    n, cost = max(costs.items())
    what = f"StableCoUFC, {n:,} {kind}"
    yield Row(what, cost.seconds, "s", detail=str(cost))
    yield Row(f"{what}: peak memory over the input", cost.gigabytes / cost.given, at_most=2.5)
    yield ratio(f"{what}: time over {n // 10:,}", cost.seconds, costs[n // 10].seconds, at_most=11)


def _fit(make: Maker, n: int, method: str, settings: dict[str, Any]) -> Cost:
    views, truth = make(n)
    model = build(method, n_clusters=len(np.unique(truth)), random_state=0, **settings)
    model.fit([view[:500] for view in views])  # loads the compiled kernels
    time = seconds(lambda: model.fit(views))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    peak *= 1 if sys.platform == "darwin" else 1024
    parts = [(v.data, v.indices, v.indptr) if issparse(v) else (v,) for v in views]
    given = sum(array.nbytes for arrays in parts for array in arrays)
    return Cost(time, peak / 1e9, given / 1e9, accuracy(truth, model.labels_))


def _draw(curves: dict[str, dict[int, Cost]]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 2.8), layout="constrained")
    labels = "Fit time (s)", "Peak memory (GB)"
    for column, (axes, label) in enumerate(zip(figure.subplots(1, 2), labels, strict=True)):
        for method, costs in curves.items():
            values = [cost[column] for cost in costs.values()]
            axes.loglog(list(costs), values, "o-", label=METHODS[method].title)
        axes.set(xlabel="Samples (3 views of 64 features)", ylabel=label)
        axes.grid(alpha=0.3)
    figure.axes[1].legend(frameon=False, loc="lower right")
    (ROOT / "results").mkdir(exist_ok=True)
    figure.savefig(ROOT / "results" / "scaling.png", dpi=130)

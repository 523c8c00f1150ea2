"""StableCoUFC with one stage or rule switched off at a time, with k given and seed 0."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.datasets import make_circles, make_moons

from benchmarks.accuracy import print_table
from benchmarks.harness import Row, sized
from benchmarks.inputs import BENCHMARK, OMICS, blobs, public_sets, rival_groups
from coufc import StableCoUFC
from coufc.cluster.members import overlaps
from coufc.cluster.scores import accuracy, ari
from coufc.core.dataset import Array, Matrix
from coufc.normalise.columns import SPARSE_BELOW, Columns
from coufc.stable import cut, level
from coufc.stable.reduce import Reduced, principal_axes

SETS = sized(BENCHMARK + OMICS, ("mfeat", "3sources", "msrc", "webkb", "scgem", "bmmc_multiome"))
WHOLE = "nothing"
_CHANGE = 0.01  # the least that counts as a set's gain or loss


def _by_density(view: Matrix, columns: Columns) -> str:
    return "counts" if columns.density < SPARSE_BELOW and not columns.signed else "sqrt-range"


def _unlevelled(rows: Reduced, *args: Any) -> level.Levelling:
    usual, scores = level.fit_levelling(rows, *args), rows.scores[rows.usable]
    axes, spreads = principal_axes(scores, scores.shape[1])
    tail = level._TAIL if usual.tail_gain else 0.0
    return replace(usual, axes=axes, tail_gain=tail, lift=level.lift_for(spreads**2))


# What stands in for which names. A name that is gone makes ``patch`` raise.
SWITCHES = {
    "preparation by kind": (
        "normalise.learn",
        {"choose_scheme": _by_density, "is_adjacency": lambda view: False},
    ),
    "the depth slope": ("stable.prepare", {"_measure_depth": lambda *_: None}),
    "levelling": ("stable.relate", {"fit_levelling": _unlevelled}),
    "the tail": ("stable.level", {"_TAIL": 0.0}),
    "learnt view weights": (
        "stable.relate",
        {"weigh_views": lambda views, *_: np.full(len(views), 1 / len(views))},
    ),
    "the views' own neighbours": ("stable.link", {"_OWN_SHARE": 0.0}),
    "islands": ("stable.relate", {"flat_points": lambda *_: None}),
    "mending": ("stable.partition", {"mend": lambda relations, labels, seed: labels}),
    "the choice among cuts": ("stable.cut", {"_FADES": cut._FADES[:1], "_MERGE_POWERS": ()}),
    "refinement by centres": ("stable.centres", {"_ROUNDS": 0}),
}


def run() -> Iterator[Row]:
    scores: dict[str, dict[str, float]] = {}
    for name, data, k in public_sets(SETS):
        judge = ari if name in OMICS else accuracy
        scores[name] = {off: judge(data.labels, labels) for off, labels in _fits(data, k)}
    real = pd.DataFrame(scores)
    draws = [
        (case, off, _worst_overlap(truth, labels))
        for seed in range(sized(3, 1))
        for case, views, truth in _planted(seed)
        for off, labels in _fits(views, truth.max() + 1)
    ]
    planted = pd.DataFrame(draws, columns=["case", "off", "score"]).pivot_table(
        "score", "off", "case", "min", sort=False
    )
    worst = planted.loc[WHOLE]
    what = "The whole model: worst overlap of a planted group with its cluster"
    yield Row(what, worst.min(), "", at_least=0.9, detail=worst.idxmin())

    changes, table = real - real.loc[WHOLE], {}
    for title, names in ("ACC, benchmark", BENCHMARK), ("ARI, omics", OMICS):
        if chosen := [name for name in real if name in names]:
            table[f"{title} ({len(chosen)})"] = real[chosen].mean(axis=1)
    table[f"Sets that lose {_CHANGE}"] = (changes < -_CHANGE).sum(axis=1)
    table[f"Sets that gain {_CHANGE}"] = (changes > _CHANGE).sum(axis=1)
    table["Worst planted score"] = planted.min(axis=1)
    table["Cases under 0.9"] = planted.apply(lambda row: "; ".join(row.index[row < 0.9]), axis=1)
    print_table("Switched off", pd.DataFrame(table, real.index))


def _fits(views: Any, k: int) -> Iterator[tuple[str, Array]]:
    patches = {off: patch.multiple(f"coufc.{at}", **new) for off, (at, new) in SWITCHES.items()}
    for off, patched in ({WHOLE: nullcontext()} | patches).items():
        with patched:
            labels = StableCoUFC(k, random_state=0).factorise(views).labels_
        yield off, labels


def _worst_overlap(truth: Array, labels: Array) -> float:
    """The least Jaccard index of a group with its best cluster, so that a lost small one shows."""
    both = overlaps(truth, labels)
    either = np.add.outer(both.sum(axis=1), both.sum(axis=0)) - both
    return float((both / either).max(axis=1).min())


def _planted(seed: int) -> Iterator[tuple[str, list[Array], Array]]:
    rng, n = np.random.default_rng(seed), 500
    (view,), truth = blobs(n, 4, [30], noise=1, seed=seed)
    yield "age and sex", [view, np.c_[rng.normal(55, 12, n), rng.integers(2, size=n)]], truth

    failed = view + 20
    failed[0] *= 1000
    yield "a failed sample", [failed, rng.normal(size=(n, 20))], truth

    folds = np.where(rng.random((4, 1000)) < 0.1, rng.lognormal(0, 0.7, (4, 1000)), 1)
    rates = rng.lognormal(-1, 1.5, 1000) * folds[truth] * rng.lognormal(0, 0.9, (n, 1))
    yield "unequal depths", [rng.poisson(rates)], truth

    own = rng.random((4, 3000)) < 0.03
    yield "words", [rng.poisson(0.01 + 0.07 * own[truth]) for _ in range(2)], truth

    strong = rng.normal(0, 5, (n, 2)) @ rng.normal(size=(2, 30))
    yield "a strong gradient", [view + strong], truth

    yield "own groups", *rival_groups(3, seed)[:2]
    yield "overlapping groups", *blobs(800, 10, noise=2.2, seed=seed)

    truth = np.repeat(np.arange(4), [600, 120, 30, 10])
    views = [rng.normal(size=(4, 25))[truth] + rng.normal(size=(760, 25)) for _ in range(2)]
    yield "unequal sizes", views, truth

    for case, make in ("rings", partial(make_circles, factor=0.7)), ("moons", make_moons):
        points, truth = make(n, noise=0.03, random_state=seed)
        yield case, [points], truth

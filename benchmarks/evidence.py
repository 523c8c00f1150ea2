"""How often StableCoUFC's evidence misleads, on planted data of many kinds and shapes."""

from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from benchmarks.accuracy import print_table
from benchmarks.harness import Row, sized
from benchmarks.inputs import blobs
from coufc import StableCoUFC
from coufc.cluster.members import overlaps
from coufc.core.dataset import Array

Generator = np.random.Generator
_GROUPS, _NEW = 3, 100
SHAPES = {"tall": (sized(1000, 400), (10, 8)), "wide": (60, (800, 300)), "tiny": (24, (8, 6))}


def _counts(signal: Array, rng: Generator) -> Array:
    """Overdispersed, with unequal columns and depths."""
    n, width = signal.shape
    rates = np.exp(signal / 2 + rng.normal(1, 1, width) + rng.normal(0, 0.4, (n, 1)))
    return rng.poisson(rates * rng.gamma(10, 0.1, signal.shape))


# From a signal, which may be zero, to what is measured.
KINDS: dict[str, Callable[[Array, Generator], Array]] = {
    "Gaussian": lambda signal, rng: rng.normal(signal),
    "skewed": lambda signal, rng: np.exp(rng.normal(signal) / 1.5),
    "yes/no": lambda signal, rng: 1.0 * (rng.normal(signal) > 0.5),
    "Likert": lambda signal, rng: np.rint(rng.normal(signal + 3)).clip(1, 5),
    "counts": _counts,
}


def run() -> Iterator[Row]:
    draws = list(product(KINDS, SHAPES, range(sized(12, 2))))
    alarms = pd.DataFrame(
        [_alarms(kind, shape, seed) for seed, (kind, shape, _) in enumerate(draws)],
        pd.MultiIndex.from_tuples(draws),
    )
    for what in alarms:
        rates = alarms[what].groupby(level=[0, 1]).mean()
        worst = f"; {rates.max():.1%} for {', '.join(rates.idxmax())}" if rates.any() else ""
        yield Row(what, 100 * rates.mean(), "%", detail=f"{len(draws)} draws{worst}")
    yield from _calibration()
    yield from _stability()
    rates = pd.concat([alarms.groupby(level=i, sort=False).mean() for i in (0, 1)])
    print_table("Share", rates.T.assign(all=alarms.mean()).map("{:.1%}".format))


def _alarms(kind: str, shape: str, seed: int) -> dict[str, float]:
    rng, (n, widths) = np.random.default_rng(seed), SHAPES[shape]

    def measure(hidden: Array) -> list[Array]:
        loadings = (rng.normal(size=(hidden.shape[1], width)) for width in widths)
        return [KINDS[kind](hidden @ each, rng) for each in loadings]

    def fit(views: list[Array], k: int | str = "auto") -> StableCoUFC:
        return StableCoUFC(k, random_state=seed).fit(views)

    noise = fit(measure(np.zeros((n, 1))))
    hidden = rng.uniform(-1.5, 1.5, (n, 1)) if seed % 2 else rng.normal(0, 0.6, (n, 3))
    gradient = fit(measure(hidden))
    views = measure(1.5 * np.eye(_GROUPS)[np.arange(n + _NEW) % _GROUPS])
    groups = fit([view[:n] for view in views], _GROUPS)
    scrambled = fit([views[0][:n], rng.permutation(views[1][:n])], _GROUPS)
    return {
        "Noise called a gradient": noise.structure_ == "gradient",
        "Noise called clusters": noise.structure_ == "clusters",
        "A gradient called clusters": gradient.structure_ == "clusters",
        "A gradient called nothing": gradient.structure_ == "none",
        "Groups not called clusters": groups.structure_ != "clusters",
        "Ordinary samples called outliers": np.mean(
            [m.outliers_ for m in (noise, gradient, groups)]
        ),
        "Ordinary new samples called novel": groups.is_novel([view[n:] for view in views]).mean(),
        "Agreeing views called lone": len(groups.lone_views_) / 2,
        "Scrambled views not called lone": 1 - len(scrambled.lone_views_) / 2,
    }


def _calibration() -> Iterator[Row]:
    """In each fifth of the samples by confidence, how far it is from the share that is right."""
    errors, right_shares = [], []
    cases = product(sized((300, 1500), (600,)), (3, 8), (1.5, 2.25, 3.0), range(sized(3, 1)))
    for seed, (n, k, noise, _) in enumerate(cases):
        views, truth = blobs(n, k, (25, 15), noise, seed)
        model = StableCoUFC(k, random_state=seed).fit(views)
        right = linear_sum_assignment(-overlaps(truth, model.labels_))[1][truth] == model.labels_
        fifths = np.array_split((model.confidence_ - right)[model.confidence_.argsort()], 5)
        errors.append(np.mean([abs(fifth.mean()) for fifth in fifths]))
        right_shares.append(right.mean())
    detail = f"{len(errors)} fits, of ACC {min(right_shares):.2f} to {max(right_shares):.2f}"
    yield Row("Calibration error of `confidence_`, mean", np.mean(errors), "", detail=detail)
    yield Row("The same, in the worst fit", max(errors), "", at_most=0.1)


def _stability() -> Iterator[Row]:
    cases = list(product((150, 900), (8, 40), range(sized(5, 1))))
    for what, n_groups, k in (
        ("a true group", 3, 3),
        ("a true group, with one cluster too many", 3, 4),
        ("a part of one Gaussian, cut in two", 1, 2),
        ("a part of one Gaussian, cut in four", 1, 4),
    ):
        found = []
        for seed, (n, width, _) in enumerate(cases):
            views, truth = blobs(n, n_groups, (width, width), noise=0.6, seed=seed)
            model = StableCoUFC(k, random_state=seed).fit(views)
            matches = overlaps(truth, model.labels_).argmax(axis=1)
            found += list(model.stability_[matches] if n_groups > 1 else model.stability_)
        detail = f"{min(found):.2f} to {max(found):.2f} over {len(found)} clusters"
        yield Row(f"Stability of {what}, mean", np.mean(found), "", detail=detail)

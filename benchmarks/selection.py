"""What the selectors' features are worth to K-means, and what choosing them costs."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Row, best_times, ratio, sized
from benchmarks.inputs import blobs, public_sets, topics
from coufc import StableCoUFC
from coufc.core.arrays import as_dataset
from coufc.core.dataset import Dataset
from coufc.normalise.learn import normalise_dataset
from coufc.selection import CONTROLS, SELECTORS, AlignmentSelector
from coufc.selection.alignment import Alignment, greedy_order
from coufc.selection.base import feature_count
from coufc.selection.evaluation import control, score_columns, selections

MAIN = ("mfeat", "msrc", "3sources", "bbcsport", "100leaves", "prokaryotic", "webkb")
OTHERS = ("sensit", "aloi10", "citeseer")
PUBLISHED = [name for name, selector in SELECTORS.items() if selector.reconstructed]
FRACTION = 0.2
SEEDS = range(sized(20, 3))


def run() -> Iterator[Row]:
    yield from _accuracy(MAIN, judged=True)
    yield from _accuracy(sized(OTHERS, ()), judged=False)
    yield from _cost()
    yield from _growth()


def mean_accuracies(dataset: Dataset, k: int) -> dict[str, float]:
    """Each selector's and control's mean ACC, all on the same normalised columns."""
    data = normalise_dataset(dataset, "auto")[0]
    count = feature_count(FRACTION, sum(view.shape[1] for view in data.views))
    kept = {name: control(name, data, count, SEEDS) for name in CONTROLS}
    for name, selector in SELECTORS.items():
        model = selector.estimator()().set_params(n_clusters=k, random_state=0)
        kept[name] = selections(model.set_params(normalise="auto"), dataset, [count]) * len(SEEDS)
        if name in PUBLISHED:
            model.set_params(normalise="plain")
            kept[f"{name} plain"] = selections(model, dataset, [count]) * len(SEEDS)
    return {
        name: float(np.mean([scores["acc"] for scores in score_columns(data, columns, k, SEEDS)]))
        for name, columns in kept.items()
    }


def _accuracy(names: tuple[str, ...], judged: bool) -> Iterator[Row]:
    results = {name: mean_accuracies(dataset, k) for name, dataset, k in public_sets(names)}
    if not results:
        return
    judged &= len(results) == len(names)
    titles = CONTROLS | {name: selector.label for name, selector in SELECTORS.items()}
    titles |= {f"{name} plain": f"{titles[name]}, plain scaling" for name in PUBLISHED}
    means = {name: np.mean([by_set[name] for by_set in results.values()]) for name in titles}
    for name, title in titles.items():
        detail = ", ".join(f"{dataset} {by_set[name]:.3f}" for dataset, by_set in results.items())
        least = 0.73 if judged and name == "alignment" else None
        what = f"{title}: mean over {len(results)} sets"
        yield Row(what, means[name], "ACC", at_least=least, detail=detail)
    lead = means["alignment"] - max(means[name] for name in means if name.split()[0] in PUBLISHED)
    what = f"Alignment's lead over the best published selector, {len(results)} sets"
    yield Row(what, lead, "ACC", at_least=0.05 if judged else None)


def _cost() -> Iterator[Row]:
    for n, count in sized([(1000, 200), (10_000, 200), (10_000, 10_000)], [(1000, 200)]):
        views, _ = topics(n, widths=(25_000, 25_000))
        select = partial(AlignmentSelector(10, count, random_state=0).fit, views)
        fit = partial(StableCoUFC(10, random_state=0).fit, views)
        what = f"Choosing {count:,} of 50,000 sparse features for {n:,} samples, over StableCoUFC"
        target = {"at_most": 2} if (n, count) == (10_000, 200) else {}
        yield ratio(what, *best_times(select, fit, repeats=2), **target)
    for n in sized([2500, 10_000], [2500]):
        views, _ = topics(n, widths=(25_000, 25_000))
        tracemalloc.start()
        AlignmentSelector(10, 200, random_state=0).fit(views)
        peak, stored = tracemalloc.get_traced_memory()[1], sum(view.nnz for view in views)
        tracemalloc.stop()
        what = f"Peak memory of choosing 200, {n:,} samples"
        yield Row(what, peak / stored, "bytes a non-zero", detail=f"{peak / 1e6:.0f} MB")


def _growth() -> Iterator[Row]:
    """The greedy search alone: a search by single features would take 100 times as long."""
    inputs = {
        "sparse": lambda scale: topics(2000, widths=[20_000 * scale], words=100 * scale),
        "dense": lambda scale: blobs(300, 10, [4000 * scale]),
    }
    for kind, make in inputs.items():
        large, small = (_search(*make(scale)) for scale in (10, 1))
        what = f"Keeping 20% of ten times as many {kind} features"
        yield ratio(what, *best_times(large, small, repeats=2), at_most=25)


def _search(views: list, labels: np.ndarray) -> Callable[[], object]:
    data = normalise_dataset(as_dataset(views), "auto")[0]
    constant = np.zeros(views[0].shape[1], bool)
    return lambda: greedy_order(Alignment(data, labels, 0), len(constant) // 5, constant)

"""Every method on the ten public sets, and StableCoUFC's other promises."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.harness import Row
from benchmarks.inputs import drop_views, public_set, public_sets, rival_groups
from coufc import StableCoUFC
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import accuracy, score
from coufc.core.dataset import Array, Dataset
from coufc.methods import METHODS, build
from coufc.stable.fit import choose_n_clusters

SEEDS = range(5)
_FLOORS = {"mfeat": 0.97, "3sources": 0.77, "sensit": 0.65}


def run() -> Iterator[Row]:
    sets = list(public_sets())
    table = {name: np.array([_scores(name, data, k) for _, data, k in sets]) for name in METHODS}
    acc, nmi = table["stable"].mean(axis=0)
    yield Row(f"StableCoUFC, mean ACC over {len(sets)} sets", acc, "", at_least=0.82)
    yield Row(f"StableCoUFC, mean NMI over {len(sets)} sets", nmi, "", at_least=0.68)
    for (name, _, _), (value, _) in zip(sets, table["stable"], strict=True):
        if name in _FLOORS:
            yield Row(f"StableCoUFC, ACC on {name}", value, "", at_least=_FLOORS[name])
    yield _longer_runs(sets)
    yield _automatic_k(sets)
    yield from _digits(sets[0][1], table["stable"][0, 0])
    yield from _planted()
    if "3sources" in (name for name, _, _ in sets):
        value = _scores("stable", public_set("3sources", complete=False), 6)[0]
        yield Row("ACC on all 416 stories of 3Sources", value, "", at_least=0.78)
    _print_table([name for name, _, _ in sets], table)


def _scores(method: str, views: Any, k: int, truth: Array | None = None, **settings: Any) -> Array:
    """Mean ACC and NMI over the seeds."""
    truth = views.labels if truth is None else truth
    models = (build(method, n_clusters=k, random_state=seed, **settings) for seed in SEEDS)
    scores = [score(truth, model.fit_predict(views)) for model in models]
    return np.mean([(s["acc"], s["nmi"]) for s in scores], axis=0)


def _longer_runs(sets: list[tuple[str, Dataset, int]]) -> Row:
    changes = []
    for _, data, k in sets:
        usual = StableCoUFC(k, random_state=0).factorise(data)
        longer = StableCoUFC(k, random_state=0, max_iter=10 * usual.n_iter_, tol=0).factorise(data)
        changes.append(accuracy(data.labels, longer.labels_) - accuracy(data.labels, usual.labels_))
    return Row(
        "Change of mean ACC with ten times the sweeps", abs(np.mean(changes)), "", at_most=0.01
    )


def _automatic_k(sets: list[tuple[str, Dataset, int]]) -> Row:
    found = [(name, choose_n_clusters(data)[0], k) for name, data, k in sets]
    near = sum(abs(chosen - k) <= max(1, k / 10) for _, chosen, k in found)
    detail = ", ".join(f"{name} {chosen} ({k})" for name, chosen, k in found)
    return Row("Sets on which `auto` is within one, or 10%", near, "", at_least=6, detail=detail)


def _digits(data: Dataset, usual: float) -> Iterator[Row]:
    noise = np.random.default_rng(0).random((data.n_samples, 100))
    noisy = _scores("stable", [*data.views, noise], 10, data.labels)[0]
    yield Row("mfeat: ACC lost to a view of noise", usual - noisy, "", at_most=0.01)
    halved = _scores("stable", drop_views(data.views, 0.5), 10, data.labels)[0]
    yield Row("mfeat: ACC with each view dropped with chance 0.5", halved, "", at_least=0.92)
    gaps = []
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(data.n_samples)
        old, new = data.take(order[:1600]), data.take(order[1600:])
        model = StableCoUFC(10, random_state=seed).fit(old)
        gaps.append(accuracy(old.labels, model.labels_) - accuracy(new.labels, model.predict(new)))
    yield Row("mfeat: training ACC less ACC on a held-out 20%", np.mean(gaps), "", at_most=0.02)


def _planted() -> Iterator[Row]:
    shared, specific = [], []
    for strength in range(1, 6):
        for seed in SEEDS:
            views, truth, own = rival_groups(strength, seed)
            model = StableCoUFC(4, random_state=seed).fit(views)
            shared.append(accuracy(truth, model.labels_))
            specific += map(accuracy, own, (kmeans(factors, 4) for factors in model.specific_))
    yield Row("Own groups 1 to 5 times as strong: least ACC", min(shared), "", at_least=0.98)
    yield Row("The same: least ACC of the specific factors on the own groups", min(specific), "")


def _print_table(names: list[str], table: dict[str, Array]) -> None:
    print(f"\n| ACC | {' | '.join(names)} | mean ACC | mean NMI |\n|{'---|' * (len(names) + 3)}")
    for method, scores in sorted(table.items(), key=lambda item: -item[1][:, 0].mean()):
        cells = [*scores[:, 0], *scores.mean(axis=0)]
        print(f"| {METHODS[method].label} | {' | '.join(f'{cell:.3f}' for cell in cells)} |")

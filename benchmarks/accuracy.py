"""StableCoUFC beside its strongest peers on all public sets, and its other promises."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from time import perf_counter
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize, scale

from benchmarks.harness import Row, sized
from benchmarks.inputs import (
    BENCHMARK,
    DEV,
    OMICS,
    data_folder,
    drop_views,
    omics_batches,
    public_set,
    public_sets,
    rival_groups,
)
from benchmarks.peers import leiden, neighbour_graph
from coufc import CoUFC, StableCoUFC
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import accuracy, ari, nmi
from coufc.core.dataset import Array, Dataset, Matrix
from coufc.core.matrices import to_dense
from coufc.models.spectral import Spectral
from coufc.normalise.columns import summarise
from coufc.normalise.kinds import choose_scheme

SEEDS = sized(range(3), range(1))
SETS = sized(
    BENCHMARK + OMICS,
    ("mfeat", "3sources", "sensit", "msrc", "bbcsport", "cub", "tcga_brca", "scgem", "bmmc_cite"),
)
OURS, AUTO, LEVEL = "StableCoUFC", 'StableCoUFC, "auto"', "Its best level*"


def run() -> Iterator[Row]:
    table = pd.DataFrame([row for each in public_sets(SETS) for row in _contest(*each)])
    means = table.groupby(["set", "method"], sort=False).mean().unstack(sort=False)
    general, omics = (means[means.index.isin(names)] for names in (BENCHMARK, OMICS))
    for part, measure, target in (
        (general, "ACC", 0.76),
        (general, "NMI", 0.69),
        (omics, "ARI", 0.6),
    ):
        if len(part):
            what = f"Mean {measure} on {len(part)} {'omics' if part is omics else 'benchmark'} sets"
            yield Row(what, part[measure, OURS].mean(), "", at_least=target)
    for method, target in (OURS, None), (AUTO, 0.52), (LEVEL, 0.6):
        what = f"{method}: mean ARI on all {len(means)} sets"
        yield Row(what, means["ARI", method].mean(), "", at_least=target)
    ratios = means["seconds", AUTO] / means["seconds", OURS]
    detail = f"at most {ratios.max():.2f}, on {ratios.idxmax()}"
    yield Row('Time of "auto" over k given, median', ratios.median(), at_most=2.5, detail=detail)
    yield from _batches()
    yield from _digits()
    yield from _own_groups()
    if "3sources" in means.index:
        stories = public_set("3sources", complete=False)
        value = _mean_accuracy(stories, stories.labels)
        yield Row("ACC on all 416 stories of 3Sources", value, "", at_least=0.78)
    _print_tables(means)


def print_table(corner: str, table: pd.DataFrame) -> None:
    print(f"\n| {corner} | {' | '.join(table.columns)} |\n|{'---|' * (table.shape[1] + 1)}")
    for row in table.itertuples():
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |")


def _contest(name: str, data: Dataset, k: int) -> Iterator[dict[str, Any]]:
    """One record for each method and seed."""

    def record(method: str, labels: Array, **more: float) -> dict[str, Any]:
        scores = {"ACC": accuracy, "NMI": nmi, "ARI": ari}
        found = {title: score(data.labels, labels) for title, score in scores.items()}
        return {"set": name, "method": method, "k": len(np.unique(labels)), **found, **more}

    def best(labellings: Iterable[Array]) -> Array:
        return max(labellings, key=partial(ari, data.labels))

    points = np.hstack(list(map(partial(_components, k=k), data.view_names, data.views)))
    graph = neighbour_graph(points, min(15, len(points) // 6))
    judge = partial(ari if name in OMICS else accuracy, data.labels)
    spectral = max(map(cache, _weightings(data, points, k)), key=lambda fit: judge(fit(0)))
    for seed in SEEDS:
        for method, count in (OURS, k), (AUTO, "auto"):
            start = perf_counter()
            model = StableCoUFC(count, random_state=seed).fit(data)
            yield record(method, model.labels_, seconds=perf_counter() - start)
        yield record(LEVEL, best(model.levels_.values()))
        yield record("CoUFC", CoUFC(k, random_state=seed).fit_predict(data))
        yield record("Spectral*", spectral(seed))
        yield record("PCA + K-means", KMeans(k, n_init=10, random_state=seed).fit_predict(points))
        yield record("PCA + Leiden", _leiden_to(k, graph, seed))


def _components(name: str, view: Matrix, k: int) -> Array:
    """A view's leading components after the usual preparation, with total variance 1."""
    rank, kind = min(max(30, k), min(view.shape) - 1), choose_scheme(view, summarise(view))
    if name == "atac" or (kind == "counts" and name != "rna"):
        weighted = TfidfTransformer(sublinear_tf=True).fit_transform(csr_array(view))
        scores = TruncatedSVD(rank, random_state=0).fit_transform(weighted)
        scores = scores[:, 1:] if name == "atac" else normalize(scores)  # the first is depth
    else:
        values = to_dense(view).astype(np.float64)
        if name == "rna":
            totals = values.sum(axis=1, keepdims=True).clip(1)
            values = np.log1p(values * np.median(totals) / totals)
        elif name.startswith("adt"):
            values = scale(np.log1p(values), axis=1, with_std=False)  # centred log ratios
        values = values if kind == "components" else scale(values)
        whole = values.shape[1] <= max(30, k)
        scores = values if whole else PCA(rank, random_state=0).fit_transform(values)
    return scores / np.sqrt(scores.var(axis=0).sum())


def _weightings(data: Dataset, points: Array, k: int) -> Iterator[Callable[[int], Array]]:
    """scikit-learn's spectral clustering of the peers' components, and of our prepared views."""
    yield lambda seed: Spectral(k, normalise="components", random_state=seed).fit_predict(points)

    def prepared(power: float, seed: int) -> Array:
        with patch("coufc.normalise.learn._IDF_POWER", power):
            return Spectral(k, random_state=seed).fit_predict(data)

    words = any(choose_scheme(view, summarise(view)) == "counts" for view in data.views)
    for power in (0.25, 0.5, 1.0) if words else (0.5,):
        yield partial(prepared, power)


def _leiden_to(k: int, graph: Any, seed: int) -> Array:
    """Bisect the resolution for ``k`` clusters, or as nearly that as can be had."""
    low, high, tried = 0.002, 100.0, []
    for _ in range(14):
        middle = np.sqrt(low * high)
        tried.append(leiden(graph, middle, seed))
        if (count := tried[-1].max() + 1) == k:
            break
        low, high = (middle, high) if count < k else (low, middle)
    return min(tried, key=lambda labels: abs(labels.max() + 1 - k))


def _mean_accuracy(views: Any, truth: Array) -> float:
    models = (StableCoUFC(len(np.unique(truth)), random_state=seed) for seed in SEEDS)
    return float(np.mean([accuracy(truth, model.fit_predict(views)) for model in models]))


def _batches() -> Iterator[Row]:
    for name, data, k in public_sets(["asap_pbmc"]):
        batch = omics_batches(name)
        for title, given in ("without", None), ("with", batch):
            found = [StableCoUFC(k, random_state=s).fit_predict(data, batch=given) for s in SEEDS]
            for kind, truth in ("cell types", data.labels), ("batches", batch):
                value = np.mean([ari(truth, labels) for labels in found])
                yield Row(f"{name} {title} `batch`: ARI with the {kind}", value, "")


def _digits() -> Iterator[Row]:
    data = public_set("mfeat")
    noise = np.random.default_rng(0).random((data.n_samples, 100))
    lost = _mean_accuracy(data, data.labels) - _mean_accuracy([*data.views, noise], data.labels)
    yield Row("mfeat: ACC lost to a view of noise", lost, "", at_most=0.01)
    halved = _mean_accuracy(drop_views(data.views, 0.5), data.labels)
    yield Row("mfeat: ACC with each view dropped with chance 0.5", halved, "", at_least=0.92)
    gaps = []
    for seed in SEEDS:
        order = np.random.default_rng(seed).permutation(data.n_samples)
        old, new = data.take(order[:1600]), data.take(order[1600:])
        model = StableCoUFC(10, random_state=seed).fit(old)
        gaps.append(accuracy(old.labels, model.labels_) - accuracy(new.labels, model.predict(new)))
    yield Row("mfeat: training ACC less ACC on a held-out 20%", np.mean(gaps), "", at_most=0.02)


def _own_groups() -> Iterator[Row]:
    shared, specific = [], []
    for strength in range(1, 6):
        for seed in SEEDS:
            views, truth, own = rival_groups(strength, seed)
            model = StableCoUFC(4, random_state=seed).fit(views)
            shared.append(accuracy(truth, model.labels_))
            specific += map(accuracy, own, (kmeans(factors, 4) for factors in model.specific_))
    yield Row("Own groups 1 to 5 times as strong: least ACC", min(shared), "", at_least=0.98)
    yield Row("The same: least ACC of the specific factors on the own groups", min(specific), "")


def _print_tables(means: pd.DataFrame) -> None:
    given = [method for method in means["ARI"] if method not in (AUTO, LEVEL)]
    halves = {"": BENCHMARK + OMICS, ", tuning half": DEV}
    halves[", other half"] = tuple(set(BENCHMARK + OMICS) - set(DEV))
    summary = {}
    for measure, kind, names in (
        ("ACC", "benchmark", BENCHMARK),
        ("NMI", "benchmark", BENCHMARK),
        ("ARI", "omics", OMICS),
        ("ARI", "all", BENCHMARK + OMICS),
    ):
        scores = means[measure][means.index.isin(names)]
        for half, members in halves.items():
            if len(part := scores[scores.index.isin(members)]):
                summary[f"{measure}, {kind}{half} ({len(part)})"] = part.mean()
        if kind != "all" and len(scores):
            print_table(measure, scores[given])
    print_table("Mean (sets)", pd.DataFrame(summary).T[[*given, AUTO, LEVEL]])
    print("\n\\* Picked for each set with its labels.")
    counts = means["k"][[OURS, AUTO]].set_axis(["Classes", "Clusters"], axis=1)
    chosen = counts.map("{:.3g}".format).join(means["ARI"][[OURS, AUTO, LEVEL]])
    print_table("ARI without k", chosen)
    if means.index.isin(OMICS).any():
        stored = pd.read_table(data_folder("omics") / "peers.tsv")
        theirs = stored[stored["set"].isin(means.index)].groupby("method")
        same = theirs["set"].agg(lambda names: means["ARI", OURS][names].mean())
        columns = {"Sets": theirs.size(), "ARI": theirs["ari"].mean(), f"{OURS} on those": same}
        print_table("Recorded in peers.tsv", pd.DataFrame(columns))

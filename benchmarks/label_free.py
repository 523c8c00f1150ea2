"""How well the label-free measure, agreement, stands in for NMI over CoUFC's default grid."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import yaml
from scipy.stats import spearmanr

from benchmarks.harness import Row, sized
from benchmarks.inputs import ROOT, public_sets
from coufc import CoUFC
from coufc.cluster.agreement import agreement
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import nmi
from coufc.graph.knn import view_graphs
from coufc.normalise.learn import normalise_dataset

SEEDS = sized(3, 1)


def run() -> Iterator[Row]:
    config = yaml.safe_load((ROOT / "config" / "config.yaml").read_text())
    correlations, losses, blind_losses = [], [], []
    for name, dataset, k in public_sets():
        nmis, agreements = _grid_means(dataset, k, config).T
        picked = nmis[agreements.argmax()]
        correlations.append(spearmanr(nmis, agreements).statistic)
        losses.append(nmis.max() - picked)
        blind_losses.append(nmis.max() - nmis.mean())
        yield Row(
            f"{name}: rank correlation of agreement with NMI",
            correlations[-1],
            "",
            detail=f"NMI {picked:.3f} at its pick, {nmis.max():.3f} at best, "
            f"{nmis.mean():.3f} on average",
        )
    yield Row("Mean rank correlation", np.mean(correlations), "")
    yield Row(
        "Mean NMI lost by picking without labels",
        np.mean(losses),
        "",
        detail=f"a random point loses {np.mean(blind_losses):.3f}",
    )


def _grid_means(dataset, k, config):
    """Mean NMI and mean agreement at each grid point."""
    data, _ = normalise_dataset(dataset, config["normalise"])
    graphs = view_graphs(data, **config["graph"])

    def measures(alpha, beta, seed):
        model = CoUFC(
            k,
            alpha=alpha,
            beta=beta,
            max_iter=config["sweeps"],
            normalise=None,
            start="random",
            random_state=seed,
        )
        labels = kmeans(model.factorise(data, graphs=graphs).embedding_, k, seed)
        return nmi(dataset.labels, labels), agreement(labels, graphs)

    points = product(config["grid"]["alpha"], config["grid"]["beta"])
    return np.array([[measures(*p, seed) for seed in range(SEEDS)] for p in points]).mean(axis=1)

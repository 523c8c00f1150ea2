"""Write a fit's results: the table of clusters and the report."""

from pathlib import Path

import numpy as np
import pandas as pd

from coufc.cluster.scores import score
from coufc.core.atomic import atomic_path
from coufc.core.dataset import Array, Dataset
from coufc.explain.design import Design
from coufc.models.base import Estimator
from coufc.report.page import render_report
from coufc.tables.safe import write_table


def write_results(
    model: Estimator, dataset: Dataset, folder: str | Path, design: Design | None = None
) -> list[str]:
    """Write clusters.csv and report.html for a model that was fitted on `dataset`."""
    write_clusters(dataset, model.labels_, model.confidence_, folder)
    with atomic_path(Path(folder) / "report.html") as partial:
        partial.write_text(render_report(model, dataset), encoding="utf-8")
    return [f"There are {model.n_clusters_} clusters."]


def write_clusters(
    dataset: Dataset, clusters: Array, confidence: Array, folder: str | Path
) -> None:
    rounded = np.round(confidence.astype(float), 3)
    table = pd.DataFrame({"sample": dataset.samples, "cluster": clusters, "confidence": rounded})
    write_table(table, Path(folder) / "clusters.csv")


def describe_scores(labels: Array, clusters: Array) -> str:
    template = "Against the labels: NMI {nmi:.3f}, accuracy {acc:.3f}, purity {purity:.3f}"
    return template.format(**score(labels, clusters))

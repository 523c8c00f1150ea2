"""A study's tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from coufc.core.dataset import Array
from coufc.explain.factors import factors, loadings
from coufc.explain.findings import Findings, levels
from coufc.tables.safe import write_numbers, write_table


def write_tables(findings: Findings, folder: Path) -> None:
    model, dataset = findings.model, findings.dataset
    samples = {"sample": dataset.samples}
    names = [dataset.features(v) for v in range(len(dataset.views))]
    features = {
        "view": np.repeat(dataset.view_names, [len(part) for part in names]),
        "feature": np.concatenate(names),
    }
    outliers = getattr(model, "outliers_", None)
    write_clusters(dataset.samples, model.labels_, model.confidence_, folder, outlier=outliers)
    by_level = pd.DataFrame({f"k{k}": labels for k, labels in levels(model).items()})
    write_numbers(samples, by_level, folder / "levels.csv")
    write_numbers(samples, pd.DataFrame(findings.places, columns=["x", "y"]), folder / "map.csv")
    write_numbers(samples, factors(model), folder / "factors.csv")
    write_numbers(features, loadings(model, len(features["view"])), folder / "loadings.csv")
    write_table(findings.markers.table, folder / "markers.csv", "%.6g")
    write_table(findings.associations, folder / "associations.csv", "%.6g")


def write_clusters(
    samples: Array, clusters: Array, confidence: Array, folder: Path, **flags: Array | None
) -> None:
    """Write clusters.csv. A flag that the model cannot give is an empty column."""
    rounded = np.round(confidence.astype(float), 3)
    table = pd.DataFrame({"sample": samples, "cluster": clusters, "confidence": rounded, **flags})
    write_table(table, folder / "clusters.csv")

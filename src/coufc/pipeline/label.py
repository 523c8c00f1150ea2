"""The job that clusters the embeddings of many fits."""

from collections.abc import Iterable

import numpy as np

from coufc import store
from coufc.cluster.kmeans import kmeans
from coufc.core.parallel import map_pieces


def label_fits(output: str, fit_files: Iterable[str]) -> None:
    """Run K-means as `Estimator.fit` does, with each run's own seed."""
    tables, labels = [], []
    for file in fit_files:
        fits = store.read(file, "runs", ["runs", "embeddings"])
        runs = fits["runs"]
        tables.append(runs)
        settings = runs["n_clusters"].tolist(), runs["seed"].tolist()
        jobs = list(zip(fits["embeddings"], *settings, strict=True))
        labels += map_pieces(lambda job: kmeans(*job), jobs)
    runs = {column: np.concatenate([table[column] for table in tables]) for column in tables[0]}
    content = {"runs": runs, "labels": np.array(labels, np.int32)}
    store.write(output, "runs", content, {"fits": list(fit_files)})

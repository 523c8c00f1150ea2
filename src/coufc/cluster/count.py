"""Choose the number of clusters."""

import numpy as np

from coufc.cluster.consensus import joint_graph
from coufc.graph.joint import Metric
from coufc.graph.spectrum import leading_eigenvectors
from coufc.normalise.scaling import normalise_dataset
from coufc.read.dataset import Dataset


def choose_n_clusters(dataset: Dataset, seed: int = 0) -> tuple[int, dict[int, float]]:
    """Return the best number of clusters for raw views, and each candidate's score."""
    data = normalise_dataset(dataset.sample(4000, seed), "auto")[0]
    graph = joint_graph(data, Metric.plain(len(data.views)), 10)[1]
    values = leading_eigenvectors(graph, min(150, max(3, data.n_samples // 8)), seed)[0]
    evidence = {k: float(gap) for k, gap in enumerate(-np.diff(values), 1) if k > 1}
    return max(evidence, key=evidence.__getitem__), evidence

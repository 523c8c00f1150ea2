"""Choose the number of clusters."""

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.agreement import modularity
from coufc.cluster.consensus import choose_metric
from coufc.cluster.kmeans import kmeans
from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import unit_rows
from coufc.core.parallel import map_pieces, own_threads
from coufc.graph.joint import Metric, joint_graph
from coufc.graph.spectrum import leading_eigenvectors
from coufc.normalise.scaling import normalise_dataset

MOST_CLUSTERS = 150
_MOST_SAMPLES = 6000
_MOST_TRIED = 20  # clusters; modularity hardly grows beyond
_LEAST_CLUSTER_SIZE = 8
_MOST_NEIGHBOURS = 20
_TIGHT = 0.05  # below this leak, one cut is as good as another, however their ratio looks


def choose_n_clusters(dataset: Dataset, seed: int = 0) -> tuple[int, dict[int, float]]:
    """Return the best number of clusters for raw views, and each candidate's score.

    With ``m`` the ascending eigenvalues of the joint graph's normalised Laplacian, the score of
    ``k`` is ``(m[k+1] - m[k]) / (m[k+1] + 0.05)``: high where ``k`` clusters are cheap to cut
    apart and one more is not. The first cuts of any graph are its cheapest, so the score of a
    small ``k`` is scaled by the share of the best modularity that it reaches.
    """
    with own_threads():
        sample = dataset.sample(_MOST_SAMPLES, seed).without_empty_views()
        data = normalise_dataset(sample, "auto")[0]
        best, evidence = _widest_gap(data, Metric.plain(len(data.views)), seed)
        metric = choose_metric(data, best, seed)
        return (best, evidence) if metric.lenses[0] is None else _widest_gap(data, metric, seed)


def _widest_gap(data: Dataset, metric: Metric, seed: int) -> tuple[int, dict[int, float]]:
    n = data.n_samples
    most = min(max(n // _LEAST_CLUSTER_SIZE, min(n // 2, 8), 2), MOST_CLUSTERS)
    graph = joint_graph(data, metric, min(max(n // 4, 1), _MOST_NEIGHBOURS))
    values, vectors = leading_eigenvectors(graph, most + 1, seed)
    leaks = 1 - values[1:]
    scores = np.diff(leaks) / (leaks[1:] + _TIGHT)
    reached = _modularity_reached(graph, vectors[:, : min(len(scores) + 1, _MOST_TRIED)], seed)
    scores[: len(reached)] *= reached
    evidence = {k: float(score) for k, score in enumerate(scores, 2)}
    return max(evidence, key=evidence.__getitem__), evidence


def _modularity_reached(graph: csr_array, vectors: Array, seed: int) -> Array:
    """For k = 2, 3, ..., the best modularity of up to k clusters, as a share of the best of all."""

    def measure(k: int) -> float:
        return modularity(kmeans(unit_rows(vectors[:, :k]), k, seed, n_init=3), graph)

    best = np.maximum.accumulate(map_pieces(measure, range(2, vectors.shape[1] + 1)))
    best = np.maximum(best, 1e-6)  # a graph may have no clusters at all
    return best / best[-1]

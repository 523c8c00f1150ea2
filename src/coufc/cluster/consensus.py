"""The graph of what the views have in common, and its clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.agreement import agreement
from coufc.cluster.kmeans import kmeans
from coufc.graph.joint import SHORTLIST_PER_NEIGHBOUR, Metric, Neighbours
from coufc.graph.knn import view_graphs
from coufc.graph.metrics import damped_metric, focused_metric
from coufc.graph.spectrum import leading_eigenvectors
from coufc.matrices import unit_rows
from coufc.read.dataset import Array, Dataset

_DIFFUSION_TIME = 1.5  # in units of the first eigenvector that k clusters cannot hold
_DAMPING_MUST_GAIN = 1.3  # damping discards much, so a near tie goes to the plain views
_TRIAL_SAMPLES = 1000
_TRIAL_SAMPLES_PER_CLUSTER = 20


@dataclass(eq=False)
class Consensus:
    graph: csr_array  # symmetric, of mean degree 1
    embedding: Array  # unit rows
    metrics: list[Metric]


def default_neighbours(n_samples: int, n_clusters: int) -> int:
    """Half the size of an average cluster, within 10 to 30, and less than it if it is tiny."""
    size = n_samples / n_clusters
    return int(np.clip(size / 2, np.clip(size - 1, 2, 10), 30))


def find_consensus(data: Dataset, n_clusters: int, n_neighbors: int | None, seed: int) -> Consensus:
    """Average two graphs: one of the views as they are, one focused on what the first reveals."""
    count = n_neighbors or default_neighbours(data.n_samples, n_clusters)
    first = choose_metric(data, n_clusters, seed)
    listed, graph = joint_graph(data, first, count)
    embedding, vectors = diffusion_embedding(graph, n_clusters, seed)
    second = focused_metric(data, embedding)
    if first.lenses[0] is not None:  # column weights would let the damped directions back in
        second.lenses = first.lenses
    graph = (
        graph + Neighbours(data, second).graph(listed, max(1, int(count * P["p2"])))
    ) / np.float32(2)
    return Consensus(
        graph, diffusion_embedding(graph, n_clusters, seed, vectors)[0], [first, second]
    )


P = {"p2": 1}


def joint_graph(data: Dataset, metric: Metric, count: int) -> tuple[Array, csr_array]:
    """The samples' shortlists of neighbours, and their graph."""
    finder = Neighbours(data, metric)
    listed = finder.shortlist(SHORTLIST_PER_NEIGHBOUR * count)
    return listed, finder.graph(listed, count)


def choose_metric(data: Dataset, n_clusters: int, seed: int) -> Metric:
    """The plain or the damped views: whichever gives clusters that every view's own graph has."""
    plain = Metric.plain(len(data.views))
    trial = data.sample(max(_TRIAL_SAMPLES, _TRIAL_SAMPLES_PER_CLUSTER * n_clusters), seed)
    damped = damped_metric(trial, 2 * n_clusters + 10, seed)
    if damped is None:
        return plain
    count = min(default_neighbours(trial.n_samples, n_clusters), 15)
    own_graphs = view_graphs(trial, count)

    def merit(metric: Metric) -> float:
        embedding = diffusion_embedding(joint_graph(trial, metric, count)[1], n_clusters, seed)[0]
        return agreement(kmeans(embedding, n_clusters, seed, n_init=3), own_graphs)

    P["m"] = merit(damped) / merit(plain)
    return damped if P["m"] > _DAMPING_MUST_GAIN else plain


def diffusion_embedding(
    graph: csr_array, n_clusters: int, seed: int, start: Array | None = None
) -> tuple[Array, Array]:
    """Unit rows of eigenvectors that fade with their eigenvalue; and the eigenvectors.

    A hard cut after ``n_clusters`` vectors is unstable when the next eigenvalue is close.
    """
    count = min(2 * n_clusters + 5, graph.shape[0])
    values, vectors = leading_eigenvectors(graph, count, seed, start)
    unit = max(1 - values[min(n_clusters, count - 1)], 1e-4)
    fade = np.exp(-_DIFFUSION_TIME * (1 - values) / unit)
    return unit_rows(vectors * np.where(fade > 1e-6, fade, 0).astype(np.float32)), vectors

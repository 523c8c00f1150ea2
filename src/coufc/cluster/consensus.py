"""The graph of what the views have in common, and its clusters."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from coufc.cluster.agreement import agreement
from coufc.cluster.kmeans import kmeans
from coufc.core.dataset import Array, Dataset
from coufc.core.matrices import unit_rows
from coufc.graph.joint import SHORTLIST_PER_NEIGHBOUR, Metric, Neighbours, joint_graph
from coufc.graph.knn import view_graphs
from coufc.graph.metrics import damped_metric, focused_metric
from coufc.graph.spectrum import leading_eigenvectors

_DIFFUSION_TIME = 1.5  # in units of the first eigenvector that k clusters cannot hold
_DAMPING_MUST_GAIN = 1.2  # damping discards much, so a near tie goes to the plain views
_FEW_NEIGHBOURS, _MANY_NEIGHBOURS = 10, 30
_TRIAL_SAMPLES = 1000
_TRIAL_SAMPLES_PER_CLUSTER = 20


@dataclass(eq=False)
class Diffusion:
    embedding: Array  # unit rows
    vectors: Array
    leak: float  # a lower bound on the mean share of a cluster's weight that leaves it


@dataclass(eq=False)
class Consensus:
    graph: csr_array  # symmetric, of mean degree 1
    diffusion: Diffusion
    metrics: list[Metric]


def default_neighbours(n_samples: int, n_clusters: int) -> int:
    """Half the size of an average cluster, within 10 to 30, and less than it if it is tiny."""
    size = n_samples / n_clusters
    return int(np.clip(size / 2, np.clip(size - 1, 2, _FEW_NEIGHBOURS), _MANY_NEIGHBOURS))


def find_consensus(data: Dataset, n_clusters: int, n_neighbors: int | None, seed: int) -> Consensus:
    """Average two graphs: one of the views as they are, one focused on what the first reveals."""
    count = n_neighbors or default_neighbours(data.n_samples, n_clusters)
    first = choose_metric(data, n_clusters, seed)
    while True:
        finder = Neighbours(data, first)
        listed = finder.shortlist(SHORTLIST_PER_NEIGHBOUR * count)
        graph = finder.graph(listed, count)
        draft = diffuse(graph, n_clusters, seed)
        second = focused_metric(data, draft.embedding)
        # A view of noise has spoilt the shortlist, so start again without it.
        useful = first.weights * (second.weights > 0)
        if not useful.any() or np.array_equal(useful, first.weights):
            break
        first.weights = useful
    if not second.weights.any():
        second.weights = first.weights / data.n_samples
    # Many neighbours average out noise, but blur clusters that are already clean.
    noise = 1 - np.average(second.weights**2, weights=first.weights)
    enough = max(_FEW_NEIGHBOURS, round(count * noise**2))
    if n_neighbors is None and enough < count:
        count, listed = enough, np.ascontiguousarray(listed[:, : SHORTLIST_PER_NEIGHBOUR * enough])
        graph = finder.graph(listed, count)
    if first.lenses[0] is not None:  # column weights would let the damped directions back in
        second.lenses = first.lenses
    graph = (graph + Neighbours(data, second).graph(listed, count)) * np.float32(0.5)
    return Consensus(graph, diffuse(graph, n_clusters, seed, draft.vectors), [first, second])


def choose_metric(data: Dataset, n_clusters: int, seed: int) -> Metric:
    """The plain or the damped views: whichever gives clusters that every view's own graph has."""
    plain = Metric.plain(len(data.views))
    trial = data.sample(max(_TRIAL_SAMPLES, _TRIAL_SAMPLES_PER_CLUSTER * n_clusters), seed)
    n_views = len(trial.views)
    fewest = int(trial.present.sum(axis=1).min())
    rank = min(2 * n_clusters + 10, fewest // (2 * max(n_views - 1, 1)))
    if n_views < 2 or rank < 2:  # nothing to correlate, or no telling it from chance
        return plain
    count = min(default_neighbours(trial.n_samples, n_clusters), 15)
    own_graphs = view_graphs(trial, count)

    def merit(metric: Metric) -> float:
        embedding = diffuse(joint_graph(trial, metric, count), n_clusters, seed).embedding
        return agreement(kmeans(embedding, n_clusters, seed, n_init=3), own_graphs)

    # On few samples, damping also finds agreement that is there by chance.
    chance = sum(min(rank, view.shape[1]) for view in trial.views) / trial.n_samples
    needed = (_DAMPING_MUST_GAIN + 2 * chance) * merit(plain)
    if needed >= 1 - 1 / n_clusters:  # the most that any clusters can score
        return plain
    damped = damped_metric(trial, rank, seed)
    return damped if merit(damped) > needed else plain


def diffuse(graph: csr_array, n_clusters: int, seed: int, start: Array | None = None) -> Diffusion:
    """Embed a graph by eigenvectors that fade with their eigenvalue.

    A hard cut after ``n_clusters`` vectors is unstable when the next eigenvalue is close.
    """
    count = min(n_clusters + min(n_clusters, 40) + 5, graph.shape[0])
    values, vectors = leading_eigenvectors(graph, count, seed, start)
    unit = max(1 - values[min(n_clusters, count - 1)], 1e-4)
    fade = np.exp(-_DIFFUSION_TIME * np.maximum(1 - values, 0) / unit)
    embedding = unit_rows(vectors * np.where(fade > 1e-6, fade, 0).astype(np.float32))
    return Diffusion(embedding, vectors, max(1 - float(values[:n_clusters].mean()), 0))

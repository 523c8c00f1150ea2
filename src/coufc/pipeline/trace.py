"""The job that follows long fits, for the convergence figure."""

import numpy as np

from coufc import store
from coufc.cluster.agreement import agreement
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import nmi
from coufc.core.dataset import Array
from coufc.models.base import Estimator
from coufc.pipeline.recipe import Recipe, read_data, read_graphs

SCORED_SWEEPS = 14


def trace_fits(
    output: str,
    recipe: Recipe,
    seeds: list[int],
    sweeps: int,
    data_file: str,
    measure_graphs_file: str,
    graphs_file: str | None = None,
    count_file: str | None = None,
) -> None:
    """Fit past the usual stop, and score K-means on the embedding at log-spaced sweeps."""
    dataset, graphs = read_data(data_file), read_graphs(graphs_file)
    measure_graphs = read_graphs(measure_graphs_file) or []
    n_clusters = recipe.count(dataset, count_file)
    usual = recipe.build(n_clusters, 0).get_params().get("max_iter")
    scored: list[int] = []
    if usual:
        sweeps = max(sweeps, usual)
        scored = sorted({usual, *np.geomspace(1, sweeps, SCORED_SWEEPS).round().astype(int)})

    def follow(model: Estimator) -> tuple[Array, list[float]]:
        values = []

        def measure(sweep: int, embedding: Array) -> None:
            if sweep in scored:
                labels = kmeans(embedding, n_clusters, model.random_state)
                known = dataset.labels
                values.append(
                    agreement(labels, measure_graphs) if known is None else nmi(known, labels)
                )

        return model.factorise(dataset, graphs, on_sweep=measure).objective_, values

    runs = [
        follow(recipe.build_for_cache(n_clusters, seed, max_iter=sweeps, tol=0))
        for seed in (seeds if usual else [])  # a method without sweeps has nothing to follow
    ]
    content = {
        "method": recipe.name,
        "objectives": np.array([objective for objective, _ in runs]),
        "scored_sweeps": np.array(scored),
        "scores": np.array([values for _, values in runs]),
        "measure": "agreement" if dataset.labels is None else "nmi",
        "usual_sweeps": usual,
    }
    store.write(output, "trace", content, vars(recipe) | {"seeds": seeds, "sweeps": sweeps})

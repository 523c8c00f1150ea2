"""The job that factorises one grid point for a block of seeds."""

from itertools import product

import numpy as np

from coufc import store
from coufc.pipeline.recipe import Recipe, read_data, read_graphs


def fit_block(
    output: str,
    recipe: Recipe,
    seeds: list[int],
    data_file: str,
    graphs_file: str | None = None,
    count_file: str | None = None,
) -> None:
    """Store a run for each seed, and for each view if the method takes one view at a time."""
    dataset, graphs = read_data(data_file), read_graphs(graphs_file)
    n_clusters = recipe.count(dataset, count_file)
    views = [{"view": v} for v in range(len(dataset.views))] if "view" in recipe.axes else [{}]
    runs, embeddings, objectives, labels = [], [], [], []
    for view, seed in product(views, seeds):
        model = recipe.build_for_cache(n_clusters, seed, **view).factorise(dataset, graphs)
        runs.append(
            {"method": recipe.name}
            | {axis: getattr(model, axis) for axis in recipe.axes}
            | {
                "seed": seed,
                "n_clusters": n_clusters,
                "sweeps": len(model.objective_),
                "objective": model.objective_[-1] if len(model.objective_) else np.nan,
                "stop_reason": str(model.stop_reason_),
            }
        )
        embeddings.append(model.embedding_)
        objectives.append(model.objective_)
        if model.labels_itself:
            labels.append(model.labels_)
    content = {
        "runs": {column: np.array([run[column] for run in runs]) for column in runs[0]},
        "embeddings": embeddings,
        "objectives": objectives,
        "labels": np.array(labels, np.int32) if labels else None,
    }
    store.write(output, "runs", content, vars(recipe) | {"seeds": seeds})

"""The job that fits several points of a sweep, for a block of seeds."""

from itertools import product
from typing import Any

import numpy as np

from coufc import store
from coufc.cluster.kmeans import kmeans
from coufc.core.parallel import map_pieces
from coufc.pipeline.job import run_parts
from coufc.pipeline.recipe import Recipe, sweep_data
from coufc.pipeline.record import Job

AXES = ("alpha", "beta", "view")


def fit_batch(job: Job) -> None:
    """Fit the points that are out of date, and gather the clusters of all."""
    run_parts(job, _fit_point)
    fits = [store.read(part.output, "runs", ["runs", "labels"]) for part in job.parts]
    runs = {key: np.concatenate([fit["runs"][key] for fit in fits]) for key in fits[0]["runs"]}
    content = {"runs": runs, "labels": np.concatenate([fit["labels"] for fit in fits])}
    store.write(job.output, "runs", content, {"fits": [part.output for part in job.parts]})


def factorise(job: Job, seed: int, on_sweep: Any = None, **changes: Any) -> Any:
    """Fit the job's recipe on its inputs, which may be normalised and have their graphs."""
    recipe, (dataset, graphs) = Recipe(**job.settings["recipe"]), sweep_data(job.inputs)
    changes |= {"normalise": None} if "views" in job.inputs else {}
    model = recipe.build(recipe.count(dataset, job.inputs), seed, **changes)
    return model.factorise(dataset, graphs=graphs, on_sweep=on_sweep, **recipe.batch(dataset))


def _fit_point(job: Job) -> None:
    """Store a run for each seed, and for each view if the method takes one view at a time."""
    recipe, n_views = Recipe(**job.settings["recipe"]), len(sweep_data(job.inputs)[0].views)
    views = [{"view": v} for v in range(n_views)] if "view" in recipe.axes else [{}]
    runs: list[dict[str, Any]] = []
    embeddings, objectives, labels = [], [], []
    for view, seed in product(views, job.settings["seeds"]):
        model = factorise(job, seed, **view)
        runs.append(
            {"method": recipe.name}
            | {axis: getattr(model, axis) if axis in recipe.axes else np.nan for axis in AXES}
            | {
                "seed": seed,
                "n_clusters": model.n_clusters,
                "sweeps": len(model.objective_),
                "objective": model.objective_[-1] if len(model.objective_) else np.nan,
                "stop_reason": str(model.stop_reason_),
            }
        )
        embeddings.append(model.embedding_)
        objectives.append(model.objective_)
        labels += [model.labels_] if model.labels_itself else []
    labels = labels or map_pieces(
        lambda at: kmeans(embeddings[at], runs[at]["n_clusters"], runs[at]["seed"]),
        range(len(runs)),
    )
    content = {
        "runs": {column: np.array([run[column] for run in runs]) for column in runs[0]},
        "embeddings": embeddings,
        "objectives": objectives,
        "labels": np.array(labels, np.int32),
    }
    store.write(job.output, "runs", content, vars(recipe) | {"seeds": job.settings["seeds"]})

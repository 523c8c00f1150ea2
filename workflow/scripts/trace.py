"""Follow long fits at the chosen point."""

from pathlib import Path

import numpy as np

from coufc import store
from coufc.cluster.agreement import agreement
from coufc.cluster.kmeans import kmeans
from coufc.cluster.scores import nmi
from coufc.pipeline.fit import factorise
from coufc.pipeline.job import run
from coufc.pipeline.paths import point_name
from coufc.pipeline.recipe import Recipe, chosen_point, read_graphs, sweep_data

SCORED_SWEEPS = 14


def trace_fits(job):
    """Fit past the usual stop, and score K-means on the embedding at log-spaced sweeps."""
    recipe, dataset = Recipe(**job.settings["recipe"]), sweep_data(job.inputs)[0]
    point = chosen_point(job.inputs["summary"], recipe.name)
    graphs = read_graphs(job.inputs["measure_graphs"]) or []
    n_clusters, known = int(recipe.count(dataset, job.inputs)), dataset.labels
    model = recipe.build(n_clusters, 0)
    usual = model.get_params().get("max_iter")
    sweeps = max(job.settings["sweeps"], usual or 0)
    spaced = np.geomspace(1, sweeps, SCORED_SWEEPS).round().astype(int)
    # A method that labels itself does not cluster the rows that its sweeps work on.
    scored = sorted({usual, *spaced}) if usual and not model.labels_itself else []

    def follow(seed):
        values = []

        def measure(sweep, embedding):
            if sweep in scored:
                labels = kmeans(embedding, n_clusters, seed)
                values.append(agreement(labels, graphs) if known is None else nmi(known, labels))

        return factorise(job, seed, measure, max_iter=sweeps, tol=0, **point).objective_, values

    # A method without sweeps has nothing to follow.
    runs = [follow(seed) for seed in job.settings["seeds"] if usual]
    content = {
        "method": recipe.name,
        "objectives": np.array([objective for objective, _ in runs]),
        "scored_sweeps": np.array(scored),
        "scores": np.array([values for _, values in runs]),
        "measure": "agreement" if known is None else "nmi",
        "usual_sweeps": usual,
    }
    file = Path(job.output, recipe.name, f"{point_name(point)}.h5")
    store.write(file, "trace", content, job.settings | {"point": point})


run(snakemake, trace_fits)

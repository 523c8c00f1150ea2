"""Fit the recommended method as `coufc cluster` does, at its chosen point if it has several."""

from coufc.pipeline.job import run
from coufc.pipeline.recipe import Recipe, chosen_point, read_data


def fit(job):
    recipe, dataset = Recipe(**job.settings), read_data(job.inputs["dataset"])
    point = chosen_point(job.inputs["summary"], recipe.name) if "summary" in job.inputs else {}
    model = recipe.build(recipe.count(dataset, job.inputs), 0, **point)
    model.fit(dataset, **recipe.batch(dataset)).save(job.output)


run(snakemake, fit)
